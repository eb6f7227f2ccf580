package database

import (
	"context"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// scriptRunner runs the script of each row in turn, and those that are one change of rows many at a time.
type scriptRunner struct {
	db        *dbstep.Session
	on        database.OnRefusal
	arguments trans.Columns
	scriptFor func(b row.Batch, i int) *database.Script
	// The calls of the next rows have been made already.
	calls    []database.Call
	outcomes []database.Outcome
}

func (r *scriptRunner) run(ctx context.Context, b row.Batch, i int) (database.Counts, error) {
	if len(r.outcomes) == 0 {
		params := r.arguments.In(b)
		for r.calls = nil; i+len(r.calls) < b.Len; {
			call, ok := r.scriptFor(b, i+len(r.calls)).Call(params, i+len(r.calls))
			if !ok {
				break
			}
			r.calls = append(r.calls, call)
		}
		if len(r.calls) == 0 {
			return r.scriptFor(b, i).Run(ctx, params.Slice(i, i+1))
		}
		var err error
		if r.outcomes, err = r.db.Exec(ctx, r.calls, r.on); err != nil {
			r.outcomes = append(r.outcomes, database.Outcome{Err: err})
		}
	}
	call, outcome := r.calls[0], r.outcomes[0]
	r.calls, r.outcomes = r.calls[1:], r.outcomes[1:]
	return call.Counts(outcome), outcome.Err
}
