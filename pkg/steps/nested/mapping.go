package nested

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Mapping runs another transformation as a part of this one. Rows enter it at its Mapping input specifications, and
// leave it at its Mapping output specifications.
type Mapping struct {
	MappingCall
	Current    *struct{}      `kettle:"mappings"`
	OldInputs  []oldConnector `kettle:"input>connector"`
	OldOutputs []oldConnector `kettle:"output>connector"`

	_ bool `kettle:"allow_multiple_input,inert"` // these only shape the editor's dialogue
	_ bool `kettle:"allow_multiple_output,inert"`
}

// MappingCall is the settings that both kinds of mapping have.
type MappingCall struct {
	run.Callee
	Inputs    []mappingPath `kettle:"mappings>input>mapping"`
	Outputs   []mappingPath `kettle:"mappings>output>mapping"`
	Variables []assignment  `kettle:"mappings>parameters>variablemapping"`
	Inherit   bool          `kettle:"mappings>parameters>inherit_all_vars"` // parameters take the parent's variables
}

// mappingPath is one stream across the boundary.
type mappingPath struct {
	From       string   `kettle:"input_step"`       // step that the rows come from; empty for all, or the only one
	To         string   `kettle:"output_step"`      // step that they go to; empty for all, or the only one
	RenameBack bool     `kettle:"rename_on_output"` // undo an input's renaming on the way out
	Renames    []rename `kettle:"connector"`

	_ bool   `kettle:"main_path,inert"` // the editor leaves the step names of a main path empty
	_ string `kettle:"description,inert"`
}

// oldConnector is a renaming in a file from before version 3.
type oldConnector struct {
	Outside string `kettle:"field"`   // name in the parent
	Inside  string `kettle:"mapping"` // name in the mapping
}

func init() { trans.Register[Mapping]("Mapping", "Mapping (sub-transformation)") }

// Plan implements [trans.Step].
func (s *Mapping) Plan(p *trans.Planner) (engine.Operator, error) {
	if s.Current == nil {
		var in, out mappingPath
		for _, c := range s.OldInputs {
			in.Renames = append(in.Renames, rename{c.Outside, c.Inside})
		}
		for _, c := range s.OldOutputs {
			out.Renames = append(out.Renames, rename{c.Inside, c.Outside})
		}
		s.Inputs, s.Outputs, s.Inherit = []mappingPath{in}, []mappingPath{out}, true
	}
	return s.plan(p)
}

func (s *MappingCall) plan(p *trans.Planner) (engine.Operator, error) {
	p.MakesRows()
	child, err := loadTransformation(p, &s.Callee)
	if err != nil {
		return nil, err
	}
	call, err := callWith(p, child.Parameters, s.Variables, s.Inherit)
	if err != nil {
		return nil, trans.StartError(err)
	}
	p.Task().ReadsConcurrently = true
	ways := s.planInputs(p, child)
	if p.Failed() {
		return nil, nil
	}
	plan, err := p.Adopt(child, call, trans.Options{Replace: ways.entrances})
	if err != nil {
		return nil, err
	}
	s.planOutputs(p, plan, ways.back)
	return func(t *engine.Task) error {
		if ways.unused != nil {
			defer discard(t, ways.unused)()
		}
		return plan.RunInside(t)
	}, nil
}

// waysIn is how a mapping's rows get into its child.
type waysIn struct {
	entrances map[string]trans.Step
	back      []rename     // what to rename on the way out
	unused    *trans.Input // hops that no path takes, if any
}

