package join_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/trans"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

func TestJoinRowsAgreesWithAModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b, c := drawKeyed(t, 7), drawKeyed(t, 7), drawKeyed(t, 7)
		settings, filtered := "<main>C</main>", rapid.Bool().Draw(t, "filtered")
		if filtered {
			settings += "<compare><condition><leftvalue>k0</leftvalue><function>=</function><rightvalue>k2</rightvalue></condition></compare>"
		}
		var want []string
		for _, main := range c { // the main step changes places with the first
			for _, second := range b {
				for _, third := range a {
					if !filtered || main.key == third.key {
						want = append(want, fmt.Sprint(main, "|", second, "|", third))
					}
				}
			}
		}
		steptest.Case{
			Type: "JoinRows", Settings: settings, Want: linesTable(keyedHeader(2, 1, 0), want),
			Inputs: map[string]steptest.Table{
				"A": linesTable(keyedHeader(0), a), "B": linesTable(keyedHeader(1), b), "C": linesTable(keyedHeader(2), c),
			},
		}.Check(t)
	})
}

func TestJoinRowsLeavesAMissingFieldToTheInputThatMayHaveIt(t *testing.T) {
	idle := trans.StepFunc(func(p *trans.Planner) (engine.Operator, error) { return p.Edit().Operator(), nil })
	_, err := steptest.Wiring{
		Step: "<type>JoinRows</type><compare><condition><leftvalue>k</leftvalue><rightvalue>other</rightvalue></condition></compare>",
		From: map[string]trans.Step{"A": steptest.Source(steptest.Table("k\nx").Batch()), "B": idle},
	}.Run(run.NewEnv(variables.New()).Call(runlog.Discard()))
	if err != nil {
		t.Error(err)
	}
}

func TestJoinRows(t *testing.T) {
	inputs := map[string]steptest.Table{"A": "k:Integer\n1\n2", "B": "k\n2\nx"}
	test := func(left, right string) string {
		return fmt.Sprintf("<compare><condition><leftvalue>%s</leftvalue><rightvalue>%s</rightvalue></condition></compare>", left, right)
	}
	steptest.Run(t,
		steptest.Case{Name: "renamed field", Type: "JoinRows", Settings: test("k_1", "k"), Inputs: inputs, Want: "k:Integer | k_1\n2 | 2"},
		steptest.Case{Name: "bad value", Type: "JoinRows", Settings: test("k", "k_1"), Inputs: inputs, WantErr: `row 1, field "k_1": "x"`},
		steptest.Case{Name: "unknown field", Type: "JoinRows", Settings: test("k", "other"), Inputs: inputs, WantErr: `no field "other"`},
	)
}
