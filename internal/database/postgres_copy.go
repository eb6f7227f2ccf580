package database

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/gooseneck/gooseneck/internal/swar"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// copyTargets lists the columns of a table, if COPY treats its rows as INSERT does: it has no rules, row security,
// triggers, or reference to itself. For each it gives the name, the type, whether INSERT refuses a value for it, and
// whether its default may leave a trace that no rollback undoes.
const copyTargets = `SELECT a.attname, COALESCE(NULLIF(t.typbasetype, 0), t.oid)::bigint, (a.attidentity = 'a')::text,
	(a.attidentity <> '' OR COALESCE(pg_get_expr(d.adbin, d.adrelid) ~ '\w\(.+\)', false))::text
	FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
	JOIN pg_type t ON t.oid = a.atttypid LEFT JOIN pg_attrdef d ON d.adrelid = c.oid AND d.adnum = a.attnum
	WHERE c.oid = to_regclass(?::text) AND c.relkind IN ('r', 'p') AND NOT c.relhasrules AND NOT c.relrowsecurity
	AND NOT EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND confrelid = c.oid)
	AND NOT EXISTS (SELECT FROM pg_trigger WHERE NOT tgisinternal AND tgtype & 4 <> 0 AND tgenabled <> 'D'
		AND (tgrelid = c.oid OR c.relkind = 'p' AND tgrelid IN (SELECT inhrelid FROM pg_inherits)))`

// copyForm is how a value is written so that COPY stores what INSERT would.
type copyForm uint8

const (
	cannotCopy copyForm = iota
	asParameter
	asEscaped
	asFifteenDigits // the cast from float8 to numeric
	asWhole         // the cast from float8 to an integer
)

func copyFormOf(sent row.Type, oid int, untypedStrings bool) copyForm {
	integer, text := oid == oidInt2 || oid == oidInt4 || oid == oidInt8, oid == oidText || oid == oidVarchar || oid == oidChar
	switch {
	case sent == row.String && (text || untypedStrings), sent == row.Binary && oid == oidBytea:
		return asEscaped
	case sent.IsTime(), sent == row.Boolean && oid == oidBool, sent == row.Integer && integer,
		sent.IsNumeric() && (oid == oidFloat8 || oid == oidFloat4),
		(sent == row.Integer || sent == row.BigNumber) && (oid == oidNumeric || text):
		return asParameter
	case sent == row.Number && oid == oidNumeric:
		return asFifteenDigits
	case sent == row.Number && integer:
		return asWhole
	}
	return cannotCopy
}

func postgresBulk(ctx context.Context, l *Loader) (*bulkPath, error) {
	c := l.conn
	targets, err := c.Texts(ctx, copyTargets, l.table)
	if err != nil {
		return nil, err
	}
	w, _ := c.wire.(*postgresWire)
	columns, inBinary := make([]copyColumn, len(l.columns)), true
	for n, name := range l.columns {
		name = c.Dialect.stored(c.Quote(name))
		at := slices.IndexFunc(targets, func(target []string) bool { return target[0] == name })
		if at < 0 || w == nil || targets[at][2] == "true" {
			return nil, nil
		}
		oid, _ := strconv.Atoi(targets[at][1])
		form := copyFormOf(l.insert.params[n].sent, oid, w.untypedStrings || l.asText)
		if l.asText && form != asEscaped {
			form = asParameter
		}
		if form == cannotCopy {
			return nil, nil
		}
		columns[n] = copyColumn{&l.insert.params[n], form, oid}
		inBinary = inBinary && columns[n].hasBinaryForm()
		targets = slices.Delete(targets, at, at+1)
	}
	// A load that is tried again row by row would use up a sequence's numbers twice.
	if l.on == Skip && slices.ContainsFunc(targets, func(target []string) bool { return target[3] == "true" }) {
		return nil, nil
	}
	sql := "COPY " + l.table + " (" + c.ColumnList(l.columns) + ") FROM STDIN"
	appendRow, header, trailer := appendCopyRow, "", ""
	if inBinary {
		sql, appendRow, header, trailer = sql+" (FORMAT binary)", appendBinaryRow, binaryHeader, binaryTrailer
	}
	return &bulkPath{
		appendRow: func(dst []byte, vectors []*row.Vector, i int) []byte { return appendRow(dst, columns, vectors, i) },
		load: func(ctx context.Context, parts []Load) error {
			texts := net.Buffers{[]byte(header)}
			for _, part := range parts {
				texts = append(texts, part.formatted())
			}
			return c.wire.(*postgresWire).copyIn(ctx, sql, append(texts, []byte(trailer)))
		},
	}, nil
}

func appendCopyRow(dst []byte, columns []copyColumn, vectors []*row.Vector, i int) []byte {
	for n := range columns {
		switch p, form, v := columns[n].param, columns[n].form, vectors[n]; {
		case p.isNull(v, i):
			dst = append(dst, '\\', 'N')
		case form == asParameter:
			dst = p.appendText(dst, v, i, true)
		case form == asFifteenDigits:
			dst = appendFloat(dst, p.float(v, i), 15)
		case form == asWhole:
			dst = strconv.AppendFloat(dst, math.RoundToEven(p.float(v, i)), 'f', 0, 64)
		case p.sent == row.Binary:
			dst = p.appendText(append(dst, '\\'), v, i, true)
		default:
			dst = appendCopyText(dst, p.text(v, i))
		}
		dst = append(dst, '\t')
	}
	dst[len(dst)-1] = '\n'
	return dst
}

func appendCopyText(dst []byte, text string) []byte {
	start, plain := 0, 0
	for ; plain+8 <= len(text); plain += 8 {
		word := swar.Load(text[plain:])
		if swar.FirstZero(word&(swar.Ones*0xf0))|swar.FirstZero(word^swar.Ones*'\\') != 0 { // a control character or a backslash
			break
		}
	}
	for i := plain; i < len(text); i++ {
		if c := text[i]; c == '\\' || c <= '\r' && (c == '\t' || c == '\n' || c == '\r') {
			dst = append(append(dst, text[start:i]...), '\\', `tn  r\`[min(c-'\t', 5)])
			start = i + 1
		}
	}
	return append(dst, text[start:]...)
}

func (w *postgresWire) copyIn(ctx context.Context, sql string, texts net.Buffers) error {
	// The rows need not wait for the server's leave: after an error it passes over them.
	w.out, _ = (&pgproto3.Query{String: sql}).Encode(w.out[:0])
	for _, text := range texts {
		for chunk := range slices.Chunk(text, 64<<10) {
			w.out, _ = (&pgproto3.CopyData{Data: chunk}).Encode(w.out)
		}
	}
	w.out, _ = (&pgproto3.CopyDone{}).Encode(w.out)
	err := w.exchange(ctx, func(pgproto3.BackendMessage) error { return nil })
	if failure, ok := errors.AsType[serverError](err); ok {
		var line int
		_, after, _ := strings.Cut(failure.Where, ", line ")
		if _, unknown := fmt.Sscanf(after, "%d", &line); unknown == nil {
			if _, column, named := strings.Cut(after, ", column "); named {
				column, _, _ = strings.Cut(column, ":")
				err = fmt.Errorf("column %q: %w", column, err)
			}
			return &CallError{line - 1, err}
		}
	}
	return err
}
