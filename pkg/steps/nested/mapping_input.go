package nested

import (
	"fmt"
	"slices"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// MappingInput is where the rows of a Mapping step enter the transformation that it runs. Fields that are not listed
// pass too.
type MappingInput struct {
	Fields []listedField `kettle:"fields>field"`
	Sorts  bool          `kettle:"fields>select_unspecified"` // put the listed fields first, and the rest in order of name
}

func init() { trans.Register[MappingInput]("MappingInput", "Mapping input specification") }

// Plan implements [trans.Step], for a transformation that is checked or run by itself.
func (s *MappingInput) Plan(p *trans.Planner) (engine.Operator, error) {
	if p.Checking() {
		p.OutputUnknown()
		return nil, nil
	}
	return nil, errNotFed
}

func (s *MappingInput) arrange(p *trans.Planner, rows feed) (row.Fields, []int) {
	listed := fieldsOf(s.Fields)
	if rows.absent {
		return listed, nil
	}
	if !s.Sorts {
		return rows.fields, nil
	}
	var columns, rest []int
	for _, f := range listed {
		if n := rows.fields.Index(f.Name); n >= 0 {
			columns = append(columns, n)
		} else {
			p.Fail(fmt.Errorf("the rows that enter have no field %q: rename one of theirs in the calling step", f.Name))
		}
	}
	for n := range rows.fields {
		if !slices.Contains(columns, n) {
			rest = append(rest, n)
		}
	}
	slices.SortStableFunc(rest, func(a, b int) int { return row.CompareText(rows.fields[a].Name, rows.fields[b].Name) })
	columns = append(columns, rest...)
	fields := make(row.Fields, len(columns))
	for n, column := range columns {
		fields[n] = rows.fields[column]
	}
	return fields, columns
}
