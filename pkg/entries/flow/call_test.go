package flow_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/jobtest"
	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	_ "github.com/gooseneck/gooseneck/pkg/steps"
)

var declaresP = tags("parameters", tags("parameter", tags("name", "P", "default_value", "default")))

// chain gives a transformation that declares P, of steps in a row, each given as its type and then its settings.
func chain(steps ...string) string {
	var xml, hops string
	for n := 0; n < len(steps); n += 2 {
		if xml += tags("step", tags("name", steps[n], "type", steps[n])+steps[n+1]); n > 0 {
			hops += tags("hop", tags("from", steps[n-2], "to", steps[n]))
		}
	}
	return tags("transformation", tags("info", declaresP, "order", hops)+xml)
}

func get(text, kind string) string {
	return tags("fields", tags("field", tags("name", "seen", "variable", text, "type", kind)))
}

func passing(all string, parameter ...string) string {
	return tags("parameters", tags("pass_all_parameters", all, "parameter", tags(parameter...)))
}

func TestTransformationEntry(t *testing.T) {
	files := texts{"t.ktr": chain("GetVariable", get("${P} ${V}", "String"), "RowsToResult", "")}
	for _, c := range []struct{ settings, want string }{
		{"", "job v"},
		{passing("N"), "default ${V}"},
		{passing("N", "name", "P"), "job ${V}"},
		{passing("N", "name", "V", "value", "${P}!"), "default job!"},
		{tags("exec_per_row", "Y") + passing("Y", "name", "P", "stream_name", "n"), "2.50 v"},
		{tags("exec_per_row", "Y") + passing("Y", "name", "P", "stream_name", "s"), "default v"},
	} {
		jobtest.Run(t, jobtest.Case{
			Name: c.want, Files: files, Rows: "n:Number(0.00) | s\n1 | a\n2.5 | null", WantRows: steptest.Table("seen\n" + c.want),
			Job: jobtest.XML(jobtest.Entry("set", "SET_VARIABLES", tags("fields", set("P", "job", "CURRENT_JOB")+set("V", "v", "CURRENT_JOB")))+
				jobtest.Entry("t", "TRANS", tags("filename", "t.ktr")+c.settings), "Start > set + t"),
		})
	}
	call := tags("filename", "t.ktr")
	jobtest.Run(t, jobtest.Case{
		Name: "no rows, no run", Type: "TRANS", Settings: call + tags("exec_per_row", "Y"), Files: texts{"t.ktr": chain("NEW", "")},
	}, jobtest.Case{
		Name: "missing column", Type: "TRANS", Files: files, Rows: "name\na", WantErr: `did you mean "name"`,
		Settings: call + tags("exec_per_row", "Y") + passing("Y", "name", "P", "stream_name", "nmae"),
	}, jobtest.Case{
		Name: "log file and cleared files", Type: "TRANS", Files: files, ResultFiles: []string{"old"},
		Settings:        call + tags("clear_files", "Y", "set_logfile", "Y", "logfile", "logs/t", "logext", "log", "create_parent_folder", "Y"),
		WantResultFiles: []string{"logs/t.log"},
	}, jobtest.Case{
		Name: "missing", Type: "TRANS", Settings: call, WantErr: "the transformation t.ktr does not exist",
	}, jobtest.Case{
		Name: "remote", Type: "TRANS", Settings: tags("run_configuration", "Spark"), WantErr: "<run_configuration> is not supported",
	})
}

func TestJobEntry(t *testing.T) {
	sub := func(kind, settings string) texts {
		return texts{"j.kjb": strings.Replace(jobtest.XML(jobtest.Entry("e", kind, settings), "Start > e"), "<job>", "<job>"+declaresP, 1)}
	}
	call, appendP := tags("filename", "j.kjb"), tags("replacevars", "Y", "fields", set("ALL", "${ALL} ${P}", "PARENT_JOB"))
	jobtest.Run(t, jobtest.Case{
		Name: "every row", Type: "JOB", Settings: call + tags("exec_per_row", "Y") + passing("Y", "name", "P", "stream_name", "s"),
		Files: sub("SET_VARIABLES", appendP), Vars: texts{"ALL": "-", "P": "loses"}, Rows: "s\na\nnull\nc",
		WantVars: texts{"ALL": "- a default c"}, WantRows: "s\nc",
	}, jobtest.Case{
		Name: "an abort ends only its own job", Files: sub("ABORT", ""),
		Job: jobtest.XML(jobtest.Entry("j", "JOB", call)+jobtest.Entry("ok", "SUCCESS", ""), "Start > j - ok"),
	}, jobtest.Case{
		Name: "itself", Type: "JOB", Settings: call, Files: sub("JOB", call), WantErr: "may not call itself",
	})
}

// BenchmarkEveryRow times one round of a small transformation that appends a line to a file, with its log.
func BenchmarkEveryRow(b *testing.B) {
	const rounds = 500
	rows := "n:Integer"
	for n := range rounds {
		rows += fmt.Sprint("\n", n)
	}
	j, call := jobtest.Case{
		Type: "TRANS", Rows: steptest.Table(rows),
		Settings: tags("filename", "t.ktr", "exec_per_row", "Y") + passing("Y", "name", "P", "stream_name", "n"),
		Files: texts{"t.ktr": chain("GetVariable", get("${P}", "Integer"),
			"Calculator", tags("calculation", tags("field_name", "square", "calc_type", "MULTIPLY", "field_a", "seen", "field_b", "seen", "value_type", "Integer")),
			"TextFileOutput", tags("separator", ",", "create_parent_folder", "Y", "file", tags("name", "out", "append", "Y")))},
	}.Load(b)
	call.Log = runlog.New(runlog.Options{Output: io.Discard, Level: runlog.Basic})
	b.ReportAllocs()
	for b.Loop() {
		if result, err := j.Run(b.Context(), call); !result.OK {
			b.Fatal(result, err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*rounds), "µs/round")
}
