package file

import (
	"context"

	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// AddResultFilenames adds files, or the files of folders, to the result.
type AddResultFilenames struct {
	Sources
	Clear bool `kettle:"delete_all_before"` // first take all files out of the result
}

func init() { job.Register[AddResultFilenames]("ADD_RESULT_FILENAMES", "Add filenames to result") }

// Run implements [job.Entry].
func (a *AddResultFilenames) Run(ctx context.Context, t *job.Turn) (bool, error) {
	if a.Clear {
		t.Result.Files = run.FileSet{}
	}
	k := newTally(ctx, t, Success{})
	each(k, a.lines(t), func(line SourceLine) error {
		path, err := t.Path(line.Name)
		if err != nil {
			return err
		}
		each(k, search{wildcard: line.Wildcard, subfolders: a.Subfolders}.in(ctx, path), func(f found) error {
			t.AddFile(f.path, run.GeneralFile)
			return nil
		})
		return nil
	})
	return k.outcome()
}
