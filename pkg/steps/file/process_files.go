package file

import (
	"context"
	"fmt"

	"github.com/gooseneck/gooseneck/internal/emit"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// ProcessFiles copies, moves or deletes the file that each row names, and passes the row on.
type ProcessFiles struct {
	SourceField string `kettle:"sourcefilenamefield"`                                    // the field with the file
	TargetField string `kettle:"targetfilenamefield"`                                    // the field with its new name
	Operation   string `kettle:"operation_type" oneof:"copy,move,delete" default:"copy"` // what to do
	Overwrite   bool   `kettle:"overwritetargetfile"`                                    // replace a target that exists; else leave both files alone
	MakeFolders bool   `kettle:"createparentfolder"`                                     // make missing folders
	Simulate    bool   `kettle:"simulate"`                                               // only check the names
	AddToResult bool   `kettle:"addresultfilenames"`                                     // add the targets to the result
}

func init() { trans.Register[ProcessFiles]("ProcessFiles", "Process files") }

// Plan implements [trans.Step].
func (s *ProcessFiles) Plan(p *trans.Planner) (engine.Operator, error) {
	p.ErrorCode("ProcessFiles001")
	if !s.Simulate {
		p.Writes()
	}
	names := []string{s.SourceField, s.TargetField}
	if s.Operation == "delete" {
		names = names[:1]
	} else if s.TargetField == "" {
		p.Failf("the field with the target's name is not named")
	}
	e := emit.New(p, nil, true, names...)
	return e.Operator(func(ctx context.Context, texts []string) error {
		if err := s.process(ctx, p, texts); err != nil {
			return err
		}
		return e.Add()
	}), nil
}

func (s *ProcessFiles) process(ctx context.Context, p *trans.Planner, names []string) error {
	if s.Operation == "delete" {
		source, err := sourceFile(p, names[0])
		if err != nil || s.Simulate {
			return err
		}
		return source.Remove()
	}
	source, target, err := sourceAndTarget(p, names, false)
	if err != nil {
		return err
	}
	if err = s.transfer(ctx, p, source, target); err == nil && s.AddToResult {
		p.AddResultFile(target, run.GeneralFile, "File was made by a process files step")
	}
	return err
}

func (s *ProcessFiles) transfer(ctx context.Context, p *trans.Planner, source, target files.Path) error {
	switch {
	case target.IsDir():
		return fmt.Errorf("the target %s is a folder: add the file's name to it", target)
	case !s.MakeFolders && !target.Dir().IsDir():
		return fmt.Errorf("the target's folder %s does not exist: let the step create it", target.Dir())
	case !s.Overwrite && target.Exists():
		p.Log.Detailedf("%s exists, and is left as it is", target)
		return nil
	case s.Simulate:
		return nil
	}
	if err := target.Dir().MkdirAll(); err != nil {
		return err
	}
	if s.Operation == "move" {
		return source.Rename(ctx, target)
	}
	return source.CopyTo(ctx, target)
}
