package flow

import (
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Dummy passes its rows on.
type Dummy struct{}

func init() { trans.Register[Dummy]("Dummy", "Dummy (do nothing)") }

// Plan implements [trans.Step].
func (*Dummy) Plan(p *trans.Planner) (engine.Operator, error) {
	in := p.Input()
	p.KeepsOrder()
	return func(t *engine.Task) error { return in.Each(t.Send) }, nil
}
