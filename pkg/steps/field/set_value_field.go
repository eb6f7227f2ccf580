package field

import (
	"slices"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// SetValueField gives fields the values of other fields of the same type. Each line sees the lines before it.
type SetValueField struct {
	Fields []assignment `kettle:"fields>field"`
}

type assignment struct {
	To   string `kettle:"name,vars" inject:"FIELD_NAME"`                  // field to set
	From string `kettle:"replaceby,vars" inject:"REPLACE_BY_FIELD_VALUE"` // field whose value it gets
}

func init() { trans.Register[SetValueField]("SetValueField", "Set field value") }

// Plan implements [trans.Step].
func (s *SetValueField) Plan(p *trans.Planner) (engine.Operator, error) {
	p.ErrorCode("SetValueField001")
	e := p.Edit()
	for n, a := range s.Fields {
		if slices.ContainsFunc(s.Fields[:n], func(earlier assignment) bool { return earlier.To == a.To }) {
			p.Failf("field %q is set twice", a.To)
		}
		to, from := e.Find(a.To), e.Column(a.From)
		if to.Type != from.Type {
			p.Failf("the %s %q cannot be set from the %s %q; convert one of them first", to.Type, to.Name, from.Type, from.Name)
		}
		e.Replace(to, to.Field, func(b row.Batch, _ *row.Faults) *row.Vector { return from.In(b) })
	}
	return e.Operator(), nil
}
