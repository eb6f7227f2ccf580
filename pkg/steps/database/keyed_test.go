package database_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/dbtest"
	"github.com/gooseneck/gooseneck/internal/steptest"
)

// keyed spells the settings of a step that has a <lookup>. Lists have semicolons between their items.
func keyed(pairs, lookup, keys, values string) string {
	xml := onDB(pairs) + "<lookup>" + steptest.Tags(lookup) + steptest.Items("key", strings.Split(keys, ";")...)
	if values != "" {
		xml += steptest.Items("value", strings.Split(values, ";")...)
	}
	return xml + "</lookup>"
}

// lines gives a header and n lines, in whose pattern # is the line's number, from 1.
func lines(header, pattern string, n int) steptest.Table {
	for i := range n {
		header += "\n" + strings.ReplaceAll(pattern, "#", fmt.Sprint(i+1))
	}
	return steptest.Table(header)
}

const (
	petsSetup = "CREATE TABLE pets (id int, name varchar(20)); INSERT INTO pets VALUES (1, 'ant'), (2, 'bee'), (3, 'cat'), (NULL, 'dog')"
	petsQuery = "SELECT id, name FROM pets ORDER BY name"
	byID      = "name=id|field=id"
)

func TestWritingByKey(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, dbtest.Case{
			Setup: petsSetup, Query: petsQuery, WantRows: "1 | ant\n2 | bee\n3 | cat\nnull | eel\n5 | fox",
			Case: steptest.Case{
				Name: "null key", Type: "InsertUpdate", Settings: keyed("commit=2", "table=pets", byID+"|condition== ~null", "name=id;name=name"),
				Input: "id:Integer | name\nnull | eel\n5 | ewe\n5 | fox", Want: "id:Integer | name\nnull | eel\n5 | ewe\n5 | fox",
			},
		}, dbtest.Case{
			Setup: petsSetup, Query: petsQuery, WantRows: "1 | ant\n2 | bee\n3 | cat\nnull | dog\n5 | ewe",
			Case: steptest.Case{
				Name: "only inserts", Type: "InsertUpdate", Settings: keyed("update_bypassed=Y", "table=pets", byID, "name=id;name=name|rename=s"),
				Input: "id:Integer | s\n1 | eel\n5 | ewe\n5 | fox",
			},
		}, dbtest.Case{
			Setup: petsSetup, Query: petsQuery, WantRows: "9 | ant\n2 | bee\n3 | cat\nnull | dog",
			Case: steptest.Case{
				Name: "the key itself changes", Type: "Update",
				Settings: keyed("commit=9|error_ignored=Y|ignore_flag_field=found", "table=pets", byID, "name=id|rename=to"),
				Input:    "id:Integer | to:Integer\n1 | 7\n7 | 9\n1 | 8",
				Want:     "id:Integer | to:Integer | found:Boolean\n1 | 7 | Y\n7 | 9 | Y\n1 | 8 | N",
			},
		}, dbtest.Case{
			Setup: petsSetup, Query: "SELECT name FROM pets WHERE id = 1", WantRows: "eel",
			Case: steptest.Case{
				Name: "a miss keeps what each statement committed", Type: "Update", Settings: keyed("commit=0", "table=pets", byID, "name=name"),
				Input: "id:Integer | name\n1 | eel\n7 | fox", WantErr: `table pets has no row for the key id = "7"; 1 rows were committed`,
			},
		}, dbtest.Case{
			Setup: petsSetup, Query: "SELECT count(*) FROM pets WHERE name = 'x'", WantRows: "3",
			Case: steptest.Case{
				Name: "no lookup", Type: "Update", Settings: keyed("commit=99|skip_lookup=Y", "table=pets", byID, "name=name"),
				Input: lines("id:Integer | name", "# | x", 30), Want: lines("id:Integer | name", "# | x", 30),
			},
		}, dbtest.Case{
			Setup: petsSetup, Query: petsQuery, WantRows: "1 | ant\nnull | dog",
			Case: steptest.Case{
				Name: "range", Type: "Delete", Settings: keyed("commit=5", "table=pets", byID+"|condition=BETWEEN|name2=to;field=name|condition=IS NOT NULL", ""),
				Input: "id:Integer | to:Integer\n2 | 5\n8 | 9",
			},
		}, dbtest.Case{
			Setup: petsSetup, Query: petsQuery, WantRows: "null | dog",
			Case: steptest.Case{Name: "many", Type: "Delete", Settings: keyed("commit=99", "table=pets", byID, ""), Input: lines("id:Integer", "#", 30)},
		}, dbtest.Case{
			Setup: petsSetup + "; CREATE TABLE " + db.Conn(t).Quote("odd; name") + " (id int, name varchar(9))",
			Query: "SELECT id, name FROM " + db.Conn(t).Quote("odd; name"), WantRows: "1 | b",
			Case: steptest.Case{
				Name: "tables from a field", Type: "SynchronizeAfterMerge",
				Settings: keyed("commit=9|tablename_in_field=Y|tablename_field=t|operation_order_field=op|order_insert=I|order_update=U|perform_lookup=Y",
					"table=", byID, "name=id;name=name"),
				Input:    "t | op | id:Integer | name\nodd; name | I | 1 | a\npets | U | 9 | x\nnone | I | 1 | y\nodd; name | U | 1 | b",
				Want:     "t | op | id:Integer | name\nodd; name | I | 1 | a\nodd; name | U | 1 | b",
				Rejected: "t | op | id:Integer | name | field | code\npets | U | 9 | x | id | SUYNC001\nnone | I | 1 | y | null | SUYNC001",
			},
		})
	})
}

