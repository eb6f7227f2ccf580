package field

import (
	"cmp"
	"slices"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// IfNull replaces nulls: in the listed fields, in the fields of the listed types, or else in all fields.
type IfNull struct {
	ByField bool         `kettle:"selectFields" inject:"SELECT_FIELDS"`                  // go by the list of fields
	ByType  bool         `kettle:"selectValuesType" inject:"SELECT_VALUES_TYPE"`         // go by the list of types
	Value   string       `kettle:"replaceAllByValue,vars" inject:"REPLACE_ALL_BY_VALUE"` // the value for all fields
	Mask    string       `kettle:"replaceAllMask,vars" inject:"REPLACE_ALL_MASK"`        // its mask, for dates
	Empty   bool         `kettle:"setEmptyStringAll" inject:"SET_EMPTY_STRING_ALL"`      // it is the empty string
	Fields  []fieldValue `kettle:"fields>field"`
	Types   []typeValue  `kettle:"valuetypes>valuetype"`
}

type fieldValue struct {
	Name  string `kettle:"name" inject:"FIELD_NAME"`                   // name of the field
	Value string `kettle:"value,vars" inject:"REPLACE_VALUE"`          // the value for its nulls
	Mask  string `kettle:"mask,vars" inject:"REPLACE_MASK"`            // mask of the value; empty for the field's
	Empty bool   `kettle:"set_empty_string" inject:"SET_EMPTY_STRING"` // the value is the empty string
}

type typeValue struct {
	Type  row.Type `kettle:"name" inject:"TYPE_NAME"`                              // the type
	Value string   `kettle:"value,vars" inject:"TYPE_REPLACE_VALUE"`               // the value for its nulls
	Mask  string   `kettle:"mask,vars" inject:"TYPE_REPLACE_MASK"`                 // mask of the value; empty for each field's
	Empty bool     `kettle:"set_type_empty_string" inject:"SET_TYPE_EMPTY_STRING"` // the value is the empty string
}

func init() { trans.Register[IfNull]("IfNull", "If field value is null") }

// Plan implements [trans.Step].
func (s *IfNull) Plan(p *trans.Planner) (engine.Operator, error) {
	p.ErrorCode("IFNULL001")
	e := p.Edit()
	for _, f := range s.fields(p, e.Columns) {
		c := e.Find(f.Name)
		// A value that does not suit a field is a fault only where there is a null to replace.
		value, err := f.parse(p.Rules, c.Field)
		if err == nil && !value.Valid {
			continue
		}
		table := row.Repeat(c.Type, value, 1)
		e.Replace(e.Bind(c), c.Field, func(b row.Batch, bad *row.Faults) *row.Vector {
			v := c.In(b)
			picks := pickNulls(p.Rules, v)
			if picks == nil {
				return v
			}
			if err != nil {
				for i, pick := range picks {
					if pick == 0 {
						bad.Add(i, c.Name, err)
					}
				}
			}
			return v.Overlay(table, picks)
		})
	}
	return e.Operator(), nil
}

// fields spells out, for each way of choosing them, which field gets which value.
func (s *IfNull) fields(p *trans.Planner, columns trans.Columns) []fieldValue {
	switch {
	case s.ByField && len(s.Fields) == 0:
		p.Failf("it goes by a list of fields, and that is empty")
	case s.ByField:
		return s.Fields
	case s.ByType && len(s.Types) == 0:
		p.Failf("it goes by a list of types, and that is empty")
	}
	var fields []fieldValue
	for _, c := range columns {
		f := fieldValue{Name: c.Name}
		switch {
		case s.ByType:
			for _, t := range s.Types {
				if t.Type == c.Type {
					f.Value, f.Mask, f.Empty = t.Value, t.Mask, t.Empty
				}
			}
		case c.Type.IsTime():
			f.Value, f.Mask = s.Value, s.Mask
		default:
			f.Value, f.Empty = s.Value, s.Empty
		}
		fields = append(fields, f)
	}
	return fields
}

// parse reads the value for a field.
func (f *fieldValue) parse(rules *row.Rules, field row.Field) (row.Value, error) {
	if f.Empty || f.Value == "" {
		return row.Value{Valid: f.Empty && field.Type == row.String}, nil
	}
	field.Mask = cmp.Or(f.Mask, field.Mask)
	return rules.Parse(field, f.Value)
}

// pickNulls gives 0 for each null and -1 for each other row, or nil when nothing is null.
func pickNulls(rules *row.Rules, v *row.Vector) []int32 {
	var picks []int32
	pick := func(i int) {
		if picks == nil {
			picks = slices.Repeat([]int32{-1}, v.Len())
		}
		picks[i] = 0
	}
	for i, null := range v.Nulls() {
		if null {
			pick(i)
		}
	}
	if _, spans := v.Spans(); v.Type() == row.String && !rules.EmptyIsValue {
		for i, span := range spans {
			if span.Start == span.End {
				pick(i)
			}
		}
	}
	return picks
}
