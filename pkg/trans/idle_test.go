package trans_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

func TestStepsThatNoRowReachesAreExcused(t *testing.T) {
	editing := func(plan func(p *trans.Planner, e *trans.Edit)) trans.Step {
		return trans.StepFunc(func(p *trans.Planner) (engine.Operator, error) {
			e := p.Edit()
			plan(p, e)
			return e.Operator(), nil
		})
	}
	needs := editing(func(_ *trans.Planner, e *trans.Edit) { e.Column("x") })
	faulty := editing(func(p *trans.Planner, _ *trans.Edit) { p.Failf("a fault") })
	cannotStart := editing(func(p *trans.Planner, _ *trans.Edit) { p.Fail(trans.StartError(errors.New("no start"))) })
	makes := editing(func(p *trans.Planner, _ *trans.Edit) { p.MakesRows() })
	undeclared := operating(func(_ *trans.Input, t *engine.Task) error { return t.Send(row.Batch{Len: 1}) })
	for _, c := range []struct {
		name, hops    string
		a, b          trans.Step
		want, wantErr string
	}{
		{"a field far after the dead end", "A>B B>C Count>Out", needs, needs, "n:Integer\n1\n2", ""},
		{"another fault", "A>B B>C Count>Out", needs, faulty, "n:Integer\n1\n2", ""},
		{"the dead end joins first", "A>B B>Out Count>Out", needs, needs, "n:Integer\n1\n2", ""},
		{"the dead end joins last", "Count>Out A>B B>Out", faulty, needs, "n:Integer\n1\n2", ""},
		{"rows come over another hop", "A>B Count>B", needs, needs, "", `step "B": there is no field "x"`},
		{"a fault at the start", "A>B", needs, cannotStart, "", "no start"},
		{"a step that makes rows", "A>B", makes, needs, "", `step "B": there is no field "x"`},
		{"a row comes after all", "A>B", undeclared, needs, "", `step "B": there is no field "x"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			inEveryMode(t, func(t *testing.T, call run.Call) {
				var got steptest.Table
				out := steptest.Sink(func(fields row.Fields, batches []row.Batch) { got = steptest.TableOf(fields, batches...) })
				_, err := steptest.RunXML(call, graphXML(c.hops, nil), steps{"A": c.a, "B": c.b, "C": needs, "Count": counting(2), "Out": out})
				if (err != nil) != (c.wantErr != "") || err != nil && !strings.Contains(err.Error(), c.wantErr) {
					t.Fatalf("the error is %v, want %q", err, c.wantErr)
				}
				if strings.TrimSpace(string(got)) != c.want {
					t.Errorf("got\n%s\nwant\n%s", got, c.want)
				}
			})
		})
	}
}

func TestALaterStepTakesThePlaceOfItsNamesake(t *testing.T) {
	const is = "<type>Probe</type>"
	call := newCall(engine.Options{})
	loaded, err := steptest.Build(call.Env, graphXML("A>B", map[string]string{
		"A": is + "<makes>old</makes>", "B": is + "<needs>new</needs>", "": "<step><name>A</name>" + is + "<makes>new</makes></step>",
	}))
	if err != nil {
		t.Fatal(err)
	}
	findings := loaded.Check(call).Findings
	if len(findings) != 1 || findings[0].Severity != run.SeverityWarning || findings[0].Line != 2 {
		t.Errorf("got %v, want one warning of the first step", findings)
	}
}