// A set has to store and find just what single statements do, which batches of one row use.
func TestSetsKeepOddValues(t *testing.T) {
	const header = "k | day:Date | at:Timestamp | x:Number | big:BigNumber | ok:Boolean | s | raw:Binary"
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		kinds := map[dbtest.Engine]string{dbtest.PostgreSQL: "timestamp, raw bytea", dbtest.MariaDB: "datetime(6), raw blob", dbtest.SQLite: "timestamp, raw blob"}
		var want string
		for _, size := range []int{1, 0} {
			db.Reset(t, "CREATE TABLE t (k varchar(9), day date, x numeric(9,2), big numeric(30,5), ok boolean, s varchar(30), at "+kinds[db.Engine]+")")
			for _, pattern := range []string{
				`"a'\"\\#" | 2024-02-29 | 2024-02-29 01:02:03.5 | 1.5 | 1 | Y | x | y`,
				`"a'\"\\#" | 2024-02-29 | 2001-02-03 04:05:06.789 | #.25 | 12345678901234567890.# | N | "NULL,{'\\\"é#}" | "\x00\\\"#"`,
			} {
				got := steptest.Case{
					Type: "InsertUpdate", Vars: db.Vars(t, nil), Input: lines(header, pattern, 40) + "\nb | null | null | null | null | null | null | null",
					Settings: keyed("commit=99", "table=t", "name=k|field=k;name=day|field=day|condition== ~NULL",
						"name=k;name=day;name=at;name=x;name=big;name=ok;name=s;name=raw"),
				}.Outcome(steptest.Mode{BatchSize: size})
				if got.Err != nil {
					t.Fatal(got.Err)
				}
			}
			db.Want(t, "SELECT count(*), count(DISTINCT x) FROM t", "41 | 40")
			if got := db.Rows(t, "SELECT * FROM t ORDER BY k"); size == 1 {
				want = got
			} else if got != want {
				t.Errorf("in bulk the table is\n%s\nand row by row\n%s", got, want)
			}
		}
	})
}

func TestTriggersSeeEachChangeInOrder(t *testing.T) {
	db := dbtest.New(t, dbtest.PostgreSQL)
	db.Run(t, dbtest.Case{
		Setup: petsSetup + `; CREATE TABLE seen (n serial, what text);
			CREATE OR REPLACE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
			$$ BEGIN NEW.name = lower(NEW.name); INSERT INTO seen (what) VALUES (left(TG_OP, 1) || NEW.id); RETURN NEW; END $$;
			CREATE TRIGGER note BEFORE INSERT OR UPDATE ON pets FOR EACH ROW EXECUTE FUNCTION note()`,
		Query: "SELECT string_agg(what, ' ' ORDER BY n) FROM seen WHERE n < 6", WantRows: "I7 U8 U9 I1 I2",
		Case: steptest.Case{
			Type: "InsertUpdate", Settings: keyed("commit=99", "table=pets", "name=name|field=name", "name=id;name=name|update=N"),
			Input: lines("id:Integer | name\n7 | EEL\n1 | ant\n8 | eel\n9 | bee", "# | n#", 30),
		},
	})
}

