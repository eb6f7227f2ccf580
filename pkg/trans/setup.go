package trans

import (
	"context"
	"reflect"
)

// SetUpStep is a step whose first work may change what other steps learn while they plan, as a script that makes
// tables does.
type SetUpStep interface {
	Step
	// SetUp does that work now, if the step has any. It may be called before or after Plan, or never, so Plan has to
	// see to it that the work is done when the run starts, and just once.
	SetUp(ctx context.Context, p *Planner) error
}

// setUp is the state of [Planner.SetUp].
type setUp struct {
	done bool
	err  error
}

// Context ends when the run is cancelled. It is for a step that asks a server for its fields.
func (p *Planner) Context() context.Context {
	if ctx := p.plan.options.Context; ctx != nil {
		return ctx
	}
	return context.Background()
}

// SetUp has every [SetUpStep] do its first work now, unless this is a check or a preview. A step calls it before it asks
// a server for its fields.
func (p *Planner) SetUp() {
	plan := p.plan
	if plan.setUp.done || p.Checking() || plan.options.Until != "" {
		return
	}
	plan.setUp.done = true
	for _, step := range plan.Planned {
		if step.unusable != nil || step.kind.Settings == nil || !reflect.PointerTo(step.kind.Settings).Implements(reflect.TypeFor[SetUpStep]()) {
			continue
		}
		if plan.setUp.err = plan.startWatches(p.Context()); plan.setUp.err != nil {
			p.Fail(plan.setUp.err)
			return
		}
		for _, other := range step.copies {
			var err error
			if other.decoded == nil {
				other.decoded, _, err = other.settings()
			}
			if early, ok := other.decoded.(SetUpStep); ok && err == nil {
				err = early.SetUp(p.Context(), other)
			}
			if err != nil {
				plan.setUp.err = step.Wrap(StartError(err))
				p.Fail(err)
				return
			}
		}
	}
}
