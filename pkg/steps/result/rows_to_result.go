package result

import (
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// RowsToResult makes its rows those of the job's result, even when it has none, and passes them on.
type RowsToResult struct{}

func init() { trans.Register[RowsToResult]("RowsToResult", "Copy rows to result") }

// Plan implements [trans.Step].
func (*RowsToResult) Plan(p *trans.Planner) (engine.Operator, error) {
	in := p.Input()
	fields := in.BindAll().Fields()
	p.KeepsOrder()
	return func(t *engine.Task) error {
		if err := p.AddResultRows(fields, row.Batch{}); err != nil {
			return err
		}
		return in.Each(func(b row.Batch) error {
			if err := p.AddResultRows(fields, b); err != nil {
				return err
			}
			return t.Send(b)
		})
	}, nil
}
