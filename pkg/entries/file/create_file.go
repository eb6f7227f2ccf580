package file

import (
	"context"
	"fmt"

	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// CreateFile makes an empty file, and the folders above it. A file that exists is left as it is.
type CreateFile struct {
	File         string `kettle:"filename,vars"`       // the file
	FailIfExists bool   `kettle:"fail_if_file_exists"` // be false, with no error, if it is there already
	AddToResult  bool   `kettle:"add_filename_result"` // add it to the result
}

func init() { job.Register[CreateFile]("CREATE_FILE", "Create file") }

// Run implements [job.Entry].
func (c *CreateFile) Run(_ context.Context, t *job.Turn) (bool, error) {
	path, err := t.Path(c.File)
	if err != nil {
		return false, err
	}
	made, err := path.CreateEmpty()
	if err != nil {
		return false, err
	}
	if c.AddToResult {
		t.AddFile(path, run.GeneralFile)
	}
	if !made && c.FailIfExists {
		t.Log.Errorf("%v", t.Entry.Wrap(fmt.Errorf("%s exists already", t.Env.Label(path))))
		return false, nil
	}
	return true, nil
}
