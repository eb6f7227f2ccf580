package database_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gooseneck/gooseneck/internal/dbtest"
	"github.com/gooseneck/gooseneck/internal/jobtest"
	_ "github.com/gooseneck/gooseneck/pkg/entries"
	"github.com/gooseneck/gooseneck/pkg/run"
)

const pets = `CREATE TABLE pets (id int PRIMARY KEY, name varchar(8)); INSERT INTO pets VALUES (1, 'ant'), (2, 'bee');
	CREATE TABLE toys (id int); INSERT INTO toys VALUES (7); CREATE VIEW names AS SELECT name FROM pets`

// dbCase is an entry on the connection "db", and what a query gives after it.
type dbCase struct {
	jobtest.Case
	query, rows string
}

func runOn(t *testing.T, db *dbtest.DB, kind string, cases ...dbCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			db.Reset(t, pets)
			c.Type, c.Settings, c.Vars = kind, "<connection>db</connection>"+c.Settings, db.Vars(t, c.Vars)
			c.Check(t)
			if c.query != "" {
				db.Want(t, c.query, c.rows)
			}
		})
	}
}

func runOnEach(t *testing.T, kind string, cases ...dbCase) {
	t.Helper()
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) { runOn(t, db, kind, cases...) })
}

// tags gives XML from names and values in turn.
func tags(pairs ...string) string {
	var xml strings.Builder
	for n := 0; n < len(pairs); n += 2 {
		fmt.Fprintf(&xml, "<%s>%s</%[1]s>", pairs[n], pairs[n+1])
	}
	return xml.String()
}

func TestSQL(t *testing.T) {
	const added = "SELECT name FROM pets WHERE id > 2 ORDER BY id"
	vars := map[string]string{"NAME": "cat"}
	runOnEach(t, "SQL", dbCase{jobtest.Case{
		Name: "variables stay", Vars: vars, Settings: tags("sql", "INSERT INTO pets VALUES (3, 'a;b'); -- one; more\nINSERT INTO pets VALUES (4, '${NAME}');"),
	}, added, `"a;b"
		"${NAME}"`}, dbCase{jobtest.Case{
		Name: "file as Windows saves it", Vars: vars, Files: map[string]string{"cat.sql": "\ufeffINSERT INTO pets\r\nVALUES (3, '${NAME}');\r\n"},
		Settings: tags("sqlfromfile", "T", "sqlfilename", "${NAME}.sql", "useVariableSubstitution", "T", "sql", "nonsense"),
	}, added, `"cat"`}, dbCase{jobtest.Case{
		Name: "a failure ends the script", WantErr: "statement 2 of 3 (INSERT)",
		Settings: tags("sql", "INSERT INTO pets VALUES (3, 'cat'); INSERT INTO pets VALUES (1, 'twin'); INSERT INTO pets VALUES (4, 'dog')"),
	}, added, `"cat"`}, dbCase{jobtest.Case{
		Name: "Latin-1 in a comment", Files: map[string]string{"a.sql": "INSERT INTO pets -- caf\xe9\nVALUES (3, 'cat')"},
		Settings: tags("sqlfromfile", "T", "sqlfilename", "a.sql"),
	}, added, `"cat"`}, dbCase{jobtest.Case{
		Name: "Latin-1 in a value", Files: map[string]string{"a.sql": "INSERT INTO pets VALUES (3, 'cat');\nINSERT INTO pets VALUES (4, 'caf\xe9')"},
		Settings: tags("sqlfromfile", "T", "sqlfilename", "a.sql"), WantErr: "line 2 of the SQL is not UTF-8",
	}, added, ""}, dbCase{Case: jobtest.Case{
		Name: "missing file", Settings: tags("sqlfromfile", "T", "sqlfilename", "none.sql"), WantErr: "none.sql",
	}}, dbCase{Case: jobtest.Case{Name: "no SQL"}})
	runOn(t, dbtest.New(t, dbtest.SQLite), "SQL", dbCase{jobtest.Case{
		Name:     "one statement",
		Settings: tags("sendOneStatement", "T", "sql", "CREATE TRIGGER t AFTER INSERT ON pets BEGIN DELETE FROM toys; END;"),
	}, "SELECT name FROM sqlite_master WHERE type = 'trigger'", `"t"`})
}

