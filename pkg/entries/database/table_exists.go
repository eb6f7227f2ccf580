package database

import (
	"context"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/pkg/job"
)

// TableExists is true if a table or view is there.
type TableExists struct {
	Connected
	Table
}

func init() { job.Register[TableExists]("TABLE_EXISTS", "Table exists") }

// Run implements [job.Entry].
func (e *TableExists) Run(ctx context.Context, t *job.Turn) (bool, error) {
	return e.onTable(t, e.Table, func(conn *database.Conn, table string) (bool, error) { return conn.TableExists(ctx, table) })
}