func (s *MappingCall) planInputs(p *trans.Planner, child *trans.Transformation) waysIn {
	ways := waysIn{entrances: map[string]trans.Step{}}
	inputs := make([]*trans.Input, len(s.Inputs))
	for n, path := range s.Inputs {
		if path.From != "" {
			inputs[n] = p.InputFrom(path.From)
		}
	}
	if p.HasInput() {
		ways.unused = p.Input()
	}
	doors := stepsOfType(child, "MappingInput")
	for n, path := range s.Inputs {
		in := inputs[n]
		if in == nil {
			if in = p.Input(); len(in.From) > 0 && ways.unused == nil {
				p.Failf("two of its inputs name no step to read from")
			}
			if ways.unused = nil; len(doors)+len(in.From) == 0 {
				continue
			}
		}
		door := pick(p, child, doors, path.To, "Mapping input specification")
		if door == nil {
			continue
		}
		if ways.entrances[door.Name] != nil {
			p.Failf("two of its inputs lead to %q", door.Name)
		}
		rows := feedFrom(in)
		if !rows.absent {
			for _, r := range path.Renames {
				if r.From != "" && r.To != "" {
					in.Find(r.From)
				}
			}
		}
		var done []rename
		if rows.fields, done = renamed(rows.fields, path.Renames); path.RenameBack {
			ways.back = append(ways.back, undo(done)...)
		}
		ways.entrances[door.Name] = rows.into(door)
	}
	return ways
}

func (s *MappingCall) planOutputs(p *trans.Planner, plan *trans.Plan, back []rename) {
	p.Output(nil)
	doors := stepsOfType(plan.Transformation, "MappingOutput")
	type stream struct {
		*exit
		fields row.Fields
	}
	streams := map[string]stream{} // by the step that they go to
	for n, path := range s.Outputs {
		if len(doors)+len(p.NextSteps()) == 0 {
			return
		}
		if len(doors) == 1 {
			path.From = "" // as in Kettle, a stale name does no harm here
		}
		door := pick(p, plan.Transformation, doors, path.From, "Mapping output specification")
		if door == nil {
			continue
		}
		step, _ := plan.Find(door.Name)
		if !step.FieldsKnown() {
			p.OutputUnknown()
			return
		}
		fields, _ := renamed(step.Fields(), back)
		fields, _ = renamed(fields, path.Renames)
		if len(s.Outputs) > 1 || len(step.Tasks()) > 1 {
			fields = fields.Unsorted()
		}
		to := strings.ToLower(path.To)
		if earlier, shared := streams[to]; shared {
			adapt, err := fit(p.Rules, fields, earlier.fields, columnsInPlace)
			if differs := trans.SameLayout(earlier.fields, fields); differs != nil {
				err = fmt.Errorf("two of its outputs come together, and %w", differs)
			}
			p.Fail(err)
			earlier.takeFrom(step, adapt)
			continue
		}
		out := mainExit(p)
		if n == 0 || to == "" {
			p.Output(fields)
			p.KeepsOrder()
		}
		if to != "" {
			if out.outlet = p.TargetWith(path.To, fields); out.outlet == nil {
				p.Fail(trans.StartError(fmt.Errorf("it sends rows to %q, and there is no such step", path.To)))
			}
		}
		streams[to] = stream{out, fields}
		out.takeFrom(step, nil)
	}
}

// pick gives the step of a name among those of one kind or, for no name, the only one.
func pick(p *trans.Planner, child *trans.Transformation, among []*trans.StepNode, name, kind string) *trans.StepNode {
	var err error
	switch step := child.Step(name); {
	case name != "" && slices.Contains(among, step):
		return step
	case name != "":
		err = fmt.Errorf("no %s named %q runs in %s", kind, name, child.Label)
	case len(among) == 1:
		return among[0]
	case len(among) == 0:
		err = fmt.Errorf("%s has no %s", child.Label, kind)
	default:
		err = fmt.Errorf("%s has more than one %s: name the one to use", child.Label, kind)
	}
	p.Fail(trans.StartError(run.Definite(err)))
	return nil
}

// discard reads an input that nothing wants, so that the steps before it can go on feeding the others.
func discard(t *engine.Task, in *trans.Input) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var reading sync.WaitGroup
	reading.Go(func() { _ = in.EachUntil(ctx, func(row.Batch) error { return nil }) }) // it ends only by cancellation
	return func() {
		cancel()
		reading.Wait()
	}
}
