package result

import (
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// FilesToResult adds the file that each row names to the job's result, and passes the rows on.
type FilesToResult struct {
	Field string       `kettle:"filename_field"` // field that has the file's name
	Type  run.FileType `kettle:"file_type"`      // GENERAL, LOG, ERRORLINE, ERROR or WARNING
}

func init() { trans.Register[FilesToResult]("FilesToResult", "Set files in result") }

// Plan implements [trans.Step].
func (s *FilesToResult) Plan(p *trans.Planner) (engine.Operator, error) {
	in := p.Input()
	text := p.As(in.Column(s.Field), row.String)
	p.KeepsOrder()
	return func(*engine.Task) error {
		return in.MapInOrder(func(b row.Batch, bad *row.Faults) row.Batch {
			names := text(b, bad)
			for i := range b.Len {
				if path, err := p.Env.Files.Resolve(names.Text(i)); err != nil {
					bad.Add(i, s.Field, err)
				} else {
					p.AddResultFile(path, s.Type, "")
				}
			}
			return b
		})
	}, nil
}
