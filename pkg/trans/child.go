package trans

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// nesting is how a plan stands to the one that it runs inside.
type nesting struct {
	given   run.Call // as the caller made it
	parent  *Plan    // nil for a run of its own
	adopted bool     // it starts and ends with its parent
}

// shareOutcome gives the outcome to which the steps add: that of the outermost plan of the run.
func (plan *Plan) shareOutcome() *outcome {
	if plan.parent != nil {
		return plan.parent.shareOutcome()
	}
	return &plan.outcome
}

// Adopt plans a transformation as a part of the step, to be run by [Plan.RunInside]. Its steps start and end with the
// parent's, and what they write or add to the result counts as the parent's. Return its error as it is.
func (p *Planner) Adopt(t *Transformation, call run.Call, options Options) (*Plan, error) {
	if p.Checking() {
		return p.checkChild(t, call, options)
	}
	options.adopter = p
	child, err := p.PlanInside(t, call, options)
	if IsStartError(err) {
		return nil, StartError(err)
	} else if err != nil {
		return nil, err
	}
	child.adopted = true
	p.WritesAs(child)
	p.OnStart(child.start)
	p.OnEnd(func(failed bool) error { return child.end(nil, failed) })
	return child, nil
}

// Adopter gives the step of which this one's transformation is a part, or nil.
func (p *Planner) Adopter() *Planner { return p.plan.options.adopter }

// Writes reports whether any step changes anything outside the run.
func (plan *Plan) Writes() bool { return slices.ContainsFunc(plan.Planned, (*PlannedStep).Writes) }

// WritesAs declares that the step writes what a plan that runs inside it does.
func (p *Planner) WritesAs(child *Plan) {
	if child.Writes() {
		p.Writes()
	}
	p.writesFiles = p.writesFiles || slices.ContainsFunc(child.Planned, (*PlannedStep).WritesFiles)
}

// checkChild reports the errors that a child has with the rows it gets here. Its warnings are for its own check.
func (p *Planner) checkChild(t *Transformation, call run.Call, options Options) (*Plan, error) {
	for frame := p.Caller; frame != nil; frame = frame.Caller {
		if frame.Source.Path == t.Path {
			return nil, run.Definite(fmt.Errorf("%s would run inside itself without end", t.Label))
		}
	}
	var report run.Report
	child, err := t.plan(call, options, &report)
	for _, finding := range report.Findings {
		if finding.Severity == run.SeverityError {
			p.plan.report.Add(run.SeverityError, p.step.Wrap(finding.Error))
		}
	}
	return child, err
}

// PlanInside is [Planner.Adopt] for an operator, which plans while the parent runs. The child starts and ends within
// [Plan.RunInside].
func (p *Planner) PlanInside(t *Transformation, call run.Call, options Options) (*Plan, error) {
	options.Context = p.plan.options.Context
	child, err := t.Plan(call, options)
	if err == nil {
		child.parent, child.Quiet = p.plan, true
	}
	return child, err
}

// RunInside runs a child as the work of the step's task. Its files appear when those of the task would.
func (plan *Plan) RunInside(t *engine.Task) (err error) {
	if !plan.adopted {
		err = plan.start(t.Context())
	}
	if err == nil {
		err = plan.runGraph(func() error { return plan.graph.RunInside(t) })
	}
	aborted := err == engine.ErrAborted //nolint:errorlint // as in Run
	if aborted {
		err = nil
	}
	if !plan.adopted {
		return plan.end(err, aborted)
	}
	if aborted {
		t.Abort()
	}
	return err
}

// Discard ends a plan that will not run.
func (plan *Plan) Discard() { _ = plan.end(errors.New("not run"), true) }

// StoppedSafely reports whether a step of the run has stopped its sources, as Abort can.
func (plan *Plan) StoppedSafely() bool { return plan.graph.StoppedSafely() }

// Find gives the step of a name, in any case, or an error if it does not run.
func (plan *Plan) Find(name string) (*PlannedStep, error) {
	if step := plan.steps[plan.Step(name)]; step != nil {
		return step, nil
	}
	return nil, fmt.Errorf("no step named %q runs in %s%s", name, plan.Label, plan.stepHint(name))
}

// FieldsKnown reports whether [PlannedStep.Fields] could be told, which in a check it may not.
func (s *PlannedStep) FieldsKnown() bool { return !s.copies[0].output.unknown }

// FieldsKnown reports whether [Input.Fields] could be told, which in a check it may not.
func (in *Input) FieldsKnown() bool { return !in.stream.unknown }

// Sketch plans the transformation as a check does, opening nothing, to learn the fields of its steps. The plan cannot
// run.
func (t *Transformation) Sketch(call run.Call, options Options) (*Plan, error) {
	return t.plan(call, options, new(run.Report))
}
