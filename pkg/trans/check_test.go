package trans_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// probe makes some fields and needs others.
type probe struct {
	Makes []string `kettle:"makes"`
	Needs []string `kettle:"needs"`
	Limit int      `kettle:"limit,vars"`
	Late  bool     `kettle:"late"`
	_     bool     `kettle:"remote,refused"`
}

func init() { trans.Register[probe]("Probe", "Probe") }

func (s *probe) Plan(p *trans.Planner) (engine.Operator, error) {
	e := p.Edit()
	p.MakesRows()
	for _, name := range s.Needs {
		e.Column(name)
	}
	for _, name := range s.Makes {
		e.Add(row.NewField(name, row.String), trans.Repeating(row.String, row.Value{}))
	}
	operator := e.Operator()
	if s.Late {
		p.OutputUnknown()
	}
	return operator, nil
}

func TestBrokenGraphsDoNotLoad(t *testing.T) {
	for xml, want := range map[string]string{
		graphXML("A>B B>C C>B", nil): `test.ktr:3: step "B": the hops form a cycle: B → C → B`,
		graphXML("A>A", nil):         `step "A": the hops form a cycle`,
		"<order>\n<hop><from>Read</from><to>Wirte</to></hop></order><step><name>Read</name></step><step><name>Write</name></step>": `test.ktr:2: a hop leads to "Wirte", and there is no such step (did you mean "Write"?)`,
	} {
		if _, err := steptest.Build(newCall(engine.Options{}).Env, xml); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCheckTellsErrorsFromWarnings(t *testing.T) {
	const is = "<type>Probe</type>"
	for _, c := range []struct {
		hops    string
		a, b, c string
		want    []string
	}{
		{hops: "A>B", a: is + "<makes>x</makes>", b: is + "<needs>X</needs>"},
		{hops: "A>B", a: is + "<late>Y</late>", b: is + "<needs>x</needs>"},
		{hops: "A>B", a: is + "<makes>x</makes>", b: is + "<needs>long name</needs><limit>${N}</limit>", want: []string{
			`warning test.ktr:3: step "B": <limit>: "${N}" is not a whole number`,
			`error test.ktr:3: step "B": there is no field "long name" (the fields are: x)`,
		}},
		{hops: "A>B", a: "<type>Prob</type>", b: is + "<needs>x</needs><remote>Y</remote><old>1</old>", want: []string{
			`error test.ktr:2: step "A": the type Prob is not supported (did you mean "Probe"?)`,
			`warning test.ktr:3: step "B": <old> is not a setting of this step, and has no effect`,
			`error test.ktr:3: step "B": the setting <remote> is not supported`,
		}},
		{hops: "A>C B>C", a: is + "<makes>x</makes>", b: is, c: is, want: []string{
			`error test.ktr:3: step "C": the rows of "A" and "B" come together, and one has 1 fields (x) and the other 0 ()`,
		}},
	} {
		call := newCall(engine.Options{})
		loaded, err := steptest.Build(call.Env, graphXML(c.hops, map[string]string{"A": c.a, "B": c.b, "C": c.c}))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, finding := range loaded.Check(call).Findings {
			got = append(got, fmt.Sprint(finding.Severity, " ", finding.Error))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(c.want, "\n"))
		}
	}
}
