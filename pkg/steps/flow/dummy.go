package flow

import (
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Dummy passes its rows on.
type Dummy struct{}

func init() { trans.Register[Dummy]("Dummy", "Dummy (do nothing)") }

// Plan implements [trans.Step].
func (*Dummy) Plan(p *trans.Planner) (engine.Operator, error) { return p.PassOn(), nil }
