package runs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/gooseneck/gooseneck/internal/history"
)

var firstStart = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

// numbered gives the nth of runs that start at even intervals, of files that take turns.
func numbered(n int, interval time.Duration, files int) history.Run {
	start := firstStart.Add(time.Duration(n) * interval)
	return history.Run{
		ID: history.ID(fmt.Sprintf("%s-%08x", start.Format("20060102-150405"), n)), Program: "kitchen", File: fmt.Sprintf("/srv/etl/%d.kjb", n%files),
		Started: start, Ended: start.Add(time.Second), Outcome: history.Succeeded, Status: n,
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func numbers(runs []history.Run) string {
	list := []int{}
	for _, r := range runs {
		list = append(list, r.Status)
	}
	return fmt.Sprint(list)
}

func TestIndexFollowsTheHistoryWithinItsLimit(t *testing.T) {
	store := history.In(t.TempDir())
	nth := func(n int) history.Run { return numbered(n, 8*time.Hour, 2) }
	for n := range 9 {
		must(t, store.Add(nth(n)))
	}
	x, err := OpenIndex(store, 5)
	must(t, err)
	expect := func(q Query, want string) {
		t.Helper()
		if must(t, x.Refresh()); numbers(x.Find(q)) != want {
			t.Errorf("%+v: got %s, want %s", q, numbers(x.Find(q)), want)
		}
	}
	expect(Query{}, "[8 7 6 5 4]")
	expect(Query{File: nth(0).File, Before: nth(7).ID}, "[6 4]")
	expect(Query{Limit: 2, Matches: func(r *history.Run) bool { return r.Status != 7 }}, "[8 6]")
	if old, found := x.Get(nth(0).ID); !found || old.ID != nth(0).ID {
		t.Errorf("got %+v", old)
	}
	must(t, store.Add(nth(10)))
	must(t, store.Add(nth(9)))
	expect(Query{}, "[10 9 8 7 6]")
	must(t, store.Prune(nth(10).Started, 0))
	expect(Query{}, "[10 9]")
}

func TestIndexSeesEndsAndDeaths(t *testing.T) {
	store := history.In(t.TempDir())
	x, err := OpenIndex(store, MaxIndexed)
	must(t, err)
	var ends []history.Outcome
	x.OnEnd = func(r history.Run) { ends = append(ends, r.Outcome) }
	recorder, err := store.Begin(history.Run{ID: history.NewID()}, nil)
	must(t, err)
	must(t, store.Add(history.Run{ID: history.NewID(), Outcome: history.Running})) // with no process
	if must(t, x.Refresh()); len(x.Running()) != 1 {
		t.Errorf("%+v are running", x.Running())
	}
	must(t, recorder.End(history.Failed, 1, nil))
	must(t, x.Refresh())
	if must(t, x.Refresh()); len(x.Running()) != 0 || fmt.Sprint(ends) != "[interrupted failed]" {
		t.Errorf("the ends are %v", ends)
	}
}

func TestTheOldestRunLeavesAFullIndex(t *testing.T) {
	x, err := OpenIndex(history.In(fullHistory(t)), MaxIndexed)
	must(t, err)
	if all := x.Find(Query{}); len(all) != MaxIndexed || all[len(all)-1].ID != numbered(1, 51*time.Second, 1000).ID {
		t.Errorf("it holds %d runs, from %s", len(all), all[len(all)-1].ID)
	}
}

// fullHistory has runs of 1,000 files over 60 days, one more than an index holds.
func fullHistory(b testing.TB) (home string) {
	home, days := b.TempDir(), map[string]*bytes.Buffer{}
	for n := range MaxIndexed + 1 {
		end := numbered(n, 51*time.Second, 1000)
		start := end
		if start.Outcome = history.Running; days[end.ID.Day()] == nil {
			days[end.ID.Day()] = new(bytes.Buffer)
		}
		must(b, json.NewEncoder(days[end.ID.Day()]).Encode(start))
		must(b, json.NewEncoder(days[end.ID.Day()]).Encode(end))
	}
	for day, lines := range days {
		must(b, os.MkdirAll(filepath.Join(home, "history", day), 0o700))
		must(b, os.WriteFile(filepath.Join(home, "history", day, "index.jsonl"), lines.Bytes(), 0o600))
	}
	return home
}

func BenchmarkFullIndex(b *testing.B) {
	home := fullHistory(b)
	x, err := OpenIndex(history.In(home), MaxIndexed)
	must(b, err)
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			x, err = OpenIndex(history.In(home), MaxIndexed)
			must(b, err)
		}
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		b.ReportMetric(float64(memory.HeapAlloc)/(1<<20), "MiB")
	})
	b.Run("refresh", func(b *testing.B) {
		for b.Loop() {
			must(b, x.Refresh())
		}
	})
	for name, q := range map[string]Query{
		"file": {File: "/srv/etl/7.kjb", Limit: 50}, "search": {Matches: func(r *history.Run) bool { return r.Outcome == history.Failed }},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				x.Find(q)
			}
		})
	}
}
