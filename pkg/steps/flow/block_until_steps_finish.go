package flow

import (
	"errors"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// BlockUntilStepsFinish holds its rows back until other steps have finished and their files are in place.
type BlockUntilStepsFinish struct {
	Steps []watchedStep `kettle:"steps>step"`
}

type watchedStep struct {
	Name string `kettle:"name"`   // step to wait for
	Copy int    `kettle:"copyNr"` // which of its copies, from 0
}

func init() {
	trans.Register[BlockUntilStepsFinish]("BlockUntilStepsFinish", "Block this step until steps finish")
}

var errNoStepToWaitFor = errors.New("no step to wait for is listed")

// Plan implements [trans.Step].
func (s *BlockUntilStepsFinish) Plan(p *trans.Planner) (engine.Operator, error) {
	if len(s.Steps) == 0 {
		return nil, errNoStepToWaitFor
	}
	in := p.Input()
	var awaited []*engine.Task
	for _, step := range s.Steps {
		awaited = append(awaited, step.await(p, true))
	}
	p.KeepsOrder()
	return func(t *engine.Task) error {
		for _, other := range awaited {
			if err := t.Await(other); err != nil {
				return err
			}
		}
		return in.Each(t.Send)
	}, nil
}

// await gives the task of the copy, or nil where there is none.
func (w watchedStep) await(p *trans.Planner, required bool) *engine.Task {
	copies := p.Await(w.Name)
	if w.Copy >= 0 && w.Copy < len(copies) {
		return copies[w.Copy]
	}
	if required && copies != nil {
		p.Failf("it waits for copy %d of %q, whose copies are numbered from 0 to %d", w.Copy, w.Name, len(copies)-1)
	}
	return nil
}
