package database

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/pkg/job"
)

// WaitForSQL waits until the number of rows in a table, or of a query, compares as it should. A query that fails, as one
// of a table that is yet to be made does, is logged and tried again.
type WaitForSQL struct {
	RowCount
	Limit         int64 `kettle:"rows_count_value,vars"`              // the number to compare with
	Timeout       int   `kettle:"maximum_timeout,vars"`               // seconds after which to give up; 0 waits for ever
	Interval      int   `kettle:"check_cycle_time,vars" default:"60"` // seconds between two looks
	TrueOnTimeout bool  `kettle:"success_on_timeout"`                 // giving up is true
}

func init() { job.Register[WaitForSQL]("WAIT_FOR_SQL", "Wait for SQL") }

// Run implements [job.Entry].
func (e *WaitForSQL) Run(ctx context.Context, t *job.Turn) (bool, error) {
	var sql string
	if _, err := e.use(t, func(conn *database.Conn) (_ bool, err error) {
		if sql, err = e.prepare(t, conn.Definition); err != nil {
			return false, err
		}
		return true, conn.Connect(ctx)
	}); err != nil {
		return false, err
	}
	interval := cmp.Or(job.Duration(e.Interval, time.Second), time.Minute)
	met, err := job.Poll(ctx, interval, job.Duration(e.Timeout, time.Second), func() (bool, error) { return e.look(ctx, t, sql) })
	if met || err != nil || e.TrueOnTimeout {
		return true, err
	}
	return false, fmt.Errorf("the rows were not there within %d s", e.Timeout)
}

// look counts in a session of its own, so that a long wait holds none and outlasts a restart of the server.
func (e *WaitForSQL) look(ctx context.Context, t *job.Turn, sql string) (bool, error) {
	return e.use(t, func(conn *database.Conn) (bool, error) {
		count, rows, err := e.count(ctx, t, conn, sql)
		if err == nil && e.holds(count, e.Limit) {
			return true, t.AddRows(rows)
		}
		if rows.Close(); err != nil && ctx.Err() == nil {
			t.Log.Errorf("%v", t.Entry.Wrap(err))
		}
		return false, context.Cause(ctx)
	})
}
