package flow_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gooseneck/gooseneck/internal/jobtest"
	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/entries/flow"
)

type texts = map[string]string

// tags writes names and values in turn as XML.
func tags(pairs ...string) (xml string) {
	for n := 0; n < len(pairs); n += 2 {
		xml += fmt.Sprintf("<%s>%s</%[1]s>", pairs[n], pairs[n+1])
	}
	return xml
}

func set(name, value, scope string) string {
	return tags("field", tags("variable_name", name, "variable_value", value, "variable_type", scope))
}

func TestSchedule(t *testing.T) {
	now := time.Date(2024, 2, 28, 12, 30, 0, 0, time.UTC) // a Wednesday
	for want, start := range map[string]flow.Special{
		"02-28 12:30": {},
		"02-28 12:32": {Schedule: 1, IntervalMinutes: 1, IntervalSeconds: 60},
		"02-28 12:45": {Schedule: 2, Hour: 12, Minute: 45},
		"02-29 12:30": {Schedule: 2, Hour: 12, Minute: 30},
		"03-01 08:00": {Schedule: 3, Hour: 8, Weekday: 5},
		"03-03 08:00": {Schedule: 3, Hour: 8},
		"03-02 00:00": {Schedule: 4, Day: 2},
	} {
		if got := start.Next(now).Format("01-02 15:04"); got != want {
			t.Errorf("%+v: %s, want %s", start, got, want)
		}
	}
}

func TestSmallEntries(t *testing.T) {
	jobtest.Run(t, jobtest.Case{
		Name: "abort", Type: "ABORT", Settings: tags("message", "no ${X}"), Vars: texts{"X": "data"}, WantErr: "no data",
	}, jobtest.Case{
		Name: "log", Type: "WRITE_TO_LOG", Settings: tags("logsubject", "Load", "logmessage", "100%s"), WantLog: []string{"Load - 100%s"},
	}, jobtest.Case{
		Name: "box", Type: "MSGBOX_INFO", Settings: tags("titremessage", "Hi", "bodymessage", "there"), WantLog: []string{"Hi: there"},
	}, jobtest.Case{
		Name: "delay", Type: "DELAY", Settings: tags("maximumTimeout", "${N}"), WantErr: `"${N}" is not a number`,
	}, jobtest.Case{
		Name: "repository", Type: "CONNECTED_TO_REPOSITORY", WantErr: "not connected",
	}, jobtest.Case{
		Name: "set from a file, then line by line", Type: "SET_VARIABLES", Files: texts{"p": "A=é\nE="},
		Settings: tags("replacevars", "Y", "filename", "p", "fields", set("B", "${A}1", "CURRENT_JOB")+set("A", "${B}2", "ROOT_JOB")),
		WantVars: texts{"A": "é12", "B": "é1", "E": ""},
	}, jobtest.Case{
		Name: "set unresolved", Type: "SET_VARIABLES", Settings: tags("fields", set("B", "${A}", "JVM")), Vars: texts{"A": "1"},
		WantVars: texts{"B": "${A}"},
	}, jobtest.Case{
		Name: "set with no parent", Type: "SET_VARIABLES", Settings: tags("fields", set("B", "1", "PARENT_JOB")), WantErr: "there is none",
	})
}

func TestSimpleEvaluation(t *testing.T) {
	for _, line := range []string{ // value; type; test; other; outcome
		"abc;string;equal;ABC;false", "abc;string;notstatwith;b;true", "abc;string;endswith;bc;true",
		"abc;string;notcontains;b;false", "abc;string;regexp;b;false", "abc;string;regexp;a.*;true",
		"b;string;inlist;a, b;true", "b;string;regexp;(;error",
		"10;number;greater;9.5;true", "5;number;between;;true", "6;number;between;;false", "2;number;notinlist;1, 2.0;false",
		"x;number;equal;1;error", "2;datetime;smaller;10;true", "2;datetime;inlist;1,2;true",
		"yes;boolean;true;;true", "N;boolean;false;;true",
	} {
		c := strings.Split(line, ";")
		test := texts{"string": "successcondition", "boolean": "successbooleancondition",
			"number": "successnumbercondition", "datetime": "successnumbercondition"}[c[1]]
		common := tags("fieldtype", c[1], test, c[2], "comparevalue", c[3], "minvalue", "1", "maxvalue", "5", "mask", "d")
		for _, source := range []string{tags("valuetype", "variable", "variablename", "V"), tags("fieldname", "f")} {
			jobtest.Run(t, jobtest.Case{
				Name: line, Type: "SIMPLE_EVAL", Settings: source + common, Vars: texts{"V": c[0]}, Rows: "f\n" + steptest.Table(c[0]) + "\nsecond",
				WantFalse: c[4] == "false", WantErr: texts{"error": `entry "Entry"`}[c[4]],
			})
		}
	}
}
