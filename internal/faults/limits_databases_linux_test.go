package faults_test

import (
	"fmt"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/dbtest"
)

func capped(t *testing.T) *project { return newProject(t).capped(2<<10, 30) }

// silentPort is that of a server which takes connections, and never answers.
func silentPort(t *testing.T) string {
	return serveOnLoopback(t, func(c net.Conn) { _, _ = io.Copy(io.Discard, c) }) // until the client hangs up
}

// withOption gives db with an option NAME=VALUE, unless that is empty.
func withOption(db dbtest.DB, option string) *dbtest.DB {
	name, value, _ := strings.Cut(option, "=")
	db.Attributes = map[string]string{fmt.Sprint("EXTRA_OPTION_", db.Engine, ".", name): value}
	return &db
}

func queries(db *dbtest.DB, sql string) string {
	return ktr("It>End", db.XML(), step("It", "TableInput", tags("connection=db|sql="+sql)), step("End", "Dummy"))
}

// fromCSV runs a step of the connection db on the rows of in.csv.
func fromCSV(db *dbtest.DB, kind string, settings ...string) string {
	return ktr("Read>It", db.XML(), csvInput("Read", "in.csv"), step("It", kind, append(settings, tags("connection=db"))...))
}

// tryWaits has each kind of client wait in vain: briefly, by an option, or for as long as it does without one.
func tryWaits(t *testing.T, briefly bool) {
	t.Parallel()
	port := silentPort(t)
	given := func(option string) string { return map[bool]string{true: option}[briefly] }
	for engine, option := range map[dbtest.Engine]string{
		dbtest.PostgreSQL: "connectTimeout=1", "REDSHIFT": "loginTimeout=1", dbtest.MariaDB: "connectTimeout=500", "MSSQLNATIVE": "loginTimeout=1",
		"ORACLE": "oracle.net.CONNECT_TIMEOUT=500", "FIREBIRD": "connectTimeout=1", "VERTICA5": "LoginTimeout=1",
	} {
		db := withOption(dbtest.DB{Engine: engine, Host: "127.0.0.1", Port: port, Name: "d", User: "u", Password: "secret"}, given(option))
		defer capped(t).run(queries(db, "SELECT 1")).fails(`"db" cannot be opened: the server has not answered within ` + map[bool]string{true: "(1s|500ms)", false: "30s"}[briefly])
	}
	mongo := tags("hostname=127.0.0.1|db_name=d|collection=c|port=" + port + given("|connect_timeout=500"))
	defer capped(t).run(reads("MongoDbInput", mongo)).fails("cannot connect to MongoDB")

	patience := given(`<option property="request.timeout.ms" value="1000"/>`)
	kafka := tags("topic=t|messageField=s|directBootstrapServers=127.0.0.1:"+port) + in("advancedConfig", patience)
	defer capped(t).run(onText("x", "KafkaProducerOutput", kafka)).fails("cannot connect to Kafka")

	p := capped(t)
	db := &dbtest.DB{Engine: dbtest.SQLite, Name: p.path("out/locked.db")}
	holder := db.Conn(t)
	defer holder.Hangup()
	_, err := holder.Run(t.Context(), "CREATE TABLE t (id int); BEGIN EXCLUSIVE")
	p.must(err)
	p.run(queries(withOption(*db, given("busy_timeout=500")), "SELECT id FROM t")).fails("database is locked")
}

func TestAnOptionEndsTheWaitForAServer(t *testing.T) { tryWaits(t, true) }

func TestAnOptionEndsTheWaitForAQuery(t *testing.T) {
	t.Parallel()
	capped(t).run(queries(withOption(*dbtest.New(t, dbtest.PostgreSQL), "socketTimeout=1"), "SELECT pg_sleep(3)")).fails("connection was lost")
	capped(t).run(queries(withOption(*dbtest.New(t, dbtest.MariaDB), "socketTimeout=1000"), "SELECT sleep(3)")).fails("connection was lost")
}

