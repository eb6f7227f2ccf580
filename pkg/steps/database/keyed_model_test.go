package database_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/internal/dbtest"
	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/internal/steptest"
)

// property checks a few seeded cases on each engine, since each case takes a server some time.
func property(t *testing.T, schema func(db *dbtest.DB) string, check func(rt *rapid.T, t *testing.T, db *dbtest.DB)) {
	for name, value := range map[string]string{"rapid.checks": "25", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			t.Cleanup(func() { _ = flag.Set(name, f.DefValue) })
			_ = flag.Set(name, value)
		}
	}
	dbtest.Each(t, func(t *testing.T, db *dbtest.DB) {
		db.Reset(t, schema(db))
		rapid.Check(t, func(rt *rapid.T) { check(rt, t, db) })
	})
}

// looseText is a type of column that ignores letter case, and what has to be made before it.
func looseText(db *dbtest.DB) (before, kind string) {
	switch db.Engine {
	case dbtest.PostgreSQL:
		return "CREATE COLLATION IF NOT EXISTS loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false); ", "varchar(9) COLLATE loose"
	case dbtest.MariaDB:
		return "", "varchar(9) COLLATE utf8mb4_general_ci"
	default:
		return "", "varchar(9) COLLATE NOCASE"
	}
}

// pick draws evenly, where rapid's own generators favour small values.
func pick(rt *rapid.T, n int) int {
	return int((rapid.Uint64().Draw(rt, "pick") + 1) * 0x9e3779b97f4a7c15 >> 33 % uint64(n))
}

func drawKeys(rt *rapid.T) []string {
	keys, distinct := make([]string, []int{5, 60, 150}[pick(rt, 3)]), []int{4, 80, 2000}[pick(rt, 3)]
	for i := range keys {
		keys[i] = fmt.Sprintf("%c%d", "kK"[pick(rt, 2)], (pick(rt, distinct)+i*i*i%distinct)%distinct)
	}
	return keys
}

func drawMode(rt *rapid.T) steptest.Mode {
	return steptest.Mode{BatchSize: []int{1, 7, 40, 0, 0}[pick(rt, 5)]}
}

func cells(table steptest.Table, column int) (values []string) {
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		values = append(values, strings.TrimSpace(strings.Split(line, "|")[column]))
	}
	return values
}

// stock models the table of the same name, which refuses a negative count, within commit blocks.
type stock struct {
	rows, committed map[string]stockRow
	inserts         int
}

type stockRow struct {
	code         string
	count, order int
}

func (s *stock) insert(code string, count int) {
	s.inserts++
	s.rows[strings.ToLower(code)] = stockRow{code, count, s.inserts}
}

func (s *stock) commit() { s.committed = maps.Clone(s.rows) }

func (s *stock) text() string {
	var lines []string
	for _, r := range slices.SortedFunc(maps.Values(s.committed), func(a, b stockRow) int { return a.order - b.order }) {
		lines = append(lines, fmt.Sprintf("%s | %d", r.code, r.count))
	}
	return strings.Join(lines, "\n")
}

func stockSchema(db *dbtest.DB) string {
	before, text := looseText(db)
	return before + "CREATE TABLE stock (code " + text + " PRIMARY KEY, n int CHECK (n >= 0), place int)"
}

// stockRun is a run of a step on the table, beside its model.
type stockRun struct {
	stock
	keys          []string
	input         strings.Builder
	commitSize    int
	hop, failed   bool
	badEvery      int
	passed, stray []string
}

func newStockRun(rt *rapid.T, t *testing.T, db *dbtest.DB) *stockRun {
	r := &stockRun{stock: stock{rows: map[string]stockRow{}}, keys: drawKeys(rt), hop: pick(rt, 2) == 0}
	r.commitSize, r.badEvery = []int{0, 3, 50, 1000}[pick(rt, 4)], []int{10, 100, 1 << 30}[pick(rt, 3)]
	setup := "DELETE FROM stock; INSERT INTO stock VALUES ('other', 0, 1)"
	r.insert("other", 0)
	for _, key := range r.keys {
		if _, there := r.rows[strings.ToLower(key)]; !there && pick(rt, 3) == 0 {
			r.insert(key, 1)
			setup += fmt.Sprintf(", ('%s', 1, %d)", key, r.inserts)
		}
	}
	db.Exec(t, setup)
	r.commit()
	r.input.WriteString("i:Integer | code | n:Integer | place:Integer | flag")
	return r
}

