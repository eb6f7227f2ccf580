package nested

import (
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Injector is where rows enter from Single threader or ETL metadata injection, with the fields that they have there.
// The fields listed here count only when it gets no rows from outside.
type Injector struct {
	Fields []listedField `kettle:"fields>field"`
}

func init() { trans.Register[Injector]("Injector", "Injector") }

// Plan implements [trans.Step].
func (s *Injector) Plan(p *trans.Planner) (engine.Operator, error) {
	switch {
	case p.HasInput():
		return p.PassOn(), nil
	case p.Checking():
		p.OutputUnknown()
	default:
		p.Output(fieldsOf(s.Fields))
	}
	return func(*engine.Task) error { return nil }, nil
}

func (s *Injector) arrange(_ *trans.Planner, rows feed) (row.Fields, []int) {
	if rows.absent {
		return fieldsOf(s.Fields), nil
	}
	return rows.fields, nil
}