func TestWhatADatabaseLacksIsRefused(t *testing.T) {
	t.Parallel()
	unreached := func(engine dbtest.Engine) *dbtest.DB {
		return &dbtest.DB{Engine: engine, Host: "127.0.0.1", Port: "1", Name: "d"}
	}
	redshift := withOption(*dbtest.New(t, dbtest.PostgreSQL), "") // which speaks the same protocol
	redshift.Exec(t, makeTable)
	redshift.Engine = "REDSHIFT"
	redshift = withOption(*redshift, "ssl=false")
	for name, c := range map[string]struct{ xml, option, want string }{
		"Informix":        {queries(unreached("INFORMIX"), "SELECT 1"), "", "INFORMIX is not supported"},
		"H2":              {queries(unreached("H2"), "SELECT 1"), "", "H2 is not supported"},
		"OUT on Oracle":   {fromCSV(unreached("ORACLE"), "DBProc", tags("procedure=p"), in("lookup", items("arg", "name=n|direction=OUT|type=String"))), "-check", "OUT arguments"},
		"generated keys":  {fromCSV(redshift, "TableOutput", tags("table=t|return_keys=Y|return_field=k")), "", "generated keys are not supported on Redshift"},
		"skipped rows":    {fromCSV(redshift, "TableOutput", tags("table=t|ignore_errors=Y")), "", "Redshift has no savepoints"},
		"Vertica's files": {fromCSV(unreached("VERTICA5"), "VerticaBulkLoader", tags("table=t|exceptions_filename=e")), "-check", "exceptions_filename"},
	} {
		t.Run(name, func(t *testing.T) {
			p := capped(t)
			p.put("in.csv", csvOf(1, 2))
			p.run(c.xml, strings.Fields(c.option)...).fails(c.want)
		})
	}
	for _, url := range []string{"jdbc:firebirdsql://127.0.0.1:1/d", "jdbc:vertica://127.0.0.1:1/d"} {
		p := capped(t)
		p.put("in.csv", csvOf(1, 2))
		p.start("kitchen", "-replicate=REPLICATE t", "-from="+url, "-to=out/a.db").fails("layout of a table cannot be read")
		p.start("pan", "-from=in.csv", "-to="+url+"?table=t").fails("layout of a table cannot be read")
	}
}

func TestMySQLsBitsAreBooleans(t *testing.T) {
	t.Parallel()
	db := dbtest.New(t, dbtest.MariaDB)
	db.Exec(t, "CREATE TABLE t (b bit(9)); INSERT INTO t VALUES (0), (256)")
	if got := capped(t).captured(queries(db, "SELECT b FROM t")); !strings.Contains(got, "[false]") || !strings.Contains(got, "[true]") {
		t.Errorf("the rows are %s", got)
	}
}

func TestLookupOutgrowsItsCache(t *testing.T) {
	t.Parallel()
	db := dbtest.New(t, dbtest.PostgreSQL)
	db.Exec(t, "CREATE TABLE t AS SELECT id, repeat('x', 500) || id AS wide FROM generate_series(1, 40000) id; CREATE INDEX ON t (id)")
	for _, cache := range []string{"cache_size=39999", "cache_size=0", "cache_load_all=Y"} {
		p := capped(t)
		p.put("in.csv", csvOf(1, 40_000))
		lookup := in("lookup", tags("table=t|eat_row_on_failure=Y"), items("key", "name=id|field=id"), items("value", "name=wide"))
		log := p.run(fromCSV(db, "DBLookup", tags("cache=Y|"+cache), lookup), "-maxmem=16M", "-level=Detailed").succeeds()
		if !strings.Contains(log, "R=40000, W=40000") || strings.Contains(log, "does not fit in memory") != strings.HasSuffix(cache, "Y") {
			t.Errorf("with %s the log is\n%s", cache, log)
		}
	}
}

// A value that the server cuts must not hide behind more duplicates than the server lists.
func TestJustPastTheWarningsOfABulkLoad(t *testing.T) {
	t.Parallel()
	db := dbtest.New(t, dbtest.MariaDB)
	db.Exec(t, "CREATE TABLE t (id int PRIMARY KEY, name varchar(3)); INSERT INTO t VALUES (1, 'a')")
	load := strings.Replace(entry("MYSQL_BULK_LOAD", tags("connection=db|tablename=t|filename=in.csv|localinfile=Y|separator=,")), "<job>", "<job>"+db.XML(), 1)
	p := capped(t)
	p.put("in.csv", strings.Repeat("1,a\n", 65_534)+"2,long\n")
	p.run(load).fails("does not fit table")
	p.put("in.csv", strings.Repeat("1,a\n", 65_535)+"2,long\n")
	p.run(load).fails("limit of 65535")
	db.Want(t, "SELECT id FROM t", "1")
	p.put("in.csv", strings.Repeat("1,a\n", 70_000)+"2,b\n")
	p.run(load).succeeds()
	db.Want(t, "SELECT id FROM t", "1 \n 2")
}

func TestJustPastTheNestingOfMongoDB(t *testing.T) {
	t.Parallel()
	nested := func(depth int) string {
		return reads("MongoDbInput", tags("db_name=d|collection=c|json_query="+strings.Repeat("{a:", depth)+"1"+strings.Repeat("}", depth)))
	}
	capped(t).run(nested(200), "-check").succeeds()
	capped(t).run(nested(201), "-check").fails("limit of 200")
}
