package database

import (
	"context"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// Write is an insert, update or delete of a table.
type Write struct {
	keyed   *Keyed
	one     *Statement
	inserts bool
	// many readies the work for many rows of parameters. It is nil where that could give another result than one by one.
	many func(ctx context.Context, params row.Batch) (bulkWork, error)
}

// bulkWork is done while the session is held.
type bulkWork func() error

// Inserting gives the insert of fields into the named columns. If generated names a column, the database gives it a
// value, which is the Key of the [Outcome].
func (k *Keyed) Inserting(ctx context.Context, columns []string, fields row.Fields, generated string, on OnRefusal) (*Write, error) {
	w := &Write{keyed: k, inserts: true, one: k.conn.PrepareInsert(k.table, columns, fields, generated != "", generated)}
	if orderly, err := k.isOrderly(ctx); !orderly || generated != "" {
		return w, err
	}
	l, err := k.conn.NewLoader(ctx, k.table, columns, fields, on)
	if err == nil && l.bulk != nil {
		w.many = func(ctx context.Context, params row.Batch) (bulkWork, error) {
			load := l.Format(params)
			return func() error { return l.bulk.load(ctx, []Load{load}) }, nil
		}
	}
	return w, err
}

// Updating gives the update that sets the named columns to fields.
func (k *Keyed) Updating(ctx context.Context, columns []string, fields row.Fields) (*Write, error) {
	values, err := k.operands(ctx, columns, fields)
	if err != nil {
		return nil, err
	}
	assignments := func(value func(n int) string) string {
		list := make([]string, len(values))
		for n := range values {
			list[n] = values[n].column + " = " + value(n)
		}
		return strings.Join(list, ", ")
	}
	operands := slices.Concat(values, k.params)
	sql := "UPDATE " + k.table + " SET " + assignments(mark) + " WHERE " + k.where(mark, nil)
	w := &Write{keyed: k, one: k.conn.Prepare(sql, fieldsOf(operands))}
	// The numbers of a set share one scale, which would show in a text.
	if slices.ContainsFunc(values, func(o operand) bool { return o.sent.IsNumeric() && o.sent != row.Integer && !o.stored.Type.IsNumeric() }) {
		return w, nil
	}
	return w, w.bySets(ctx, operands, func(source, where string) string {
		return k.sets.update(k.table, source, assignments(setColumn), where)
	})
}

// Deleting gives the delete.
func (k *Keyed) Deleting(ctx context.Context) (*Write, error) {
	w := &Write{keyed: k, one: k.conn.Prepare("DELETE FROM "+k.table+" WHERE "+k.where(mark, nil), fieldsOf(k.params))}
	return w, w.bySets(ctx, k.params, func(source, where string) string { return k.sets.remove(k.table, source, where) })
}

// bySets lets the write join its table to sets of its operands, which end with the keys.
func (w *Write) bySets(ctx context.Context, operands []operand, spell func(source, where string) string) error {
	k := w.keyed
	if orderly, err := k.isOrderly(ctx); !orderly || !k.hasEquality() {
		return err
	}
	firstKey := len(operands) - len(k.params)
	w.many = func(ctx context.Context, params row.Batch) (bulkWork, error) {
		where := k.where(func(n int) string { return setColumn(firstKey + n) }, params.Columns[firstKey:])
		var calls []Call
		for params.Len > 0 {
			s, err := k.sets.source(ctx, k, operands, params, false)
			if err != nil {
				return nil, err
			}
			calls, params = append(calls, s.call(k.conn, spell(s.table(), where))), params.Slice(s.rows, params.Len)
		}
		return func() error {
			_, err := k.conn.exec(ctx, calls, Stop)
			return err
		}, nil
	}
	return nil
}

// Bound is a write with a batch of rows to take its parameters from.
type Bound struct {
	write  *Write
	params row.Batch
}

// Bind gives the write the values of its columns and, unless it is an insert, its keys.
func (w *Write) Bind(values, keys row.Batch) *Bound {
	if !w.inserts {
		values = row.Batch{Len: keys.Len, Columns: slices.Concat(values.Columns, w.keyed.bind(keys).Columns)}
	}
	return &Bound{w, values}
}
