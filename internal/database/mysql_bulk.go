package database

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// mysqlBulk uses LOAD DATA, or else inserts many rows with each statement. That is all or nothing only in InnoDB, and as strict about nulls as a
// single insert only in strict mode.
func mysqlBulk(ctx context.Context, l *Loader) (*bulkPath, error) {
	c := l.conn
	table, err := c.Texts(ctx, "SHOW CREATE TABLE "+l.table)
	if err != nil || len(table) != 1 || len(table[0]) != 2 {
		return nil, err
	}
	mode, err := c.Texts(ctx, "SELECT @@sql_mode, @@local_infile")
	if err != nil {
		return nil, err
	}
	definition := table[0][1]
	atomic := strings.Contains(definition, "ENGINE=InnoDB") && strings.Contains(mode[0][0], "STRICT_")
	// A load that is tried again row by row would use up generated numbers twice.
	if !atomic && (!l.asText || l.on == Skip) || l.on == Skip && strings.Contains(definition, " AUTO_INCREMENT") {
		return nil, nil
	}
	if atomic && mode[0][1] == "1" && readsTextAlike(definition, l) {
		return mysqlLoadData(l), nil
	}
	head := l.insert.parts[0][:len(l.insert.parts[0])-1]
	return &bulkPath{
		appendRow: func(dst []byte, columns []*row.Vector, i int) []byte {
			separator := byte('(')
			for n, v := range columns {
				dst, separator = appendLiteral(append(dst, separator), &l.insert.params[n], v, i), ','
			}
			return append(dst, ')', ',')
		},
		load: func(ctx context.Context, parts []Load) error {
			w := c.wire.(*mysqlWire)
			return w.allOrNothing(ctx, func() error { return w.insertMany(ctx, head, parts) })
		},
		final: !atomic,
	}, nil
}

func (w *mysqlWire) insertMany(ctx context.Context, head string, parts []Load) error {
	var err error
	text := []byte(head)
	send := func() {
		if len(text) > len(head) && err == nil {
			_, err = w.script(ctx, string(text[:len(text)-1]))
		}
		text = text[:len(head)]
	}
	for _, part := range parts {
		for i := range part.Len {
			values := part.text[part.ends[i]:part.ends[i+1]]
			if len(text)+len(values) > w.mostBytes {
				send()
			}
			text = append(text, values...)
		}
	}
	send()
	return err
}

// allOrNothing undoes the work if it is refused.
func (w *mysqlWire) allOrNothing(ctx context.Context, work func() error) error {
	if _, err := w.script(ctx, savepoint); err != nil {
		return err
	}
	err := work()
	if IsRefusal(err) {
		if _, lost := w.script(ctx, undoToSavepoint); lost != nil {
			return fatal(err)
		}
	}
	return err
}

// readsTextAlike reports whether a table takes a value's text in a file as it takes its literal. It does not where a
// number may mean a member, bits or a year, and LOAD DATA leaves gaps in generated numbers.
func readsTextAlike(definition string, l *Loader) bool {
	differs := func(word string) bool { return strings.Contains(definition, word) }
	return strings.HasPrefix(l.insert.text, "INSERT INTO") &&
		!slices.ContainsFunc([]string{"` enum(", "` set(", "` bit(", "` year", " AUTO_INCREMENT"}, differs) &&
		!slices.ContainsFunc(l.insert.params, func(p param) bool { return p.sent == row.Binary })
}

// mysqlLoadData streams rows as text. The server then turns errors into warnings, so a load that has any is refused,
// and single inserts tell what is wrong.
func mysqlLoadData(l *Loader) *bulkPath {
	name := fmt.Sprintf("gooseneck%p", l)
	sql := "LOAD DATA LOCAL INFILE 'Reader::" + name + "' INTO TABLE " + l.table + " CHARACTER SET utf8mb4 " +
		"FIELDS TERMINATED BY X'09' ESCAPED BY X'5C' LINES TERMINATED BY X'0A' (" + l.conn.ColumnList(l.columns) + ")"
	return &bulkPath{
		appendRow: func(dst []byte, columns []*row.Vector, i int) []byte {
			for n, v := range columns {
				switch p := &l.insert.params[n]; {
				case p.isNull(v, i):
					dst = append(dst, '\\', 'N')
				case p.sent == row.String:
					dst = appendCopyText(dst, p.text(v, i))
				default:
					dst = p.appendText(dst, v, i, false)
				}
				dst = append(dst, '\t')
			}
			dst[len(dst)-1] = '\n'
			return dst
		},
		load: func(ctx context.Context, parts []Load) error {
			var texts net.Buffers
			var rows int64
			for _, part := range parts {
				texts, rows = append(texts, part.formatted()), rows+int64(part.Len)
			}
			mysql.RegisterReaderHandler(name, func() io.Reader { return &texts })
			defer mysql.DeregisterReaderHandler(name)
			w := l.conn.wire.(*mysqlWire)
			return w.allOrNothing(ctx, func() error { return w.loadData(ctx, sql, rows) })
		},
	}
}

func (w *mysqlWire) loadData(ctx context.Context, sql string, rows int64) error {
	// Notes, such as that a decimal was rounded, do not stop an insert either.
	if _, err := w.script(ctx, "SET @gooseneck_notes = @@sql_notes, sql_notes = 0"); err != nil {
		return err
	}
	loaded, err := w.script(ctx, sql)
	if err != nil && !IsRefusal(err) {
		return err
	}
	var warnings int64
	lost := w.conn.QueryRowContext(ctx, "SELECT @@warning_count; SET sql_notes = @gooseneck_notes").Scan(&warnings)
	switch {
	case lost != nil:
		return w.settle(ctx, lost)
	case err == nil && (warnings > 0 || loaded != rows):
		return &Refusal{errors.New("the server did not take the rows as they are")}
	}
	return err
}
