package nested_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/trans"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

func mapping(inputs, outputs string, more ...string) string {
	return callsKtr + in("mappings", in("input", inputs), in("output", outputs), strings.Join(more, ""))
}

func path(settings string, renames ...string) string {
	return in("mapping", tags(settings), items("connector", renames...))
}

var (
	mainPath     = path("main_path=Y")
	plainMapping = mapping(mainPath, mainPath)
)

func TestMapping(t *testing.T) {
	const ab steptest.Table = "a:Integer | b \n 1 | x"
	withP := child("In>Show>Out", parameters("name=P|default_value=default"), show)
	steptest.Run(t, []steptest.Case{
		{
			Name: "renames stay", Type: "Mapping", Files: child("In>Out"), Input: ab, Want: "c:Integer | d \n 1 | x",
			Settings: mapping(path("main_path=Y", "parent=a|child=c"), path("main_path=Y", "parent=b|child=d")),
		},
		{
			Name: "a taken name comes back", Type: "SimpleMapping", Input: ab, Want: "a:Integer \n 1",
			Files:    child("In>Pick>Out", step("Pick", "SelectValues", fields("name=b"))),
			Settings: mapping(path("rename_on_output=Y", "parent=a|child=b"), ""),
		},
		{
			Name: "swap", Type: "Mapping", Files: child("In>Out"), Input: ab, Want: "b:Integer | a \n 1 | x",
			Settings: mapping(path("main_path=Y", "parent=a|child=b", "parent=b|child=a"), mainPath),
		},
		{
			Name: "before version 3", Type: "Mapping", Files: child("In>Out"), Input: ab, Want: "z:Integer | b \n 1 | x",
			Settings: callsKtr + in("input", items("connector", "field=a|mapping=m")) + in("output", items("connector", "field=z|mapping=m")),
		},
		{
			Name: "unspecified fields", Type: "Mapping", Settings: plainMapping, Input: "b | z | C \n 1 | 2 | 3", Want: "z | C | b \n 2 | 3 | 1",
			Files: map[string]string{"child.ktr": ktr("In>Out", leave,
				step("In", "MappingInput", in("fields", items("field", "name=z"), tags("select_unspecified=Y"))))},
		},
		{
			Name: "value", Type: "Mapping", Files: withP, Input: "a \n 1", Want: "a | p \n 1 | <v>", Vars: map[string]string{"V": "v", "P": "no"},
			Settings: mapping(mainPath, mainPath, in("parameters", items("variablemapping", "variable=P|input=<${V}>"))),
		},
		{
			Name: "inherited", Type: "Mapping", Files: withP, Input: "a \n 1", Want: "a | p \n 1 | mine", Vars: map[string]string{"P": "mine"},
			Settings: mapping(mainPath, mainPath, in("parameters", tags("inherit_all_vars=Y"))),
		},
		{
			Name: "not inherited", Type: "Mapping", Files: withP, Input: "a \n 1", Want: "a | p \n 1 | default",
			Vars: map[string]string{"P": "mine"}, Settings: plainMapping,
		},
		{
			Name: "two outputs", Type: "Mapping", Input: numbers, Targets: map[string]steptest.Table{
				"A": "n:Integer \n 3 \n 5 \n 2", "B": "m:Integer \n 1 \n 4",
			},
			Files:    child("In>Out In>Other", step("Other", "MappingOutput")),
			Settings: mapping(mainPath, path("input_step=Out|output_step=A")+path("input_step=Other|output_step=B", "parent=n|child=m")),
		},
		{
			Name: "files", Type: "Mapping", Settings: plainMapping, Files: child("In>Write>Out", write), Input: "a \n 1",
			WantFiles: map[string]string{"out.txt": "1\n"},
		},
		{Name: "no file", Type: "Mapping", Settings: plainMapping, Input: ab, WantErr: "child.ktr does not exist"},
		{
			Name: "no field", Type: "Mapping", Files: child("In>Out"), Input: ab, WantErr: `there is no field "q"`,
			Settings: mapping(path("main_path=Y", "parent=q|child=c"), mainPath),
		},
		{Name: "alone", Type: "MappingInput", WantErr: "no rows are sent to this step"},
	}...)
}

