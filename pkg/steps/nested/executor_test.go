package nested_test

import (
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

var (
	fromResult = step("Get", "RowsFromResult")
	toResult   = step("Put", "RowsToResult")
	// summary gives one row for each run: the number of its rows, and its parameter.
	summary = ktr("Get>Count>Show>Put", parameters("name=P|default_value=default"), fromResult, toResult, show,
		step("Count", "MemoryGroupBy", fields("aggregate=rows|type=COUNT_ANY")))
)

func kjb(entry string) string {
	return in("job", in("entries", in("entry", tags("name=Start|type=SPECIAL|start=Y")), in("entry", tags("name=Do"), entry)),
		in("hops", items("hop", "from=Start|to=Do|enabled=Y|unconditional=Y")))
}

func TestGroups(t *testing.T) {
	for _, c := range []struct{ name, settings, variable, want string }{
		{"size", "group_size=2", "field=k", "2 | a \n 2 | null \n 1 | a"},
		{"all", "group_size=0|group_field=k", "input=typed", "5 | typed"},
		{"nothing set", "group_time=", "field=k", "5 | a"},
		{"time", "group_time=100000", "field=k", "5 | a"},
		{"field, with nulls apart", "group_field=k", "field=k|input=none", "2 | a \n 2 | none \n 1 | a"},
		{"by mask", "group_size=3", "field=n", "3 | 003 \n 2 | 005"},
	} {
		steptest.Run(t, steptest.Case{
			Name: c.name, Type: "TransExecutor", Files: map[string]string{"child.ktr": summary},
			Settings: callsKtr + tags(c.settings+"|result_rows_target_step=Output") + in("parameters", items("variablemapping", "variable=P|"+c.variable)),
			Input:    "k | n:Integer(000) \n a | 1 \n a | 2 \n null | 3 \n null | 4 \n a | 5",
			Want:     steptest.Table("rows:Integer | p \n" + strings.ReplaceAll(c.want, "null", "default")),
		})
	}
}

func TestExecutors(t *testing.T) {
	failing := map[string]string{"child.ktr": ktr("Get>Fail", fromResult, fail), "child.kjb": kjb(tags("type=TRANS") + callsKtr)}
	const report = "group_size=0|execution_result_target_step=Output|execution_result_field=ok|execution_errors_field=errors"
	steptest.Run(t, []steptest.Case{
		{
			Name: "an aborted child is no success", Type: "TransExecutor", Files: failing, Settings: callsKtr + tags(report), Input: numbers,
			Want: "ok:Boolean | errors:Integer \n N | 1", WantLog: []string{"refused here"},
		},
		{
			Name: "a failure that no hop takes", Type: "TransExecutor", Files: failing, Settings: callsKtr + tags("group_size=2"), Input: numbers,
			WantErr: `the run for rows 1 to 2 failed: child.ktr:2: step "Fail": refused here`,
		},
		{
			Name: "failed job", Type: "JobExecutor", Files: failing, Settings: tags("filename=child.kjb|" + report), Input: numbers,
			Want: "ok:Boolean | errors:Integer \n N | 1",
		},
		{
			Name: "a failed job that no hop takes", Type: "JobExecutor", Files: failing, Settings: tags("filename=child.kjb|group_size=1"),
			Input: numbers, WantErr: "row 1 failed: the job child.kjb did not succeed",
		},
		{
			Name: "input and result rows", Type: "TransExecutor", Files: map[string]string{"child.ktr": ktr("Get>Sort>Put", fromResult, sortByN, toResult)},
			Settings: callsKtr + tags("group_size=3|executors_output_step=A|result_rows_target_step=B"), Input: numbers,
			Targets: map[string]steptest.Table{"A": numbers, "B": "n:Integer \n 1 \n 3 \n 5 \n 2 \n 4"},
		},
		{
			Name: "a job's rows", Type: "JobExecutor", Input: numbers, Want: "count:Integer | text \n 3 | 3 \n 2 | 4",
			Files: map[string]string{"child.ktr": summary, "child.kjb": kjb(tags("type=TRANS") + callsKtr)},
			Settings: tags("filename=child.kjb|group_size=3|result_rows_target_step=Output") +
				items("result_rows_field", "name=count|type=Integer", "name=text") + in("parameters", items("variablemapping", "variable=P|field=n")),
		},
		{
			Name: "no field", Type: "TransExecutor", Files: failing, Input: numbers, WantErr: `there is no field "q"`,
			Settings: callsKtr + in("parameters", items("variablemapping", "variable=P|field=q")),
		},
	}...)
}

func TestLogAndFilesOfARun(t *testing.T) {
	got := steptest.Case{
		Type: "TransExecutor", Input: numbers, Files: map[string]string{"child.ktr": ktr("Get>Write", fromResult, write)},
		Settings: callsKtr + tags("execution_result_target_step=A|execution_log_text_field=log|result_files_target_step=B|result_files_file_name_field=f"),
		Targets:  map[string]steptest.Table{"A": "", "B": ""},
	}.Outcome(steptest.Mode{})
	if !strings.Contains(string(got.Tables["A"]), "Finished processing") || !strings.Contains(string(got.Tables["B"]), "file:///") {
		t.Errorf("error %v, tables %v", got.Err, got.Tables)
	}
}

func TestVariableReachesTheRootJob(t *testing.T) {
	call := folderCall(t, map[string]string{
		"root.kjb": in("job", in("entries", items("entry", "name=Start|type=SPECIAL|start=Y", "name=Do|type=TRANS|filename=parent.ktr",
			"name=Test|type=SIMPLE_EVAL|valuetype=variable|variablename=${V}|fieldtype=string|successcondition=equal|comparevalue=x")),
			in("hops", items("hop", "from=Start|to=Do|enabled=Y|unconditional=Y", "from=Do|to=Test|enabled=Y|evaluation=Y"))),
		"parent.ktr": ktr("Rows>Run", step("Rows", "DataGrid", fields("name=v"), in("data", items("line", "item=x"))),
			step("Run", "JobExecutor", tags("filename=child.kjb"))),
		"child.kjb": kjb(tags("type=TRANS") + callsKtr),
		"child.ktr": ktr("Get>Set", fromResult, step("Set", "SetVariable", fields("field_name=v|variable_name=V|variable_type=ROOT_JOB"))),
	})
	path, _ := call.Env.Files.Resolve("root.kjb")
	root, err := job.Load(call.Env, run.Source{Path: path})
	if err != nil {
		t.Fatal(err)
	}
	if result, err := root.Run(t.Context(), call); !result.OK {
		t.Errorf("result %+v, error %v", result, err)
	}
}

func TestSingleThreader(t *testing.T) {
	settings := callsKtr + tags("batch_size=3|inject_step=In|retrieve_step=Out")
	sequence := step("Number", "Sequence", tags("valuename=i|use_counter=Y|start_at=1|increment_by=1|max_value=99"))
	steptest.Run(t, []steptest.Case{
		{Name: "sorts each batch", Type: "SingleThreader", Settings: settings, Files: child("In>Sort>Out", sortByN), Input: numbers, Want: "n:Integer \n 1 \n 3 \n 5 \n 2 \n 4"},
		{
			Name: "steps live on", Type: "SingleThreader", Settings: settings, Files: child("In>Number>Out", sequence), Input: numbers,
			Want: "n:Integer | i:Integer \n 3 | 1 \n 1 | 2 \n 5 | 3 \n 4 | 4 \n 2 | 5",
		},
		{Name: "would forget", Type: "SingleThreader", Settings: settings, Files: child("In>Sort>Write>Out", sortByN, write), Input: numbers, WantErr: "start again for each batch"},
		{
			Name: "rejects a batch", Type: "SingleThreader", Settings: settings, Input: numbers, Want: "n:Integer \n 2 \n 4",
			Files:    child("In>Fail>Sort>Out", step("Fail", "Abort", tags("row_threshold=2")), sortByN),
			Rejected: "n:Integer | field | code \n 3 | null | STR-001 \n 1 | null | STR-001 \n 5 | null | STR-001",
		},
	}...)
}

func BenchmarkOneRowExecutions(b *testing.B) {
	call := folderCall(b, map[string]string{"child.ktr": ktr("Get>Show>Put", parameters("name=P"), fromResult, show, toResult)})
	xml := hops("Rows>Run>End") + step("Rows", "") + step("End", "Dummy") + step("Run", "TransExecutor", callsKtr,
		tags("group_size=1|result_rows_target_step=End"), in("parameters", items("variablemapping", "variable=P|field=n")))
	b.ReportAllocs()
	if _, err := steptest.RunXML(call, xml, map[string]trans.Step{"Rows": count(b.N)}); err != nil {
		b.Fatal(err)
	}
}