func TestEmptyCellImportedIntoSQLiteIsNull(t *testing.T) {
	dbtest.New(t, dbtest.SQLite).Run(t, dbtest.Case{
		Setup: "CREATE TABLE t (id int, n numeric(5,2)); INSERT INTO t VALUES (1, '')", Query: "SELECT n FROM t", WantRows: "2.5",
		Case: steptest.Case{Type: "Update", Settings: keyed("commit=9", "table=t", byID, "name=n"), Input: "id:Integer | n:Number\n1 | 2.5"},
	})
}

func TestLaterRowFindsAGeneratedKey(t *testing.T) {
	dbtest.New(t, dbtest.MariaDB).Run(t, dbtest.Case{
		Setup: "CREATE TABLE pets (id int AUTO_INCREMENT PRIMARY KEY, name varchar(9))", Query: petsQuery, WantRows: "2 | b\n1 | c",
		Case: steptest.Case{
			Type: "InsertUpdate", Settings: keyed("commit=99", "table=pets", byID, "name=id;name=name"), Input: "id:Integer | name\n0 | a\n0 | b\n1 | c",
		},
	})
}

func TestConnectionCutInMidUpsert(t *testing.T) {
	for _, engine := range []dbtest.Engine{dbtest.PostgreSQL, dbtest.MariaDB} {
		db := dbtest.New(t, engine)
		for _, rejected := range []steptest.Table{"", "any"} {
			db.Reset(t, "CREATE TABLE b (id int PRIMARY KEY)")
			after := map[dbtest.Engine]int64{dbtest.PostgreSQL: 60_000, dbtest.MariaDB: 150_000}[engine]
			got := steptest.Case{
				Type: "InsertUpdate", Vars: cutting(t, db, after).Vars(t, nil), Input: steptest.Table(counted("id:Integer", 20_000)),
				Settings: keyed("commit=700", "table=b", byID, "name=id"), Rejected: rejected,
			}.Outcome(steptest.Mode{BatchSize: 1000})
			told := regexp.MustCompile(`connection was lost.*; ([1-9]\d*00) rows were committed`).FindStringSubmatch(fmt.Sprint(got.Err))
			if told == nil {
				t.Fatalf("%s: the error is %v", engine, got.Err)
			}
			db.Want(t, "SELECT count(*) FROM b", told[1])
		}
	}
}

func TestDatabaseLookup(t *testing.T) {
	const all = "cache=Y|cache_load_all=Y"
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		look := func(c steptest.Case) {
			c.Type = "DBLookup"
			db.Run(t, dbtest.Case{Setup: petsSetup, Case: c})
		}
		for _, pairs := range []string{"cache=N", "cache=Y|cache_size=2", all} {
			look(steptest.Case{
				Name: "converted key and default " + pairs, Settings: keyed(pairs, "table=pets", byID, "name=name|rename=id|default=none"),
				Input: lines("id\n2\n9\n2\n1", "#0", 20), Want: lines("id | id_1\n2 | bee\n9 | none\n2 | bee\n1 | ant", "#0 | none", 20),
			})
			look(steptest.Case{
				Name:     "range in order " + pairs,
				Settings: keyed(pairs, "table=pets|orderby=pet DESC|eat_row_on_failure=Y", byID+"|condition=BETWEEN|name2=to", "name=name|rename=pet"),
				Input:    lines("id:Integer | to:Integer\n1 | 2\n7 | 9", "2 | #5", 20), Want: lines("id:Integer | to:Integer | pet\n1 | 2 | bee", "2 | #5 | cat", 20),
			})
		}
		look(steptest.Case{
			Name: "errors", Settings: keyed("cache=Y", "table=pets|fail_on_multiple=Y", byID+"|condition=>", "name=name"),
			Input: "id\n2\n1\n3\nx", Want: "id | name\n2 | cat",
			Rejected: "id | field | code\n1 | null | DBLOOKUPD001\n3 | null | DBL001\nx | id | DBLOOKUPD001",
		})
		look(steptest.Case{
			Name: "loaded whole, case counts and null matches", Settings: keyed(all, "table=pets", byID+";name=s|field=name", "name=name"),
			Input: "id:Integer | s\n1 | ANT\nnull | dog", Want: "id:Integer | s | name\n1 | ANT | null\nnull | dog | dog",
		})
		look(steptest.Case{
			Name: "like", Settings: keyed(all, "table=pets", "name=s|field=name|condition=LIKE", "name=id|type=String"),
			Vars:  map[string]string{"KETTLE_COMPATIBILITY_DB_LOOKUP_USE_FIELDS_RETURN_TYPE_CHOSEN_IN_UI": "Y"},
			Input: "s\nb%", Want: "s | id\nb% | 2",
		})
		look(steptest.Case{
			Name: "unfit default", Settings: keyed("cache=N", "table=pets", byID, "name=id|rename=n|default=none|type=String"),
			Input: "id:Integer\n1\n9", WantErr: `row 2, field "n": there is no match, and the default does not suit`,
		})
	})
}

