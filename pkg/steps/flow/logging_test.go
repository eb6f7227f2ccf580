package flow_test

import (
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

const priced = "name | price:Number(0.00)\nAnn | 1.5\nBob | null\nCy | 3"

func TestWriteToLog(t *testing.T) {
	limited := steptest.Case{
		Name: "limit and message", Type: "WriteToLog", Input: priced, Want: priced, Vars: map[string]string{"WHAT": "prices"},
		Settings: `<displayHeader>Y</displayHeader><limitRows>Y</limitRows><limitRowsNumber>2</limitRowsNumber>
			<logmessage>The ${WHAT}</logmessage><fields><field><name>price</name></field></fields>`,
		WantLog: []string{"Linenr 2---", "The prices", "price = 1.50", "price = null"},
	}
	steptest.Run(t, limited, steptest.Case{
		Name: "all fields", Type: "WriteToLog", Input: priced, Want: priced, WantLog: []string{"Cy", "3.00"},
	})
	silent := steptest.Case{Type: "WriteToLog", Settings: "<loglevel>log_level_nothing</loglevel>", Input: priced}
	for _, mode := range steptest.Modes() {
		if log := limited.Outcome(mode).Log + silent.Outcome(mode).Log; strings.Contains(log, "Linenr 3") || strings.Contains(log, "Ann") {
			t.Errorf("%s: too much is logged:\n%s", mode.Name, log)
		}
	}
}

func TestAbort(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "within the threshold", Type: "Abort", Input: priced, Want: priced,
		Settings: "<row_threshold>3</row_threshold><always_log_rows>Y</always_log_rows>",
		WantLog:  []string{"Seen row nr 2 : [Bob], [null]"},
	}, steptest.Case{
		Name: "with an error", Type: "Abort", Input: priced,
		Settings: "<row_threshold>2</row_threshold><message>too many</message>",
		WantErr:  "too many", WantLog: []string{`Row nr 3 causing abort "Abort and log as an error": [Cy], [3.00]`},
	}, steptest.Case{
		Name: "a safe stop lets rows run through", Type: "Abort", Input: "n:Integer\n1", Want: "n:Integer\n1",
		Settings: "<abort_option>SAFE_STOP</abort_option>", WantLog: []string{"Aborting after having seen 1 rows."},
	})
	for _, settings := range []string{"<abort_option>ABORT</abort_option>", "<abort_with_error>N</abort_with_error>"} {
		got := steptest.Case{Type: "Abort", Settings: settings, Input: priced}.Outcome(steptest.Modes()[0])
		if got.Err != nil || !got.Result.Stopped {
			t.Errorf("%s: got %v and %+v", settings, got.Err, got.Result)
		}
	}
}
