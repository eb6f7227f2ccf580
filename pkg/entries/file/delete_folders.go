package file

import (
	"context"
	"fmt"

	"github.com/gooseneck/gooseneck/pkg/job"
)

// DeleteFolders deletes folders with all that they hold. A folder that does not exist is no error, but a file is.
type DeleteFolders struct {
	Folders  []NameLine `kettle:"fields>field"`      // the folders
	FromRows bool       `kettle:"arg_from_previous"` // take them from the first field of the result rows instead
	Success
}

// NameLine is a line of a table that has only names.
type NameLine struct {
	Name string `kettle:"name,vars"` // file or folder
}

func init() { job.Register[DeleteFolders]("DELETE_FOLDERS", "Delete folders") }

// Run implements [job.Entry].
func (d *DeleteFolders) Run(ctx context.Context, t *job.Turn) (bool, error) {
	k := newTally(ctx, t, d.Success)
	lines := table(t, d.FromRows, d.Folders, func(c cells) NameLine { return NameLine{c.at(0)} }, "name")
	each(k, lines, func(line NameLine) error {
		folder, err := deletable(t, line.Name)
		if err != nil {
			return err
		}
		if folder.Exists() && !folder.IsDir() {
			return fmt.Errorf("%s is a file, not a folder", folder)
		}
		return k.count(folder.RemoveAll(ctx))
	})
	t.Result.Lines.Deleted = int64(k.done)
	return k.outcome()
}
