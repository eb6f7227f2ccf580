package document

import (
	"github.com/gooseneck/gooseneck/internal/cube"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// CubeInput reads the rows, with their fields, that Serialize to file wrote here or in Kettle.
type CubeInput struct {
	Name        string `kettle:"file>name,vars"`    // the file
	Limit       int64  `kettle:"limit,vars"`        // the most rows; 0 for all
	AddToResult bool   `kettle:"addfilenameresult"` // add the file to the result
}

func init() { trans.Register[CubeInput]("CubeInput", "De-serialize from file") }

// Plan implements [trans.Step].
func (s *CubeInput) Plan(p *trans.Planner) (engine.Operator, error) {
	format := tableFormat(func(_ files.Path, in *files.Input) (tableFile, error) {
		r, err := cube.NewReader(in, p.Rules)
		if err != nil {
			return tableFile{}, err
		}
		return tableFile{fields: r.Fields, read: r.Read}, nil
	})
	path := p.Path(s.Name)
	fields := format.fieldsOf(p, path)
	p.Output(fields)
	return func(t *engine.Task) error {
		return format.with(path, func(table tableFile) error {
			if err := sameFields(path, fields, table.fields); err != nil {
				return err
			}
			if s.AddToResult {
				p.AddResultFile(path, run.GeneralFile, "")
			}
			return (&tableRows{limit: s.Limit}).each(t, path, table, t.Send)
		})
	}, nil
}
