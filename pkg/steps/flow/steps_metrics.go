package flow

import (
	"slices"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// StepsMetrics waits for other steps to finish, and gives a row of counts for each. An empty name leaves a field out.
type StepsMetrics struct {
	Steps    []measuredStep `kettle:"steps>step"`
	Name     string         `kettle:"stepnamefield,vars"`          // field for the step's name
	Type     string         `kettle:"stepidfield,vars"`            // field for its type
	Input    string         `kettle:"steplinesinputfield,vars"`    // field for the lines that it took from a file or table
	Output   string         `kettle:"steplinesoutputfield,vars"`   // field for the lines that it gave to one
	Read     string         `kettle:"steplinesreadfield,vars"`     // field for the rows that it received
	Updated  string         `kettle:"steplinesupdatedfield,vars"`  // field for the rows that it updated
	Written  string         `kettle:"steplineswrittentfield,vars"` // field for the rows that it sent
	Rejected string         `kettle:"steplineserrorsfield,vars"`   // field for the rows that it rejected
	Duration string         `kettle:"stepsecondsfield,vars"`       // field for the milliseconds that it ran
}

type measuredStep struct {
	Step     watchedStep `kettle:"."`
	Required bool        `kettle:"stepRequired"` // fail if there is no such step
}

func init() { trans.Register[StepsMetrics]("StepsMetrics", "Output steps metrics") }

// Plan implements [trans.Step].
func (s *StepsMetrics) Plan(p *trans.Planner) (engine.Operator, error) {
	if len(s.Steps) == 0 {
		return nil, errNoStepToWaitFor
	}
	file := p.Transformation()
	var awaited []*engine.Task
	for _, m := range s.Steps {
		if !m.Required && !slices.Contains(file.Steps, file.Step(m.Step.Name)) {
			continue
		}
		if task := m.Step.await(p, m.Required); task != nil {
			awaited = append(awaited, task)
		}
	}
	fields, wanted := s.fields(p)
	p.Output(fields)
	return func(t *engine.Task) error {
		out := t.NewRowWriter(fields)
		for _, other := range awaited {
			if err := t.Await(other); err != nil {
				return err
			}
			all := metricsOf(other, file.Step(other.Step).Type)
			values := make([]row.Value, len(wanted))
			for n, metric := range wanted {
				values[n] = all[metric]
			}
			t.Counters.Read.Add(1)
			if err := out.Write(values...); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

// fields also gives the position of each field's value among those of metricsOf.
func (s *StepsMetrics) fields(p *trans.Planner) (fields row.Fields, wanted []int) {
	const texts = 2
	for n, name := range []string{s.Name, s.Type, s.Input, s.Output, s.Read, s.Updated, s.Written, s.Rejected, s.Duration} {
		f := row.NewField(name, row.String)
		if n >= texts {
			f = p.Rules.NewCountField(name)
		}
		if name != "" {
			fields, wanted = fields.With(f), append(wanted, n)
		}
	}
	return fields, wanted
}

func metricsOf(t *engine.Task, stepType string) []row.Value {
	c := &t.Counters
	return []row.Value{
		row.Text(t.Step), row.Text(stepType), row.Int(c.Input.Load()), row.Int(c.Output.Load()), row.Int(c.Read.Load()),
		row.Int(c.Updated.Load()), row.Int(c.Written.Load()), row.Int(c.Rejected.Load()), row.Int(t.Elapsed().Milliseconds()),
	}
}
