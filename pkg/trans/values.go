package trans

import (
	"errors"
	"fmt"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// FieldSpec is the usual settings of a field that a step makes. Embed it in the item of a list of fields.
type FieldSpec struct {
	Name      string   `kettle:"name"`                   // name of the field
	Type      row.Type `kettle:"type"`                   // its type
	Mask      string   `kettle:"format"`                 // number or date mask
	Currency  string   `kettle:"currency"`               // currency symbol
	Decimal   string   `kettle:"decimal"`                // decimal symbol
	Grouping  string   `kettle:"group"`                  // grouping symbol
	Length    int      `kettle:"length" default:"-1"`    // length; -1 for none
	Precision int      `kettle:"precision" default:"-1"` // decimals; -1 for none
}

// Field gives the field. One with no type is a String.
func (s *FieldSpec) Field() row.Field {
	f := row.NewField(s.Name, s.Type)
	if f.Type == row.None {
		f.Type = row.String
	}
	f.Length, f.Precision = s.Length, s.Precision
	f.Format = row.Format{Mask: s.Mask, Currency: s.Currency, Decimal: s.Decimal, Grouping: s.Grouping}
	return f
}

// ReadSpec is the settings, but for its name, of a field that a reader takes from text, with the readers' injection keys.
type ReadSpec struct {
	Type      row.Type `kettle:"type" inject:"FIELD_TYPE"`                        // its type
	Mask      string   `kettle:"format" inject:"FIELD_FORMAT"`                    // number or date mask
	Currency  string   `kettle:"currency" inject:"FIELD_CURRENCY"`                // currency symbol
	Decimal   string   `kettle:"decimal" inject:"FIELD_DECIMAL"`                  // decimal symbol
	Grouping  string   `kettle:"group" inject:"FIELD_GROUP"`                      // grouping symbol
	Length    int      `kettle:"length" default:"-1" inject:"FIELD_LENGTH"`       // length; -1 for none
	Precision int      `kettle:"precision" default:"-1" inject:"FIELD_PRECISION"` // decimals; -1 for none
	Trim      row.Trim `kettle:"trim_type" inject:"FIELD_TRIM_TYPE"`              // ends from which to take white space
}

// Field gives the field, untrimmed: whether Trim stays on it differs from reader to reader.
func (s *ReadSpec) Field(name string) row.Field {
	spec := FieldSpec{
		Name: name, Type: s.Type, Mask: s.Mask, Currency: s.Currency, Decimal: s.Decimal, Grouping: s.Grouping,
		Length: s.Length, Precision: s.Precision,
	}
	return spec.Field()
}

// As gives the kernel that reads a bound column as another type, by the column's own format.
func (p *Planner) As(c Column, t row.Type) Kernel {
	convert := p.Converter(c.Field, t)
	return func(b row.Batch, bad *row.Faults) *row.Vector { return convert(c.In(b), bad) }
}

// MatchedText gives the kernel of the text by which Kettle matches a bound column with other texts. An Integer or a
// Number is spelt as in Java, a Date in one fixed form, and only the other types by the field's mask.
func (p *Planner) MatchedText(c Column) Kernel {
	switch c.Type {
	case row.Integer, row.Number:
		return func(b row.Batch, _ *row.Faults) *row.Vector { return row.Formatter(row.AppendPlain).Format(c.In(b)) }
	case row.Date:
		c.Format = row.Format{Mask: new(row.Rules).DefaultMask(row.Date)}
	}
	return p.As(c, row.String)
}

// Converter is [row.Rules.Converter], with its error noted.
func (p *Planner) Converter(from row.Field, to row.Type) row.Converter {
	convert, err := p.Rules.Converter(from, to)
	p.Fail(inField(from.Name, err))
	return convert
}

// Parser is [row.Rules.Parser], with its error noted.
func (p *Planner) Parser(f row.Field) row.Converter {
	parse, err := p.Rules.Parser(f)
	p.Fail(inField(f.Name, err))
	return parse
}

// Formatter is [row.Rules.Formatter], with its error noted.
func (p *Planner) Formatter(f row.Field) row.Formatter {
	format, err := p.Rules.Formatter(f)
	p.Fail(inField(f.Name, err))
	return format
}

// Constant reads a value of the settings in the format of a field, with its error noted.
func (p *Planner) Constant(f row.Field, text string) row.Value {
	value, err := p.Rules.Parse(f, text)
	if err != nil {
		p.Fail(fmt.Errorf("field %q: %w", f.Name, err))
	}
	return value
}

// Repeating gives the kernel of a column that holds one value.
func Repeating(t row.Type, value row.Value) Kernel {
	return func(b row.Batch, _ *row.Faults) *row.Vector { return row.Repeat(t, value, b.Len) }
}

// NeverNull gives the kernel for which a null is a fault of the field, with the given cause.
func (k Kernel) NeverNull(field string, cause error) Kernel {
	return func(b row.Batch, bad *row.Faults) *row.Vector {
		v := k(b, bad)
		for i, null := range v.Nulls() {
			if null {
				bad.Add(i, field, cause)
			}
		}
		return v
	}
}

// FirstText gives the way to read a bound column of a batch's first row, in its own format. A null is empty.
func (p *Planner) FirstText(c Column) func(row.Batch) string {
	format := p.Formatter(c.Field)
	return func(b row.Batch) string {
		if c.In(b).IsNull(0) {
			return ""
		}
		return string(format(nil, c.In(b), 0))
	}
}

// AnswerField gives the Boolean field in which a step answers its question about each row. It must have a name.
func (p *Planner) AnswerField(name string) row.Field {
	if name == "" {
		p.Fail(StartError(errors.New("the field for the result is not named")))
	}
	return row.NewField(name, row.Boolean)
}
