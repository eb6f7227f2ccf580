package database_test

import (
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/dbtest"
)

// reload runs a Table output that truncates t, on the rows of a query.
func reload(t *testing.T, db *dbtest.DB, query, settings string, others ...string) error {
	steps := append([]string{"TableInput|sql=" + query, "TableOutput|table=t|truncate=Y|" + settings}, others...)
	return newRunner(t).run(t.Context(), t, db.XML()+flow(steps...))
}

// Whichever way a table is emptied, a load gives what it gives after a TRUNCATE.
func TestTruncateOnMariaDB(t *testing.T) {
	const (
		plain    = "CREATE TABLE t (id int PRIMARY KEY, n int CHECK (n > 0));"
		numbered = "CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, n int CHECK (n > 0));"
		few      = "INSERT INTO t SELECT seq, 9 FROM seq_1_to_50;"
		many     = "INSERT INTO t SELECT seq, 9 FROM seq_1_to_50001;"
		log      = "CREATE TABLE u (id int PRIMARY KEY); INSERT INTO u VALUES (9);"
		refers   = "ALTER TABLE t ADD FOREIGN KEY (n) REFERENCES u (id);"
		audit    = "CREATE TABLE log (id int AUTO_INCREMENT PRIMARY KEY, n int); CREATE TRIGGER i AFTER INSERT ON t FOR EACH ROW INSERT INTO log (n) VALUES (NEW.n);"
		onDelete = "CREATE TRIGGER d AFTER DELETE ON t FOR EACH ROW DELETE FROM u;"
		both     = "SELECT seq + 0 AS id, 9 * SIGN(@) AS n FROM seq_1_to_9"
		onlyN    = "SELECT 9 * SIGN(@) AS n FROM seq_1_to_9"
		given    = "SELECT CAST(ELT(seq, 4, NULL, 0, -3, 20, NULL, 7, 30, 8) AS SIGNED) AS id, 9 * SIGN(@) AS n FROM seq_1_to_9"
		repeated = "SELECT seq DIV 2 + 1 AS n FROM seq_1_to_8"
		keys     = "|return_keys=Y|return_field=k"
	)
	db := dbtest.New(t, dbtest.MariaDB)
	for name, c := range map[string]struct{ table, rows, settings string }{
		"plain":                   {table: plain + few, rows: both},
		"numbered":                {table: numbered + few, rows: onlyN},
		"given numbers":           {table: numbered + few, rows: given},
		"numbers as text":         {table: numbered + few, rows: "SELECT IF(seq = 2, '7', NULL) AS id, @ AS n FROM seq_1_to_9"},
		"returned numbers":        {table: numbered + few, rows: onlyN, settings: keys},
		"many rows":               {table: numbered + many + "ALTER TABLE t ADD g int AS (n + 1), ADD h int INVISIBLE DEFAULT 3", rows: given},
		"many, in one block":      {table: numbered + many, rows: onlyN, settings: "|commit=0"},
		"many, with a reference":  {table: numbered + many + refers, rows: onlyN, settings: keys},
		"many, in partitions":     {table: plain + many + "ALTER TABLE t PARTITION BY HASH (id) PARTITIONS 2", rows: both},
		"referring to itself":     {table: plain + few + "ALTER TABLE t ADD p int, ADD FOREIGN KEY (p) REFERENCES t (id); UPDATE t SET p = 1", rows: both},
		"with an insert trigger":  {table: plain + few + "CREATE TRIGGER b BEFORE INSERT ON t FOR EACH ROW SET NEW.n = 2 * NEW.n", rows: both},
		"with a delete trigger":   {table: plain + few + onDelete, rows: both},
		"with both":               {table: numbered + few + audit + onDelete, rows: onlyN},
		"without transactions":    {table: numbered + few + "ALTER TABLE t ENGINE = MyISAM", rows: onlyN},
		"skipping rows":           {table: numbered + few + "UPDATE t SET n = id; ALTER TABLE t ADD UNIQUE (n)", rows: repeated, settings: "|ignore_errors=Y"},
		"skipping for references": {table: numbered + few + refers, rows: "SELECT 9 + seq % 2 AS n FROM seq_1_to_8", settings: "|ignore_errors=Y"},
	} {
		t.Run(name, func(t *testing.T) {
			state := func() string {
				return db.Rows(t, "SELECT count(*), group_concat(id, ':', n ORDER BY id LIMIT 20), (SELECT sum(id) FROM u) FROM t") + "\n" +
					db.Rows(t, "SELECT auto_increment FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 't'")
			}
			load := func(n string) error {
				return reload(t, db, strings.ReplaceAll(c.rows, "@", n), strings.TrimPrefix(c.settings+"|commit=6|use_batch=Y", "|"))
			}
			db.Reset(t, log+c.table)
			if old := state(); strings.Contains(c.rows, "@") {
				if err := load("IF(seq = 5, -1, 1)"); err == nil || !strings.Contains(err.Error(), "row 5") {
					t.Fatalf("the error is %v", err)
				} else if state() != old {
					t.Fatalf("a failed load leaves\n%s\nof\n%s", state(), old)
				}
			}
			if err := load("1"); err != nil {
				t.Fatal(err)
			}
			got := state()
			db.Want(t, "SELECT id FROM u", "9")
			db.Exec(t, "TRUNCATE t")
			if err := load("1"); err != nil || got != state() {
				t.Errorf("the table is\n%s\nwant\n%s (%v)", got, state(), err)
			}
		})
	}
	t.Run("referred to, with no checks", func(t *testing.T) {
		db := dbtest.New(t, dbtest.MariaDB)
		db.Exec(t, plain+many+"CREATE TABLE u (id int, FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE); INSERT INTO u VALUES (9)")
		db.Attributes["SQL_CONNECT"] = "SET foreign_key_checks = 0"
		for _, c := range [][2]string{{"-1", "50001 | 1"}, {"1", "1 | 1"}} {
			_ = reload(t, db, "SELECT 1 AS id, "+c[0]+" AS n", "commit=6") // the table tells
			db.Want(t, "SELECT (SELECT count(*) FROM t), (SELECT count(*) FROM u)", c[1])
		}
	})
	t.Run("with few rights", func(t *testing.T) {
		user := *db
		user.User, user.Password = db.Name, "few-rights"
		db.Exec(t, "CREATE USER "+user.User+"@localhost IDENTIFIED BY 'few-rights', "+user.User+" IDENTIFIED BY 'few-rights'")
		defer db.Exec(t, "DROP USER "+user.User+"@localhost, "+user.User)
		for n, rights := range []string{"SELECT, INSERT, DROP ON t", "CREATE TEMPORARY TABLES ON " + db.Name + ".*", "DELETE ON t"} {
			db.Reset(t, plain+many+"GRANT "+rights+" TO "+user.User+"@localhost, "+user.User)
			if n == 2 && reload(t, &user, "SELECT 1 AS id, -1 AS n", "commit=6") != nil {
				db.Want(t, "SELECT count(*) FROM t", "50001")
			}
			if err := reload(t, &user, "SELECT 1 AS id", "commit=6"); err != nil {
				t.Fatalf("with %s: %v", rights, err)
			}
			db.Want(t, "SELECT count(*) FROM t", "1")
		}
	})
	t.Run("referred to", func(t *testing.T) {
		db.Reset(t, plain+few+"CREATE TABLE u (id int, FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE); INSERT INTO u VALUES (9)")
		if err := reload(t, db, "SELECT 1 AS id", "commit=6"); err == nil {
			t.Error("it is truncated")
		}
		db.Want(t, "SELECT (SELECT count(*) FROM t), (SELECT count(*) FROM u)", "50 | 1")
	})
	t.Run("written by the next step too", func(t *testing.T) {
		db.Reset(t, "CREATE TABLE t (id int); INSERT INTO t VALUES (0)")
		if err := reload(t, db, manyRows+" LIMIT 40000", "commit=0", "TableOutput|table=t|commit=1000"); err != nil {
			t.Fatal(err)
		}
		db.Want(t, "SELECT count(*) FROM t", "80000")
	})
	t.Run("written by a later script", func(t *testing.T) {
		db.Reset(t, "CREATE TABLE t (id int, n int);"+many)
		if err := reload(t, db, "SELECT 1 AS id", "commit=10", "ExecSQL|execute_each_row=Y|sql=INSERT INTO t (id) VALUES (2)"); err != nil {
			t.Fatal(err)
		}
		db.Want(t, "SELECT id FROM t", "1 \n 2")
	})
}

