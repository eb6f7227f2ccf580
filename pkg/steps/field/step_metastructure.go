package field

import (
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// StepMetastructure sends one row for each field of its input, once that has ended. With no input rows it sends none.
type StepMetastructure struct {
	Count      bool   `kettle:"outputRowcount"` // add the number of input rows
	CountField string `kettle:"rowcountField"`  // field for that number
}

func init() { trans.Register[StepMetastructure]("StepMetastructure", "Metadata structure of stream") }

// Plan implements [trans.Step].
func (s *StepMetastructure) Plan(p *trans.Planner) (engine.Operator, error) {
	in, field := p.Input(), p.Rules.NewField
	described := in.Fields()
	fields := row.Fields{
		field("Position", row.Integer), field("Fieldname", row.String), field("Comments", row.String), field("Type", row.String),
		field("Length", row.Integer), field("Precision", row.Integer), field("Origin", row.String),
	}
	if s.Count {
		fields = fields.With(field(s.CountField, row.Integer))
	}
	p.Output(fields)
	return func(t *engine.Task) error {
		var rows int64
		if err := in.Each(func(b row.Batch) error { rows += int64(b.Len); return nil }); err != nil || rows == 0 {
			return err
		}
		out := row.NewBatchBuilder(fields)
		for n, f := range described {
			out.Append([]row.Value{
				row.Int(int64(n + 1)), row.Text(f.Name), {}, row.Text(f.Type.String()),
				row.Int(int64(f.Length)), row.Int(shownPrecision(f)), row.Text(f.Origin), row.Int(rows),
			}[:len(fields)]...)
		}
		return t.Send(out.Batch())
	}, nil
}

// shownPrecision is as in Kettle, where some types have a fixed precision whatever was set.
func shownPrecision(f row.Field) int64 {
	switch f.Type {
	case row.Integer, row.Binary:
		return 0
	case row.String, row.Boolean:
		return -1
	default:
		return int64(f.Precision)
	}
}
