package database

import (
	"context"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// numbering gives rows the numbers that they would get after a TRUNCATE. The table's own counter can be set back only
// once the old rows are gone for good.
type numbering struct {
	loader   *Loader // of the columns and the numbered one
	at       int     // the place of that among them
	zeroAsks bool    // for a number, as a null does
	last     int64
}

// place gives the index of a stored name among the loader's columns, or -1.
func (l *Loader) place(column string) int {
	return slices.IndexFunc(l.columns, func(name string) bool { return strings.EqualFold(l.conn.Unquoted(name), column) })
}

// canNumber reports whether the values that the rows bring for a numbered column, if any, can be told.
func (l *Loader) canNumber(column string) bool {
	at := l.place(column)
	return at < 0 || l.insert.fields[at].Type == row.Integer
}

func (l *Loader) startNumbering(ctx context.Context, column string, zeroAsks bool) (err error) {
	n, columns, fields := &numbering{at: l.place(column), zeroAsks: zeroAsks}, l.columns, l.insert.fields
	if n.at < 0 {
		n.at, columns = len(columns), append(slices.Clone(columns), l.conn.Dialect.QuoteExactly(column))
		fields = fields.With(row.NewField(column, row.Integer))
	}
	if l.numbers = n; l.insert.returnsKey {
		n.loader = l.conn.NewKeyLoader(l.table, columns, fields, l.on)
	} else {
		n.loader, err = l.conn.NewLoader(ctx, l.table, columns, fields, l.on)
	}
	return err
}

func (n *numbering) insert(ctx context.Context, parts []Load) (row.Faults, error) {
	numbered := make([]Load, len(parts))
	for k, part := range parts {
		numbered[k] = n.loader.Format(n.fill(part.Batch))
	}
	return n.loader.Insert(ctx, numbered)
}

func (n *numbering) fill(b row.Batch) row.Batch {
	numbers, isGiven := make([]int64, b.Len), n.at < len(b.Columns)
	for i := range numbers {
		numbers[i] = n.last + 1
		if isGiven && !b.Columns[n.at].IsNull(i) {
			if given := b.Columns[n.at].Ints()[i]; given != 0 || !n.zeroAsks {
				numbers[i] = given
			}
		}
		n.last = max(n.last, numbers[i])
	}
	b.Columns = slices.Concat(b.Columns[:n.at], []*row.Vector{row.Ints(row.Integer, numbers, nil)}, b.Columns[min(n.at+1, len(b.Columns)):])
	return b
}
