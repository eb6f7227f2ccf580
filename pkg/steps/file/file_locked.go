package file

import (
	"context"
	"strings"

	"github.com/gooseneck/gooseneck/internal/emit"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Locked tells whether the file that each row names is locked, which to Kettle means that it cannot be moved.
type Locked struct {
	NameField   string `kettle:"filenamefield"`      // the field with the name
	ResultField string `kettle:"resultfieldname"`    // the new Boolean field
	AddToResult bool   `kettle:"addresultfilenames"` // add the files to the result
}

func init() { trans.Register[Locked]("FileLocked", "Check if file is locked") }

// Plan implements [trans.Step].
func (s *Locked) Plan(p *trans.Planner) (engine.Operator, error) {
	p.ErrorCode("FileLocked001")
	e := emit.New(p, row.Fields{p.AnswerField(s.ResultField)}, true, s.NameField)
	return e.Operator(func(_ context.Context, texts []string) error {
		if strings.TrimSpace(texts[0]) == "" {
			return e.Add(row.Bool(false))
		}
		path, err := p.Env.Files.Resolve(texts[0])
		if err != nil {
			return err
		}
		if s.AddToResult {
			p.AddResultFile(path, run.GeneralFile, "File was checked by a file locked step")
		}
		return e.Add(row.Bool(path.Locked()))
	}), nil
}
