package field

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// SetValueConstant gives fields that exist one value in every row.
type SetValueConstant struct {
	UseVariables bool       `kettle:"usevar" inject:"USE_VARIABLE"` // replace variables in the values
	Fields       []setValue `kettle:"fields>field"`
}

type setValue struct {
	Name  string `kettle:"name" inject:"FIELD_NAME"`               // name of the field
	Value string `kettle:"value" inject:"REPLACE_VALUE"`           // its new value
	Mask  string `kettle:"mask" inject:"REPLACE_MASK"`             // mask of the value; empty for the field's
	Empty bool   `kettle:"set_empty_string" inject:"EMPTY_STRING"` // the value is the empty string
}

func init() { trans.Register[SetValueConstant]("SetValueConstant", "Set field value to a constant") }

// Plan implements [trans.Step].
func (s *SetValueConstant) Plan(p *trans.Planner) (engine.Operator, error) {
	if len(s.Fields) == 0 {
		p.Failf("it names no field to set")
	}
	p.ErrorCode("SVC001")
	e := p.Edit()
	for n, set := range s.Fields {
		if slices.ContainsFunc(s.Fields[:n], func(earlier setValue) bool { return strings.EqualFold(earlier.Name, set.Name) }) {
			p.Failf("field %q is set twice", set.Name)
		}
		f, c := fieldValue(set), e.Find(set.Name)
		if s.UseVariables {
			var err error
			f.Value, err = p.Vars.Expand(f.Value)
			p.Fail(trans.Doubtful(err))
		}
		value, err := f.parse(p.Rules, c.Field)
		if err != nil {
			p.Warn(fmt.Errorf("field %q: %w", c.Name, err))
		}
		e.Replace(c, c.Field, func(b row.Batch, bad *row.Faults) *row.Vector {
			for i := 0; err != nil && i < b.Len; i++ {
				bad.Add(i, c.Name, err)
			}
			return row.Repeat(c.Type, value, b.Len)
		})
	}
	return e.Operator(), nil
}
