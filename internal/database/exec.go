package database

import (
	"context"

	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// Call is one run of a statement, with row Row of the decoded vectors Params as its parameters.
type Call struct {
	Statement *Statement
	Params    []*row.Vector
	Row       int
}

// Calls gives a call for each row of params.
func (s *Statement) Calls(params row.Batch) []Call {
	calls := make([]Call, params.Len)
	for i := range calls {
		calls[i] = Call{s, params.Columns, i}
	}
	return calls
}

// Outcome is what one call did.
type Outcome struct {
	// Rows is how many rows it inserted, deleted or matched for update.
	Rows int64
	// Key is the generated key, for a statement that was prepared to give it.
	Key row.Value
	// Err is the [Refusal] of a call that was skipped.
	Err error
}

// CallError says which of several calls, or rows, failed.
type CallError struct {
	Index int
	Err   error
}

func (e *CallError) Error() string { return e.Err.Error() }
func (e *CallError) Unwrap() error { return e.Err }

// OnRefusal says what to do when the database refuses a call.
type OnRefusal bool

const (
	// Stop gives a [*CallError]. The open transaction has to be rolled back.
	Stop OnRefusal = false
	// Skip undoes just that call, notes the error in its outcome, and goes on.
	Skip OnRefusal = true
)

// mostCalls is how many calls go into one round trip.
const mostCalls = 1024

// Exec runs calls of any of the session's statements in order, each seeing the writes of those before it, in as few
// round trips as it can. It gives an outcome for each, or, with an error, for those before the one that failed.
func (c *Conn) Exec(ctx context.Context, calls []Call, on OnRefusal) (outcomes []Outcome, err error) {
	err = c.use(ctx, func() error {
		outcomes, err = c.exec(ctx, calls, on)
		return err
	})
	return outcomes, err
}

func (c *Conn) exec(ctx context.Context, calls []Call, on OnRefusal) ([]Outcome, error) {
	for _, call := range calls {
		if call.Statement.err != nil {
			return nil, call.Statement.err
		}
	}
	send := c.wire.exec
	switch {
	case c.Dialect.noSavepoints && c.inTransaction && on == Skip:
		return nil, run.Unsupportedf("%s has no savepoints, so a refused row cannot be skipped", c.Dialect.Name)
	case !c.Dialect.errorsAbort || len(calls) == 1 && !c.inTransaction:
	case !c.inTransaction: // a round trip would be one transaction
		send = c.execBetween("BEGIN", "COMMIT", "ROLLBACK")
	case on == Skip:
		send = c.execBetween(savepoint, releaseSavepoint, undoToSavepoint)
	}
	outcomes := make([]Outcome, len(calls))
	for start, window := 0, mostCalls; start < len(calls); {
		end := min(start+window, len(calls))
		done, err := send(ctx, calls[start:end], outcomes[start:end])
		start += done
		switch {
		case err == nil:
			window = min(2*window, mostCalls)
		case on == Stop || !IsRefusal(err) || start == end:
			return outcomes[:start], &CallError{min(start, end-1), err}
		default:
			// What followed the refused call was sent in vain, so send less while refusals are frequent.
			outcomes[start], window = Outcome{Err: err}, min(2*done+1, mostCalls)
			start++
		}
	}
	return outcomes, nil
}

// execBetween gives wire.exec with each call between two statements. It runs undo after a refusal.
func (c *Conn) execBetween(before, after, undo string) func(context.Context, []Call, []Outcome) (int, error) {
	first, last := Call{Statement: c.Prepare(before, nil)}, Call{Statement: c.Prepare(after, nil)}
	return func(ctx context.Context, calls []Call, outcomes []Outcome) (int, error) {
		all := make([]Call, 0, 3*len(calls))
		for _, call := range calls {
			all = append(all, first, call, last)
		}
		results := make([]Outcome, len(all))
		done, err := c.wire.exec(ctx, all, results)
		for n := range done / 3 {
			outcomes[n] = results[3*n+1]
		}
		if IsRefusal(err) {
			if _, lost := c.wire.script(ctx, undo); lost != nil {
				err = fatal(err)
			}
		}
		return done / 3, err
	}
}
