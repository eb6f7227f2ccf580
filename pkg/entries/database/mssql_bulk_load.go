package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/pkg/job"
)

// MSSQLBulkLoad has SQL Server load a file with BULK INSERT. The server reads the file itself, under the same path.
type MSSQLBulkLoad struct {
	Bulk
	FileType     string `kettle:"datafiletype" oneof:"char,native,widechar,widenative" default:"char"` // text or SQL Server's own format, narrow or UTF-16
	Separator    string `kettle:"fieldterminator,vars"`                                                // between the fields of text
	LineEnd      string `kettle:"lineterminated,vars"`                                                 // after a line
	CodePage     string `kettle:"codepage" default:"OEM"`                                              // ACP, OEM, RAW or Specific
	Specific     string `kettle:"specificcodepage,vars"`                                               // the number of a specific code page
	FormatFile   string `kettle:"formatfilename,vars"`                                                 // file that describes the fields
	FirstRow     int    `kettle:"startfile"`                                                           // the first row to load, from 1
	LastRow      int    `kettle:"endfile"`                                                             // the last row to load; 0 for all
	SortedBy     string `kettle:"orderby"`                                                             // columns by which the file is sorted, with commas
	Direction    string `kettle:"orderdirection" oneof:"Asc,Desc" default:"Asc"`                       // of the last of those
	Truncate     bool   `kettle:"truncate"`                                                            // empty the table first
	FireTriggers bool   `kettle:"firetriggers"`                                                        // run the table's triggers
	Constraints  bool   `kettle:"checkconstraints"`                                                    // check the table's constraints
	KeepNulls    bool   `kettle:"keepnulls"`                                                           // an empty field is null, and not the column's default
	KeepIdentity bool   `kettle:"keepidentity"`                                                        // take an identity column from the file
	LockTable    bool   `kettle:"tablock"`                                                             // lock the whole table
	ErrorFile    string `kettle:"errorfilename,vars"`                                                  // file for the rows that are refused
	AddTime      bool   `kettle:"adddatetime"`                                                         // add the date and time to its name
	MaxErrors    int    `kettle:"maxerrors"`                                                           // the most rows that may be refused; 0 for the server's default
	BatchSize    int    `kettle:"batchsize"`                                                           // rows in each transaction; 0 for all
	RowsPerBatch int    `kettle:"rowsperbatch"`                                                        // about how many rows the file has, as a hint
}

func init() { job.Register[MSSQLBulkLoad]("MSSQL_BULK_LOAD", "Bulk load into MSSQL") }

// Check implements [job.Checker].
func (e *MSSQLBulkLoad) Check(t *job.Turn) error {
	if err := e.check(t, database.SQLServer); err != nil {
		return err
	}
	return e.validate()
}

func (e *MSSQLBulkLoad) isText() bool { return strings.HasSuffix(e.FileType, "char") }

func (e *MSSQLBulkLoad) validate() error {
	switch {
	case e.isText() && e.Separator == "":
		return errors.New("a file of text needs a field terminator")
	case strings.EqualFold(e.CodePage, "Specific") && e.Specific == "":
		return errors.New("the specific code page is empty")
	}
	return nil
}

// Run implements [job.Entry].
func (e *MSSQLBulkLoad) Run(ctx context.Context, t *job.Turn) (bool, error) {
	if err := refusePolicy(t); err != nil {
		return false, err
	}
	path, err := e.path(t)
	if err == nil {
		_, err = path.Stat()
	}
	if err = cmp.Or(err, e.validate()); err != nil {
		return false, err
	}
	if e.ErrorFile != "" && e.AddTime {
		e.ErrorFile += time.Now().Format("_20060102_150405")
	} else if old, err := t.Path(e.ErrorFile); e.ErrorFile != "" && err == nil && old.Exists() {
		return false, fmt.Errorf("the error file %s exists already", t.Env.Label(old))
	}
	return e.move(t, database.SQLServer, path, func(conn *database.Conn, table string) (int64, error) {
		if e.Truncate && e.BatchSize <= 0 { // so that a failed load leaves the old rows
			if err := conn.Begin(ctx); err != nil {
				return 0, err
			}
		}
		if e.Truncate {
			if err := conn.Truncate(ctx, table); err != nil {
				return 0, err
			}
		}
		rows, err := conn.Run(ctx, e.statement(conn.Definition, table, filepath.ToSlash(path.String())))
		if err != nil {
			return 0, err
		}
		return rows, conn.Commit(ctx)
	})
}

func (e *MSSQLBulkLoad) statement(db *database.Definition, table, file string) string {
	literal := db.Dialect.Literal // the server itself reads \t and the like in a terminator
	number := func(name string, n int) string { return when(n > 0, name+" = "+strconv.Itoa(n)) }
	codePage := e.CodePage
	if strings.EqualFold(codePage, "Specific") {
		codePage = e.Specific
	}
	options := []string{
		"DATAFILETYPE = " + literal(e.FileType), when(e.isText(), "FIELDTERMINATOR = "+literal(e.Separator)),
		clause("ROWTERMINATOR = ", e.LineEnd, literal), number("FIRSTROW", e.FirstRow), number("LASTROW", e.LastRow),
		clause("CODEPAGE = ", codePage, literal), clause("FORMATFILE = ", e.FormatFile, literal),
		when(e.FireTriggers, "FIRE_TRIGGERS"), when(e.KeepNulls, "KEEPNULLS"), when(e.KeepIdentity, "KEEPIDENTITY"),
		when(e.Constraints, "CHECK_CONSTRAINTS"), when(e.LockTable, "TABLOCK"),
		when(strings.TrimSpace(e.SortedBy) != "", "ORDER ("+columnList(db, e.SortedBy)+" "+strings.ToUpper(e.Direction)+")"),
		clause("ERRORFILE = ", e.ErrorFile, literal), number("MAXERRORS", e.MaxErrors),
		number("BATCHSIZE", e.BatchSize), number("ROWS_PER_BATCH", e.RowsPerBatch),
	}
	options = slices.DeleteFunc(options, func(option string) bool { return option == "" })
	return "BULK INSERT " + table + " FROM " + literal(file) + " WITH (" + strings.Join(options, ", ") + ")"
}