func TestTableExists(t *testing.T) {
	runOnEach(t, "TABLE_EXISTS",
		dbCase{Case: jobtest.Case{Name: "table", Settings: tags("tablename", "pets")}},
		dbCase{Case: jobtest.Case{Name: "view", Settings: tags("tablename", "names")}},
		dbCase{Case: jobtest.Case{Name: "other schema", Settings: tags("tablename", "pets", "schemaname", "elsewhere"), WantFalse: true}},
		dbCase{Case: jobtest.Case{Name: "a name is no SQL", Settings: tags("tablename", "pets, toys"), WantFalse: true}},
		dbCase{Case: jobtest.Case{Name: "no name", WantErr: "no table is named"}})
}

func TestColumnsExist(t *testing.T) {
	of := func(table, second string) string {
		return tags("tablename", table, "fields", tags("field", tags("name", "ID"), "field", tags("name", second)))
	}
	runOnEach(t, "COLUMNS_EXIST",
		dbCase{Case: jobtest.Case{Name: "all", Settings: of("pets", "name")}},
		dbCase{Case: jobtest.Case{Name: "one is missing", Settings: of("pets", "age"), WantErr: "table pets has no column age"}},
		dbCase{Case: jobtest.Case{Name: "no table", Settings: of("absent", "name"), WantErr: "table absent: "}})
}

func TestConditionsOnRows(t *testing.T) {
	db := dbtest.New(t, dbtest.SQLite)
	db.Exec(t, pets)
	for condition, want := range map[string]string{ // for the limits 1, 2 and 3
		"equal": "-+-", "different": "+-+", "smaller": "--+", "smaller_equal": "-++", "greater": "+--", "greater_equal": "++-",
	} {
		for n := range want {
			got := jobtest.Case{
				Type: "EVAL_TABLE_CONTENT", Vars: db.Vars(t, nil),
				Settings: tags("connection", "db", "tablename", "pets", "success_condition", "rows_count_"+condition, "limit", fmt.Sprint(n+1)),
			}.Outcome(t.Context(), t).Result
			if got.OK != (want[n] == '+') || got.Errors != 0 || got.Lines.Read != 2 {
				t.Errorf("2 %s %d gives %+v", condition, n+1, got)
			}
		}
	}
}

func TestEvaluateRows(t *testing.T) {
	query := tags("is_custom_sql", "Y", "is_usevars", "Y", "custom_sql", "SELECT name FROM ${T} ORDER BY id", "add_rows_result", "Y")
	vars := map[string]string{"T": "pets"}
	runOnEach(t, "EVAL_TABLE_CONTENT", dbCase{Case: jobtest.Case{
		Name: "rows are added", Vars: vars, Settings: query + tags("limit", "2"), Rows: "name:String\nold", WantRows: "name:String\nold\nant\nbee",
	}}, dbCase{Case: jobtest.Case{
		Name: "even when false", Vars: vars, Settings: query + tags("clear_result_rows", "Y"), Rows: "n:Integer\n1",
		WantRows: "name:String\nant\nbee", WantFalse: true,
	}}, dbCase{Case: jobtest.Case{Name: "no table", Settings: tags("tablename", "absent"), WantErr: "absent"}})
}

