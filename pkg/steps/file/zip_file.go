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
	z := &zipper{ZipFile: s, planner: p, written: map[files.Path]bool{}}
	z.emitter = emit.New(p, nil, true, s.SourceField, s.TargetField, s.BaseField, s.MoveField)
	z.emitter.PutOff = z.packWaiting
	return z.emitter.Operator(z.add), nil
}

// zipper gathers the rows that add to one archive, since each addition writes all of that anew.
type zipper struct {
	*ZipFile
	planner *trans.Planner
	emitter *emit.Emitter
	written map[files.Path]bool

	latest  files.Path      // the archive of the row before
	members map[string]bool // of that, with those that wait; nil until they are needed
	waiting []packedFile
}

type packedFile struct {
	archive.Source
	moveTo files.Path
}

func (z *zipper) add(_ context.Context, texts []string) error {
	source, target, err := sourceAndTarget(z.planner, texts, z.MakeFolders)
	if err != nil {
		return err
	} else if source.Same(target) {
		return fmt.Errorf("%s cannot be packed into itself", source)
	}
	file := packedFile{Source: archive.Source{Path: source, Name: z.nameOf(source, texts[2])}}
	if z.Afterwards == "move" {
		if file.moveTo, err = z.planner.Env.Files.Resolve(texts[3]); err != nil {
			return fmt.Errorf("the folder to move to: %w", err)
		} else if err := file.moveTo.MkdirAll(); err != nil {
			return err
		}
	}
	// An archive that an earlier row made may hold the only copy of a file.
	appends := z.Add || z.Afterwards == "delete" && z.written[target]
	if appends && target == z.latest && z.mayWait(file) {
		z.waiting, z.members[file.Name] = append(z.waiting, file), true
		return z.emitter.Add()
	}
	if err := z.emitter.CatchUp(); err != nil {
		return err
	}
	z.latest, z.members = files.Path{}, nil
	if err := z.pack(target, appends, file); err != nil {
		return err
	}
	if z.latest, z.written[target] = target, true; z.AddToResult {
		z.planner.AddResultFile(target, run.GeneralFile, "")
	}
	return z.emitter.Add()
}

func (z *zipper) nameOf(source files.Path, base string) string {
	if !z.KeepFolders {
		return source.Base()
	}
	if folder, err := z.planner.Env.Files.Resolve(base); err == nil {
		if relative, inside := source.Rel(folder); inside {
			return relative
		}
	}
	return strings.TrimPrefix(archive.NameAtDepth(source, "0"), "/")
}

// mayWait reports whether nothing about a file itself can keep it out of the latest archive, and so fail its row.
func (z *zipper) mayWait(file packedFile) bool {
	if z.members == nil {
		r, err := archive.Open(z.latest)
		if err != nil {
			return false
		}
		defer r.Close()
		z.members = map[string]bool{}
		for _, member := range r.Members {
			z.members[member.Name] = true
		}
	}
	return !z.members[file.Name] && file.Path.Readable() && (z.Afterwards == "" || file.Path.Dir().Writable())
}

func (z *zipper) packWaiting() error {
	waiting := z.waiting
	if z.waiting = nil; waiting == nil {
		return nil
	}
	return z.pack(z.latest, true, waiting...)
}

func (z *zipper) pack(target files.Path, appends bool, packed ...packedFile) error {
	ctx, sources := z.planner.Context(), make([]archive.Source, len(packed))
	for n, file := range packed {
		sources[n] = file.Source
	}
	err := archive.Write(ctx, target, sources, archive.Options{Level: archive.Usual, Append: appends})
	if errors.Is(err, archive.ErrHasMember) && z.Afterwards != "delete" && len(packed) == 1 {
		z.planner.Log.Basicf("Left as it is: %v", err)
		err = nil
	}
	for n := 0; n < len(packed) && err == nil; n++ {
		if file := packed[n]; z.Afterwards == "move" {
			err = file.Path.Rename(ctx, file.moveTo.Join(file.Path.Base()))
		} else if z.Afterwards == "delete" {
			err = file.Path.Remove()
		}
	}
	return err
}