// row adds a row of input, and gives its count. Should it be inserted, it takes the next place.
func (r *stockRun) row(rt *rapid.T, i int, flag string) int {
	count := pick(rt, 3)
	if pick(rt, r.badEvery) == 1 {
		count = -1
	}
	fmt.Fprintf(&r.input, "\n%d | %s | %d | %d | %s", i, r.keys[i], count, r.inserts+1, flag)
	return count
}

func (r *stockRun) outcome(i int, refused bool) {
	if r.failed = refused && !r.hop; refused {
		r.stray = append(r.stray, fmt.Sprint(i))
	} else {
		r.passed = append(r.passed, fmt.Sprint(i))
	}
}

func (r *stockRun) check(rt *rapid.T, t *testing.T, db *dbtest.DB, kind, settings string, updates int64) {
	c := steptest.Case{Type: kind, Vars: db.Vars(t, nil), Input: steptest.Table(r.input.String()), Want: "any"}
	c.Settings = onDB(fmt.Sprintf("commit=%d|%s", r.commitSize, settings)) + "<lookup><table>stock</table>" +
		steptest.Items("key", "name=code|field=code") + steptest.Items("value", "name=code|update=N", "name=n", "name=place|update=N") + "</lookup>"
	if r.hop {
		c.Rejected = "any"
	}
	got := c.Outcome(drawMode(rt))
	if r.failed {
		if want := fmt.Sprintf(": row %d", len(r.passed)+1); !strings.Contains(strings.ReplaceAll(fmt.Sprint(got.Err), ",", ":"), want+":") {
			rt.Fatalf("the error is %v, want one of %s", got.Err, want)
		}
	} else if r.commit(); got.Err != nil {
		rt.Fatal(got.Err)
	} else if passed := cells(got.Tables["Output"], 0); !slices.Equal(passed, r.passed) {
		rt.Fatalf("rows %v were passed on, want %v", passed, r.passed)
	} else if r.hop && !slices.Equal(cells(got.Tables["Rejected"], 0), r.stray) {
		rt.Fatalf("rejected:\n%s\nwant rows %v", got.Tables["Rejected"], r.stray)
	} else if want := fmt.Sprintf("U=%d,", updates); !strings.Contains(got.Log, want) {
		rt.Fatalf("want %s in the log:\n%s", want, got.Log)
	}
	if rows := db.Rows(t, "SELECT code, n FROM stock ORDER BY place"); rows != r.text() {
		rt.Fatalf("the table is\n%s\nwant\n%s", rows, r.text())
	}
}

func TestInsertUpdateMatchesItsModel(t *testing.T) {
	property(t, stockSchema, func(rt *rapid.T, t *testing.T, db *dbtest.DB) {
		r, open, updates := newStockRun(rt, t, db), 0, int64(0)
		for i, key := range r.keys {
			count := r.row(rt, i, "none")
			if r.failed {
				continue
			}
			old, there := r.rows[strings.ToLower(key)]
			if r.outcome(i, count < 0); count < 0 || there && old.count == count {
				continue
			}
			if there {
				r.rows[strings.ToLower(key)] = stockRow{old.code, count, old.order}
				updates++
			} else {
				r.insert(key, count)
			}
			if open++; open >= r.commitSize {
				r.commit()
				open = 0
			}
		}
		r.check(rt, t, db, "InsertUpdate", "update_bypassed=N", updates)
	})
}

func TestSynchronizeMatchesItsModel(t *testing.T) {
	property(t, stockSchema, func(rt *rapid.T, t *testing.T, db *dbtest.DB) {
		r, open, updates, looksUp := newStockRun(rt, t, db), map[string]int{}, int64(0), pick(rt, 2) == 0
		for i, key := range r.keys {
			old, there := r.rows[strings.ToLower(key)]
			flag := "new"
			if there != (pick(rt, r.badEvery) == 1) {
				flag = []string{"changed", "changed", "deleted", "identical"}[pick(rt, 4)]
			}
			count := r.row(rt, i, flag)
			if r.failed {
				continue
			}
			refused := flag == "new" && (there || count < 0) || flag != "new" && looksUp && !there || flag == "changed" && there && count < 0
			if r.outcome(i, refused); refused || flag == "identical" || flag == "changed" && looksUp && old.count == count {
				continue
			}
			switch updates++; {
			case flag == "new":
				r.insert(key, count)
				updates--
			case flag == "deleted":
				delete(r.rows, strings.ToLower(key))
			case there:
				r.rows[strings.ToLower(key)] = stockRow{old.code, count, old.order}
			}
			if open[flag]++; open[flag] > r.commitSize {
				r.commit()
				open[flag] = 0
			}
		}
		settings := "operation_order_field=flag|order_insert=new|order_update=changed|order_delete=deleted|perform_lookup="
		r.check(rt, t, db, "SynchronizeAfterMerge", settings+map[bool]string{true: "Y", false: "N"}[looksUp], updates)
	})
}

