package database

import (
	"context"
	"fmt"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/pkg/job"
)

// TruncateTables empties tables. It stops at the first that fails, and those before it stay empty.
type TruncateTables struct {
	Connected
	FromRows bool `kettle:"arg_from_previous"` // take each table and its schema from the first two fields of a result row
	Tables   []struct {
		Name   string `kettle:"name,vars"`       // the table
		Schema string `kettle:"schemaname,vars"` // its schema, if not the usual one
	} `kettle:"fields>field"`
}

func init() { job.Register[TruncateTables]("TRUNCATE_TABLES", "Truncate tables") }

// Run implements [job.Entry].
func (e *TruncateTables) Run(ctx context.Context, t *job.Turn) (bool, error) {
	if e.FromRows && t.Previous.Rows.Len() == 0 {
		return true, nil
	}
	t.Result.Lines.Deleted = 0
	return e.use(t, func(conn *database.Conn) (bool, error) {
		if err := conn.Connect(ctx); err != nil {
			return false, err
		}
		if !e.FromRows {
			for _, table := range e.Tables {
				if err := truncate(ctx, t, conn, table.Schema, table.Name); err != nil {
					return false, err
				}
			}
			return true, nil
		}
		for r, err := range t.Rows() {
			if err == nil {
				err = truncate(ctx, t, conn, r.Text(1), r.Text(0))
			}
			if err != nil {
				return false, err
			}
		}
		return true, nil
	})
}

func truncate(ctx context.Context, t *job.Turn, conn *database.Conn, schema, name string) error {
	if name == "" {
		t.Log.Warnf("a table with no name is passed over")
		return nil
	}
	table := conn.Table(schema, name)
	if _, err := conn.Run(ctx, conn.TruncateSQL(table)); err != nil {
		return fmt.Errorf("table %s: %w", table, err)
	}
	t.Log.Detailedf("Emptied %s", table)
	t.Result.Lines.Deleted++ // Kettle counts the tables
	return nil
}
