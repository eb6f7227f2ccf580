package database

import (
	"context"
	"errors"
	"slices"
)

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

// Apply makes changes to one table within blocks, in bulk where no one can tell. Then their outcomes do not count rows.
// Each change that succeeds counts as a row.
func (b *Blocks) Apply(ctx context.Context, changes []Change, on OnRefusal) ([]Outcome, error) {
	if b.size == 1 && len(changes) > 0 { // each statement commits by itself
		outcomes, err := b.conn.Exec(ctx, callsOf(changes), on)
		b.good += int64(succeeded(outcomes))
		b.committed = b.good
		return outcomes, err
	}
	all, err := b.applyJoined(ctx, changes)
	for len(all) < len(changes) && err == nil {
		block := changes[len(all):]
		block = block[:firstBlock(block, b.Room())]
		var outcomes []Outcome
		outcomes, err = b.conn.apply(ctx, block, on)
		if all, err = b.tally(ctx, all, outcomes, err); err == nil && block[len(block)-1].Commits {
			err = b.Commit(ctx)
		}
	}
	return all, err
}

// firstBlock gives how many of the changes go into a block that has so much room.
func firstBlock(changes []Change, room int) int {
	changes = changes[:min(len(changes), room)]
	if n := slices.IndexFunc(changes, func(c Change) bool { return c.Commits }); n >= 0 {
		return n + 1
	}
	return len(changes)
}

// applyJoined makes the changes of all the blocks that they complete in one go, with one commit. If the database
// refuses any, it makes none.
func (b *Blocks) applyJoined(ctx context.Context, changes []Change) (outcomes []Outcome, err error) {
	c, end, blocks := b.conn, 0, 0
	for room := b.Room(); b.MayJoin && end < len(changes); room, blocks = b.size, blocks+1 {
		size := firstBlock(changes[end:], room)
		if size < room && !changes[end+size-1].Commits {
			break
		}
		end += size
	}
	if blocks < 2 || c.transactional {
		return nil, nil
	}
	outcomes = make([]Outcome, end)
	works, err := c.inBulk(ctx, changes[:end])
	switch {
	case c.Dialect.Family == SQLite: // which has no bulk path, and can undo all that a statement does
		works = []bulkWork{func() (err error) {
			outcomes, err = c.exec(ctx, callsOf(changes[:end]), Stop)
			return err
		}}
	case works == nil:
		return nil, unlessRefusal(err)
	case c.Dialect.Family == Postgres:
		works = append(works, func() error {
			_, err := c.wire.script(ctx, "SET CONSTRAINTS ALL IMMEDIATE") // or the commit could be refused
			return err
		})
	}
	var done bool
	if err = c.use(ctx, func() (err error) {
		done, err = c.allOrNothing(ctx, works)
		return err
	}); !done {
		return nil, err
	}
	b.good += int64(end)
	return outcomes, b.Commit(ctx)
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
	if err := c.begin(ctx); err != nil {
		return false, err
	}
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
