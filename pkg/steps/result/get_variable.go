package result

import (
	"fmt"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// GetVariable adds the values of variables to each row or, with no hop into it, makes one row of them.
type GetVariable struct {
	Fields []variableField `kettle:"fields>field"`
}

type variableField struct {
	Name      string   `kettle:"name" inject:"FIELDNAME"`                        // name of the field
	Text      string   `kettle:"variable,vars" inject:"VARIABLE"`                // its value, such as ${NAME}
	Type      row.Type `kettle:"type" inject:"FIELDTYPE"`                        // its type
	Mask      string   `kettle:"format" inject:"FIELDFORMAT"`                    // number or date mask
	Currency  string   `kettle:"currency" inject:"CURRENCY"`                     // currency symbol
	Decimal   string   `kettle:"decimal" inject:"DECIMAL"`                       // decimal symbol
	Grouping  string   `kettle:"group" inject:"GROUP"`                           // grouping symbol
	Length    int      `kettle:"length" default:"-1" inject:"FIELDLENGTH"`       // -1 for that of the step's longest value
	Precision int      `kettle:"precision" default:"-1" inject:"FIELDPRECISION"` // decimals; -1 for none
	Trim      row.Trim `kettle:"trim_type" inject:"TRIMTYPE"`                    // ends to take white space from
}

func init() { trans.Register[GetVariable]("GetVariable", "Get variables") }

// Plan implements [trans.Step].
func (s *GetVariable) Plan(p *trans.Planner) (engine.Operator, error) {
	longest := -1
	for _, v := range s.Fields {
		longest = max(longest, row.Length(v.Text))
	}
	e := p.Edit()
	kernels := make([]trans.Kernel, len(s.Fields))
	for n, v := range s.Fields {
		f := v.field(longest)
		kernels[n] = v.kernel(p, f)
		e.Add(f, kernels[n])
	}
	if p.HasInput() {
		return e.Operator(), nil
	}
	p.Output(e.Columns.Fields())
	return func(t *engine.Task) error {
		var bad row.Faults
		b := row.Batch{Len: 1, Columns: make([]*row.Vector, len(kernels))}
		for n, kernel := range kernels {
			b.Columns[n] = kernel(b, &bad)
		}
		if len(bad) > 0 {
			return fmt.Errorf("field %q: %w", bad[0].Field, bad[0].Err)
		}
		t.Counters.Read.Add(1)
		return t.Send(b)
	}, nil
}

func (v *variableField) field(longest int) row.Field {
	spec := trans.FieldSpec{
		Name: v.Name, Type: v.Type, Mask: v.Mask, Currency: v.Currency, Decimal: v.Decimal, Grouping: v.Grouping,
		Length: v.Length, Precision: v.Precision,
	}
	f := spec.Field()
	if f.Trim, f.Cuts = v.Trim, v.Length >= 0; !f.Cuts {
		f.Length = longest
	}
	return f
}

// kernel repeats the value. One that does not convert is a fault only once there is a row, as in Kettle.
func (v *variableField) kernel(p *trans.Planner, f row.Field) trans.Kernel {
	if f.Type == row.String {
		return trans.Repeating(f.Type, row.Text(v.Trim.Apply(v.Text)))
	}
	value, err := p.Rules.Parse(f, v.Text)
	if err == nil {
		return trans.Repeating(f.Type, value)
	}
	p.Warn(fmt.Errorf("field %q: %w", f.Name, err))
	return func(b row.Batch, bad *row.Faults) *row.Vector {
		for i := range b.Len {
			bad.Add(i, f.Name, err)
		}
		return row.Repeat(f.Type, row.Value{}, b.Len)
	}
}
