package database

import (
	"context"
	"errors"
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

// Change is a write for one row.
type Change struct {
	*Bound
	Row int
	// Follows says that it may touch the same rows as an earlier change, and so has to come after that.
	Follows bool
	// Commits says that the block ends after it, however large the blocks are.
	Commits bool
}

func callsOf(changes []Change) []Call {
	calls := make([]Call, len(changes))
	for n, c := range changes {
		calls[n] = Call{c.write.one, c.params.Columns, c.Row}
	}
	return calls
}

// Apply is [Blocks.Exec] for changes to one table, which it makes in bulk where no one can tell. Then their outcomes
// do not count rows.
func (b *Blocks) Apply(ctx context.Context, changes []Change, on OnRefusal) ([]Outcome, error) {
	if b.size == 1 && len(changes) > 0 { // each statement commits by itself
		outcomes, err := b.conn.Exec(ctx, callsOf(changes), on)
		b.good += int64(succeeded(outcomes))
		b.committed = b.good
		return outcomes, err
	}
	all := make([]Outcome, 0, len(changes))
	for len(all) < len(changes) {
		block := changes[len(all):]
		block = block[:min(len(block), b.Room())]
		if n := slices.IndexFunc(block, func(c Change) bool { return c.Commits }); n >= 0 {
			block = block[:n+1]
		}
		outcomes, err := b.conn.apply(ctx, block, on)
		all, err = b.tally(ctx, all, outcomes, err)
		if err == nil && block[len(block)-1].Commits {
			err = b.Commit(ctx)
		}
		if err != nil {
			return all, err
		}
	}
	return all, nil
}

func (c *Conn) apply(ctx context.Context, changes []Change, on OnRefusal) (outcomes []Outcome, err error) {
	works, err := c.inBulk(ctx, changes)
	if err != nil && !IsRefusal(err) {
		return nil, err
	}
	err = c.use(ctx, func() error {
		if err := c.begin(ctx); err != nil {
			return err
		}
		if works != nil {
			if done, err := c.allOrNothing(ctx, works); done || err != nil {
				if done {
					outcomes = make([]Outcome, len(changes))
				}
				return err
			}
		}
		// Single statements find the rows that are to blame.
		outcomes, err = c.exec(ctx, callsOf(changes), on)
		return err
	})
	return outcomes, err
}

// inBulk gives the work that makes the changes in bulk, or nil. Inserts come first and in order, so that generated
// numbers are as they would be, and so that none takes a unique value that only a later row gives up.
func (c *Conn) inBulk(ctx context.Context, changes []Change) ([]bulkWork, error) {
	var order []*Bound
	var later []Change
	rows := map[*Bound][]int32{}
	for _, change := range changes {
		switch {
		case change.write.many == nil, change.Follows && change.write.inserts:
			return nil, nil
		case change.Follows:
			later = append(later, change)
			continue
		case rows[change.Bound] != nil:
		case change.write.inserts:
			order = slices.Insert(order, 0, change.Bound)
		default:
			order = append(order, change.Bound)
		}
		rows[change.Bound] = append(rows[change.Bound], int32(change.Row))
	}
	if len(changes)-len(later) < fewestForSet {
		return nil, nil
	}
	var works []bulkWork
	for _, bound := range order {
		work, err := bound.write.many(ctx, bound.params.Take(rows[bound]))
		if err != nil {
			return nil, err
		}
		works = append(works, work)
	}
	return append(works, func() error {
		_, err := c.exec(ctx, callsOf(later), Stop)
		return err
	}), nil
}

// allOrNothing does the works or, if the database refuses one, undoes them all.
func (c *Conn) allOrNothing(ctx context.Context, works []bulkWork) (done bool, err error) {
	const name = "SAVEPOINT gooseneck_bulk"
	if _, err := c.wire.script(ctx, name); err != nil {
		return false, err
	}
	for _, work := range works {
		if err = work(); err != nil {
			break
		}
	}
	done = err == nil
	switch {
	case done:
		_, err = c.wire.script(ctx, "RELEASE "+name)
	case IsRefusal(err):
		_, err = c.wire.script(ctx, "ROLLBACK TO "+name+"; RELEASE "+name)
	}
	if err != nil {
		return false, errors.New(err.Error()) // the transaction is lost, and no one row is to blame
	}
	return done, nil
}
