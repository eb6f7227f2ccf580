package script_test

import (
	"html"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestJavaExpression(t *testing.T) {
	formula := func(name, source, typeName string) string {
		return "<formula>" + steptest.Tags("field_name="+name+"|value_type="+typeName) +
			"<formula_string>" + html.EscapeString(source) + "</formula_string></formula>"
	}
	const input = "n:Integer | s\n 6 | Ann\n 0 | null"
	cases := []steptest.Case{
		{
			Name: "later ones see earlier ones", Settings: formula("a", "n * 2", "Integer") + formula("b", "s + a", "String"),
			Want: "n:Integer | s | a:Integer | b\n 6 | Ann | 12 | Ann12\n 0 | null | 0 | null0",
		},
		{
			Name:     "a replaced field keeps its place",
			Settings: "<formula>" + steptest.Tags("field_name=x|formula_string=n / 4.0|value_type=Number|replace_field=n") + "</formula>",
			Want:     "n:Number | s\n 1.5 | Ann\n 0 | null",
		},
		{
			Name: "its own field is null, and may be assigned to", Settings: formula("a", `s != null ? a = s : a + "?"`, "String"),
			Want: "n:Integer | s | a\n 6 | Ann | Ann\n 0 | null | null?",
		},
		{
			Name: "texts are compared by value", Settings: formula("a", `s == "Ann"`, "Boolean"),
			Want: "n:Integer | s | a:Boolean\n 6 | Ann | Y\n 0 | null | N",
		},
		{
			Name: "error hop", Settings: formula("a", "12 / n", "Integer"),
			Want: "n:Integer | s | a:Integer\n 6 | Ann | 2", Rejected: "n:Integer | s | field | code\n 0 | null | null | UJE001",
		},
		{Name: "a null", Settings: formula("a", "s.trim()", "String"), WantErr: `row 2, field "a": java.lang.NullPointerException`},
		{Name: "another class", Settings: formula("a", "n", "String"), WantErr: `the value "6" is a Long, not a String`},
		{Name: "no such field", Settings: formula("a", "1 +\nN", "Integer"), WantErr: "line 2 of the expression: there is no field"},
		{Name: "a jar", Settings: formula("a", "com.acme.Tool.run(s)", "String"), WantErr: "com.acme.Tool is not supported"},
	}
	for _, c := range cases {
		c.Type, c.Input = "Janino", input
		steptest.Run(t, c)
	}
}

func TestJavaFilter(t *testing.T) {
	cases := []steptest.Case{
		{Name: "no targets", Settings: steptest.Tags("condition=n > ${LEAST}"), Vars: map[string]string{"LEAST": "1"}, Want: "n:Integer\n 2"},
		{
			Name: "two targets", Settings: steptest.Tags("condition=n == 1|send_true_to=A|send_false_to=B"),
			Targets: map[string]steptest.Table{"A": "n:Integer\n 1", "B": "n:Integer\n 2"},
		},
		{
			Name: "one target", Settings: steptest.Tags("condition=true|send_true_to=A"),
			Targets: map[string]steptest.Table{"A": "n:Integer"}, WantErr: "or neither",
		},
		{Name: "null", Settings: steptest.Tags("condition=n == 1 ? true : null"), WantErr: "row 2: the condition is null"},
		{Name: "not a Boolean", Settings: steptest.Tags("condition=n"), WantErr: "is a Long, not a Boolean"},
	}
	for _, c := range cases {
		c.Type, c.Input = "JavaFilter", "n:Integer\n 1\n 2"
		steptest.Run(t, c)
	}
}

// javaClass gives the settings of a step that adds the String "out", and does some work on each row r.
func javaClass(members, work string, others ...string) string {
	source := members + `
		public boolean processRow(StepMetaInterface smi, StepDataInterface sdi) throws KettleException {
			Object[] r = getRow();
			if (r == null) { setOutputDone(); return false; }
			` + work + `
			return true;
		}`
	definitions := "<definition><class_source>" + html.EscapeString(source) + "</class_source></definition>"
	for _, other := range others {
		definitions += steptest.Items("definition", "class_type=NORMAL_CLASS|class_name=Tool|class_source="+other)
	}
	return "<definitions>" + definitions + "</definitions>" + steptest.Fields("field_name=out|field_type=String")
}

func TestJavaClass(t *testing.T) {
	const keep = "<clear_result_fields>N</clear_result_fields>"
	put := func(value string) string {
		return `Object[] o = createOutputRow(r, data.outputRowMeta.size());
			get(Fields.Out, "out").setValue(o, ` + value + `); putRow(data.outputRowMeta, o);`
	}
	cases := []steptest.Case{
		{
			Name: "parameters, variables and conversion", Vars: map[string]string{"V": "v"},
			Settings: keep + javaClass("", put(`getParameter("P") + getVariable("NONE", "-") + get(Fields.In, "N").getNumber(r)`)) +
				"<usage_parameters>" + steptest.Items("usage_parameter", "parameter_tag=P|parameter_value=${V}") + "</usage_parameters>",
			Want: "n:Integer | out\n 1 | v-1.0\n 2 | v-2.0",
		},
		{
			Name: "cleared fields, state and another class", Want: "out\n <a1>\n <a2>",
			Settings: javaClass("int count;", put("Tool.mark(++count)"), `static String mark(int n) { return "<a" + n + ">"; }`),
		},
		{
			Name: "a layout that the class works out", Want: "n:Integer | out\n 1 | 2\n 2 | 2",
			Settings: keep + javaClass("", `data.outputRowMeta = getInputRowMeta().clone();
				meta.getFields(data.outputRowMeta, getStepname(), null, null, parent);`+put(`"" + data.outputRowMeta.size()`)),
		},
		{
			Name: "info step", Inputs: map[string]steptest.Table{"Names": "name\n one\n two"}, Want: "out\n one\n two",
			Settings: javaClass("", put(`get(Fields.Info, "name").getString(getRowFrom(findInfoRowSet("t")))`)) +
				"<info_steps>" + steptest.Items("info_step", "step_tag=t|step_name=Names") + "</info_steps>",
		},
		{
			Name: "target steps", Targets: map[string]steptest.Table{"A": "n:Integer | out\n 2 | null", "B": "n:Integer | out\n 1 | null"},
			Settings: keep + javaClass("", `putRowTo(getInputRowMeta(), r, findTargetRowSet("" + r[0]));`) +
				"<target_steps>" + steptest.Items("target_step", "step_tag=2|step_name=A", "step_tag=1|step_name=B") + "</target_steps>",
		},
		{
			Name: "error rows", Want: "out", Rejected: "n:Integer | field | code\n 1 | n | E1\n 2 | n | E1",
			Settings: javaClass("", `putError(getInputRowMeta(), r, 2, "bad", "n", "E1");`),
		},
		{
			Name: "init and dispose", Want: "out", WantLog: []string{"began", "read 2"},
			Settings: javaClass(`
				public boolean init(StepMetaInterface m, StepDataInterface d) { logBasic("began"); return parent.initImpl(m, d); }
				public void dispose(StepMetaInterface m, StepDataInterface d) { System.out.print("read " + getLinesRead()); }`, ""),
		},
		{
			Name: "files", Files: map[string]string{"in.txt": "é\n"}, Want: "out", WantFiles: map[string]string{"out.txt": "1é\n2é\n"},
			Settings: javaClass("import java.io.*; PrintWriter w;", `if (first) w = new PrintWriter(new FileWriter("out.txt")); first = false;
				w.println(r[0] + new BufferedReader(new FileReader("in.txt")).readLine());`),
		},
		{
			Name: "JSON", Want: "out\n {\"a\":[1.5,\"\\/\",null],\"n\":1}\n {\"a\":[1.5,\"\\/\",null],\"n\":2}",
			Settings: javaClass("import org.json.simple.*;", `JSONObject j = (JSONObject) JSONValue.parse("{\"a\": [1.5, \"/\", null]}");
				j.put("n", r[0]);`+put("j.toJSONString()")),
		},
		{
			Name: "commons", Want: "out\n ab1--1\n ab2--2",
			Settings: javaClass("import org.apache.commons.lang.StringUtils;",
				put(`StringUtils.leftPad("" + r[0], 3, "abc") + "-" + StringUtils.substringAfter("a", "b") + "-" + Const.NVL("", "" + r[0])`)),
		},
		{
			Name: "a row that is kept", Want: "out\n 1\n 1",
			Settings: javaClass("class Date { Object[] row; } Date held = new Date();", `if (held.row == null) held.row = r;`+put(`held.row[0]`)),
		},
		{
			Name: "some cells changed", Want: "n:Integer | out\n 1 | null\n 1 | null\n 2 | null\n 20 | null",
			Settings: keep + javaClass("", `putRow(data.outputRowMeta, r); if ((Long) r[0] == 2) r[0] = 20L; putRow(data.outputRowMeta, r);`),
		},
		{Name: "an exception", Settings: javaClass("", `throw new KettleException("no");`), WantErr: "row 1: line 5 of class Processor: org.pentaho"},
		{Name: "setErrors", Settings: javaClass("", `logError("why"); setErrors(1); stopAll();`), WantErr: "setErrors(1), after logging: why"},
		{Name: "another class of value", Settings: keep + javaClass("", `r[0] = "1"; putRow(data.outputRowMeta, r);`), WantErr: `field "n": the field is of type Integer`},
		{Name: "any value as a String", Settings: javaClass("", put("r[0]")), Want: "out\n 1\n 2"},
		{
			Name: "a class with the name of one in the library", Want: "out\n true\n true",
			Settings: javaClass("class Date {}", put(`(Object) new java.util.Date() instanceof java.util.Date && new Date() != null`)),
		},
		{Name: "another layout", Settings: javaClass("", "putRow(getInputRowMeta(), r);"), WantErr: `the field "n" where the step declares "out"`},
		{Name: "a jar", Settings: javaClass("import com.acme.Tool;", "new Tool();"), WantErr: "line 5 of class Processor: the Java class com.acme.Tool"},
		{
			Name: "init fails", WantErr: "init method returned false",
			Settings: javaClass("public boolean init(StepMetaInterface m, StepDataInterface d) { return false; }", ""),
		},
	}
	for _, c := range cases {
		c.Type, c.Input = "UserDefinedJavaClass", "n:Integer\n 1\n 2"
		steptest.Run(t, c)
	}
}
