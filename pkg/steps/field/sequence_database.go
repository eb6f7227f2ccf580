package field

import (
	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// planDatabase takes one number for each row from a sequence, a batch in each round trip.
func (s *Sequence) planDatabase(p *trans.Planner) (engine.Operator, error) {
	in, db, number := p.Input(), dbstep.OpenToWrite(p, s.Connection), p.Rules.NewField(s.Field, row.Integer)
	sql, err := db.NextValueSQL(db.Table(s.Schema, s.Name))
	next := db.Prepare(sql, nil)
	p.Output(in.Fields().With(number))
	p.KeepsOrder()
	return func(t *engine.Task) error {
		return in.Each(func(b row.Batch) error {
			numbers, err := next.All(t.Context(), row.Batch{Len: b.Len}, database.Reading{As: row.Fields{number}})
			if err != nil {
				return dbstep.AtRow(b, err)
			}
			return t.Send(b.With(numbers.Rows.Columns...))
		})
	}, err
}
