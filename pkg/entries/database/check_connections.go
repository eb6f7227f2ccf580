package database

import (
	"context"
	"time"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/pkg/job"
)

// CheckConnections is true if each of some connections can be opened.
type CheckConnections struct {
	Connections []heldConnection `kettle:"connections>connection"`
}

type heldConnection struct {
	Name string `kettle:"name"`                                                                  // name of the connection
	Hold int    `kettle:"waitfor,vars"`                                                          // how long to keep it open
	Unit string `kettle:"waittime" oneof:"millisecond,second,minute,hour" default:"millisecond"` // the unit of that
}

func init() { job.Register[CheckConnections]("CHECK_DB_CONNECTIONS", "Check DB connections") }

// Check implements [job.Checker].
func (e *CheckConnections) Check(t *job.Turn) error {
	for _, c := range e.Connections {
		if _, err := checkConnection(t, c.Name); err != nil {
			return err
		}
	}
	return nil
}

// Run implements [job.Entry].
func (e *CheckConnections) Run(ctx context.Context, t *job.Turn) (bool, error) {
	units := map[string]time.Duration{"millisecond": time.Millisecond, "second": time.Second, "minute": time.Minute, "hour": time.Hour}
	for _, c := range e.Connections {
		_, err := (&Connected{c.Name}).use(t, func(conn *database.Conn) (bool, error) {
			if err := conn.Connect(ctx); err != nil {
				return false, err
			}
			t.Log.Detailedf("Connection %q is open", conn.Name)
			return true, job.Sleep(ctx, job.Duration(c.Hold, units[c.Unit]))
		})
		if ctx.Err() != nil {
			return false, context.Cause(ctx)
		}
		if err != nil {
			t.Fail(err)
		}
	}
	return t.Result.Errors == 0, nil
}
