package database_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gooseneck/gooseneck/internal/dbtest"
	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	_ "github.com/gooseneck/gooseneck/pkg/steps/text"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

const (
	storedParts, changedParts = 200_000, 100_000

	partColumns = "code varchar(20), name varchar(80), stock bigint, weight numeric(9,3)"
	partsTable  = "CREATE TABLE parts (tk bigint UNIQUE, version int, since datetime, until datetime, " + partColumns + ");"
	setPart     = "name = c.name, stock = c.stock, weight = c.weight"
	partValues  = "<value><name>name</name></value><value><name>stock</name></value><value><name>weight</name></value>"
	byCode      = "<lookup><table>parts</table><key><name>code</name><field>code</field></key>"
	natural     = "<table>parts</table><cache_size>5000</cache_size><fields><key><name>code</name><lookup>code</lookup></key>" +
		"<return><name>tk</name><version>version</version></return><date><from>since</from><to>until</to></date>"
	addMissing = `INSERT INTO parts (tk, version, code, name, stock, weight) SELECT 200000 + row_number() OVER (), 1, code, name, stock, weight
		FROM c WHERE NOT EXISTS (SELECT 1 FROM parts p WHERE p.code = c.code);`
	readBack = "SELECT c.*, p.tk, p.name FROM c LEFT JOIN parts p ON p.code = c.code;"
)

// parts gives CSV of parts whose numbers start at first, in no order. A third of the weights are null.
func parts(first, count int, seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	names := []string{"Überwurfmutter", "écrou à oreilles", "шайба", "歯車", "O'Ring seal"}
	var text strings.Builder
	for _, n := range random.Perm(count) {
		n += first
		weight := fmt.Sprintf("%.3f", 90*random.Float64())
		if n%3 == 0 {
			weight = ""
		}
		fmt.Fprintf(&text, "%08X-%d,%s %d,%d,%s,U\n", uint32(n)*2654435761, n%97, names[random.IntN(len(names))], random.IntN(999), random.IntN(1e6), weight)
	}
	return text.String()
}

// client has the database's own program load a file into the temporary table c, and run a script.
func client(b *testing.B, db *dbtest.DB, file, script string) {
	b.Helper()
	var command *exec.Cmd
	load := "CREATE TEMPORARY TABLE c (" + partColumns + ", flag char(1));\n"
	switch db.Engine {
	case dbtest.PostgreSQL:
		command = exec.Command("psql", "-qAt", "-vON_ERROR_STOP=1", "-h", db.Host, "-p", db.Port, "-U", db.User, db.Name)
		load += `\copy c FROM '` + file + "' CSV\nANALYZE c;"
		script = strings.ReplaceAll(script, "datetime", "timestamp")
	case dbtest.MariaDB:
		command = exec.Command("mariadb", "--local-infile", "--default-character-set=utf8mb4", "-h", db.Host, "-P", db.Port, "-u", db.User, db.Name)
		load += "LOAD DATA LOCAL INFILE '" + file + "' INTO TABLE c FIELDS TERMINATED BY ',' (code, name, stock, @w, flag) SET weight = NULLIF(@w, '');"
	default:
		command = exec.Command("sqlite3", "-bail", db.Name)
		load += ".import --csv " + file + " c"
	}
	var problems strings.Builder
	command.Stdin, command.Stderr = strings.NewReader(load+"\n"+script), &problems
	if err := command.Run(); err != nil {
		b.Fatalf("%v: %s", err, &problems)
	}
}

// busy gives the processor time so far of this process, of its children and of the servers on this machine.
func busy() (total time.Duration) {
	time.Sleep(200 * time.Millisecond) // for a server's process to end
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage) // which fails only for a wrong who
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, name := range stats {
		stat, _ := os.ReadFile(name) // the process may have ended
		if words := strings.Fields(string(stat)); len(words) > 16 && (words[1] == "(postgres)" || words[1] == "(mariadbd)") {
			for _, word := range words[13:17] {
				ticks, _ := strconv.Atoi(word)
				total += time.Duration(ticks) * 10 * time.Millisecond
			}
		}
	}
	return total
}

