package database

import (
	"context"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/row"
)

func postgresSets() *setSyntax {
	return &setSyntax{
		source: postgresSource, findsRanges: true,
		find: func(k *Keyed, source, list, where, orderBy string, most int) string {
			sql := "SELECT found.*, " + setRow + " FROM " + source + ", LATERAL (SELECT " + list + " FROM " + k.table + " WHERE " + where
			if orderBy != "" {
				sql += " ORDER BY " + orderBy
			}
			if most > 0 {
				sql += "\nLIMIT " + strconv.Itoa(most)
			}
			return sql + "\n) found"
		},
		update: func(table, source, assignments, where string) string {
			return "UPDATE " + table + " SET " + assignments + " FROM " + source + " WHERE " + where
		},
		remove: func(table, source, where string) string {
			return "DELETE FROM " + table + " USING " + source + " WHERE " + where
		},
		orderly: func(ctx context.Context, c *Conn, table string) (bool, error) {
			found, err := c.Texts(ctx, `SELECT 1 FROM pg_class c WHERE oid = to_regclass(?::text) AND relkind IN ('r', 'p')
				AND NOT relhasrules AND NOT relrowsecurity
				AND NOT EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND confrelid = c.oid)
				AND NOT EXISTS (SELECT FROM pg_trigger WHERE NOT tgisinternal AND tgenabled <> 'D'
					AND (tgrelid = c.oid OR c.relhassubclass AND tgrelid IN (SELECT inhrelid FROM pg_inherits)))`, table)
			return len(found) > 0, err
		},
	}
}

// mostArrayText is how much text the arrays of one statement may have before no more rows are added.
const mostArrayText = 16 << 20

// postgresSource sends an array for each column. The planner is not shown their length, so it plans for a few rows, and
// uses an index where it would for one: for thousands it prefers to read the whole table, for every batch anew.
func postgresSource(ctx context.Context, k *Keyed, operands []operand, rows row.Batch, collated bool) (set, error) {
	var s set
	arrays := make([][]byte, len(operands)+1)
	for size := 0; s.rows < rows.Len && size < mostArrayText; s.rows++ {
		arrays[0], size = strconv.AppendInt(append(arrays[0], ','), int64(s.rows), 10), 0
		for n := range operands {
			arrays[n+1] = appendElement(append(arrays[n+1], ','), &operands[n].param, rows.Columns[n], s.rows)
			size += len(arrays[n+1])
		}
	}
	for _, array := range arrays {
		array[0] = '{'
		text := row.Freeze(append(array, '}'))
		s.params = append(s.params, row.Texts(row.String, text, []row.Span{{End: uint32(len(text))}}, nil))
	}
	s.sql = "SELECT unnest((SELECT ?::int[])) AS " + setRow
	types := make([]string, len(operands))
	for n := range operands {
		o := &operands[n]
		if err := k.learnPostgresType(ctx, o); err != nil {
			return s, err
		}
		if types[n] = o.serverType; strings.HasSuffix(o.serverType, "]") {
			s.sql += ", unnest((SELECT ?::text[]))::" + o.serverType // unnest would flatten an array of arrays
		} else {
			s.sql += ", unnest((SELECT ?::" + o.serverType + "[]))"
		}
		s.sql += " AS " + setColumn(n)
	}
	if collated {
		s.sql = k.collations(operands, func(n int) string { return "NULL::" + types[n] }) + " UNION ALL " + s.sql
	}
	return s, nil
}

// learnPostgresType notes the type that the server would give the operand as a parameter of its own.
func (k *Keyed) learnPostgresType(ctx context.Context, o *operand) error {
	if o.serverType != "" {
		return nil
	}
	c, untypedStrings := k.conn, false
	if err := c.use(ctx, func() error {
		w, ok := c.wire.(*postgresWire)
		untypedStrings = ok && w.untypedStrings
		return nil
	}); err != nil {
		return err
	}
	o.serverType = map[uint32]string{
		oidInt8: "int8", oidFloat8: "float8", oidNumeric: "numeric", oidBool: "bool", oidBytea: "bytea", oidVarchar: "varchar",
	}[postgresType(o.sent, untypedStrings)]
	if o.serverType != "" {
		return nil
	}
	name, err := c.Texts(ctx, "SELECT format_type(pg_typeof(("+k.selectNothing([]string{o.column})+")), -1)")
	if err == nil {
		o.serverType = name[0][0]
	}
	return err
}

func appendElement(dst []byte, p *param, v *row.Vector, i int) []byte {
	switch {
	case p.isNull(v, i):
		return append(dst, "NULL"...)
	case p.sent == row.Binary:
		return p.appendText(append(dst, '\\'), v, i, true)
	case p.sent != row.String:
		return p.appendText(dst, v, i, true)
	}
	dst = append(dst, '"')
	text, start := p.text(v, i), 0
	for at := range len(text) {
		if text[at] == '"' || text[at] == '\\' {
			dst, start = append(append(dst, text[start:at]...), '\\'), at
		}
	}
	return append(append(dst, text[start:]...), '"')
}
