package document

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/workbook"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

const storedKinds = workbook.Boolean + 1

// sheetColumn gathers the cells of a column by their kind, so that each kind is converted in one go.
type sheetColumn struct {
	excelInputField
	field      row.Field
	rules      *row.Rules
	strict     bool
	calendar   *calendar.Calendar
	converters [storedKinds]row.Converter

	byKind [storedKinds]*row.Builder
	refs   []row.Ref // Batch is the kind, or -1

	repeater row.Repeater
}

func newSheetColumn(p *trans.Planner, spec excelInputField, strict bool) *sheetColumn {
	return &sheetColumn{
		excelInputField: spec, field: spec.Field(), rules: p.Rules, strict: strict, calendar: calendar.In(time.Local),
		repeater: row.Repeater{On: spec.Repeat, OverEmpty: !p.Rules.EmptyIsValue},
	}
}

func typeOfKind(kind workbook.Kind) row.Type {
	return [storedKinds]row.Type{row.None, row.String, row.Number, row.Date, row.Boolean}[kind]
}

func (c *sheetColumn) add(cell *workbook.Cell) {
	if cell.Kind == workbook.Empty {
		c.refs = append(c.refs, row.Ref{Batch: -1})
		return
	}
	values := c.byKind[cell.Kind]
	if values == nil {
		values = row.NewBuilder(typeOfKind(cell.Kind), cap(c.refs))
		c.byKind[cell.Kind] = values
	}
	c.refs = append(c.refs, row.Ref{Batch: int32(cell.Kind), Row: int32(values.Len())})
	switch cell.Kind {
	case workbook.Text:
		values.AppendText(c.Trim.Apply(cell.Text))
	case workbook.Number:
		values.AppendFloat(cell.Number)
	case workbook.Date:
		values.AppendInt(c.calendar.Instant(int64(cell.Number)))
	default:
		values.AppendInt(int64(cell.Number))
	}
}

// take gives the values of the cells so far, and starts again.
func (c *sheetColumn) take() (*row.Vector, row.Faults) {
	defer func() { c.byKind, c.refs = [storedKinds]*row.Builder{}, c.refs[:0] }()
	var bad row.Faults
	parts := make([]row.Batch, storedKinds)
	for kind, values := range c.byKind {
		if values == nil {
			parts[kind] = row.NullRows(row.Fields{c.field}, 0)
			continue
		}
		var faults row.Faults
		converted := c.convert(workbook.Kind(kind), values.Vector(), &faults)
		if converted.Len() == len(c.refs) {
			return converted, faults
		}
		parts[kind] = row.Batch{Columns: []*row.Vector{converted}, Len: converted.Len()}
		faults.Sort()
		for i := 0; len(faults) > 0; {
			i += slices.Index(c.refs[i:], row.Ref{Batch: int32(kind), Row: int32(faults[0].Row)})
			bad.Add(i, c.field.Name, faults[0].Err)
			faults = faults[1:]
		}
	}
	return row.Gather(parts, c.refs).Columns[0], bad
}

func (c *sheetColumn) convert(kind workbook.Kind, v *row.Vector, bad *row.Faults) *row.Vector {
	from, to := typeOfKind(kind), c.field.Type
	if from == to {
		return v
	}
	if c.strict && !fitsStrictly(from, to) {
		for i := range v.Len() {
			if !c.rules.IsNull(v, i) {
				bad.Add(i, c.field.Name, fmt.Errorf("the cell holds a %s, the field is a %s, and types are strict", from, to))
			}
		}
	}
	if from == row.String && to.IsNumeric() && c.Decimal == "" && c.Grouping == "" {
		v = c.refuseDecimalCommas(v, bad)
	}
	if c.converters[kind] == nil {
		// Only now is it known that the column has such cells, for which its mask may make no sense.
		convert, err := c.compile(from)
		if err != nil {
			for i := range v.Len() {
				bad.Add(i, c.field.Name, err)
			}
			return row.Repeat(to, row.Value{}, v.Len())
		}
		c.converters[kind] = convert
	}
	return c.converters[kind](v, bad)
}

// refuseDecimalCommas nulls the texts such as 12,5, which would be read as 125 since a comma may group digits anywhere.
func (c *sheetColumn) refuseDecimalCommas(v *row.Vector, bad *row.Faults) *row.Vector {
	sound := make([]int32, v.Len())
	for i := range v.Len() {
		text := v.Text(i)
		sound[i] = int32(i)
		after := text[strings.LastIndexByte(text, ',')+1:]
		if digits := len(after) - len(strings.TrimLeft(after, "0123456789")); len(after) < len(text) && digits != 0 && digits != 3 {
			bad.Add(i, c.field.Name, fmt.Errorf(`the cell holds the text %s (is the decimal symbol ","?)`, row.Quote(text)))
			sound[i] = -1
		}
	}
	return v.Take(sound)
}

func fitsStrictly(from, to row.Type) bool {
	switch from {
	case row.String:
		return to != row.Boolean && to != row.Date && to != row.Integer && to != row.Number
	case row.Number:
		return to == row.String || to.IsNumeric()
	}
	return to == row.String || from == row.Date && to == row.Timestamp
}

func (c *sheetColumn) compile(from row.Type) (row.Converter, error) {
	source := row.NewField(c.field.Name, from)
	source.Format = c.field.Format
	if from != row.Number || !c.field.Type.IsTime() {
		return c.rules.Converter(source, c.field.Type)
	}
	// Kettle takes the number for milliseconds. Under a mask such as yyyyMMdd it is the digits of the date.
	parse, err := c.rules.Converter(source.As(row.String), c.field.Type)
	isDigits := source.Mask != "" && strings.Trim(source.Mask, "yMdHmsS") == ""
	return func(v *row.Vector, bad *row.Faults) *row.Vector {
		digits := row.NewBuilder(row.String, v.Len())
		for i, x := range v.Floats() {
			if !isDigits || x != math.Trunc(x) {
				bad.Add(i, c.field.Name, fmt.Errorf("the cell holds the number %v, not a date: "+
					"format the cell as a date, or give the field a mask such as yyyyMMdd", x))
				digits.AppendNull()
				continue
			}
			digits.EndText(fmt.Appendf(digits.Buffer(), "%0*.0f", len(source.Mask), x))
		}
		return parse(digits.Vector(), bad)
	}, err
}
