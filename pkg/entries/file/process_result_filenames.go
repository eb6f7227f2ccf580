package file

import (
	"context"

	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// ProcessResultFilenames copies, moves or deletes the files of the result.
type ProcessResultFilenames struct {
	ResultChoice
	Action     string `kettle:"action" oneof:"copy,move,delete" default:"copy"` // what is done to each file
	Folder     string `kettle:"destination_folder,vars"`                        // where it is copied or moved to
	MakeFolder bool   `kettle:"CreateDestinationFolder"`                        // make that folder where it is missing
	Replace    bool   `kettle:"OverwriteFile"`                                  // replace a file that exists, instead of passing over it
	DropSource bool   `kettle:"RemovedSourceFilename"`                          // take the source out of the result
	AddTarget  bool   `kettle:"AddDestinationFilename"`                         // add the new file to the result
	Stamp
	BeforeExtension bool `kettle:"AddDateBeforeExtension"` // put the date before the extension
	Success
}

func init() {
	job.Register[ProcessResultFilenames]("COPY_MOVE_RESULT_FILENAMES", "Process result filenames")
}

// Run implements [job.Entry].
func (p *ProcessResultFilenames) Run(ctx context.Context, t *job.Turn) (bool, error) {
	wanted, err := p.filter()
	if err != nil {
		return false, err
	}
	stamp, err := p.stamper(p.BeforeExtension)
	if err != nil {
		return false, err
	}
	var folder files.Path
	if p.Action != "delete" {
		if folder, err = targetFolder(t, p.Folder, p.MakeFolder); err != nil {
			return false, err
		}
	}
	k, gone := newTally(ctx, t, p.Success), map[files.Path]bool{}
	each(k, all(t.Result.Files.All()), func(file run.File) error {
		source := file.Path
		if !source.Exists() {
			return missing(source)
		}
		if taken, err := wanted.Takes(source.Base()); !taken {
			return err
		}
		if p.Action == "delete" {
			err := source.Remove()
			gone[source] = err == nil
			return k.count(err)
		}
		target := stamp.now(folder.Join(source.Base()))
		if target.Exists() && (!p.Replace || target.Same(source)) {
			return nil
		}
		if err := p.transfer(ctx, source, target); err != nil {
			return err
		}
		gone[source] = p.DropSource
		if p.AddTarget {
			t.AddFile(target, run.GeneralFile)
		}
		return k.count(nil)
	})
	dropFromResult(t, gone)
	t.Result.Lines.Written = int64(k.done)
	return k.outcome()
}

func (p *ProcessResultFilenames) transfer(ctx context.Context, source, target files.Path) error {
	if p.Action == "move" {
		return source.Rename(ctx, target)
	}
	return source.CopyTo(ctx, target)
}
