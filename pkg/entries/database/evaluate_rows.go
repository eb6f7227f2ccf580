package database

import (
	"context"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/pkg/job"
)

// EvaluateRows compares the number of rows in a table, or of a query, with a limit.
type EvaluateRows struct {
	RowCount
	Limit int64 `kettle:"limit,vars"` // the number to compare with
}

func init() { job.Register[EvaluateRows]("EVAL_TABLE_CONTENT", "Evaluate rows number in a table") }

// Run implements [job.Entry].
func (e *EvaluateRows) Run(ctx context.Context, t *job.Turn) (bool, error) {
	t.Result.Lines.Read = 0
	return e.use(t, func(conn *database.Conn) (bool, error) {
		sql, err := e.prepare(t, conn.Definition)
		if err != nil {
			return false, err
		}
		count, rows, err := e.count(ctx, t, conn, sql)
		if err != nil {
			return false, err
		}
		t.Log.Detailedf("There are %d rows", count)
		t.Result.Lines.Read = count
		ok := e.holds(count, e.Limit)
		if !ok && t.Vars.Enabled("KETTLE_COMPATIBILITY_SET_ERROR_ON_SPECIFIC_JOB_ENTRIES") {
			t.Result.Errors++
		}
		return ok, t.AddRows(rows)
	})
}