func TestLoadedRangesMatchTheDatabase(t *testing.T) {
	db := dbtest.New(t, dbtest.SQLite)
	db.Exec(t, `CREATE TABLE spans (id int, kind int, low int, high int);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 500)
		INSERT INTO spans SELECT i, i % 3, i * 7919 % 400, i * 7919 % 400 + i % 5 FROM n`)
	for _, keys := range []string{"<=;>", "<;>=", ">;<>", "<=;>=;name=k|field=kind"} {
		tests := strings.SplitN(keys, ";", 2)
		var want steptest.Table
		for _, pairs := range []string{"cache=N", "cache=Y|cache_load_all=Y"} {
			got := steptest.Case{
				Type: "DBLookup", Vars: db.Vars(t, nil), Input: lines("x:Integer | k:Integer", "# | 1", 420),
				Settings: keyed(pairs, "table=spans|orderby=id", "name=x|field=low|condition="+tests[0]+";name=x|field=high|condition="+tests[1], "name=id"),
			}.Outcome(steptest.Mode{})
			if want == "" {
				want = got.Tables["Output"]
			}
			if got.Err != nil || got.Tables["Output"] != want {
				t.Errorf("%s: the error is %v, and the rows\n%s\nwant\n%s", keys, got.Err, got.Tables["Output"], want)
			}
		}
	}
}

func TestJoiningQueries(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Run(t, dbtest.Case{Setup: petsSetup, Case: steptest.Case{
			Type: "DBJoin", Vars: map[string]string{"T": "pets"},
			Settings: onDB("sql=SELECT id FROM ${T} WHERE id > ? ORDER BY id|replace_vars=Y|rowlimit=2|outer_join=Y") +
				"<parameter><field><name>id</name></field></parameter>",
			Input: "id:Integer\n7\n0\n8\n2\n9", Want: "id:Integer | id_1:Integer\n7 | null\n0 | 1\n0 | 2\n8 | null\n2 | 3\n9 | null",
		}}, dbtest.Case{Setup: petsSetup, Case: steptest.Case{
			Type: "DynamicSQLRow", Settings: onDB("sql=SELECT name FROM pets|sql_fieldname=q|query_only_on_change=Y|rowlimit=2"),
			Input:    "q\nSELECT name FROM pets ORDER BY 1\nSELECT name FROM pets ORDER BY 1\nSELECT id FROM pets\nwrong\nSELECT name FROM pets WHERE id = 9",
			Want:     "q | name" + steptest.Table(strings.Repeat("\nSELECT name FROM pets ORDER BY 1 | ant\nSELECT name FROM pets ORDER BY 1 | bee", 2)),
			Rejected: "q | field | code\nSELECT id FROM pets | null | DynamicSQLRow001\nwrong | null | DynamicSQLRow001",
		}})
	})
	dbtest.New(t, dbtest.PostgreSQL).Run(t, dbtest.Case{Case: steptest.Case{
		Name: "refused query", Type: "DBJoin", Settings: onDB("sql=SELECT 6 / ? AS n") + "<parameter><field><name>id</name></field></parameter>",
		Input: "id:Integer\n2\n0\n3", Want: "id:Integer | n:Integer\n2 | 3\n3 | 2", Rejected: "id:Integer | field | code\n0 | null | DBJOIN001",
	}})
}

