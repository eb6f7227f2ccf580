package nested_test

import (
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// inject spells mappings for the step T shortly: "KEY<field" takes a field of the step Meta, and "KEY=text" is a constant.
func inject(mappings ...string) string {
	for n, m := range mappings {
		key, field, fromRows := strings.Cut(m, "<")
		if fromRows {
			field += "|source_step=Meta"
		} else {
			key, field, _ = strings.Cut(m, "=")
		}
		mappings[n] = "target_step_name=T|target_attribute_key=" + key + "|source_field=" + field
	}
	return callsKtr + tags("source_step=T|stream_source_step=Input|stream_target_step=In") + in("mappings", items("mapping", mappings...))
}

func template(kind string, settings ...string) map[string]string {
	return map[string]string{"child.ktr": ktr("In>T", step("In", "Injector"), step("T", kind, settings...))}
}

func TestMetaInject(t *testing.T) {
	const letters steptest.Table = "s \n b \n C \n a"
	for _, c := range []struct {
		name             string
		files            map[string]string
		settings         string
		meta, rows, want steptest.Table
		wantErr          string
	}{
		{
			name: "ignore case", files: template("SortRows"), settings: inject("IGNORE_CASE=Y", "NAME<f", "SORT_ASCENDING<up"),
			meta: "f | up:Integer \n s | 1", rows: letters, want: "s \n a \n b \n C",
		},
		{
			name: "mind case", files: template("SortRows"), settings: inject("NAME<f", "SORT_ASCENDING=true", "IGNORE_CASE<i"),
			meta: "f | i:Boolean \n s | N", rows: letters, want: "s \n C \n a \n b",
		},
		{
			name: "Calculator", files: template("Calculator"), settings: inject("FIELD_NAME<f", "CALC_TYPE=ADD", "FIELD_A=n", "FIELD_B=n", "VALUE_TYPE=Integer"),
			meta: "f \n x \n y", rows: "n:Integer \n 2", want: "n:Integer | x:Integer | y:Integer \n 2 | 4 | 4",
		},
		{
			name: "Add constants", files: template("Constant"), settings: inject("NAME<f", "TYPE=String", "VALUE<v"),
			meta: "f | v \n x | 1", rows: "s \n a", want: "s | x \n a | 1",
		},
		{
			name: "writes over items, and a null leaves one", files: template("SelectValues", fields("name=a|rename=x", "name=b")),
			settings: inject("FIELD_NAME<f", "FIELD_RENAME<r"), meta: "f | r \n c | null", rows: "a | b | c \n 1 | 2 | 3", want: "x | b \n 3 | 2",
		},
		{
			name: "an older step's list is replaced", files: template("GroupBy", fields("aggregate=x|subject=q|type=SUM", "aggregate=y|subject=q|type=SUM")),
			settings: inject("AGG_FIELDNAME<f", "AGG_SUBJECT=n", "AGG_TYPE=Maximum"), meta: "f \n top", rows: numbers, want: "top:Integer \n 5",
		},
		{
			name: "grid", files: template("DataGrid", fields("name=a", "name=b"), in("data", items("line", "item=9", "item=9", "item=9"))),
			settings: inject("DATA_VALUE<v"), meta: "v \n 1 \n 2 \n null \n 4", rows: letters, want: "a | b \n 1 | 2 \n null | 4",
		},
		{
			name: "condition", files: template("FilterRows", in("compare", in("condition", tags("leftvalue=s|function=IS NULL")))),
			settings: inject("CONDITION<c"), rows: letters, want: letters,
			meta: "c \n <condition><leftvalue>s</leftvalue><function>IS NOT NULL</function></condition>",
		},
		{
			name: "unknown key", files: template("SortRows"), settings: inject("SORT_ASCENDIG=Y"), meta: "f \n s", rows: letters,
			wantErr: `there is no injection key "SORT_ASCENDIG" (did you mean "SORT_ASCENDING"?)`,
		},
		{name: "unknown field", files: template("SortRows"), settings: inject("NAME<q"), meta: "f \n s", rows: letters, wantErr: `there is no field "q"`},
		{
			name: "bad value", files: template("SortRows"), settings: inject("NAME<f"), meta: "f \n q", rows: letters,
			wantErr: `child.ktr:2: step "T": there is no field "q"`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			// The rows are in the file, as they must be for the step to learn its fields from them.
			call := folderCall(t, c.files)
			var got steptest.Table
			_, err := steptest.RunXML(call, hops("Meta>Inject>End Input>Inject")+grid("Meta", c.meta)+grid("Input", c.rows)+
				step("Inject", "MetaInject", c.settings)+step("End", ""), map[string]trans.Step{
				"End": steptest.Sink(func(fields row.Fields, batches []row.Batch) { got = steptest.TableOf(fields, batches...) }),
			})
			if c.wantErr != "" {
				if err == nil || !strings.Contains(err.Error(), c.wantErr) {
					t.Fatalf("the error is %v, want %q", err, c.wantErr)
				}
				return
			}
			if fields, b := c.want.Batch(); err != nil || got != steptest.TableOf(fields, b) {
				t.Errorf("error %v, rows\n%s\nwant\n%s", err, got, c.want)
			}
		})
	}
}

func grid(name string, table steptest.Table) string {
	layout, b := table.Batch()
	var declared, lines []string
	for _, f := range layout {
		declared = append(declared, "name="+f.Name+"|type="+f.Type.String())
	}
	for i := range b.Len {
		var cells []string
		for _, v := range b.Columns {
			if cells = append(cells, "item="); !v.IsNull(i) {
				cells[len(cells)-1] += string(row.AppendPlain(nil, v, i))
			}
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return step(name, "DataGrid", fields(declared...), in("data", items("line", lines...)))
}

func TestListedFieldsStandWhereRowsComeFromOutside(t *testing.T) {
	c := steptest.Case{
		Type: "MetaInject", Files: template("SelectValues"), Settings: inject("FIELD_NAME<f"), Input: "a | n:Integer \n x | 2",
		Inputs: map[string]steptest.Table{"Meta": "f \n n \n a"}, WantErr: "list them in the step (n, a)",
	}
	c.Check(t)
	c.Settings += in("source_output_fields", items("source_output_field", "source_output_field_name=a",
		"source_output_field_name=n|source_output_field_type=Number"))
	c.Want, c.WantErr = "a | n:Number \n x | 2", ""
	c.Check(t)
}

func TestSavesWithoutRunning(t *testing.T) {
	got := steptest.Case{
		Type: "MetaInject", Files: template("Abort"), Input: numbers, Inputs: map[string]steptest.Table{"Meta": "m \n a<b"},
		Settings: inject("MESSAGE<m") + tags("no_execution=Y|target_file=new/made.ktr"),
	}.Outcome(steptest.Mode{})
	if saved := got.Files["new/made.ktr"]; got.Err != nil || !strings.Contains(saved, "<message>a&lt;b</message>") || !strings.Contains(saved, "<name>made</name>") {
		t.Errorf("error %v, saved:\n%s", got.Err, saved)
	}
}

func TestCheckOfATemplateAllowsForItsBlanks(t *testing.T) {
	for kind, runnable := range map[string]bool{"CsvInput": true, "NoSuchType": false} {
		call := folderCall(t, template(kind))
		parent, _ := steptest.Build(call.Env, hops("Input>Inject")+grid("Input", numbers)+step("Inject", "MetaInject", inject()))
		if report := parent.Check(call); report.Runnable() != runnable || len(report.Calls) > 0 {
			t.Errorf("%s: report %v", kind, report)
		}
	}
}
