package console_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/console"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/runlog"
)

func TestTable(t *testing.T) {
	got := console.Table([]console.Column{{Title: "city"}, {Title: "n", Right: true}},
		[][]string{{"東京", "7"}, {"a\n\x1b[2J", "1234"}})
	want := []string{
		`city           n`,
		`東京           7`,
		`a\n\x1b[2J  1234`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

// observe shows w a transformation with one step, in which each copy has written some rows.
func observe(w *console.Watcher, name, step string, written ...int64) {
	graph := engine.NewGraph(engine.Options{})
	for n, rows := range written {
		graph.NewTask(step, n, runlog.Discard()).Counters.Written.Store(rows)
	}
	w.Started(name, graph.Tasks())()
}

func TestTotalsSumRunsAndCopies(t *testing.T) {
	var w console.Watcher
	observe(&w, "list", "Read", 1_000_000)
	observe(&w, "item", "Write", 1, 2)
	observe(&w, "item", "Write", 3, 4)
	want := []string{
		"Transformation  Step   Runs    Written  Seconds",
		"list            Read      1  1,000,000    0.000",
		"item            Write     2         10    0.000",
	}
	if got := w.Totals(); !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestTotalsAreBounded(t *testing.T) {
	var w console.Watcher
	for n := range console.MaxTotals + 50 {
		observe(&w, "t", strconv.Itoa(n), 1)
	}
	got := w.Totals()
	if last := strings.Fields(got[len(got)-1]); len(got) != console.MaxTotals+2 || last[0] != "(others)" || last[3] != "50" {
		t.Errorf("got %d lines, the last %q", len(got), last)
	}
}
