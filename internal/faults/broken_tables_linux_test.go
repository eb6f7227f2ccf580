package faults_test

import (
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/dbtest"
	"github.com/gooseneck/gooseneck/internal/remote/remotetest"
)

// keepsTable gives the table t some rows, which harm has to leave, and puts more in in.csv.
func keepsTable(p *project, db *dbtest.DB, harm func()) {
	p.Helper()
	db.Exec(p.T, "INSERT INTO t VALUES (0, 'none', 0, 1, NULL, NULL), (1, 'old', 1, 1, NULL, NULL), (2, 'older', 2, 1, NULL, NULL)")
	p.put("in.csv", csvOf(1, manyRows))
	harm()
	db.Want(p.T, "SELECT id, name FROM t WHERE id < 100000 ORDER BY id LIMIT 5", "0 | none \n 1 | old \n 2 | older")
}

// cutOff gives db as it is reached through a relay that drops the connection in the middle of the rows.
func cutOff(t *testing.T, db dbtest.DB) (*dbtest.DB, *remotetest.Server) {
	relay := remotetest.Relay(t, net.JoinHostPort(db.Host, db.Port))
	relay.Budget.Store(12 << 10)
	db.Host, db.Port, _ = net.SplitHostPort(relay.Address)
	return &db, relay
}

// asReader gives db as a user who may only read it.
func asReader(p *project, db *dbtest.DB) *dbtest.DB {
	reader := *db
	reader.User, reader.Password = db.Name, "only-reads"
	switch db.Engine {
	case dbtest.SQLite:
		p.closeOut()
		return db
	case dbtest.PostgreSQL:
		db.Exec(p.T, fmt.Sprintf("CREATE USER %s PASSWORD '%s'; GRANT SELECT ON t TO %[1]s", reader.User, reader.Password))
		p.Cleanup(func() { db.Exec(p.T, fmt.Sprintf("DROP OWNED BY %s; DROP USER %[1]s", reader.User)) })
	case dbtest.MariaDB:
		users := fmt.Sprintf("%s@localhost, %[1]s@'%%'", reader.User)
		db.Exec(p.T, "GRANT SELECT ON t TO "+strings.ReplaceAll(users+",", ",", " IDENTIFIED BY '"+reader.Password+"',")+reader.User+"@localhost")
		p.Cleanup(func() { db.Exec(p.T, "DROP USER "+users) })
	}
	return &reader
}

func load(kind string, w tableWriter, db *dbtest.DB) string {
	return ktr("Read>Ready>Write", csvInput("Read", "in.csv"), w.steps(kind, db))
}

func TestKillLeavesTheOldRows(t *testing.T) {
	eachTableWriter(t, func(p *project, db *dbtest.DB, kind string, w tableWriter) {
		hops, steps := stalling("Ready")
		keepsTable(p, db, func() { p.run(ktr(hops+">Write", steps, w.steps(kind, db)), "-batchsize=50").killAt("stalled") })
	})
}

// MariaDB's TRUNCATE cannot be undone, and these tables rule out a quick DELETE.
func TestKillLeavesTheOldRowsOfAnyTableOfMariaDB(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]string{
		"large":    "INSERT INTO t (id) SELECT seq + 100000 FROM seq_1_to_50001",
		"triggers": "CREATE TRIGGER d AFTER DELETE ON t FOR EACH ROW SET @n = 1; CREATE TRIGGER i BEFORE INSERT ON t FOR EACH ROW SET @n = 2",
		"MyISAM":   "ALTER TABLE t ENGINE = MyISAM",
	} {
		t.Run(name, func(t *testing.T) {
			p, db := newProject(t), dbtest.New(t, dbtest.MariaDB)
			db.Exec(t, makeTable+";"+change)
			hops, steps := stalling("Ready")
			write := db.XML() + step("Ready", "Dummy") + step("Write", "TableOutput", tags("connection=db|table=t|truncate=Y|commit=10000"))
			keepsTable(p, db, func() { p.run(ktr(hops+">Write", steps, write), "-batchsize=50").killAt("stalled") })
		})
	}
}

