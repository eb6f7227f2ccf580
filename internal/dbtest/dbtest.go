// Package dbtest gives tests scratch databases on real engines. A test is skipped where its server is not running,
// unless CI is set.
//
//	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
//		db.Run(t, dbtest.Case{
//			Setup: "CREATE TABLE pets (id int)",
//			Case:  steptest.Case{Type: "TableOutput", Settings: "<connection>db</connection>...", Input: ...},
//			Query: "SELECT id FROM pets", WantRows: "1\n2",
//		})
//	})
package dbtest

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// Engine is a type of connection, as Kettle's files spell it.
type Engine string

// The engines that tests run on.
const (
	PostgreSQL Engine = "POSTGRESQL"
	MariaDB    Engine = "MARIADB"
	SQLite     Engine = "SQLITE"
)

// DB is an empty database that is dropped when its test ends. Its connection is named "db".
type DB struct {
	Engine                           Engine
	Host, Port, Name, User, Password string
	// Attributes are those of the connection. They start with the Boolean and Timestamp types turned on.
	Attributes map[string]string
}

// Each runs a subtest with a new database on each engine.
func Each(t *testing.T, test func(t *testing.T, db *DB)) {
	t.Helper()
	for _, engine := range []Engine{PostgreSQL, MariaDB, SQLite} {
		t.Run(string(engine), func(t *testing.T) { test(t, New(t, engine)) })
	}
}

// New makes a database. The usual PG* and MYSQL_* variables of the environment say where the servers are.
func New(t testing.TB, engine Engine) *DB {
	t.Helper()
	env := func(name, usual string) string { return cmp.Or(os.Getenv(name), usual) }
	db := &DB{Engine: engine, Attributes: map[string]string{"SUPPORTS_BOOLEAN_DATA_TYPE": "Y", "SUPPORTS_TIMESTAMP_DATA_TYPE": "Y"}}
	force := ""
	switch engine {
	case SQLite:
		db.Name = filepath.Join(t.TempDir(), "test.db")
		return db
	case PostgreSQL:
		db.Host, db.Port, db.User, db.Password = env("PGHOST", "127.0.0.1"), env("PGPORT", "5432"), env("PGUSER", "postgres"), env("PGPASSWORD", "")
		db.Name, force = "postgres", " WITH (FORCE)"
	case MariaDB:
		db.Host, db.Port, db.User, db.Password = env("MYSQL_HOST", "127.0.0.1"), env("MYSQL_TCP_PORT", "3306"), env("MYSQL_USER", "root"), env("MYSQL_PWD", "")
	}
	probe, err := net.Dial("tcp", net.JoinHostPort(db.Host, db.Port))
	if err != nil && os.Getenv("CI") == "" {
		t.Skipf("%s is not running: %v", engine, err)
	} else if err != nil {
		t.Fatalf("CI may not skip the tests on %s: %v", engine, err)
	}
	probe.Close()
	server := *db
	server.Attributes = nil
	db.Name = "gooseneck_test_" + strings.ToLower(rand.Text()[:10])
	server.Exec(t, "CREATE DATABASE "+db.Name)
	name := db.Name
	t.Cleanup(func() { server.Exec(t, "DROP DATABASE IF EXISTS "+name+force) })
	return db
}

// XML gives the <connection>, for a job or transformation that a test writes out.
func (db *DB) XML() string {
	var attributes strings.Builder
	for code, value := range db.Attributes {
		fmt.Fprintf(&attributes, "<attribute><code>%s</code><attribute>%s</attribute></attribute>", code, value)
	}
	return fmt.Sprintf(`<connection><name>db</name><type>%s</type><access>Native</access><server>%s</server><port>%s</port>
		<database>%s</database><username>%s</username><password>%s</password><attributes>%s</attributes></connection>`,
		db.Engine, db.Host, db.Port, db.Name, db.User, db.Password, &attributes)
}

