package database

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/pkg/job"
)

// MySQLBulkLoad loads a file into a table of MySQL or MariaDB with LOAD DATA. A value that the server would cut or
// replace fails the load.
type MySQLBulkLoad struct {
	Bulk
	Local      bool   `kettle:"localinfile"`         // send the file from here; otherwise it lies on the server
	Separator  string `kettle:"separator,vars"`      // between fields; a tab by default
	Enclosure  string `kettle:"enclosed,vars"`       // around fields
	Escape     string `kettle:"escaped,vars"`        // before special characters; a backslash by default
	LineStart  string `kettle:"linestarted,vars"`    // what a line's fields come after
	LineEnd    string `kettle:"lineterminated,vars"` // after a line; \n by default
	SkipLines  int    `kettle:"ignorelines,vars"`    // lines to pass over at the start
	Columns    string `kettle:"listattribut,vars"`   // the columns that the fields go to, with commas; all by default
	Replace    bool   `kettle:"replacedata"`         // a row replaces one with the same key, and is not passed over
	Precedence int    `kettle:"prorityvalue"`        // 1 for LOW_PRIORITY, 2 for CONCURRENT
}

const byteOrderMark = "\ufeff"

// mostWarnings is how many the server can list.
const mostWarnings = 65535

func init() { job.Register[MySQLBulkLoad]("MYSQL_BULK_LOAD", "Bulk load into MySQL") }

// Check implements [job.Checker].
func (e *MySQLBulkLoad) Check(t *job.Turn) error { return e.check(t, database.MySQL) }

// Run implements [job.Entry].
func (e *MySQLBulkLoad) Run(ctx context.Context, t *job.Turn) (bool, error) {
	if err := refusePolicy(t); err != nil {
		return false, err
	}
	path, err := e.path(t)
	if err != nil {
		return false, err
	}
	name := path.String()
	if e.Local {
		in, err := path.Open()
		if err != nil {
			return false, err
		}
		defer in.Close()
		text := bufio.NewReader(in)
		if start, _ := text.Peek(len(byteOrderMark)); string(start) == byteOrderMark {
			_, _ = text.Discard(len(start)) // the server would take it for a part of the first value
		}
		var withdraw func()
		name, withdraw = database.OfferLocalFile(text)
		defer withdraw()
	}
	return e.move(t, database.MySQL, path, func(conn *database.Conn, table string) (int64, error) {
		if _, err := conn.Run(ctx, fmt.Sprint("SET sql_notes = 0, max_error_count = ", mostWarnings)); err != nil {
			return 0, err
		}
		if err := conn.Begin(ctx); err != nil {
			return 0, err
		}
		rows, err := conn.Run(ctx, e.statement(conn.Definition, table, name))
		if err != nil {
			return 0, err
		}
		if err := e.findLoss(ctx, t, conn, rows); err != nil {
			return 0, fmt.Errorf("%s does not fit table %s: %w", t.Env.Label(path), table, err)
		}
		return rows, conn.Commit(ctx)
	})
}

func (e *MySQLBulkLoad) statement(db *database.Definition, table, file string) string {
	fields := clause(" TERMINATED BY ", e.Separator, mysqlMark) + clause(" ENCLOSED BY ", e.Enclosure, mysqlMark) +
		clause(" ESCAPED BY ", e.Escape, mysqlMark)
	lines := clause(" STARTING BY ", e.LineStart, mysqlMark) + clause(" TERMINATED BY ", e.LineEnd, mysqlMark)
	return "LOAD DATA" + when(e.Precedence == 1, " LOW_PRIORITY") + when(e.Precedence == 2, " CONCURRENT") + when(e.Local, " LOCAL") +
		" INFILE " + mysqlFileName(file) + when(e.Replace, " REPLACE") + when(!e.Replace, " IGNORE") + " INTO TABLE " + table +
		clause(" FIELDS", fields, asIs) + clause(" LINES", lines, asIs) +
		when(e.SkipLines > 0, " IGNORE "+strconv.Itoa(e.SkipLines)+" LINES") +
		when(strings.TrimSpace(e.Columns) != "", " ("+columnList(db, e.Columns)+")")
}

// findLoss gives the first of the load's warnings that means a lost value. LOAD DATA turns its errors into those.
func (e *MySQLBulkLoad) findLoss(ctx context.Context, t *job.Turn, conn *database.Conn, loaded int64) error {
	const duplicateKey, extraFields = "1062", "1262"
	warnings, err := conn.Texts(ctx, "SHOW WARNINGS")
	hasExtraFields := false
	for _, w := range warnings {
		if w[1] == extraFields && strings.TrimSpace(e.Columns) != "" {
			hasExtraFields = true
		} else if w[1] != duplicateKey {
			return errors.New(w[2])
		}
	}
	if len(warnings) < mostWarnings {
		return err
	} else if hasExtraFields {
		t.Log.Warnf("lines have more fields than are listed, so a value that was cut is seen only among the first %d warnings", mostWarnings)
		return nil
	}
	// Each row that the server tried to write and did not load is a duplicate, and explains one warning.
	var counts [2]int64
	for n, query := range []string{"SHOW COUNT(*) WARNINGS", "SHOW SESSION STATUS LIKE 'Handler_write'"} {
		shown, err := conn.Texts(ctx, query)
		if len(shown) == 0 {
			return err
		}
		counts[n], _ = strconv.ParseInt(shown[0][len(shown[0])-1], 10, 64) // as the server wrote it
	}
	if lost := counts[0] - (counts[1] - loaded); lost > 0 {
		return fmt.Errorf("%d values would be cut or replaced; the server does not say which, as duplicates fill its limit of %d warnings", lost, mostWarnings)
	}
	return nil
}
