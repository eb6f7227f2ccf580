package file

import (
	"context"
	"errors"
	"io/fs"

	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
)

// DeleteFile deletes a file or an empty folder.
type DeleteFile struct {
	File          string `kettle:"filename,vars"`           // the file
	FailIfMissing bool   `kettle:"fail_if_file_not_exists"` // it is an error if there is none
}

func init() { job.Register[DeleteFile]("DELETE_FILE", "Delete file") }

// Run implements [job.Entry].
func (d *DeleteFile) Run(_ context.Context, t *job.Turn) (bool, error) {
	path, err := deletable(t, d.File)
	if err != nil {
		return false, err
	}
	if d.FailIfMissing {
		return true, path.Remove()
	}
	return true, removeIfThere(path)
}

func removeIfThere(path files.Path) error {
	if err := path.Remove(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