func TestWaitForSQL(t *testing.T) {
	db := dbtest.New(t, dbtest.SQLite)
	runOn(t, db, "WAIT_FOR_SQL", dbCase{Case: jobtest.Case{
		Name: "met", WantRows: "name:String\nant",
		Settings: tags("is_custom_sql", "Y", "custom_sql", "SELECT name FROM pets WHERE id = 1", "add_rows_result", "Y", "rows_count_value", "1"),
	}}, dbCase{Case: jobtest.Case{
		Name: "time-out", Settings: tags("tablename", "pets", "maximum_timeout", "1"), WantErr: "not there within 1 s",
	}}, dbCase{Case: jobtest.Case{
		Name: "a failed query is tried again", Settings: tags("tablename", "absent", "maximum_timeout", "1", "success_on_timeout", "Y"),
		WantLog: []string{"no such table"},
	}})

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	endless := jobtest.Case{Type: "WAIT_FOR_SQL", Vars: db.Vars(t, nil), Settings: tags("connection", "db", "tablename", "pets")}
	if got := endless.Outcome(ctx, t); !errors.Is(got.Err, context.DeadlineExceeded) || got.Result.OK {
		t.Errorf("a cancelled wait gives %v and %+v", got.Err, got.Result)
	}
}

func TestTruncateTables(t *testing.T) {
	const left = "SELECT (SELECT count(*) FROM pets), (SELECT count(*) FROM toys)"
	list := func(names ...string) (xml string) {
		for _, name := range names {
			xml += tags("field", tags("name", name))
		}
		return tags("fields", xml)
	}
	runOnEach(t, "TRUNCATE_TABLES",
		dbCase{jobtest.Case{Name: "listed", Settings: list("pets", "", "toys")}, left, "0 | 0"},
		dbCase{jobtest.Case{Name: "stops at a failure", Settings: list("pets", "absent", "toys"), WantErr: "table absent: "}, left, "0 | 1"},
		dbCase{jobtest.Case{Name: "from rows", Settings: list("pets") + tags("arg_from_previous", "Y"), Rows: "t:String\ntoys"}, left, "2 | 0"},
		dbCase{jobtest.Case{
			Name: "a row is no SQL", Settings: tags("arg_from_previous", "Y"), Rows: "t:String\ntoys; DELETE FROM pets", WantErr: "DELETE FROM pets",
		}, left, "2 | 1"})
}

func TestCheckConnections(t *testing.T) {
	db := dbtest.New(t, dbtest.PostgreSQL)
	one := tags("connection", tags("name", "db", "waitfor", "1", "waittime", "millisecond"))
	jobtest.Run(t, jobtest.Case{
		Name: "open", Type: "CHECK_DB_CONNECTIONS", Settings: tags("connections", one), Vars: db.Vars(t, nil),
	})
	absent := *db
	absent.Name += "_absent"
	got := jobtest.Case{
		Type: "CHECK_DB_CONNECTIONS", Settings: tags("connections", one+tags("connection", tags("name", "other"))), Vars: absent.Vars(t, nil),
	}.Outcome(t.Context(), t)
	if got.Result.OK || got.Result.Errors != 2 || !strings.Contains(got.Log, "cannot be opened") {
		t.Errorf("got %+v\n%s", got.Result, got.Log)
	}
}

func TestCheck(t *testing.T) {
	for _, c := range []struct{ kind, engine, want string }{
		{"SQL", "SQLITE", ""}, // whose file could not be opened
		{"SQL", "DB2", "DB2 is not supported"},
		{"CHECK_DB_CONNECTIONS", "H2", "H2 is not supported"},
		{"MYSQL_BULK_LOAD", "SQLITE", "SQLite, which this entry is not for"},
		{"MSSQL_BULK_LOAD", "MSSQLNATIVE", "needs a field terminator"},
	} {
		db := dbtest.DB{Engine: dbtest.Engine(c.engine), Host: "localhost", Name: "no/such/folder"}
		settings := cmp.Or(map[string]string{"CHECK_DB_CONNECTIONS": tags("connections", tags("connection", tags("name", "db")))}[c.kind], tags("connection", "db"))
		j, call := jobtest.Case{Type: c.kind, Settings: settings, Vars: db.Vars(t, nil)}.Load(t)
		findings := j.Check(call).Findings
		if c.want == "" && len(findings) > 0 || c.want != "" &&
			(len(findings) != 1 || findings[0].Severity != run.SeverityError || !strings.Contains(findings[0].Err.Error(), c.want)) {
			t.Errorf("%s on %s: got %v, want %q", c.kind, c.engine, findings, c.want)
		}
	}
}
