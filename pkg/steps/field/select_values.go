package field

import (
	"cmp"
	"errors"
	"slices"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// SelectValues picks, orders and renames fields, then removes fields, then changes their types and formats.
type SelectValues struct {
	Select []selection `kettle:"fields>field"`
	Rest   bool        `kettle:"fields>select_unspecified" inject:"SELECT_UNSPECIFIED"` // the other fields follow, by name
	Remove []removal   `kettle:"fields>remove"`
	Change []change    `kettle:"fields>meta"`
}

type selection struct {
	Name      string `kettle:"name" inject:"FIELD_NAME"`                        // field to keep
	Rename    string `kettle:"rename" inject:"FIELD_RENAME"`                    // its new name
	Length    int    `kettle:"length" default:"-2" inject:"FIELD_LENGTH"`       // its new length; -2 keeps it
	Precision int    `kettle:"precision" default:"-2" inject:"FIELD_PRECISION"` // its new precision; -2 keeps it
}

type removal struct {
	Name string `kettle:"name" inject:"REMOVE_NAME"` // field to remove
}

type change struct {
	Name          string   `kettle:"name" inject:"META_NAME"`                                         // field to change
	Rename        string   `kettle:"rename" inject:"META_RENAME"`                                     // its new name
	Type          row.Type `kettle:"type" inject:"META_TYPE"`                                         // type to convert to
	Length        int      `kettle:"length" default:"-2" inject:"META_LENGTH"`                        // new length; -2 keeps it
	Precision     int      `kettle:"precision" default:"-2" inject:"META_PRECISION"`                  // new precision; -2 keeps it
	Storage       string   `kettle:"storage_type" inject:"META_STORAGE_TYPE"`                         // normal decodes lazily read text
	Mask          string   `kettle:"conversion_mask" inject:"META_CONVERSION_MASK"`                   // number or date mask
	LenientDate   bool     `kettle:"date_format_lenient" inject:"META_DATE_FORMAT_LENIENT"`           // 32 January is 1 February
	Locale        string   `kettle:"date_format_locale" inject:"META_DATE_FORMAT_LOCALE"`             // language of dates
	Zone          string   `kettle:"date_format_timezone" inject:"META_DATE_FORMAT_TIMEZONE"`         // time zone of dates
	LenientNumber bool     `kettle:"lenient_string_to_number" inject:"META_LENIENT_STRING_TO_NUMBER"` // text may follow a number
	Encoding      string   `kettle:"encoding" inject:"META_ENCODING"`                                 // between String and Binary
	Decimal       string   `kettle:"decimal_symbol" inject:"META_DECIMAL"`                            // decimal symbol
	Grouping      string   `kettle:"grouping_symbol" inject:"META_GROUPING"`                          // grouping symbol
	Currency      string   `kettle:"currency_symbol" inject:"META_CURRENCY"`                          // currency symbol
}

// unchanged is the length or precision that leaves a field's own.
const unchanged = -2

func init() { trans.Register[SelectValues]("SelectValues", "Select values") }

// Plan implements [trans.Step].
func (s *SelectValues) Plan(p *trans.Planner) (engine.Operator, error) {
	if len(s.Select)+len(s.Remove)+len(s.Change) == 0 {
		return nil, trans.StartError(errors.New("it names no field to select, remove or change"))
	}
	p.ErrorCode("SELECT001")
	e := p.Edit()
	if len(s.Select) > 0 {
		s.pick(p, e)
	}
	for _, r := range s.Remove {
		e.Drop(e.Find(r.Name))
	}
	s.changeAll(p, e)
	return e.Operator(), nil
}

func (s *SelectValues) pick(p *trans.Planner, e *trans.Edit) {
	var picked, rest trans.Columns
	names := map[string]bool{}
	for _, f := range s.Select {
		c, name := e.Find(f.Name), cmp.Or(f.Rename, f.Name)
		if names[name] {
			p.Failf("field %q is selected twice; rename one of them", name)
		}
		names[name] = true
		rename(&c.Field, f.Rename)
		resize(&c.Field, f.Length, f.Precision)
		picked = append(picked, c)
	}
	if s.Rest {
		rest = slices.DeleteFunc(e.Columns, func(c trans.Column) bool {
			return slices.ContainsFunc(s.Select, func(f selection) bool { return c.Is(f.Name) })
		})
		slices.SortFunc(rest, func(a, b trans.Column) int { return row.CompareText(a.Name, b.Name) })
	}
	e.Columns = nil
	for _, c := range append(picked, rest...) {
		e.Append(c)
	}
}

// changeAll finds every field before it renames any, so that two fields may swap names.
func (s *SelectValues) changeAll(p *trans.Planner, e *trans.Edit) {
	changed := slices.Clone(e.Columns)
	var renamed []int
	for n := range s.Change {
		m := &s.Change[n]
		if slices.ContainsFunc(s.Change[:n], func(earlier change) bool { return earlier.Name == m.Name }) {
			p.Failf("the metadata of field %q is changed twice", m.Name)
		}
		c := m.apply(p, e, e.Find(m.Name))
		if at := e.Position(m.Name); at >= 0 {
			if changed[at] = c; m.Rename != "" {
				renamed = append(renamed, at)
			}
		}
	}
	for _, at := range renamed {
		changed[at].Name = slices.Delete(changed.Fields(), at, at+1).FreeName(changed[at].Name)
	}
	e.Columns = changed
}

func (m *change) apply(p *trans.Planner, e *trans.Edit, c trans.Column) trans.Column {
	rename(&c.Field, m.Rename)
	c.Format = row.Format{
		Mask: cmp.Or(m.Mask, c.Mask), Decimal: cmp.Or(m.Decimal, c.Decimal), Grouping: cmp.Or(m.Grouping, c.Grouping),
		Currency: cmp.Or(m.Currency, c.Currency), Encoding: cmp.Or(m.Encoding, c.Encoding), Trim: c.Trim,
		Locale: m.Locale, Zone: m.Zone, LenientDate: m.LenientDate, LenientNumber: m.LenientNumber,
	}
	if m.Type != row.None && m.Type != c.Type {
		c = e.Compute(m.converted(p, c.Field), p.As(e.Bind(c), m.Type))
	} else if m.Storage == "normal" {
		c = e.Bind(c)
		c.Lazy = false
	}
	resize(&c.Field, m.Length, m.Precision)
	return c
}

// converted gives the field after its change of type.
func (m *change) converted(p *trans.Planner, f row.Field) row.Field {
	if !p.Vars.Enabled("KETTLE_COMPATIBILITY_SELECT_VALUES_TYPE_CHANGE_USES_TYPE_DEFAULTS") {
		return f.As(m.Type)
	}
	fresh := p.Rules.NewField(f.Name, m.Type)
	f.Mask, f.Trim = cmp.Or(m.Mask, fresh.Mask), row.TrimNone
	f.Decimal, f.Grouping, f.Currency, f.Encoding = m.Decimal, m.Grouping, m.Currency, m.Encoding
	fresh.Format = f.Format
	return fresh
}

func rename(f *row.Field, name string) {
	if name != "" && name != f.Name {
		f.Name, f.Origin = name, ""
	}
}

func resize(f *row.Field, length, precision int) {
	if length != unchanged {
		f.Length, f.Cuts, f.Origin = length, length > 0, ""
	}
	if precision != unchanged {
		f.Precision, f.Origin = precision, ""
	}
}
