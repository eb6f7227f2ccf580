package file

import (
	"context"
	"errors"

	"github.com/gooseneck/gooseneck/pkg/job"
)

// DeleteFiles deletes files, or the files of folders, but never a folder. A name that does not exist is no error.
type DeleteFiles struct {
	Sources
}

func init() { job.Register[DeleteFiles]("DELETE_FILES", "Delete files") }

// Run implements [job.Entry].
func (d *DeleteFiles) Run(ctx context.Context, t *job.Turn) (bool, error) {
	if rows := t.Previous.Rows; d.FromRows && rows.Len() > 0 && len(rows.Fields) < 2 {
		// To take the missing wildcard for an empty one would empty whole folders. Kettle, too, says so and is true.
		t.Log.Errorf("%v", t.Entry.Wrap(errors.New("nothing is deleted: the result rows need a name and a wildcard")))
		return true, nil
	}
	k := newTally(ctx, t, Success{})
	each(k, d.lines(t, "name"), func(line SourceLine) error {
		path, err := deletable(t, line.Name)
		if err != nil {
			return err
		}
		if !path.IsDir() {
			return removeIfThere(path)
		}
		each(k, search{wildcard: line.Wildcard, subfolders: d.Subfolders}.in(ctx, path), func(f found) error {
			if f.linked {
				return nil
			}
			t.Log.Detailedf("Deleting %s", f.path)
			return removeIfThere(f.path)
		})
		return nil
	})
	return k.outcome()
}