// BenchmarkBesideClient gives the time of each step, by the clock and of the processors, as a multiple of that which
// the database's own program takes with set-based statements. Three quarters of the keys are in the table.
func BenchmarkBesideClient(b *testing.B) {
	stored, changed := filepath.Join(b.TempDir(), "stored.csv"), filepath.Join(b.TempDir(), "changed.csv")
	for name, text := range map[string]string{stored: parts(0, storedParts, 1), changed: parts(storedParts-changedParts*3/4, changedParts, 2)} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	for _, engine := range []dbtest.Engine{dbtest.PostgreSQL, dbtest.MariaDB, dbtest.SQLite} {
		update, remove := "UPDATE parts SET "+setPart+" FROM c WHERE parts.code = c.code;", "DELETE FROM parts WHERE code IN (SELECT code FROM c);"
		if engine == dbtest.MariaDB {
			update = "UPDATE c JOIN parts USING (code) SET parts." + strings.ReplaceAll(setPart, ", ", ", parts.") + ";"
			remove = "DELETE parts FROM c JOIN parts USING (code);"
		}
		const commit, allValues = "<commit>100</commit>", "<value><name>code</name><update>N</update></value>" + partValues
		for _, c := range [][3]string{
			{"InsertUpdate", commit + byCode + allValues + "</lookup>", update + addMissing},
			{"Update", commit + "<error_ignored>Y</error_ignored>" + byCode + partValues + "</lookup>", update},
			{"Delete", commit + byCode + "</lookup>", remove},
			{"SynchronizeAfterMerge", commit + steptest.Tags("operation_order_field=flag|order_update=U") + byCode + allValues + "</lookup>", update},
			{"DBLookup", byCode + "<value><name>tk</name></value><value><name>name</name></value></lookup>", readBack},
			{"DBJoin", steptest.Tags("outer_join=Y|sql=SELECT tk, name FROM parts WHERE code = ?") + "<parameter><field><name>code</name></field></parameter>", readBack},
			{"DimensionLookup", commit + "<update>Y</update>" + natural + "<field><name>stock</name><lookup>stock</lookup><update>Update</update></field></fields>", update + addMissing + readBack},
			{"CombinationLookup", commit + natural + "</fields>", addMissing + readBack},
			{"ExecSQL", steptest.Tags("execute_each_row=Y|set_params=Y|sql=UPDATE parts SET stock = ? WHERE code = ?") +
				"<arguments><argument><name>stock</name></argument><argument><name>code</name></argument></arguments>", update},
			{"TableOutput", steptest.Tags("table=parts|commit=1000|use_batch=Y|truncate=Y|specify_fields=Y") + "<fields>" +
				"<field><column_name>code</column_name><stream_name>code</stream_name></field><field><column_name>name</column_name><stream_name>name</stream_name></field></fields>",
				map[bool]string{true: "DELETE FROM", false: "TRUNCATE"}[engine == dbtest.SQLite] + " parts; INSERT INTO parts (code, name) SELECT code, name FROM c;"},
		} {
			b.Run(string(engine)+"/"+c[0], func(b *testing.B) {
				db := dbtest.New(b, engine)
				var wall, processor [2]time.Duration
				for b.Loop() {
					for side, work := range []func(){func() { runOn(b, db, changed, c[0], c[1]) }, func() { client(b, db, changed, c[2]) }} {
						fillParts(b, db, stored)
						before, start := busy(), time.Now()
						work()
						wall[side] += time.Since(start)
						processor[side] += busy() - before
					}
				}
				b.ReportMetric(float64(wall[0])/float64(b.N), "ns/op")
				b.ReportMetric(processor[0].Seconds()/float64(b.N), "cpu-s/op")
				b.ReportMetric(float64(wall[0])/float64(wall[1]), "clock/client")
				b.ReportMetric(float64(processor[0])/float64(processor[1]), "cpu/client")
			})
		}
	}
}

func fillParts(b *testing.B, db *dbtest.DB, file string) {
	since, until, analyse := "'1900-01-01'", "'2199-12-31'", "VACUUM ANALYZE parts;"
	switch db.Engine {
	case dbtest.MariaDB:
		analyse = "ANALYZE TABLE parts;"
	case dbtest.SQLite:
		since, until, analyse = "-2208988800000", "7258032000000", "ANALYZE;"
	}
	db.Reset(b, "")
	client(b, db, file, partsTable+
		"INSERT INTO parts SELECT row_number() OVER (), 1, "+since+", "+until+", code, name, stock, weight FROM c; CREATE INDEX codes ON parts (code);"+analyse)
}

// runOn runs a step on the parts of a file.
func runOn(b *testing.B, db *dbtest.DB, file, kind, settings string) {
	xml := db.XML() + "<order><hop><from>read</from><to>it</to></hop></order><step><name>read</name><type>CsvInput</type>" +
		steptest.Tags("separator=,|header=N|filename="+file) + "<fields>"
	for _, field := range []string{"name=code|type=String", "name=name|type=String", "name=stock|type=Integer", "name=weight|type=Number|format=#.###", "name=flag|type=String"} {
		xml += "<field>" + steptest.Tags(field) + "</field>"
	}
	xml += "</fields></step><step><name>it</name><type>" + kind + "</type><connection>db</connection>" + settings + "</step>"
	env := run.NewEnv(variables.New())
	env.Global.Set("KETTLE_SHARED_OBJECTS", "none.xml", variables.BuiltIn)
	built, err := steptest.Build(env, xml)
	if err == nil {
		_, err = built.Run(b.Context(), env.Call(runlog.Discard()))
	}
	if err != nil {
		b.Fatal(err)
	}
}