func TestFailureInsideIsLoggedOnceAtItsPlace(t *testing.T) {
	got := steptest.Case{Type: "Mapping", Settings: plainMapping, Files: child("In>Fail>Out", fail), Input: numbers}.Outcome(steptest.Mode{})
	const want = `step "Step": child.ktr:3: step "Fail": refused here`
	if strings.Count(got.Log, "refused here") != 1 || !strings.Contains(got.Log, want) || trans.IsStartError(got.Err) {
		t.Errorf("error %v, log:\n%s", got.Err, got.Log)
	}
}

// folderCall gives a call whose working folder has some files.
func folderCall(t testing.TB, files map[string]string) run.Call {
	t.Helper()
	env := run.NewEnv(variables.New())
	env.Files.WorkingDir = t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(env.Files.WorkingDir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return env.Call(runlog.Discard())
}

func count(n int) trans.Step {
	values := make([]int64, n)
	for i := range values {
		values[i] = int64(i)
	}
	return steptest.Source(row.Fields{row.NewField("n", row.Integer)},
		row.Batch{Len: n, Columns: []*row.Vector{row.Ints(row.Integer, values, nil)}})
}

func counter(rows *int) trans.Step {
	return steptest.Sink(func(_ row.Fields, batches []row.Batch) {
		for _, b := range batches {
			*rows += b.Len
		}
	})
}

func TestStreamsThatSplitAndMeetAcrossTheBoundary(t *testing.T) {
	meet := func(head, tail string) string {
		return step("Meet", "Append", tags("head_name="+head+"|tail_name="+tail))
	}
	twoIn := path("input_step=A|output_step=In") + path("input_step=B|output_step=In2")
	twoOut := path("input_step=Out|output_step=A") + path("input_step=Out2|output_step=B")
	in2, out2, branches := step("In2", "MappingInput"), step("Out2", "MappingOutput"), step("A", "Dummy")+step("B", "Dummy")
	for name, c := range map[string]struct {
		parent string
		files  map[string]string
		want   int
	}{
		"split outside": {
			hops("Rows>A>Map>End Rows>B>Map") + step("Map", "Mapping", mapping(twoIn, mainPath)) + branches,
			child("In>Meet>Out In2>Meet", in2, meet("In", "In2")), 2000,
		},
		"split inside": {
			hops("Rows>Map>A>Meet>End Map>B>Meet") + step("Map", "Mapping", mapping(mainPath, twoOut)) + branches + meet("B", "A"),
			child("In>Out In>Out2", out2), 2000,
		},
		"around": {
			hops("Rows>Map>Meet>End Rows>Meet") + step("Map", "Mapping", plainMapping) + meet("Map", "Rows"), child("In>Out"), 2000,
		},
		"a hop that no path takes": {
			hops("Rows>A>Map>End Rows>B>Map") + step("Map", "Mapping", mapping(path("input_step=A"), mainPath)) + branches,
			child("In>Out"), 1000,
		},
	} {
		t.Run(name, func(t *testing.T) {
			call, rows := folderCall(t, c.files), 0
			call.Env.Engine.BatchSize = 2
			_, err := steptest.RunXML(call, c.parent+step("Rows", "")+step("End", ""),
				map[string]trans.Step{"Rows": count(2000), "End": counter(&rows)})
			if err != nil || rows != c.want {
				t.Errorf("%d rows, want %d; error %v", rows, c.want, err)
			}
		})
	}
}

func TestChildsFilesWaitForTheParent(t *testing.T) {
	call := folderCall(t, map[string]string{"child.ktr": ktr("In>Write", enter, write)})
	var mapped *engine.Task
	late := trans.StepFunc(func(*trans.Planner) (engine.Operator, error) {
		return func(t *engine.Task) error {
			for !mapped.Ended() {
				_ = t.Sleep(1e6)
			}
			return os.ErrInvalid
		}, nil
	})
	parent, _ := steptest.Build(call.Env, hops("Rows>Map")+step("Rows", "")+step("Map", "Mapping", mapping(mainPath, ""))+step("Late", ""))
	plan, err := parent.Plan(call, trans.Options{Replace: map[string]trans.Step{"Rows": count(3), "Late": late}})
	if err != nil {
		t.Fatal(err)
	}
	step, _ := plan.Find("Map")
	mapped = step.Tasks()[0]
	_, err = plan.Run(t.Context())
	if left, _ := os.ReadDir(call.Env.Files.WorkingDir); err == nil || len(left) != 1 || !step.Writes() {
		t.Errorf("error %v, files %v, writes %v", err, left, step.Writes())
	}
}

func TestFailureInsideDoesNotWaitForASlowSource(t *testing.T) {
	endless := trans.StepFunc(func(*trans.Planner) (engine.Operator, error) {
		return func(t *engine.Task) error {
			_ = t.Send(row.Batch{Len: 1})
			<-t.Context().Done()
			return context.Cause(t.Context())
		}, nil
	})
	_, err := steptest.RunXML(folderCall(t, child("In>Fail>Out", fail)), hops("Rows>Map")+step("Rows", "")+step("Map", "Mapping", plainMapping),
		map[string]trans.Step{"Rows": endless})
	if err == nil || !strings.Contains(err.Error(), "refused here") {
		t.Errorf("error %v", err)
	}
}

func TestChildsResultAndStartAreTheParents(t *testing.T) {
	c := steptest.Case{Type: "Mapping", Settings: plainMapping, Input: numbers}
	c.Files = child("In>Keep>Write>Out", step("Keep", "RowsToResult"), write)
	if got := c.Outcome(steptest.Mode{}); got.Result.Rows.Len() != 5 || len(got.Result.Files.All()) != 1 {
		t.Errorf("result %+v, error %v", got.Result, got.Err)
	}
	c.Files = child("In>Odd>Out", step("Odd", "NoSuchType"))
	if got := c.Outcome(steptest.Mode{}); !trans.IsStartError(got.Err) {
		t.Errorf("%v is not an error of the start", got.Err)
	}
}

func TestCheck(t *testing.T) {
	self := hops("In>Map>Out") + enter + leave + step("Map", "Mapping", plainMapping)
	for name, c := range map[string]struct {
		files    map[string]string
		severity run.Severity
		want     string
	}{
		"missing child":     {nil, run.SeverityWarning, "does not exist"},
		"field lost inside": {child("In>Cut>Out", step("Cut", "SelectValues", fields("name=n|rename=m"))), run.SeverityError, `step "Sort": there is no field "n"`},
		"field missing inside": {
			child("In>Cut>Out", step("Cut", "SelectValues", fields("name=q"))), run.SeverityError, `child.ktr:3: step "Cut": there is no field "q"`,
		},
		"runs itself": {map[string]string{"child.ktr": in("transformation", self)}, run.SeverityError, "inside itself"},
	} {
		t.Run(name, func(t *testing.T) {
			call := folderCall(t, c.files)
			parent, _ := steptest.Build(call.Env,
				hops("Rows>Map>Sort")+step("Rows", "DataGrid", fields("name=n"))+step("Map", "Mapping", plainMapping)+sortByN)
			report := parent.Check(call)
			if len(report.Findings) != 1 || report.Findings[0].Severity != c.severity ||
				!strings.Contains(report.Findings[0].Error.Error(), c.want) || len(report.Calls) != len(c.files) {
				t.Errorf("report %v", report)
			}
		})
	}
}
