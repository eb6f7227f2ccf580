package field

import (
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// NullIf makes a field null where it has a given value.
type NullIf struct {
	Fields []nullValue `kettle:"fields>field"`
}

type nullValue struct {
	Name  string `kettle:"name" inject:"FIELDNAME"`   // name of the field
	Value string `kettle:"value" inject:"FIELDVALUE"` // the value, under the field's mask
}

func init() { trans.Register[NullIf]("NullIf", "Null if") }

// Plan implements [trans.Step].
func (s *NullIf) Plan(p *trans.Planner) (engine.Operator, error) {
	e := p.Edit()
	for _, f := range s.Fields {
		c := e.Column(f.Name)
		spelt := row.NewField(c.Name, c.Type)
		spelt.Mask = c.Mask
		value, compare := row.Repeat(c.Type, p.Constant(spelt, f.Value), 1), p.Rules.Comparer(c.Field)
		e.Replace(c, c.Field, func(b row.Batch, _ *row.Faults) *row.Vector {
			v, rows, found := c.In(b), make([]int32, b.Len), false
			for i := range rows {
				if rows[i] = int32(i); compare(v, i, value, 0) == 0 {
					rows[i], found = -1, true
				}
			}
			if !found {
				return v
			}
			return v.Take(rows)
		})
	}
	return e.Operator(), nil
}
