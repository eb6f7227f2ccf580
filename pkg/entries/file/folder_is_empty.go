package file

import (
	"context"
	"fmt"

	"github.com/gooseneck/gooseneck/internal/outfile"
	"github.com/gooseneck/gooseneck/pkg/job"
)

// FolderIsEmpty is true if a folder holds no file. Subfolders do not count, and a missing folder is an error.
type FolderIsEmpty struct {
	Folder      string `kettle:"foldername,vars"`    // the folder
	Subfolders  bool   `kettle:"include_subfolders"` // the files of subfolders count too
	UseWildcard bool   `kettle:"specify_wildcard"`   // only the files that match count
	Wildcard    string `kettle:"wildcard,vars"`      // regular expression for whole names
}

func init() { job.Register[FolderIsEmpty]("FOLDER_IS_EMPTY", "Check if a folder is empty") }

// Run implements [job.Entry].
func (f *FolderIsEmpty) Run(ctx context.Context, t *job.Turn) (bool, error) {
	folder, err := existing(t, f.Folder)
	if err == nil {
		err = outfile.NeedFolder(folder, false)
	}
	if err != nil {
		return false, err
	}
	s := search{subfolders: f.Subfolders}
	if f.UseWildcard {
		s.wildcard = f.Wildcard
	}
	for first, err := range s.in(ctx, folder) {
		if err == nil && t.Vars.Enabled(falseIsError) {
			err = fmt.Errorf("%s holds %s", folder, first.name)
		}
		return false, err // one file is enough
	}
	return true, nil
}
