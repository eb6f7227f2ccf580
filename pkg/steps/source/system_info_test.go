package source_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/run"
)

func systemFields(types ...string) string {
	var xml strings.Builder
	for n, code := range types {
		fmt.Fprintf(&xml, "<field><name>f%d</name><type>%s</type></field>", n, code)
	}
	return "<fields>" + xml.String() + "</fields>"
}

func TestSystemInfo(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name:     "one row without input",
		Type:     "SystemInfo",
		Settings: systemFields("batch ID", "Hostname", "command line argument 3", "job start date range", "previous result nr errors"),
		Vars:     map[string]string{"KETTLE_SYSTEM_HOSTNAME": "etl1"},
		Previous: run.Result{Errors: 2},
		Want: `f0:Integer | f1 | f2 | f3:Date | f4:Integer
			0 | etl1 | null | null | 2`,
	}, steptest.Case{
		Name:     "added to each row",
		Type:     "SystemInfo",
		Settings: systemFields("copy of step"),
		Input:    "f0:Number\n1.5\nnull",
		Want:     "f0:Number | f0_1:Integer\n1.5 | 0\nnull | 0",
	}, steptest.Case{
		Name:     "unknown type",
		Type:     "SystemInfo",
		Settings: systemFields("today strat"),
		WantErr:  `no type of system information "today strat" (did you mean "today start"?)`,
	})
}

func TestSystemInfoKnowsTheMachine(t *testing.T) {
	types := []string{"system date (fixed)", "system date (variable)", "Date modified", "IP address", "Current PID", "jvm available memory"}
	if runtime.GOOS == "linux" {
		types = append(types, "jvm cpu time", "total physical memory size", "free swap space size", "committed virtual memory size")
	}
	got := steptest.Case{Type: "SystemInfo", Settings: systemFields(types...)}.Outcome(steptest.Modes()[0])
	if table := string(got.Tables["Output"]); got.Err != nil || strings.Count(table, "\n") != 1 || strings.Contains(table, "null") {
		t.Errorf("got %v and\n%s", got.Err, table)
	}
}
