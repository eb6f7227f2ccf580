package database

import (
	"context"
	"errors"
	"strings"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// RowCount is the settings of an entry that counts the rows of a table or of a query.
type RowCount struct {
	Connected
	Table
	Condition    string `kettle:"success_condition" oneof:"rows_count_equal,rows_count_different,rows_count_smaller,rows_count_smaller_equal,rows_count_greater,rows_count_greater_equal" default:"rows_count_equal"` // how the count has to compare
	UseQuery     bool   `kettle:"is_custom_sql"`                                                                                                                                                                      // count the rows that a query gives, so that SELECT count(*) is 1
	Query        string `kettle:"custom_sql"`                                                                                                                                                                         // that query
	UseVariables bool   `kettle:"is_usevars"`                                                                                                                                                                         // replace variables in it
	AddRows      bool   `kettle:"add_rows_result"`                                                                                                                                                                    // add its rows to the result
	ClearRows    bool   `kettle:"clear_result_rows"`                                                                                                                                                                  // drop the result rows before it runs
}

func (c *RowCount) holds(count, limit int64) bool {
	relation := strings.TrimPrefix(c.Condition, "rows_count_")
	switch {
	case count == limit:
		return strings.HasSuffix(relation, "equal")
	case relation == "different":
		return true
	case count < limit:
		return strings.HasPrefix(relation, "smaller")
	}
	return strings.HasPrefix(relation, "greater")
}

// prepare gives the SQL to count with, and clears the result rows if they are to go.
func (c *RowCount) prepare(t *job.Turn, db *database.Definition) (string, error) {
	switch {
	case !c.UseQuery:
		table, err := c.quoted(db)
		return "SELECT count(*) FROM " + table, err
	case strings.TrimSpace(c.Query) == "":
		return "", errors.New("the query is empty")
	case c.ClearRows:
		t.Result.Rows = nil
	}
	if c.UseVariables {
		return t.Vars.Expand(c.Query)
	}
	return c.Query, nil
}

// count runs the SQL of prepare. It also gives the rows of a query that are to be added to the result.
func (c *RowCount) count(ctx context.Context, t *job.Turn, conn *database.Conn, sql string) (count int64, rows *run.Rows, err error) {
	if !c.UseQuery {
		value, err := conn.Integer(ctx, sql)
		return value.Int, nil, err
	}
	err = conn.Prepare(sql, nil).Query(ctx, database.Once(), database.Reading{}, func(r database.Result) error {
		if count += int64(r.Rows.Len); !c.AddRows || r.Rows.Len == 0 {
			return nil
		}
		if rows == nil {
			rows = run.NewRows(r.Fields, t.Env.Engine.Memory)
		}
		return rows.Append(r.Rows)
	})
	return count, rows, err
}
