package flow

import (
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// DetectEmptyStream sends one row of nulls if no row reaches it, and otherwise nothing.
type DetectEmptyStream struct{}

func init() { trans.Register[DetectEmptyStream]("DetectEmptyStream", "Detect empty stream") }

// Plan implements [trans.Step].
func (*DetectEmptyStream) Plan(p *trans.Planner) (engine.Operator, error) {
	p.MakesRows()
	in := p.Input()
	fields := in.Fields()
	return func(t *engine.Task) error {
		if err := in.Each(func(row.Batch) error { return nil }); err != nil || t.Counters.Read.Load() > 0 {
			return err
		}
		return t.Send(row.NullRows(fields, 1))
	}, nil
}
