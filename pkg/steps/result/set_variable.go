package result

import (
	"errors"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// SetVariable sets variables from the fields of its one row, for what runs after the transformation.
// A second row is an error.
type SetVariable struct {
	Fields    []assignment `kettle:"fields>field"`
	Formatted bool         `kettle:"use_formatting"` // write numbers and dates by their fields' masks
}

type assignment struct {
	Field   string `kettle:"field_name"`                                                         // field that has the value
	Name    string `kettle:"variable_name"`                                                      // name of the variable
	Scope   string `kettle:"variable_type" oneof:"JVM,PARENT_JOB,GP_JOB,ROOT_JOB" default:"JVM"` // where it holds
	Default string `kettle:"default_value"`                                                      // its value when there is no row
}

func init() { trans.Register[SetVariable]("SetVariable", "Set variables") }

// Plan implements [trans.Step].
func (s *SetVariable) Plan(p *trans.Planner) (engine.Operator, error) {
	in := p.Input()
	columns, formats := make(trans.Columns, len(s.Fields)), make([]row.Formatter, len(s.Fields))
	for n, a := range s.Fields {
		if a.Name == "" {
			p.Failf("no variable is named for the field %q", a.Field)
		}
		if p.HasInput() {
			columns[n] = in.Column(a.Field)
			formats[n] = s.formatter(p, columns[n].Field)
		}
	}
	return func(t *engine.Task) error {
		var only row.Batch
		err := in.Each(func(b row.Batch) error {
			if b.Start+int64(b.Len) > 1 {
				return errors.New("a second row came, and variables can be set from only one")
			}
			only = b
			return nil
		})
		if err != nil {
			return err
		}
		if only.Len == 0 {
			return s.setDefaults(p)
		}
		for n, a := range s.Fields {
			var text []byte
			if v := columns[n].In(only); !v.IsNull(0) {
				text = formats[n](nil, v, 0)
			}
			if err := a.set(p, string(text)); err != nil {
				return err
			}
		}
		return t.Send(only)
	}, nil
}

func (s *SetVariable) formatter(p *trans.Planner, f row.Field) row.Formatter {
	switch {
	case s.Formatted:
	case f.Type == row.Integer || f.Type == row.Number:
		return row.AppendPlain
	case f.Type == row.Date:
		f.Format = row.Format{Mask: "yyyy/MM/dd HH:mm:ss.SSS"}
	}
	return p.Formatter(f)
}

func (s *SetVariable) setDefaults(p *trans.Planner) error {
	for _, a := range s.Fields {
		if a.Default == "" {
			continue
		}
		value, err := p.Vars.Expand(a.Default) // now, as it may refer to a variable that was just set
		if err == nil {
			err = a.set(p, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *assignment) set(p *trans.Planner, value string) error {
	reach := run.WholeRun
	switch a.Scope {
	case "PARENT_JOB":
		reach = run.ThisJob
	case "GP_JOB":
		reach = run.ParentJob
	case "ROOT_JOB":
		reach = run.RootJob
	}
	if err := p.SetVariable(a.Name, value, reach, variables.SetVariables); err != nil {
		return err
	}
	p.Log.Basicf("Set variable %s to value [%s]", a.Name, variables.Shown(a.Name, value))
	return nil
}
