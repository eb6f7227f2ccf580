package flow_test

import (
	"fmt"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func cases(valuesAndTargets ...string) string {
	xml := "<fieldname>v</fieldname><cases>"
	for n := 0; n < len(valuesAndTargets); n += 2 {
		xml += fmt.Sprintf("<case><value>%s</value><target_step>%s</target_step></case>", valuesAndTargets[n], valuesAndTargets[n+1])
	}
	return xml + "</cases>"
}

func TestSwitchCase(t *testing.T) {
	var many []string
	for n := range 20 {
		many = append(many, fmt.Sprint(n), []string{"A", "B"}[n%2])
	}
	steptest.Run(t, steptest.Case{
		Name: "nulls, repeated values and no default", Type: "SwitchCase", Settings: cases("x", "A", "x", "B", "x", "B", "", "B"),
		Input:   "v\nx\nX\nnull\n\"\"",
		Targets: map[string]steptest.Table{"A": "v\nx", "B": "v\nx\nnull\n\"\""},
	}, steptest.Case{
		Name: "typed, with nulls to the default", Type: "SwitchCase",
		Settings: cases("1.000,5", "A") + `<default_target_step>B</default_target_step><case_value_type>Number</case_value_type>
			<case_value_format>#,##0.0</case_value_format><case_value_decimal>,</case_value_decimal><case_value_group>.</case_value_group>`,
		Input:   "v:Number\n1000.5\nnull\n1",
		Targets: map[string]steptest.Table{"A": "v:Number\n1000.5", "B": "v:Number\nnull\n1"},
	}, steptest.Case{
		Name: "the first that is contained", Type: "SwitchCase", Settings: cases("b", "A", "abc", "B", "c", "B") + "<use_contains>Y</use_contains>",
		Input:   "v\nabc\ncd",
		Targets: map[string]steptest.Table{"A": "v\nabc", "B": "v\ncd"},
	}, steptest.Case{
		Name: "many cases", Type: "SwitchCase", Settings: cases(many...) + "<case_value_type>Integer</case_value_type>",
		Input:   "v\n018\n7\n20",
		Targets: map[string]steptest.Table{"A": "v\n018", "B": "v\n7"},
	}, steptest.Case{
		Name: "no such target", Type: "SwitchCase", Settings: cases("x", "Gone"), Input: "v", WantErr: `leads to "Gone"`,
	})
}
