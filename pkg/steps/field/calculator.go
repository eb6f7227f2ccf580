package field

import (
	"cmp"
	"slices"

	"github.com/gooseneck/gooseneck/internal/calc"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Calculator adds fields that are functions of others, including those that it computed before.
type Calculator struct {
	FailIfNoFile bool          `kettle:"failIfNoFile"` // a function of a file fails when that is missing
	Calculations []calculation `kettle:"calculation"`
}

type calculation struct {
	Name      string   `kettle:"field_name"`                   // new field
	Function  string   `kettle:"calc_type" default:"-"`        // function, such as ADD or YEAR_OF_DATE
	A         string   `kettle:"field_a"`                      // first operand; for CONSTANT, the value
	B         string   `kettle:"field_b"`                      // second operand
	C         string   `kettle:"field_c"`                      // third operand
	Type      row.Type `kettle:"value_type"`                   // type to convert the result to
	Length    int      `kettle:"value_length" default:"-1"`    // length; -1 for none
	Precision int      `kettle:"value_precision" default:"-1"` // decimals; -1 for none
	Temporary bool     `kettle:"remove"`                       // leave the field out of the output
	Mask      *string  `kettle:"conversion_mask"`              // number or date mask
	Decimal   string   `kettle:"decimal_symbol"`               // decimal symbol
	Grouping  string   `kettle:"grouping_symbol"`              // grouping symbol
	Currency  string   `kettle:"currency_symbol"`              // currency symbol
}

func init() { trans.Register[Calculator]("Calculator", "Calculator") }

// Plan implements [trans.Step].
func (s *Calculator) Plan(p *trans.Planner) (engine.Operator, error) {
	e := p.Edit()
	given := slices.Clone(e.Columns)
	var kept trans.Columns
	for n, c := range s.Calculations {
		if c.Name == "" {
			p.Failf("calculation %d has no name for its field", n+1)
		}
		column := e.Compute(calc.Call{
			Planner: p, Function: c.Function, A: c.A, B: c.B, C: c.C, Find: e.Column, Result: c.field(), NeedsFiles: s.FailIfNoFile,
		}.Compile())
		if e.Append(column); !c.Temporary {
			kept = append(kept, column)
		}
	}
	// The names are given again, because a temporary field takes none in the output.
	e.Columns = given
	for _, column := range kept {
		e.Append(column)
	}
	return e.Operator(), nil
}

func (c calculation) field() row.Field {
	f := row.NewField(c.Name, c.Type)
	f.Length, f.Precision, f.Cuts = c.Length, c.Precision, c.Length > 0
	f.Format = row.Format{Decimal: c.Decimal, Grouping: c.Grouping, Currency: c.Currency}
	switch {
	case c.Mask != nil:
		f.Mask = *c.Mask
	case c.Type == row.Integer || c.Type == row.Number: // files from before masks had these
		f.Mask, f.Decimal, f.Grouping = "0", cmp.Or(c.Decimal, "."), cmp.Or(c.Grouping, ",")
		if c.Type == row.Number {
			f.Mask = "0.0"
		}
	}
	return f
}
