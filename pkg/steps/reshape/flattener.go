package reshape

import (
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Flattener makes one row of every so many rows, with their values of one field side by side. The other fields come
// from the last of those rows, and the last row is filled up with nulls.
type Flattener struct {
	Source  string `kettle:"field_name"` // field to flatten
	Targets []struct {
		Name string `kettle:"name"` // new field; there is one for each of the rows
	} `kettle:"fields>field"`
}

func init() { trans.Register[Flattener]("Flattener,Flatterner", "Row flattener") }

// Plan implements [trans.Step].
func (s *Flattener) Plan(p *trans.Planner) (engine.Operator, error) {
	in := p.Input()
	source := in.Find(s.Source)
	f := flattening{source, trans.Without(in.Fields(), trans.Columns{source}), len(s.Targets)}
	if f.width == 0 {
		p.Failf("no target fields are named")
	}
	fields := f.kept.Fields()
	for _, target := range s.Targets {
		fields = fields.With(source.CopyAs(target.Name))
	}
	p.Output(fields)
	p.KeepsOrder()
	in.CarryOnly(f.kept)

	return func(t *engine.Task) error {
		var rest row.Batch // too few rows for a whole one
		err := in.Each(func(b row.Batch) error {
			if rest.Len > 0 {
				n := min(f.width-rest.Len, b.Len)
				if rest, b = row.Concat([]row.Batch{rest, b.Slice(0, n)}), b.Slice(n, b.Len); rest.Len < f.width {
					return nil
				}
				if err := t.Send(f.flatten(rest)); err != nil {
					return err
				}
			}
			whole := b.Len - b.Len%f.width
			rest = b.Slice(whole, b.Len)
			return t.Send(f.flatten(b.Slice(0, whole)))
		})
		if err != nil || rest.Len == 0 {
			return err
		}
		return t.Send(f.flatten(rest))
	}, nil
}

type flattening struct {
	source trans.Column
	kept   trans.Columns
	width  int
}

func (f flattening) flatten(b row.Batch) row.Batch {
	rows := make([]int32, (b.Len+f.width-1)/f.width)
	for n := range rows {
		rows[n] = int32(min((n+1)*f.width, b.Len) - 1)
	}
	flat := f.kept.In(b).Take(rows)
	for target := range f.width {
		for n := range rows {
			if rows[n] = int32(n*f.width + target); int(rows[n]) >= b.Len {
				rows[n] = -1
			}
		}
		flat.Columns = append(flat.Columns, f.source.In(b).Take(rows))
	}
	return flat
}
