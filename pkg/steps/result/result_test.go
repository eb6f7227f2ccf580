package result_test

import (
	"testing"
	"time"

	"github.com/gooseneck/gooseneck/internal/jobtest"
	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/run"
	_ "github.com/gooseneck/gooseneck/pkg/steps/result"
)

func TestGetVariable(t *testing.T) {
	const settings = `<fields>
		<field><name>n</name><variable>${N}</variable><type>Number</type><decimal>,</decimal><group>.</group><trim_type>both</trim_type></field>
		<field><name>s</name><variable>${S}</variable></field></fields>`
	vars := map[string]string{"N": " 1,5 ", "S": ""}
	steptest.Run(t,
		steptest.Case{Name: "alone", Type: "GetVariable", Settings: settings, Vars: vars, Want: "n:Number | s\n1.5 | \"\""},
		steptest.Case{Name: "on rows", Type: "GetVariable", Settings: settings, Vars: vars, Input: "a\nx", Want: "a | n:Number | s\nx | 1.5 | \"\""},
		steptest.Case{Name: "bad, with no rows", Type: "GetVariable", Settings: settings, Input: "a", Want: "a | n:Number | s"},
		steptest.Case{Name: "bad", Type: "GetVariable", Settings: settings, WantErr: `field "n": "${N}"`},
	)
}

func TestSetVariable(t *testing.T) {
	setting := func(scope string) string {
		return `<fields><field><field_name>f</field_name><variable_name>V</variable_name><variable_type>` + scope +
			`</variable_type><default_value>none</default_value></field></fields>`
	}
	for _, c := range []struct {
		input           steptest.Table
		formatted, want string
	}{
		{"f:Number(0.00)\n2", "Y", "[2.00]"},
		{"f:Number(0.00)\n2", "N", "[2.0]"},
		{"f:Date(yyyy)\n2024-02-29", "N", "[2024/02/29 00:00:00.000]"},
		{"f:Integer\nnull", "N", "[]"},
		{"f", "N", "[none]"},
	} {
		steptest.Run(t, steptest.Case{
			Name: c.want, Type: "SetVariable", Settings: setting("ROOT_JOB") + "<use_formatting>" + c.formatted + "</use_formatting>",
			Input: c.input, Want: c.input, WantLog: []string{"Set variable V to value " + c.want},
		})
	}
	steptest.Run(t,
		steptest.Case{Name: "two rows", Type: "SetVariable", Settings: setting("JVM"), Input: "f\na\nb", WantErr: "a second row"},
		steptest.Case{Name: "no job", Type: "SetVariable", Settings: setting("PARENT_JOB"), Input: "f\na", WantErr: "no job runs"},
	)
}

func TestRowsGoThroughTheResult(t *testing.T) {
	const rows = "id:Integer | s\n1 | a\n2 | null\n3 | c\n4 | d"
	for _, mode := range steptest.Modes() {
		got := steptest.Case{Type: "RowsToResult", Input: rows}.Outcome(mode)
		if table := jobtest.TableOf(t, got.Result.Rows); got.Err != nil || table != got.Tables["Output"] {
			t.Fatalf("%s: %v\n%s", mode.Name, got.Err, table)
		}
		steptest.Case{Type: "RowsFromResult", Previous: got.Result, Want: rows}.Check(t)
	}
	steptest.Case{
		Type: "RowsFromResult", Settings: "<fields><field><name>n</name><type>Integer</type></field></fields>", Want: "n:Integer",
	}.Check(t)
}

func TestFilesGoThroughTheResult(t *testing.T) {
	mode := steptest.Modes()[0]
	put := steptest.Case{
		Type: "FilesToResult", Settings: "<filename_field>f</filename_field><file_type>ERRORLINE</file_type>", Input: "f\n/d/a b.csv\n/d/./a b.csv",
	}.Outcome(mode)
	all := put.Result.Files.All()
	if len(all) != 1 {
		t.Fatal(all, put.Err)
	}
	all[0].Added = time.Date(2024, 2, 29, 0, 0, 0, 0, time.Local)
	steptest.Case{
		Type: "FilesFromResult", Previous: run.Result{Files: run.FileSet{}.With(all...)},
		Want: `type | filename | path | parentorigin | origin | comment | timestamp:Date
			Error line | a b.csv | file:///d/a b.csv | test | Step | null | 2024-02-29`,
	}.Check(t)
}