// Vars gives the variables, with more of the test's own, under which any job or transformation has the connection.
func (db *DB) Vars(t testing.TB, more map[string]string) map[string]string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "shared.xml")
	must(t, os.WriteFile(path, []byte("<sharedobjects>"+db.XML()+"</sharedobjects>"), 0o600))
	vars := map[string]string{"KETTLE_SHARED_OBJECTS": path}
	maps.Copy(vars, more)
	return vars
}

// Conn gives a new session, which the test closes.
func (db *DB) Conn(t testing.TB) *database.Conn {
	t.Helper()
	root, err := settings.Parse(strings.NewReader("<job>" + db.XML() + "</job>"))
	must(t, err)
	call := run.NewEnv(variables.New()).Call(runlog.Discard())
	call.Vars.Set("KETTLE_SHARED_OBJECTS", os.DevNull+"/none", variables.BuiltIn)
	d, err := database.Find(&call, &run.Document{Root: root}, "db")
	must(t, err)
	return d.NewConn()
}

// Exec runs a script.
func (db *DB) Exec(t testing.TB, script string) {
	t.Helper()
	conn := db.Conn(t)
	defer conn.Hangup()
	for _, sql := range conn.Dialect.Split(script) {
		_, err := conn.Run(context.Background(), sql)
		must(t, err)
	}
}

// Rows gives the result of a query: a line for each row, with " | " between values, and null for a null.
func (db *DB) Rows(t testing.TB, query string) string {
	t.Helper()
	conn := db.Conn(t)
	defer conn.Hangup()
	result, err := conn.Prepare(query, nil).All(context.Background(), database.Once(), database.Reading{})
	must(t, err)
	_, rows, _ := strings.Cut(string(steptest.TableOf(result.Fields, result.Rows)), "\n")
	return tidy(rows)
}

// Want fails the test unless a query gives rows, spelt as [DB.Rows] gives them but for white space.
func (db *DB) Want(t testing.TB, query, rows string) {
	t.Helper()
	if got := db.Rows(t, query); got != tidy(rows) {
		t.Fatalf("%s gives\n%s\nwant\n%s", query, got, tidy(rows))
	}
}

// tidy evens out white space, and drops the quotes that a text does not need.
func tidy(rows string) string {
	quoted := regexp.MustCompile(`"([^"\\]|\\.)*"`)
	lines := strings.Split(strings.TrimSpace(rows), "\n")
	for n, line := range lines {
		lines[n] = quoted.ReplaceAllStringFunc(strings.Join(strings.Fields(line), " "), func(cell string) string {
			if text, err := strconv.Unquote(cell); err == nil && text != "" && text != "null" && !strings.ContainsAny(text, "\"\t\r\n") {
				return text
			}
			return cell
		})
	}
	return strings.Join(lines, "\n")
}

// Reset empties the database, and runs a script in it.
func (db *DB) Reset(t testing.TB, script string) {
	t.Helper()
	switch db.Engine {
	case PostgreSQL:
		script = "DROP SCHEMA public CASCADE; CREATE SCHEMA public;" + script
	case MariaDB:
		script = fmt.Sprintf("DROP DATABASE %[1]s; CREATE DATABASE %[1]s CHARACTER SET utf8mb4; USE %[1]s;", db.Name) + script
	case SQLite:
		must(t, os.RemoveAll(db.Name))
	}
	db.Exec(t, script)
}

// Case is the case of a step that uses the connection "db".
type Case struct {
	steptest.Case
	// Setup is run in the emptied database before each run of the step.
	Setup string
	// Query, if set, has to give WantRows after each run: see [DB.Want].
	Query, WantRows string
}

// Run runs each case as a subtest, in every mode.
func (db *DB) Run(t *testing.T, cases ...Case) {
	t.Helper()
	for _, c := range cases {
		t.Run(cmp.Or(c.Name, c.Type), func(t *testing.T) {
			c.Vars, c.Before = db.Vars(t, c.Vars), func() { db.Reset(t, c.Setup) }
			if c.Query != "" {
				c.After = func() { db.Want(t, c.Query, c.WantRows) }
			}
			c.Check(t)
		})
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
