package flow_test

import (
	"fmt"
	"html"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/internal/steptest"
	_ "github.com/gooseneck/gooseneck/pkg/steps/flow"
)

// comparison gives the inside of a <condition>. Its right side is a field, or a constant such as Integer:5.
func comparison(left, function, right string) string {
	xml := fmt.Sprintf("<leftvalue>%s</leftvalue><function>%s</function>", left, html.EscapeString(function))
	if valueType, text, ok := strings.Cut(right, ":"); ok {
		return xml + fmt.Sprintf("<value><type>%s</type><text>%s</text></value>", valueType, text)
	}
	return xml + "<rightvalue>" + right + "</rightvalue>"
}

// series joins conditions by the operators that stand between them.
func series(parts ...string) string {
	xml := "<conditions><condition>" + parts[0] + "</condition>"
	for n := 1; n < len(parts); n += 2 {
		xml += "<condition><operator>" + parts[n] + "</operator>" + parts[n+1] + "</condition>"
	}
	return xml + "</conditions>"
}

func filterOn(condition string) string {
	return "<compare><condition>" + condition + "</condition></compare>"
}

func TestFilterRowsConditions(t *testing.T) {
	const header = "n:Integer | x:Number | s | p | d:Date"
	rows := []string{
		"1    | 1.5  | a.c  | a.*  | 2024-01-01",
		"10   | 10   | abc  | 7    | 2024-06-01",
		"null | null | null | null | null",
		`5    | -2   | a;b  | ""   | 2023-01-01`,
	}
	one, ten := comparison("n", "=", "Integer:1"), comparison("n", "=", "Integer:10")
	for _, c := range []struct{ condition, want string }{
		{comparison("n", "<", "Integer:10"), "03"},
		{comparison("n", "<>", "Integer:10"), "023"},
		{comparison("n", ">=", "Number:5.4"), "1"},
		{comparison("n", ">", "Integer:"), "013"},
		{comparison("n", "<=", "x"), "01"},
		{comparison("x", "=", "n"), "12"},
		{comparison("p", ">", "Integer:10"), "01"},
		{comparison("d", ">", "Date:2024/01/01 00:00:00.000"), "1"},
		{comparison("s", "=", "String:abc"), "1"},
		{comparison("p", "IS NULL", ""), "23"},
		{comparison("x", "IS NOT NULL", ""), "013"},
		{comparison("s", "REGEXP", "String:a.c"), "01"},
		{comparison("s", "REGEXP", "p"), "0"},
		{comparison("s", "LIKE", "String:?.%"), "0"},
		{comparison("s", "IN LIST", `String:a\;b; abc;a.c`), "03"},
		{comparison("n", "IN LIST", "String:010;5"), "3"},
		{comparison("x", "CONTAINS", "String:.0"), "13"},
		{comparison("d", "STARTS WITH", "String:2024/"), "01"},
		{comparison("s", "ENDS WITH", "String:c"), "01"},
		{comparison("", "TRUE", ""), "0123"},
		{comparison("", "=", ""), ""},
		{"<negated>Y</negated>" + one, "123"},
		{series(one, "OR", ten, "AND", ten), "1"},
		{series(one, "OR NOT", ten, "AND NOT", one), "23"},
		{series(one, "XOR", series(one, "OR", ten)), "1"},
		{series(ten, "AND", series(one, "OR", comparison("n", ">", "p"))), "1"}, // only row 1 has a number in p
	} {
		want := header
		for _, n := range c.want {
			want += "\n" + rows[n-'0']
		}
		steptest.Run(t, steptest.Case{
			Name: c.condition, Type: "FilterRows", Settings: filterOn(c.condition),
			Input: steptest.Table(header + "\n" + strings.Join(rows, "\n")), Want: steptest.Table(want),
		})
	}
}

func TestFilterRows(t *testing.T) {
	const input = "n:Integer\n1\n2\n3"
	two := comparison("n", "=", "Integer:2")
	steptest.Run(t, steptest.Case{
		Name: "two targets", Type: "FilterRows", Input: input,
		Settings: "<send_true_to>Yes</send_true_to><send_false_to>No</send_false_to>" + filterOn(two),
		Targets:  map[string]steptest.Table{"Yes": "n:Integer\n2", "No": "n:Integer\n1\n3"},
	}, steptest.Case{
		Name: "one target for both keeps the order", Type: "FilterRows", Input: input,
		Settings: "<send_true_to>All</send_true_to><send_false_to>All</send_false_to>" + filterOn(two),
		Targets:  map[string]steptest.Table{"All": input},
	}, steptest.Case{
		Name: "injected", Type: "FilterRows", Input: input, Want: "n:Integer\n2",
		Settings: filterOn(html.EscapeString("<condition>" + two + "</condition>")),
	}, steptest.Case{
		Name: "oldest form", Type: "FilterRows", Input: input, Want: "n:Integer\n1\n3",
		Settings: `<compare><key><name>n</name><value>1</value></key>
			<key><name>n</name><condition>&gt;</condition><value>2</value></key></compare>`,
	}, steptest.Case{
		Name: "value that cannot be compared", Type: "FilterRows", Settings: filterOn(comparison("n", "=", "s")),
		Input: "n:Integer | s\n1 | 1\n2 | two", WantErr: `row 2, field "s": "two"`,
	}, steptest.Case{
		Name: "bad pattern", Type: "FilterRows", Settings: filterOn(comparison("n", "REGEXP", "String:(")),
		Input: input, WantErr: "the pattern of REGEXP",
	})
}

// The typed loops for constants must agree with the general comparison of two columns.
func TestConstantsCompareAsColumnsDo(t *testing.T) {
	values := map[string][]string{"Integer": {"-1", "0", "7"}, "Number": {"-0.0", "0.0", "1.5"}, "String": {"a", "ab", "B"}}
	rapid.Check(t, func(t *rapid.T) {
		valueType := rapid.SampledFrom([]string{"Integer", "Number", "String"}).Draw(t, "type")
		function := rapid.SampledFrom([]string{"=", "<>", "<", "<=", ">", ">="}).Draw(t, "function")
		constant := rapid.SampledFrom(values[valueType]).Draw(t, "constant")
		input := fmt.Sprintf("a:%s | b:%[1]s\nnull | %s", valueType, constant)
		for _, value := range values[valueType] {
			input += "\n" + value + " | " + constant
		}
		kept := func(right string) steptest.Table {
			c := steptest.Case{Type: "FilterRows", Settings: filterOn(comparison("a", function, right)), Input: steptest.Table(input)}
			return c.Outcome(steptest.Modes()[0]).Tables["Output"]
		}
		if got, want := kept(valueType+":"+constant), kept("b"); got != want || got == "" {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	})
}
