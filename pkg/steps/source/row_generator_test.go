package source_test

import (
	"slices"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/trans"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

func TestRowGenerator(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "limit from a variable",
		Type: "RowGenerator",
		Settings: steptest.Tags(`limit=${N}|row_time_field=unused`) +
			steptest.Fields(
				`name=n|type=Number|decimal=,|group=.|nullif=1,5`,
				`name=e|type=String|set_empty_string=Y`,
				`name=d|type=Date`,
			),
		Vars: map[string]string{"N": "4"},
		Want: `n:Number | e | d:Date
			1.5 | "" | null
			1.5 | "" | null
			1.5 | "" | null
			1.5 | "" | null`,
	}, steptest.Case{
		Name: "no rows",
		Type: "RowGenerator",
		Settings: steptest.Tags(`limit=0`) +
			steptest.Fields(`name=s`),
		Want: `s`,
	}, steptest.Case{
		Name:     "no limit",
		Type:     "RowGenerator",
		Settings: steptest.Fields(`name=s`),
		WantErr:  `<limit> must be a number of rows`,
	}, steptest.Case{
		Name: "bad value",
		Type: "RowGenerator",
		Settings: steptest.Tags(`limit=1`) +
			steptest.Fields(`name=n|type=Integer|nullif=x`),
		WantErr: `field "n": "x" is not an Integer`,
	})
}

func TestEndlessRowsCarryTheirTimesUntilStopped(t *testing.T) {
	var rows [][]row.Value
	wiring := steptest.Wiring{
		Step: steptest.Tags("type=RowGenerator|never_ending=Y|interval_in_ms=2|row_time_field=now|last_time_field=last"),
		To: map[string]trans.Step{"Output": trans.StepFunc(func(p *trans.Planner) (engine.Operator, error) {
			in := p.Input()
			return func(t *engine.Task) error {
				return in.EachRow(func(values []row.Value) error {
					if rows = append(rows, slices.Clone(values)); len(rows) == 2 {
						t.StopSources()
					}
					return nil
				})
			}, nil
		})},
	}
	if _, err := wiring.Run(run.NewEnv(variables.New()).Call(runlog.Discard())); err != nil {
		t.Fatal(err)
	}
	if rows[0][1].Valid || rows[1][1] != rows[0][0] || rows[1][0].Int == rows[0][0].Int {
		t.Errorf("the rows were %v", rows)
	}
}