func generatedKey(db *dbtest.DB) string {
	return map[dbtest.Engine]string{dbtest.PostgreSQL: "serial", dbtest.MariaDB: "int AUTO_INCREMENT", dbtest.SQLite: "INTEGER"}[db.Engine] + " PRIMARY KEY"
}

func TestCombinationLookup(t *testing.T) {
	settings := func(pairs, method string) string {
		return onDB("table=junk|commit=9|"+pairs) + "<fields>" + steptest.Items("key", "name=a|lookup=a", "name=b|lookup=b") +
			steptest.Items("return", "name=tk|creation_method="+method) + "</fields>"
	}
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		before, text := looseText(db)
		setup := before + "CREATE TABLE junk (tk " + generatedKey(db) + ", a " + text + ", b int CHECK (b < 99), hash bigint, made date)"
		db.Run(t, dbtest.Case{Setup: setup, Case: steptest.Case{
			Name: "collation, nulls and a refusal", Type: "CombinationLookup", Settings: settings("cache_size=2|replace=Y", "tablemax"),
			Input: lines("a | b:Integer\nx | null\nX | null\nnull | null\nx | null", "y | #", 20) + "\ny | 99", Rejected: "a | b:Integer | field | code\ny | 99 | null | CBL001",
			Want: "tk:Integer\n1\n1\n2\n1" + steptest.Table(strings.TrimPrefix(counted("", 22), "\n1\n2")),
		}}, dbtest.Case{
			Setup: setup, Query: "SELECT hash FROM junk WHERE made IS NOT NULL ORDER BY tk", WantRows: "3104\n24",
			Case: steptest.Case{
				Name: "hash and generated keys", Type: "CombinationLookup", Settings: settings("cache_size=-1|crc=Y|crcfield=hash|last_update_field=made", "autoinc"),
				Input: "a | b:Integer\nab | 1\nnull | null\nab | 1", Want: "a | b:Integer | tk:Integer\nab | 1 | 1\nnull | null | 2\nab | 1 | 1",
			},
		})
	})
}

func TestDimensionLookup(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Reset(t, "CREATE TABLE dim (tk "+generatedKey(db)+", version int, since date, until date, code varchar(9), city varchar(9), last boolean, made date, changed date)")
		first := map[dbtest.Engine]int{dbtest.MariaDB: 1}[db.Engine]
		got := steptest.Case{
			Type: "DimensionLookup", Vars: db.Vars(t, nil), Input: "code | city | day:Date\na | Oslo | 2020-01-01\na | Bern | 2021-01-01\nb | Rome | 2021-01-01",
			Settings: dimensionSettings("update=Y|use_start_date_alternative=Y|start_date_alternative=column_value|start_date_field_name=day", "autoinc",
				"name=city|lookup=city", "lookup=last|update=LastVersion", "lookup=made|update=DateInserted", "lookup=changed|update=DateUpdated"),
		}.Outcome(steptest.Mode{})
		if got.Err != nil {
			t.Fatal(got.Err)
		}
		db.Want(t, "SELECT city FROM dim WHERE last AND made IS NOT NULL AND changed IS NULL OR NOT last AND changed IS NOT NULL ORDER BY tk", "Oslo\nBern\nRome")
		for _, pairs := range []string{"cache_size=-1", "cache_size=5", "preload_cache=Y"} {
			steptest.Run(t, steptest.Case{
				Name: pairs, Type: "DimensionLookup", Vars: db.Vars(t, nil), Settings: dimensionSettings("update=N|"+pairs, "autoinc", "name=town|lookup=city"),
				Input: "code | day:Date\na | 2019-12-31\na | 2020-12-31\na | 2021-01-01",
				Want: steptest.Table(fmt.Sprintf("code | day:Date | tk:Integer | town\na | 2019-12-31 | %d | null\na | 2020-12-31 | %d | Oslo\na | 2021-01-01 | %d | Bern",
					first, first+1, first+2)),
			})
		}
		steptest.Run(t, steptest.Case{
			Name: "null date", Type: "DimensionLookup", Vars: db.Vars(t, nil), Settings: dimensionSettings("update=N", ""),
			Input: "code | day:Date\na | null", WantErr: `row 1, field "day": the date of the version is null`,
		})
	})
}