func TestDroppedConnectionOrFullDiskLeavesTheOldRows(t *testing.T) {
	eachTableWriter(t, func(p *project, db *dbtest.DB, kind string, w tableWriter) {
		if db.Engine != dbtest.SQLite {
			reached, _ := cutOff(p.T, *db)
			keepsTable(p, db, func() { p.run(load(kind, w, reached)).fails(`step "Write"`) })
		} else if !w.changes {
			p.shrinkDisk()
			db.Exec(p.T, "DROP TABLE IF EXISTS t;"+makeTable)
			keepsTable(p, db, func() { p.run(load(kind, w, db)).fails(diskIsFull) })
		}
	})
}

func TestMissingPermissionLeavesTheOldRows(t *testing.T) {
	eachTableWriter(t, func(p *project, db *dbtest.DB, kind string, w tableWriter) {
		keepsTable(p, db, func() { p.run(load(kind, w, asReader(p, db))).fails("denied|readonly") })
	})
}

// eachFaultOfADatabase wants the table t to keep its rows from a program that fails to write to it, in each way.
func eachFaultOfADatabase(t *testing.T, db *dbtest.DB, name string, start func(p *project, reached *dbtest.DB) *process) {
	for fault, cause := range map[string]string{"cut or full": "(?i)connection|EOF|" + diskIsFull, "denied": "denied|readonly|must be owner", killed: killed} {
		t.Run(name+"/"+fault, func(t *testing.T) {
			p, db := newProject(t), *db
			isLocal, isDenied := db.Engine == dbtest.SQLite, fault == "denied"
			if isLocal {
				db.Name = p.path("out/test.db")
			}
			if isLocal && !isDenied && cause != killed {
				p.shrinkDisk()
			}
			db.Exec(t, "DROP TABLE IF EXISTS t;"+makeTable)
			keepsTable(p, &db, func() {
				switch {
				case isDenied:
					start(p, asReader(p, &db)).fails(cause)
				case isLocal && cause == killed:
					p.diesAtRoom()
					fallthrough
				case isLocal:
					start(p, &db).fails(cause)
				default:
					reached, relay := cutOff(t, db)
					if relay.Budget.Store(room); cause == killed {
						p.killsAtCut(relay)
					}
					start(p, reached).fails(cause)
				}
			})
		})
	}
}

func TestFailedMoveLeavesItsTable(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		t.Parallel()
		for _, mode := range []string{"replace", "replace -map=duplicate", "append", "upsert -keys=id"} {
			eachFaultOfADatabase(t, db, mode, func(p *project, db *dbtest.DB) *process {
				to := db.Name
				if scheme := map[dbtest.Engine]string{dbtest.PostgreSQL: "postgres", dbtest.MariaDB: "mariadb"}[db.Engine]; scheme != "" {
					to = fmt.Sprintf("%s://%s:%s@%s/%s", scheme, db.User, db.Password, net.JoinHostPort(db.Host, db.Port), db.Name)
				}
				return p.start("pan", strings.Fields("-from=in.csv -to="+to+"?table=t -mode="+mode)...)
			})
		}
	})
}

func TestFailedBulkLoadEntryLeavesTheOldRows(t *testing.T) {
	t.Parallel()
	eachFaultOfADatabase(t, dbtest.New(t, dbtest.MariaDB), "MYSQL_BULK_LOAD", func(p *project, db *dbtest.DB) *process {
		load := entry("MYSQL_BULK_LOAD", tags("connection=db|tablename=t|filename=in.csv|localinfile=Y|separator=,|ignorelines=1|listattribut=id,name|replacedata=Y"))
		return p.run(strings.Replace(load, "<job>", "<job>"+db.XML(), 1))
	})
}
