package file

import (
	"context"
	"fmt"

	"github.com/gooseneck/gooseneck/pkg/job"
)

// CreateFolder makes a folder, and those above it.
type CreateFolder struct {
	Folder       string `kettle:"foldername,vars"`       // the folder
	FailIfExists bool   `kettle:"fail_of_folder_exists"` // be false, with no error, if it is there already
}

func init() { job.Register[CreateFolder]("CREATE_FOLDER", "Create a folder") }

// Run implements [job.Entry].
func (c *CreateFolder) Run(_ context.Context, t *job.Turn) (bool, error) {
	path, err := t.Path(c.Folder)
	switch {
	case err != nil:
		return false, err
	case !path.Exists():
		return true, path.MkdirAll()
	case c.FailIfExists:
		t.Log.Errorf("%v", t.Entry.Wrap(fmt.Errorf("%s exists already", t.Env.Label(path))))
	}
	return !c.FailIfExists, nil
}
