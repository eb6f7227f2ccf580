package filelist

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Notes writes a file of notes for each input file that has any, for a step that ignores errors. A nil one writes none.
type Notes struct {
	planner   *trans.Planner
	folder    files.Path
	extension string
	open      *files.Output
}

// PlanNotes gives nil where no folder is named.
func PlanNotes(p *trans.Planner, folder, extension string) *Notes {
	if folder == "" {
		return nil
	}
	p.Writes()
	if name, found := p.Vars.Unresolved(folder); found {
		p.Fail(trans.Doubtful(fmt.Errorf("the variable %s in the folder %q is not set", name, folder)))
	}
	stamp := time.Now().Format(".02012006-150405")
	return &Notes{planner: p, folder: p.Path(folder), extension: strings.TrimSuffix(stamp+"."+extension, ".")}
}

// Add writes a line about a file or, if part is not empty, about that part of it, such as a sheet.
func (n *Notes) Add(about files.Path, part, line string) (err error) {
	if n == nil {
		return nil
	}
	if part != "" {
		part = "_" + strings.NewReplacer("/", "_", `\`, "_").Replace(part)
	}
	if path := n.folder.Join(about.Base() + part + n.extension); n.open == nil || n.open.Path() != path {
		if err := n.Commit(); err != nil {
			return err
		}
		if n.open, err = path.Create(files.WriteOptions{Append: true, MakeFolders: true}); err != nil {
			return err
		}
		n.planner.Task().Stage(committedByStep{n.open})
		n.planner.AddResultFile(path, run.GeneralFile, "")
	}
	_, err = n.open.Write([]byte(line + "\n"))
	return err
}

// committedByStep has an output discarded if the step fails before it commits it.
type committedByStep struct{ *files.Output }

func (committedByStep) Commit() error { return nil }

// Commit ends the file of notes that is open.
func (n *Notes) Commit() error {
	if n == nil || n.open == nil {
		return nil
	}
	defer func() { n.open = nil }()
	return n.open.Commit()
}

// PassOver logs each required file that is absent, and writes a note on it.
func (l *Listing) PassOver(t *engine.Task, notes *Notes) error {
	for n, absent := range slices.Concat(l.Missing, l.Unreadable) {
		t.Log.Basicf("Passed over: %v", absent.Err)
		note := "This file does not exist"
		if n >= len(l.Missing) {
			note = "This file was not accessible"
		}
		if err := notes.Add(absent.Path, "", note); err != nil {
			return err
		}
	}
	return notes.Commit()
}
