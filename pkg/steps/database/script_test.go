package database_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/dbtest"
	"github.com/gooseneck/gooseneck/internal/steptest"
	_ "github.com/gooseneck/gooseneck/pkg/steps/field"
)

func TestScriptSteps(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		step := func(kind, settings, wantRows string, c steptest.Case) dbtest.Case {
			c.Type, c.Settings = kind, onDB(settings)+c.Settings
			return dbtest.Case{Case: c, Setup: "CREATE TABLE t (s varchar(9) UNIQUE); CREATE VIEW v AS SELECT s FROM t",
				Query: "SELECT s FROM t ORDER BY 1", WantRows: wantRows}
		}
		argument := "<arguments><argument><name>s</name></argument></arguments>"
		db.Run(t,
			step("ExecSQL", "sql=INSERT INTO t VALUES ('a;'), ('b'); /* c; */ DELETE FROM t WHERE s = 'b'; SELECT * FROM t|"+
				"insert_field=i|delete_field=d|read_field=r", "a;", steptest.Case{Want: "i:Integer | d:Integer | r:Integer \n 2 | 1 | 1"}),
			step("ExecSQL", "sql=INSERT INTO t VALUES ('a'); INSERT INTO nowhere VALUES (1)", "a", steptest.Case{WantErr: "statement 2"}),
			step("ExecSQL", "sql=INSERT INTO t VALUES (?)|execute_each_row=Y|set_params=Y|insert_field=n", "a'", steptest.Case{
				Settings: argument, Input: "s \n a' \n a'", Want: "s | n:Integer \n a' | 1", Rejected: "s | field | code \n a' | null | ExecSQL001",
			}),
			step("ExecSQL", "sql=INSERT INTO t VALUES (?)|execute_each_row=Y|quoteString=Y", `a\';`, steptest.Case{
				Settings: argument, Input: `s` + "\n" + `"a\\';"`,
			}),
			step("ExecSQLRow", "sql_field=q|commit=10", "a\nb", steptest.Case{
				Input:    "q \n INSERT INTO t VALUES ('a') \n oops \n INSERT INTO t VALUES ('b')",
				Rejected: "q | field | code \n oops | null | ExecSQLRow001",
			}),
			step("ExecSQLRow", "sql_field=q|sqlFromfile=Y|sendOneStatement=N|insert_field=n", "a\nb", steptest.Case{
				Files: map[string]string{"a.sql": "\ufeffINSERT INTO t VALUES ('a');\r\nINSERT INTO t VALUES ('b');"},
				Input: "q \n a.sql", Want: "q | n:Integer \n a.sql | 2",
			}),
			step("TableExists", "tablenamefield=n|resultfieldname=r", "", steptest.Case{
				Input: "n \n t \n u \n v \n null", Want: "n | r:Boolean \n t | Y \n u | N \n v | Y \n null | N",
			}),
			step("ColumnExists", "tablename=t|columnnamefield=n|resultfieldname=r", "", steptest.Case{
				Input: "n \n S \n 1", Want: "n | r:Boolean \n S | Y \n 1 | N",
			}),
			step("GetTableNames", "includeTable=Y|includeView=Y|tablenamefieldname=n|objecttypefieldname=k", "", steptest.Case{
				Want: "n | k \n t | TABLE \n v | VIEW",
			}),
		)
	})
}