func TestCopiesTruncateOnce(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		for _, commit := range []string{"commit=0", "commit=700|use_batch=Y"} {
			db.Reset(t, "CREATE TABLE t (id int CHECK (id > 0)); INSERT INTO t VALUES (1)")
			if err := reload(t, db, "SELECT -id AS id FROM ("+manyRows+" LIMIT 9) n", commit+"|copies=3"); err == nil {
				t.Fatal("no row is refused")
			}
			db.Want(t, "SELECT id FROM t", "1")
			if db.Engine == dbtest.SQLite && commit == "commit=0" {
				continue // it has one writer at a time
			}
			if err := reload(t, db, manyRows+" LIMIT 30000", commit+"|copies=3"); err != nil {
				t.Fatal(err)
			}
			db.Want(t, "SELECT count(*), count(DISTINCT id) FROM t", "30000 | 30000")
		}
	})
}

func TestTruncateOnRedshiftDeletes(t *testing.T) {
	db := dbtest.New(t, dbtest.PostgreSQL) // which speaks the same protocol
	db.Exec(t, "CREATE TABLE t (id int); INSERT INTO t VALUES (1)")
	redshift := *db
	redshift.Engine, redshift.Attributes = "REDSHIFT", map[string]string{"EXTRA_OPTION_REDSHIFT.ssl": "false"}
	r := newRunner(t)
	if err := r.run(t.Context(), t, redshift.XML()+flow("TableInput|sql=SELECT 2 AS id", "TableOutput|table=t|truncate=Y")); err != nil {
		t.Fatal(err)
	}
	if db.Want(t, "SELECT id FROM t", "2"); strings.Contains(r.log.String(), "TRUNCATE") {
		t.Errorf("the log is\n%s", &r.log)
	}
}
