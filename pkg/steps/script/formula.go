package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/formula"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Formula computes fields by spreadsheet formulas, each of which sees the results of those before it.
type Formula struct {
	Formulas []formulaField `kettle:"formula"`
}

type formulaField struct {
	Name      string   `kettle:"field_name"`                   // new field
	Formula   string   `kettle:"formula_string"`               // such as IF([qty] > 9; [price] * 0.9; [price])
	Type      row.Type `kettle:"value_type"`                   // type of the new field
	Length    int      `kettle:"value_length" default:"-1"`    // length; -1 for none
	Precision int      `kettle:"value_precision" default:"-1"` // decimals; -1 for none
	Replaces  string   `kettle:"replace_field"`                // field that gets the result instead, and keeps its type
}

func init() { trans.Register[Formula]("Formula", "Formula") }

// Plan implements [trans.Step].
func (s *Formula) Plan(p *trans.Planner) (engine.Operator, error) {
	e := p.Edit()
	for n, item := range s.Formulas {
		f := p.Rules.NewField(item.Name, item.Type)
		if item.Replaces != "" {
			f = e.Find(item.Replaces).Field
			f.Origin = ""
		} else if item.Name == "" {
			p.Failf("formula %d names no field", n+1)
		}
		f.Length, f.Precision, f.Cuts = item.Length, item.Precision, item.Length > 0
		kernel, err := formula.Compile(item.Formula, formula.Scope{
			Rules: p.Rules, Names: e.Columns.Fields().Names(),
			Find: func(name string) trans.Column {
				// As in Kettle, a field that the step has yet to compute is null.
				if e.Position(name) < 0 && slices.ContainsFunc(s.Formulas[n:], func(later formulaField) bool {
					return later.Replaces == "" && strings.EqualFold(later.Name, name)
				}) {
					return trans.Column{}
				}
				return e.Column(name)
			},
		}, &f)
		if err != nil {
			p.Fail(fmt.Errorf("field %q: %w", f.Name, err))
		}
		if item.Replaces == "" {
			e.Add(f, kernel)
		} else {
			e.Replace(trans.Column{Field: f}, f, kernel)
		}
	}
	return e.Operator(), nil
}
