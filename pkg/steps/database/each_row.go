package database

import (
	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// askEachRow gives the operator that sends each row on with the values that ask gives for it. A refusal rejects the row.
func askEachRow(p *trans.Planner, added row.Fields, ask func(t *engine.Task, one row.Batch) ([]row.Value, error)) engine.Operator {
	return askAhead(p, added, func(t *engine.Task, b row.Batch, i int) ([]row.Value, error) { return ask(t, b.Slice(i, i+1)) })
}

// askAhead is [askEachRow] for an ask that may look at the rows after row i.
func askAhead(p *trans.Planner, added row.Fields, ask func(t *engine.Task, b row.Batch, i int) ([]row.Value, error)) engine.Operator {
	in := p.Input()
	p.Output(in.Fields().With(added...))
	p.KeepsOrder()
	return func(t *engine.Task) error {
		out := t.NewExtender(added)
		return in.Each(func(b row.Batch) error {
			out.Begin(b)
			for i := range b.Len {
				values, err := ask(t, b, i)
				if err == nil {
					out.Add(i, values...)
				} else if database.IsRefusal(err) {
					err = &engine.BadRow{Err: err}
				}
				if err := t.Settle(b, i, err); err != nil {
					return err
				}
			}
			return out.Flush()
		})
	}
}
