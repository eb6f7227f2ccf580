package document

import (
	"github.com/gooseneck/gooseneck/internal/cube"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// CubeOutput writes rows with their fields in Kettle's own format, for De-serialize from file.
type CubeOutput struct {
	Name        string `kettle:"file>name,vars"`                // the file
	WaitForRows bool   `kettle:"file>do_not_open_newfile_init"` // write no file without rows
	MakeFolders bool   `kettle:"file>create_parent_folder"`     // make its folder; the setting is Gooseneck's own
	AddToResult bool   `kettle:"file>add_to_result_filenames"`  // add the file to the result
}

func init() { trans.Register[CubeOutput]("CubeOutput", "Serialize to file") }

// Plan implements [trans.Step].
func (s *CubeOutput) Plan(p *trans.Planner) (engine.Operator, error) {
	p.WritesFiles()
	p.KeepsOrder()
	in, path := p.Input(), p.Path(s.Name)
	fields := in.BindAll().Fields()
	var w *cube.Writer
	open := func() error {
		if w != nil {
			return nil
		}
		out, err := p.Create(path, files.WriteOptions{MakeFolders: s.MakeFolders})
		if err != nil {
			return err
		}
		if s.AddToResult {
			p.AddResultFile(path, run.GeneralFile, "")
		}
		w, err = cube.NewWriter(out, fields)
		return err
	}
	return func(t *engine.Task) error {
		err := in.Each(func(b row.Batch) error {
			if err := open(); err != nil {
				return err
			}
			if err := w.Write(b); err != nil {
				return err
			}
			t.Counters.Output.Add(int64(b.Len))
			return t.Send(b)
		})
		if err == nil && !s.WaitForRows {
			err = open()
		}
		if err != nil || w == nil {
			return err
		}
		return w.Close()
	}, nil
}
