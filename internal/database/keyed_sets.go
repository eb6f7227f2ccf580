package database

import (
	"context"
	"strconv"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// setSyntax is how a database takes many rows of parameters in one statement, as a table. That table is named setTable,
// and its columns setRow, for the number of the row, and then as setColumn says.
type setSyntax struct {
	// source spells the query for the first of the rows, or for as many more as fit in a statement. With collated, text
	// compares as it does in its operand's column.
	source func(ctx context.Context, k *Keyed, operands []operand, rows row.Batch, collated bool) (set, error)
	// find gives the query for the selected columns and setRow of the matches of each row, or at least the first most.
	find func(k *Keyed, source, list, where, orderBy string, most int) string
	// findsRanges says that find reads no more than it has to, however many rows match.
	findsRanges bool
	update      func(table, source, assignments, where string) string
	remove      func(table, source, where string) string
	orderly     func(ctx context.Context, c *Conn, table string) (bool, error)
}

const setTable, setRow = "gooseneck_set", "gooseneck_row"

func setColumn(n int) string { return "gooseneck_" + strconv.Itoa(n) }

// set is some rows as a query.
type set struct {
	sql    string
	params []*row.Vector // Strings of one row
	rows   int
}

func (s set) table() string { return "(" + s.sql + ") " + setTable }

// call gives the call of a statement that holds the set's query.
func (s set) call(c *Conn, sql string) Call {
	if len(s.params) == 0 {
		// The values are in the text, which is long and need not be searched.
		return Call{Statement: &Statement{conn: c, parts: []string{sql}, text: sql, key: sql}}
	}
	fields := make(row.Fields, len(s.params))
	for n := range fields {
		fields[n] = row.NewField("", row.String)
	}
	return Call{c.Prepare(sql, fields), s.params, 0}
}

// collations gives a query of no rows, whose union with a set gives the set's texts the collations of their columns.
func (k *Keyed) collations(operands []operand, other func(n int) string) string {
	list := []string{"0 AS " + setRow}
	for n := range operands {
		value := other(n)
		if o := &operands[n]; o.sent == row.String && o.stored.Type == row.String {
			value = o.column
		}
		list = append(list, value+" AS "+setColumn(n))
	}
	return k.selectNothing(list)
}
