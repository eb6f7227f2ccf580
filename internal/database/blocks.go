package database

import (
	"context"
	"errors"
	"fmt"
	"math"
)

// Blocks commits a step's work every so many rows, and knows how many are committed. It is for one goroutine.
type Blocks struct {
	// MayJoin lets [Blocks.Apply] commit several blocks at once. That holds more locks, if only for a moment.
	MayJoin bool

	conn            *Conn
	size, open      int
	good, committed int64
	next            commit // of the open block
}

// Blocks starts to commit after every size rows. With a size of 0, or in a transactional session, all is one block.
func (c *Conn) Blocks(size int) *Blocks {
	if size <= 0 || c.transactional {
		size = math.MaxInt
	}
	return &Blocks{conn: c, size: size, next: c.Commit}
}

// Room gives how many more rows the open block takes. It is at least 1.
func (b *Blocks) Room() int { return b.size - b.open }

// Add counts rows, at most [Blocks.Room], that were written after [Conn.Begin], and commits if the block is full.
func (b *Blocks) Add(ctx context.Context, rows int) error {
	b.good += int64(rows)
	if b.open += rows; b.open < b.size {
		return nil
	}
	return b.Commit(ctx)
}

// Commit ends the open block, though it may not be full.
func (b *Blocks) Commit(ctx context.Context) error {
	err := b.next(ctx)
	if b.next = b.conn.Commit; err == nil && !b.conn.transactional {
		b.open, b.committed = 0, b.good
	}
	return err
}

func succeeded(outcomes []Outcome) (n int) {
	for i := range outcomes {
		if outcomes[i].Err == nil {
			n++
		}
	}
	return n
}

// Finish ends the work, given its error. Without one it commits. With one it rolls back the open block, and adds to the
// error how many rows stay committed. A step that is stopped by another's failure logs that instead.
func (b *Blocks) Finish(ctx context.Context, err error) error {
	if err == nil {
		if err = b.Commit(ctx); err == nil {
			return nil
		}
	}
	b.conn.Rollback(ctx)
	if ctx.Err() != nil {
		b.conn.log.Warnf("stopped: %d rows were committed on connection %q", b.committed, b.conn.Name)
		return ctx.Err()
	}
	return fmt.Errorf("%w; %d rows were committed", err, b.committed)
}

// tally adds what has come of some calls to the outcomes of those before them, and counts the rows that succeeded.
func (b *Blocks) tally(ctx context.Context, before, outcomes []Outcome, err error) ([]Outcome, error) {
	if failed, ok := errors.AsType[*CallError](err); ok {
		err = &CallError{len(before) + failed.Index, failed.Err}
	} else if err == nil {
		err = b.Add(ctx, succeeded(outcomes))
	}
	return append(before, outcomes...), err
}
