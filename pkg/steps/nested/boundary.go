package nested

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// feed is rows on their way into a child.
type feed struct {
	fields  row.Fields
	unknown bool // a check cannot tell the fields
	absent  bool // no hop brings any, so the fields are those that the child declares
	each    func(ctx context.Context, use func(row.Batch) error) error
}

func feedFrom(in *trans.Input) feed {
	return feed{fields: in.Fields(), unknown: !in.FieldsKnown(), absent: len(in.From) == 0, each: in.EachUntil}
}

// entrance is a step that takes rows from outside its transformation.
type entrance interface {
	// arrange gives the fields that the step sends, and the columns that they come from, or nil to keep them all in place.
	arrange(p *trans.Planner, rows feed) (row.Fields, []int)
}

// into gives the step that runs in place of an entrance, and sends the rows.
func (f feed) into(node *trans.StepNode) trans.Step {
	return trans.StepFunc(func(p *trans.Planner) (engine.Operator, error) {
		step, _, err := node.Settings(p.Vars)
		if err != nil {
			return nil, trans.StartError(err)
		}
		door, ok := step.(entrance)
		if !ok {
			return nil, trans.StartError(fmt.Errorf("rows from outside can enter only by a Mapping input specification "+
				"or an Injector, and this step is a %s", node.Type))
		}
		if f.unknown {
			p.OutputUnknown()
			return nil, nil
		}
		fields, columns := door.arrange(p, f)
		p.Output(fields)
		p.KeepsOrder()
		p.Task().External = true
		return func(t *engine.Task) error {
			if p.Copy > 0 {
				return nil // as in Kettle, the first copy gets every row
			}
			return f.each(t.Context(), func(b row.Batch) error {
				if t.Counters.Read.Add(int64(b.Len)); columns != nil {
					b = b.Pick(columns)
				}
				return t.Send(b)
			})
		}, nil
	})
}

// enter gives the options that send rows into the step of a name.
func (f feed) enter(child *trans.Transformation, name string) (trans.Options, error) {
	node := child.Step(name)
	if !slices.Contains(child.Steps, node) {
		return trans.Options{}, trans.StartError(fmt.Errorf("rows are to enter at %q, and no such step runs in %s", name, child.Label))
	}
	return trans.Options{Replace: map[string]trans.Step{node.Name: f.into(node)}}, nil
}

// exit is rows on their way out of a child, over one outlet of the parent's step. Any number of tasks may share it.
type exit struct {
	mutex  sync.Mutex
	task   *engine.Task
	outlet *engine.Outlet
}

func mainExit(p *trans.Planner) *exit { return &exit{task: p.Task(), outlet: &p.Task().Main} }

// takeFrom sends on what a step of the child sends, through adapt if that is not nil.
func (e *exit) takeFrom(step *trans.PlannedStep, adapt adapter) {
	for _, task := range step.Tasks() {
		earlier := task.Tap
		task.External = true
		task.Tap = func(b row.Batch) (err error) {
			if earlier != nil {
				err = earlier(b)
			}
			if err == nil && adapt != nil {
				b, err = adapt(b)
			}
			if err != nil {
				return err
			}
			e.mutex.Lock()
			defer e.mutex.Unlock()
			return e.task.SendTo(e.outlet, b)
		}
	}
}

// leadsTo reports whether an enabled hop leads to the step of a name.
func leadsTo(p *trans.Planner, name string) bool {
	return slices.ContainsFunc(p.NextSteps(), func(next string) bool { return strings.EqualFold(next, name) })
}
