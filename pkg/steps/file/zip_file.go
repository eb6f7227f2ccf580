package file

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gooseneck/gooseneck/internal/archive"
	"github.com/gooseneck/gooseneck/internal/emit"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// ZipFile puts the file that each row names into a zip archive.
type ZipFile struct {
	SourceField string `kettle:"sourcefilenamefield"`                // field with the file to pack
	TargetField string `kettle:"targetfilenamefield"`                // field with the archive
	Add         bool   `kettle:"overwritezipentry"`                  // add to an archive that exists, and do not replace it
	KeepFolders bool   `kettle:"keepsourcefolder"`                   // keep the file's folders in its name
	BaseField   string `kettle:"baseFolderField"`                    // field with the folder to leave out of that name
	Afterwards  string `kettle:"operation_type" oneof:"move,delete"` // what becomes of the file; empty leaves it
	MoveField   string `kettle:"movetofolderfield"`                  // field with the folder to move it to
	MakeFolders bool   `kettle:"createparentfolder"`                 // make the archive's folder if it is missing
	AddToResult bool   `kettle:"addresultfilenames"`                 // add the archive to the result
}

func init() { trans.Register[ZipFile]("ZipFile", "Zip file") }

// Plan implements [trans.Step].
func (s *ZipFile) Plan(p *trans.Planner) (engine.Operator, error) {
	p.ErrorCode("ZipFile001")
	p.Writes()
	if !s.KeepFolders {
		s.BaseField = ""
	}
	if s.Afterwards != "move" {
		s.MoveField = ""
	} else if s.MoveField == "" {
		p.Failf("the field with the folder to move to is not named")
	}
	if s.TargetField == "" {
		p.Failf("the field with the archive's name is not named")
	}
	e := emit.New(p, nil, true, s.SourceField, s.TargetField, s.BaseField, s.MoveField)
	written := map[files.Path]bool{}
	return e.Operator(func(ctx context.Context, texts []string) error {
		source, target, err := sourceAndTarget(p, texts, s.MakeFolders)
		if err != nil {
			return err
		}
		if source.Same(target) {
			return fmt.Errorf("%s cannot be packed into itself", source)
		}
		// An archive that an earlier row made may hold the only copy of a file.
		options := archive.Options{Level: archive.Usual, Append: s.Add || s.Afterwards == "delete" && written[target]}
		if err := s.pack(ctx, p, source, target, texts[2], texts[3], options); err != nil {
			return err
		}
		if written[target] = true; s.AddToResult {
			p.AddResultFile(target, run.GeneralFile, "")
		}
		return e.Add()
	}), nil
}

func (s *ZipFile) pack(ctx context.Context, p *trans.Planner, source, target files.Path, base, moveTo string, options archive.Options) error {
	name := source.Base()
	if s.KeepFolders {
		name = archive.NameAtDepth(source, "0")
		if folder, err := p.Env.Files.Resolve(base); err == nil {
			if relative, inside := source.Rel(folder); inside {
				name = relative
			}
		}
	}
	var folder files.Path
	if s.Afterwards == "move" {
		var err error
		if folder, err = p.Env.Files.Resolve(moveTo); err != nil {
			return fmt.Errorf("the folder to move to: %w", err)
		}
		if err := folder.MkdirAll(); err != nil {
			return err
		}
	}
	err := archive.Write(ctx, target, []archive.Source{{Path: source, Name: strings.TrimPrefix(name, "/")}}, options)
	if errors.Is(err, archive.ErrHasMember) && s.Afterwards != "delete" {
		p.Log.Basicf("Left as it is: %v", err)
		err = nil
	}
	switch {
	case err != nil:
		return err
	case s.Afterwards == "move":
		return source.Rename(ctx, folder.Join(source.Base()))
	case s.Afterwards == "delete":
		return source.Remove()
	}
	return nil
}
