package database

import (
	"context"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/row"
)

func mysqlSets() *setSyntax {
	return &setSyntax{
		source: mysqlSource,
		find: func(k *Keyed, source, list, where, orderBy string, _ int) string {
			sql := "SELECT " + list + ", " + setRow + " FROM " + source + " JOIN " + k.table + " ON " + where
			if orderBy != "" {
				sql += " ORDER BY " + orderBy
			}
			return sql
		},
		// Left to itself the server may scan a small table, and so lock all its rows.
		update: func(table, source, assignments, where string) string {
			return "UPDATE " + source + " STRAIGHT_JOIN " + table + " ON " + where + " SET " + assignments
		},
		remove: func(table, source, where string) string {
			return "DELETE " + table + " FROM " + source + " STRAIGHT_JOIN " + table + " ON " + where
		},
		orderly: mysqlOrderly,
	}
}

// mysqlSource spells the rows out, after a query that lends them the collations of the columns.
func mysqlSource(ctx context.Context, k *Keyed, operands []operand, rows row.Batch, _ bool) (set, error) {
	var s set
	if err := k.learnMySQLSets(ctx); err != nil {
		return s, err
	}
	text := []byte(k.collations(operands, func(int) string { return "NULL" }))
	first, next, last := " UNION ALL SELECT ", " UNION ALL SELECT ", ""
	if k.takesValues {
		first, next, last = " UNION ALL VALUES (", "),(", ")"
	}
	for ; s.rows < rows.Len && (s.rows == 0 || len(text) < k.mostBytes); s.rows, first = s.rows+1, next {
		text = strconv.AppendInt(append(text, first...), int64(s.rows), 10)
		for n := range operands {
			text = appendLiteral(append(text, ','), &operands[n].param, rows.Columns[n], s.rows)
		}
	}
	s.sql = row.Freeze(append(text, last...))
	return s, nil
}

// learnMySQLSets asks the server what it takes, since either type of connection may lead to either server.
func (k *Keyed) learnMySQLSets(ctx context.Context) error {
	if k.mostBytes > 0 {
		return nil
	}
	_, err := k.conn.Texts(ctx, "SELECT 1 UNION ALL VALUES (1)")
	if k.takesValues = err == nil; err != nil && !IsRefusal(err) {
		return err
	}
	return k.conn.use(ctx, func() error {
		if w, ok := k.conn.wire.(*mysqlWire); ok {
			k.mostBytes = w.mostBytes
		}
		return nil
	})
}

func mysqlOrderly(ctx context.Context, c *Conn, table string) (bool, error) {
	shown, err := c.Texts(ctx, "SHOW CREATE TABLE "+table)
	if err != nil || len(shown) != 1 || len(shown[0]) != 2 {
		return false, err
	}
	name, definition := shown[0][0], shown[0][1]
	if !strings.Contains(definition, "ENGINE=InnoDB") || strings.Contains(definition, "REFERENCES "+c.Dialect.QuoteExactly(name)) {
		return false, nil
	}
	sql := "SELECT 1 FROM information_schema.triggers WHERE event_object_table = ?"
	if !strings.Contains(table, ".") {
		sql += " AND event_object_schema = DATABASE()"
	}
	triggers, err := c.Texts(ctx, sql, name)
	return err == nil && len(triggers) == 0, err
}
