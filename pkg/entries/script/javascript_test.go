package script_test

import (
	"context"
	"errors"
	"html"
	"testing"
	"time"

	"github.com/gooseneck/gooseneck/internal/jobtest"
	_ "github.com/gooseneck/gooseneck/pkg/entries/script"
)

func evaluating(script string) jobtest.Case {
	return jobtest.Case{
		Name: script, Type: "EVAL", Settings: "<script>" + html.EscapeString(script) + "</script>",
		Vars: map[string]string{"V": "v"}, Rows: "id:Integer | s\n1 | null\n2 | b", ResultFiles: []string{"a.csv"},
	}
}

func TestValues(t *testing.T) {
	for expression, want := range map[string]string{
		`parent_job.getVariable("V").equals("v")`:                                        "true",
		`[parent_job.getVariable("W") === null, parent_job.getVariable("W", 1), "${V}"]`: "true,1,${V}",
		`[errors, lines_read, exit_status, parent_job.getJobname(), _entry_.getName()]`:  "0,0,0,test,Entry",
		`[rows.length, rows[0].getString("s", "?"), rows[1].getNumber(0, 0) / 4]`:        "2,?,0.5",
		`previous_result.getResultFilesList().get(0).getFile().getName().getBaseName()`:  "a.csv",
		`new java.text.SimpleDateFormat("d MMM").format(new Date(2024, 1, 29))`:          "29 Feb",
		`new java.text.SimpleDateFormat("yyyyMMdd").parse("20240229").getDate()`:         "29",
		`"java.io.File" /* java.io.File */`:                                              "java.io.File",
	} {
		c := evaluating(`parent_job.setVariable("OUT", ` + expression + `); true`)
		c.WantVars = map[string]string{"OUT": want}
		jobtest.Run(t, c)
	}
}

func TestErrors(t *testing.T) {
	for script, want := range map[string]string{
		`throw "no"`:                             "no",
		`true &&;`:                               "does not compile",
		`function f() { new java.net.Socket() }`: "line 1: the Java class java.net.Socket is not supported",
		`var k = Packages.org.pentaho.di.core.Foo.bar()`: "org.pentaho.di.core.Foo",
		`function f() { return f() + 1 } f()`:            "nested deeper",
		`rows[0].getString("x", "")`:                     `no field "x"`,
		`previous_result.getRows().get(2)`:               "no item 2",
	} {
		c := evaluating(script)
		c.WantErr = want
		jobtest.Run(t, c)
	}
}

func TestResult(t *testing.T) {
	declares, removes := evaluating("var rows = 1"), evaluating("previous_result.getRows().remove(0); previous_result.getResultFiles().clear(); 1")
	declares.WantFalse = true
	removes.WantRows, removes.WantResultFiles = "id:Integer | s\n2 | b", []string{}
	jobtest.Run(t, declares, removes)
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if got := evaluating("for (;;) try { for (;;); } catch (e) {}").Outcome(ctx, t); !errors.Is(got.Err, context.DeadlineExceeded) {
		t.Error(got.Err)
	}
}