func TestProceduresAndSequences(t *testing.T) {
	arguments := "<lookup>" + steptest.Items("arg", "name=n|direction=INOUT", "name=s|direction=OUT|type=String") + "</lookup>"
	for engine, procedure := range map[dbtest.Engine]string{
		dbtest.PostgreSQL: "CREATE FUNCTION p(INOUT n bigint, OUT s text) LANGUAGE sql AS 'SELECT 2 * n, ''x'''",
		dbtest.MariaDB:    "CREATE PROCEDURE p(INOUT n bigint, OUT s text) SELECT 2 * n, 'x' INTO n, s",
	} {
		dbtest.New(t, engine).Run(t, dbtest.Case{Setup: procedure, Case: steptest.Case{
			Type: "DBProc", Settings: onDB("procedure=p|auto_commit=N") + arguments,
			Input: "n:Integer \n 4 \n null", Want: "n:Integer | s \n 8 | x \n null | x",
		}}, dbtest.Case{Case: steptest.Case{
			Type: "DBProc", Settings: onDB("procedure=abs") + "<result><name>r</name><type>Integer</type></result>" +
				"<lookup><arg><name>n</name></arg></lookup>",
			Input: "n:Integer \n -4", Want: "n:Integer | r:Integer \n -4 | 4",
		}}, dbtest.Case{Setup: "CREATE SEQUENCE ids START WITH 5", Case: steptest.Case{
			Type: "Sequence", Settings: onDB("use_database=Y|seqname=ids|valuename=id"),
			Input: "s \n a \n b", Want: "s | id:Integer \n a | 5 \n b | 6",
		}})
	}
}

func TestSQLFileOutput(t *testing.T) {
	script := func(engine dbtest.Engine, settings string, want map[string]string) steptest.Case {
		return steptest.Case{
			Name: string(engine), Type: "SQLFileOutput", Settings: settings, Vars: (&dbtest.DB{Engine: engine, Host: "nowhere"}).Vars(t, nil),
			Input: `s | d:Date` + "\n" + `"a'\\" | 2024-02-29` + "\n null | null", WantFiles: want, NotLazy: true,
		}
	}
	steptest.Run(t,
		script(dbtest.PostgreSQL, onDB("table=order|create=Y|truncate=Y|StartNewLine=Y|dateformat=yyyy-MM-dd")+"<file><name>o</name></file>",
			map[string]string{"o": "CREATE TABLE \"order\"\n(\n  s TEXT\n, d TIMESTAMP\n)\n;\n\nTRUNCATE TABLE \"order\";\n\n" +
				`INSERT INTO "order"(s, d) VALUES (E'a''\\','2024-02-29');` + "\n" + `INSERT INTO "order"(s, d) VALUES (null,null);` + "\n"}),
		script("ORACLE", onDB("table=t")+"<file><name>o</name><splitevery>2</splitevery></file>", map[string]string{
			"o_0": `INSERT INTO t(s, d) VALUES ('a''\',TO_DATE('2024/02/29 00:00:00', 'YYYY/MM/DD HH24:MI:SS'));`,
			"o_1": `INSERT INTO t(s, d) VALUES (null,null);`,
		}),
	)
}

// Statements that travel together still commit, and fail, each by itself.
func TestScriptsOfManyRows(t *testing.T) {
	const insert = "execute_each_row=Y|insert_field=n|sql=INSERT INTO t VALUES "
	arguments := "<arguments>" + steptest.Items("argument", "name=s") + "</arguments>"
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		try := func(name, settings string, c steptest.Case, want string) dbtest.Case {
			c.Name, c.Type, c.Settings = name, "ExecSQL", onDB(insert+settings)+arguments
			return dbtest.Case{Setup: "CREATE TABLE t (s varchar(99) PRIMARY KEY)", Case: c, Query: "SELECT s FROM t ORDER BY s", WantRows: want}
		}
		db.Run(t,
			try("it stops", "(?)|set_params=Y", steptest.Case{Input: "s\na\nb\na\nc", WantErr: "row 3"}, "a \n b"),
			try("it goes on", "(?)|set_params=Y", steptest.Case{
				Input: "s\na\nb\na\nc", Want: "s|n:Integer\na|1\nb|1\nc|1", Rejected: "s|field|code\na|null|ExecSQL001",
			}, "a \n b \n c"),
			try("a quote is left open", "('?')", steptest.Case{
				Input: "s\na\nb'\nc'\nd\ne", Want: "s|n:Integer\na|1\nd|1\ne|1", Rejected: "s|field|code\nb'|null|ExecSQL001\nc'|null|ExecSQL001",
			}, "a \n d \n e"),
		)
	})
}
