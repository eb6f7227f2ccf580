package trans

import (
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/gooseneck/gooseneck/pkg/files"
)

// writtenFiles keeps the steps of one run from undoing each other's files.
type writtenFiles struct {
	mutex  sync.Mutex
	byPath map[files.Path]writtenFile
}

type writtenFile struct {
	replacer  *Planner // the step that replaces the file, if any
	committer *Planner // a step whose rows are in the file already, if any
}

// WritesFiles is [Planner.Writes] for a step that puts its rows into files with [Planner.Create].
func (p *Planner) WritesFiles() {
	p.Writes()
	p.writesFiles = true
}

// WritesFiles reports whether the step puts its rows into files, which appear only when it has had the last of them.
func (s *PlannedStep) WritesFiles() bool { return s.copies[0].writesFiles }

// FeedsFiles reports whether the step's rows may go to one that writes files. It is known once all steps are planned.
func (p *Planner) FeedsFiles() bool {
	return slices.ContainsFunc(p.plan.Planned, func(step *PlannedStep) bool {
		return step != p.step && step.WritesFiles() && p.plan.feeds(p.step.StepNode, step.StepNode)
	}) || p.Adopter() != nil && p.Adopter().FeedsFiles()
}

// Create starts to write a file, and stages it. The operator calls it. Any number of steps may append to one file, but
// it is an error if one would replace what another wrote.
func (p *Planner) Create(path files.Path, options files.WriteOptions) (*files.Output, error) {
	if !options.Append {
		err := p.plan.shareOutcome().written.update(path, func(file *writtenFile) error {
			other := file.replacer
			file.replacer = p
			return p.clash(other, path)
		})
		if err != nil {
			return nil, err
		}
	}
	return p.stage(path, options, stagedFile{replaces: !options.Append})
}

// CreateForNoRows is [Planner.Create] for a step that got no rows. Its file gives way to what other steps write there.
func (p *Planner) CreateForNoRows(path files.Path, options files.WriteOptions) (*files.Output, error) {
	return p.stage(path, options, stagedFile{replaces: !options.Append, givesWay: true})
}

// Revise is [Planner.Create] for a step that writes a changed copy of the file. If another step of the run commits the
// file first, redo is called to write the copy again, from the file as it then is.
func (p *Planner) Revise(path files.Path, options files.WriteOptions, redo func(io.Writer) error) (*files.Output, error) {
	return p.stage(path, options, stagedFile{redo: redo})
}

func (p *Planner) stage(path files.Path, options files.WriteOptions, staged stagedFile) (*files.Output, error) {
	options.OnAppend = p.OnAppend
	out, err := path.Create(options)
	if err == nil {
		staged.Output, staged.planner = out, p
		p.task.Stage(&staged)
	}
	return out, err
}

func (p *Planner) clash(other *Planner, path files.Path) error {
	if other == nil {
		return nil
	}
	if info, err := path.Stat(); err == nil && !info.Mode().IsRegular() {
		return nil // a pipe or device keeps all that it is given
	}
	if other.step == p.step {
		return fmt.Errorf("each copy of the step would replace %s, and lose the rows of the others: "+
			"put the step number in the file's name, or append", path)
	}
	return fmt.Errorf("replacing %s would lose what step %q writes there: name another file, or have both append", path, other.Name)
}

func (w *writtenFiles) update(path files.Path, change func(*writtenFile) error) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.byPath == nil {
		w.byPath = map[files.Path]writtenFile{}
	}
	file := w.byPath[path]
	err := change(&file)
	w.byPath[path] = file
	return err
}

type stagedFile struct {
	*files.Output
	planner            *Planner
	replaces, givesWay bool
	redo               func(io.Writer) error
}

func (s *stagedFile) Commit() error {
	return s.planner.plan.shareOutcome().written.update(s.Path(), func(file *writtenFile) error {
		if s.replaces && file.committer != nil {
			if s.givesWay {
				s.Discard()
				return nil
			}
			if err := s.planner.clash(file.committer, s.Path()); err != nil {
				return err
			}
		}
		if s.redo != nil && file.committer != nil {
			if err := s.writeAgain(); err != nil {
				return err
			}
		}
		if !s.givesWay {
			file.committer = s.planner
		}
		return s.Output.Commit()
	})
}

func (s *stagedFile) writeAgain() error {
	out, err := s.Path().Create(files.WriteOptions{})
	if err != nil {
		return err
	}
	s.Discard()
	s.Output = out
	return s.redo(out)
}
