package file

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// MoveFiles moves files, or the files of folders.
type MoveFiles struct {
	Transfer
	Success
	Stamp
	BeforeExtension bool   `kettle:"AddDateBeforeExtension"`                                                                                     // put the date before the extension
	Flatten         bool   `kettle:"DoNotKeepFolderStructure"`                                                                                   // put the files of subfolders straight into the destination
	Simulate        bool   `kettle:"simulate"`                                                                                                   // move and delete nothing
	IfExists        string `kettle:"iffileexists" oneof:"do_nothing,overwrite_file,unique_name,delete_file,move_file,fail" default:"do_nothing"` // if the destination exists; delete_file deletes the source, move_file moves it aside

	Aside                string `kettle:"destinationFolder,vars"`                                                                    // folder to which a source is moved aside
	MakeAside            bool   `kettle:"create_move_to_folder"`                                                                     // make that folder where it is missing
	IfAsideExists        string `kettle:"ifmovedfileexists" oneof:"do_nothing,overwrite_file,unique_name,fail" default:"do_nothing"` // if the file exists there too
	AsideDate            bool   `kettle:"add_moved_date"`                                                                            // add _yyyyMMdd to the name there
	AsideTime            bool   `kettle:"add_moved_time"`                                                                            // add _HHmmssSSS to the name there
	AsideUseMask         bool   `kettle:"SpecifyMoveFormat"`                                                                         // add the time under the mask instead
	AsideMask            string `kettle:"moved_date_time_format"`                                                                    // date mask
	AsideBeforeExtension bool   `kettle:"AddMovedDateBeforeExtension"`                                                               // put that date, or a unique name's, before the extension
}

func init() { job.Register[MoveFiles]("MOVE_FILES", "Move files") }

// mover is one run of MoveFiles.
type mover struct {
	*MoveFiles
	tally             *tally
	stamp, asideStamp stamper
	asideFolder       files.Path
}

// Run implements [job.Entry].
func (m *MoveFiles) Run(ctx context.Context, t *job.Turn) (ok bool, err error) {
	v := mover{MoveFiles: m, tally: newTally(ctx, t, m.Success)}
	if v.stamp, err = m.stamper(m.BeforeExtension); err != nil {
		return false, err
	}
	if m.IfExists == "move_file" {
		if v.asideStamp, err = (Stamp{m.AsideDate, m.AsideTime, m.AsideUseMask, m.AsideMask}).stamper(m.AsideBeforeExtension); err != nil {
			return false, err
		}
		if v.asideFolder, err = targetFolder(t, m.Aside, m.MakeAside); err != nil {
			return false, err
		}
	}
	each(v.tally, m.lines(t), v.moveLine)
	t.Result.Lines.Written = int64(v.tally.done)
	return v.tally.outcome()
}

func (v *mover) moveLine(line TransferLine) error {
	l, err := v.load(v.tally.ctx, v.tally.turn, line, true)
	if err != nil {
		return err
	}
	var folders []found
	each(v.tally, all(l.items), func(f found) error {
		switch {
		case f.linked:
			return nil
		case f.isDir:
			folders = append(folders, f)
			return nil
		}
		before, target := v.tally.done, v.target(l, f)
		err := v.moveFile(f.path, target)
		if err == nil && l.oneFile && v.tally.done == before { // Kettle is stricter with a file that is named
			return notMoved(f.path, target)
		}
		return err
	})
	slices.Reverse(folders) // the innermost first
	each(v.tally, all(folders), func(f found) error { return v.moveFolder(f.path, v.target(l, f)) })
	return nil
}

func (v *mover) target(l load, f found) files.Path {
	if v.Flatten {
		f.name = path.Base(f.name)
	}
	return v.stamp.now(l.folder.Join(f.name))
}

func (v *mover) moveFile(source, target files.Path) error {
	switch {
	case !target.Exists():
		return v.tally.count(v.rename(source, target))
	case v.IfExists == "delete_file" && !target.Same(source):
		if v.Simulate {
			return v.tally.count(nil)
		}
		return v.tally.count(source.Remove())
	case v.IfExists != "move_file":
		return v.resolve(v.IfExists, source, target, uniqueMoved, v.AsideBeforeExtension)
	}
	aside := v.asideStamp.now(v.asideFolder.Join(target.Base()))
	if !aside.Exists() {
		return v.rename(source, aside)
	}
	return v.resolve(v.IfAsideExists, source, aside, "_"+uniqueMoved, false)
}

// resolve deals with a target that exists.
func (v *mover) resolve(choice string, source, target files.Path, uniqueMask string, beforeExtension bool) error {
	switch choice {
	case "fail":
		return notMoved(source, target)
	case "unique_name":
		free, err := uniqueName(target, uniqueMask, beforeExtension)
		if err != nil {
			return err
		}
		return v.tally.count(v.rename(source, free))
	case "overwrite_file":
		return v.tally.count(v.rename(source, target))
	}
	return nil
}

func notMoved(source, target files.Path) error {
	return fmt.Errorf("%s exists already, so %s was not moved there", target, source)
}

func (v *mover) rename(source, target files.Path) error {
	t := v.tally.turn
	if !v.Simulate && !target.Same(source) { // a link must not replace the file that it leads to
		if err := target.Dir().MkdirAll(); err != nil {
			return err
		}
		if err := source.Rename(v.tally.ctx, target); err != nil {
			return err
		}
	}
	t.Log.Detailedf("Moved %s to %s", source, target)
	if v.AddToResult && v.IfExists != "fail" && v.IfExists != "do_nothing" { // as in Kettle, whether or not it existed
		t.AddFile(target, run.GeneralFile)
	}
	return nil
}

// moveFolder moves a folder that holds nothing, or nothing any more.
func (v *mover) moveFolder(source, target files.Path) error {
	left, err := source.List()
	switch {
	case err != nil || len(left) > 0:
		return err
	case !target.Exists():
		return v.tally.count(v.rename(source, target))
	case v.Simulate || target.Same(source) || v.IfExists != "overwrite_file" && v.IfExists != "delete_file":
		return nil
	}
	return v.tally.count(source.Remove())
}
