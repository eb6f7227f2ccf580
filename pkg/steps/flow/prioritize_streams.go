package flow

import (
	"errors"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// PrioritizeStreams sends all the rows of each listed step in turn.
type PrioritizeStreams struct {
	Steps []prioritizedStep `kettle:"steps>step"`
}

type prioritizedStep struct {
	Name string `kettle:"name"` // step to read
}

func init() { trans.Register[PrioritizeStreams]("PrioritizeStreams", "Prioritize streams") }

// Plan implements [trans.Step].
func (s *PrioritizeStreams) Plan(p *trans.Planner) (engine.Operator, error) {
	if len(s.Steps) == 0 {
		return nil, errors.New("no step to read is listed")
	}
	var names []string
	for _, step := range s.Steps {
		names = append(names, step.Name)
	}
	inputs := namedInputs(p, names...)
	if p.Failed() {
		return nil, nil
	}
	return oneAfterAnother(p, inputs), nil
}
