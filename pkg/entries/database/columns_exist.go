package database

import (
	"context"
	"fmt"
	"strings"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/pkg/job"
)

// ColumnsExist is true if a table has all of some columns. One that is missing is an error.
type ColumnsExist struct {
	Connected
	Table
	Columns []struct {
		Name string `kettle:"name,vars"` // the column
	} `kettle:"fields>field"`
}

func init() { job.Register[ColumnsExist]("COLUMNS_EXIST", "Columns exist in a table") }

// Run implements [job.Entry].
func (e *ColumnsExist) Run(ctx context.Context, t *job.Turn) (bool, error) {
	return e.onTable(t, e.Table, func(conn *database.Conn, table string) (bool, error) {
		t.Result.Depth, t.Result.Lines.Written = 0, 0
		if _, err := conn.TableFields(ctx, table); err != nil {
			return false, err
		}
		var missing []string
		for _, column := range e.Columns {
			switch exists, err := conn.ColumnExists(ctx, table, column.Name); {
			case err != nil:
				return false, err
			case !exists:
				missing = append(missing, column.Name)
			}
		}
		// Kettle hands on both counts in these.
		t.Result.Depth, t.Result.Lines.Written = len(missing), int64(len(e.Columns)-len(missing))
		if missing != nil {
			return false, fmt.Errorf("table %s has no column %s", table, strings.Join(missing, ", "))
		}
		return true, nil
	})
}
