package file

import (
	"context"

	"github.com/gooseneck/gooseneck/pkg/job"
)

// Exists is true if a file or folder exists and can be read.
type Exists struct {
	File string `kettle:"filename,vars"` // the file or folder
}

func init() { job.Register[Exists]("FILE_EXISTS", "File exists") }

// Run implements [job.Entry].
func (f *Exists) Run(_ context.Context, t *job.Turn) (bool, error) { return isThere(t, f.File) }

func isThere(t *job.Turn, name string) (bool, error) {
	path, err := t.Path(name)
	if err != nil {
		return false, err
	}
	if !path.Readable() {
		t.Log.Detailedf("%s does not exist, or cannot be read", path)
		return false, nil
	}
	return true, nil
}