type version struct {
	code, from, to           string
	number, city, phone, vip int
}

func TestDimensionUpdateMatchesItsModel(t *testing.T) {
	schema := func(db *dbtest.DB) string {
		before, text := looseText(db)
		return before + "CREATE TABLE dim (tk int PRIMARY KEY, version int, since date, until date, code " + text + ", city int, phone int, vip int)"
	}
	property(t, schema, func(rt *rapid.T, t *testing.T, db *dbtest.DB) {
		db.Exec(t, "DELETE FROM dim")
		var versions []version
		keys, day := drawKeys(rt), 0
		// The second run finds the members of the first.
		for range 2 {
			input, want := "code | city:Integer | phone:Integer | vip:Integer | day:Date", []string{}
			for _, key := range keys {
				day++
				v := version{key, "1900-01-01", "2199-12-31", 1, pick(rt, 2), pick(rt, 2), pick(rt, 2)}
				date := fmt.Sprintf("%d-06-01", 1850+day/2+100)
				input += fmt.Sprintf("\n%s | %d | %d | %d | %s", key, v.city, v.phone, v.vip, date)
				want = append(want, fmt.Sprint(keepVersions(&versions, v, date)))
			}
			got := steptest.Case{
				Type: "DimensionLookup", Vars: db.Vars(t, nil), Input: steptest.Table(input),
				Settings: dimensionSettings(fmt.Sprintf("update=Y|commit=%d", []int{7, 1000}[pick(rt, 2)]), "tablemax",
					"name=city|lookup=city|update=Insert", "name=phone|lookup=phone|update=Update", "name=vip|lookup=vip|update=Punch through"),
			}.Outcome(drawMode(rt))
			if got.Err != nil || !slices.Equal(cells(got.Tables["Output"], 5), want) {
				rt.Fatalf("the error is %v, and the rows\n%s\nwant keys %v", got.Err, got.Tables["Output"], want)
			}
		}
		var got []string
		for line := range strings.Lines(db.Rows(t, "SELECT code, version, city, phone, vip, since, until FROM dim WHERE tk > 0 ORDER BY tk")) {
			f := strings.Split(strings.ReplaceAll(line, "/", "-"), " | ")
			got = append(got, fmt.Sprint(f[:5], f[5][:10], f[6][:10]))
		}
		for n, v := range versions {
			if want := fmt.Sprint([]any{v.code, v.number, v.city, v.phone, v.vip}, v.from, v.to); len(got) != len(versions) || got[n] != want {
				rt.Fatalf("row %d of %v should be %s", n+1, got, want)
			}
		}
	})
}

// keepVersions is the model of Dimension update for one row, and gives its technical key.
func keepVersions(versions *[]version, v version, date string) int {
	at := slices.IndexFunc(*versions, func(old version) bool {
		return strings.EqualFold(old.code, v.code) && old.from <= date && date < old.to
	})
	if at < 0 {
		*versions = append(*versions, v)
		return len(*versions)
	}
	old := (*versions)[at]
	if old.city == v.city {
		(*versions)[at].phone = v.phone
	} else {
		v.from, v.number, (*versions)[at].to = date, old.number+1, date
		at, *versions = len(*versions), append(*versions, v)
	}
	for n := range *versions {
		if old.vip != v.vip && strings.EqualFold((*versions)[n].code, v.code) {
			(*versions)[n].vip = v.vip
		}
	}
	return at + 1
}

func dimensionSettings(pairs, method string, attributes ...string) string {
	return onDB("table=dim|"+pairs) + "<fields>" + steptest.Items("key", "name=code|lookup=code") + steptest.Items("date", "name=day|from=since|to=until") +
		steptest.Items("field", attributes...) + steptest.Items("return", "name=tk|version=version|creation_method="+method) + "</fields>"
}
