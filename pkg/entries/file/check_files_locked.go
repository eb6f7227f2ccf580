package file

import (
	"context"
	"fmt"

	"github.com/gooseneck/gooseneck/pkg/job"
)

// CheckFilesLocked is true if none of some files is locked, which means that it cannot be moved. A name that does not
// exist is not locked.
type CheckFilesLocked struct {
	Sources
}

func init() { job.Register[CheckFilesLocked]("CHECK_FILES_LOCKED", "Check files locked") }

// Run implements [job.Entry].
func (c *CheckFilesLocked) Run(ctx context.Context, t *job.Turn) (bool, error) {
	k := newTally(ctx, t, Success{Condition: ifNoErrors})
	each(k, c.lines(t, "name"), func(line SourceLine) error {
		path, err := t.Path(line.Name)
		if err != nil || !path.Exists() {
			return err
		}
		each(k, search{wildcard: line.Wildcard, subfolders: c.Subfolders}.in(ctx, path), func(f found) error {
			if f.path.Locked() {
				return fmt.Errorf("%s is locked", f.path)
			}
			return nil
		})
		return nil
	})
	return k.outcome()
}
