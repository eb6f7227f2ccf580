// Package steptest is the one harness for the tests of steps. It runs each case at several batch sizes, on lazily
// read input, and with so little memory that everything spills, and requires the same result each time.
package steptest

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

// Case is one step, its input and what it should give.
type Case struct {
	Name     string
	Type     string
	Settings string // the XML inside <step>
	Vars     map[string]string
	Files    map[string]string // made in the working folder, which is new for each run
	Previous run.Result

	Input  Table            // from a step named Input
	Inputs map[string]Table // from other steps, by name; their hops are in the order of the names

	Want      Table            // over an ordinary hop; empty for no such hop
	Targets   map[string]Table // over hops to other steps, by name
	Rejected  Table            // over an error hop that adds the columns "field" and "code"; empty for no such hop
	WantFiles map[string]string
	WantErr   string // a part of the error
	WantLog   []string
	Unordered bool // the rows may come in any order
	NotLazy   bool // the result rightly depends on lazy conversion

	// Before and After, if set, are called around each run, for a step that changes something outside the folder.
	Before, After func()
}

// Mode is a way of running that must not change a result.
type Mode struct {
	Name      string
	BatchSize int
	Memory    int64
	Lazy      bool
}

// Modes lists the ways in which every case is run.
func Modes() []Mode {
	return []Mode{
		{Name: "default"},
		{Name: "batch 1", BatchSize: 1},
		{Name: "batch 3 lazy", BatchSize: 3, Lazy: true},
		{Name: "spilling", BatchSize: 2, Memory: 1, Lazy: true},
	}
}

// Options gives the engine's options for the mode.
func (m Mode) Options() engine.Options {
	return engine.Options{BatchSize: m.BatchSize, Threads: 3, Memory: spill.NewBudget(m.Memory, "")}
}

// Run runs each case as a subtest.
func Run(t *testing.T, cases ...Case) {
	t.Helper()
	for _, c := range cases {
		t.Run(cmp.Or(c.Name, c.Type), func(t *testing.T) { c.Check(t) })
	}
}

// TB is the part of testing.TB that property tests have too.
type TB interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Check runs the case in every mode.
func (c Case) Check(t TB) {
	t.Helper()
	for _, mode := range Modes() {
		if c.Before != nil {
			c.Before()
		}
		got := c.Outcome(mode)
		if c.WantErr == "" && got.Err != nil || c.WantErr != "" && (got.Err == nil || !strings.Contains(got.Err.Error(), c.WantErr)) {
			t.Fatalf("%s: the error is %v, want %q", mode.Name, got.Err, c.WantErr)
		}
		for name, want := range c.wanted() {
			if got, want := c.normal(got.Tables[name]), c.normal(want); c.WantErr == "" && got != want {
				t.Fatalf("%s: %s has\n%s\nwant\n%s", mode.Name, name, got, want)
			}
		}
		for name, want := range c.WantFiles {
			if text, ok := got.Files[name]; !ok || text != want {
				t.Fatalf("%s: %s has %q, want %q; the files are %q", mode.Name, name, text, want, slices.Sorted(maps.Keys(got.Files)))
			}
		}
		for _, want := range c.WantLog {
			if !strings.Contains(got.Log, want) {
				t.Fatalf("%s: the log lacks %q:\n%s", mode.Name, want, got.Log)
			}
		}
		if c.After != nil {
			c.After()
		}
	}
}

func (c Case) wanted() map[string]Table {
	wanted := map[string]Table{}
	maps.Copy(wanted, c.Targets)
	for name, table := range map[string]Table{"Output": c.Want, "Rejected": c.Rejected} {
		if table != "" {
			wanted[name] = table
		}
	}
	return wanted
}

func (c Case) normal(table Table) Table {
	if table == "" {
		return table
	}
	fields, b := table.Batch()
	lines := strings.Split(string(TableOf(fields, b)), "\n")
	if c.Unordered {
		slices.Sort(lines[1:])
	}
	return Table(strings.Join(lines, "\n"))
}

// Outcome is what a case did.
type Outcome struct {
	Err    error
	Result run.Result
	// Tables and Fields have what reached each step after the one tested. "Output" is always among them when the case
	// names no targets.
	Tables map[string]Table
	Fields map[string]row.Fields
	Files  map[string]string // all that are in the working folder
	Log    string
}
