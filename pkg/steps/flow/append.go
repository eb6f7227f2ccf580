package flow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Append sends all the rows of one step, and then those of another that has the same fields.
type Append struct {
	Head string `kettle:"head_name" inject:"HEAD_STEP"` // step whose rows come first
	Tail string `kettle:"tail_name" inject:"TAIL_STEP"` // step whose rows follow
}

func init() { trans.Register[Append]("Append", "Append streams") }

// Plan implements [trans.Step].
func (s *Append) Plan(p *trans.Planner) (engine.Operator, error) {
	inputs := namedInputs(p, s.Head, s.Tail)
	if p.Failed() {
		return nil, nil
	}
	head, tail := inputs[0].Fields(), inputs[1].Fields()
	for n := range min(len(head), len(tail)) {
		if !head[n].Is(tail[n].Name) {
			p.Failf("field %d is %q in the rows of %q, and %q in those of %q", n+1, head[n].Name, s.Head, tail[n].Name, s.Tail)
			break
		}
	}
	return oneAfterAnother(p, inputs), nil
}

// namedInputs takes the inputs from some steps, which have to be all that feed this one.
func namedInputs(p *trans.Planner, names ...string) []*trans.Input {
	var inputs []*trans.Input
	for _, name := range names {
		if name == "" || !slices.ContainsFunc(p.PreviousSteps(), func(from string) bool { return strings.EqualFold(from, name) }) {
			p.Fail(trans.StartError(fmt.Errorf("it reads from %q, and no enabled hop comes from a step of that name", name)))
			return nil
		}
		inputs = append(inputs, p.InputFrom(name))
	}
	if p.HasInput() {
		p.Failf("the rows of %q would be lost, because it is not among the steps to read", p.Input().From[0])
	}
	return inputs
}

// oneAfterAnother plans reading each of some inputs to its end.
func oneAfterAnother(p *trans.Planner, inputs []*trans.Input) engine.Operator {
	p.Output(p.Mix(inputs))
	return func(t *engine.Task) error {
		for _, in := range inputs {
			if err := in.Each(t.Send); err != nil {
				return err
			}
		}
		return nil
	}
}
