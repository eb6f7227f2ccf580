package file_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gooseneck/gooseneck/internal/jobtest"
)

func TestDeleting(t *testing.T) {
	before, empty := tree{"d/a": "1"}, tree{"E": ""}
	jobtest.Run(t, jobtest.Case{
		Name: "a missing file counts as an error", Type: "DELETE_FILE",
		Settings: tags("filename=x", "fail_if_file_not_exists"), WantErr: "cannot delete",
	}, jobtest.Case{
		Name: "a folder that is not empty", Type: "DELETE_FILE", Settings: tags("filename=d"), Files: before,
		WantErr: "not empty", WantFiles: before,
	}, jobtest.Case{
		Name: "unset variable", Type: "DELETE_FILE", Settings: tags("filename=${U}/a"), WantErr: `"U" is not set`,
	}, jobtest.Case{
		Name: "files of an empty variable", Type: "DELETE_FILES", Vars: empty, Files: before, WantFiles: before,
		Settings: lines("name=${E}") + tags("include_subfolders"), WantErr: "is a variable empty",
	}, jobtest.Case{
		Name: "files of the root", Type: "DELETE_FILES", Vars: empty,
		Settings: lines("name=${E}/ filemask=(?!)"), WantErr: "root of the file system",
	}, jobtest.Case{
		Name: "blank line", Type: "DELETE_FILES", Files: before, Settings: lines("name=", "name=d"), WantFiles: tree{"d/": ""},
	}, jobtest.Case{
		Name: "rows with no wildcard", Type: "DELETE_FILES", Files: before, WantFiles: before, Rows: "name\nd",
		Settings: tags("arg_from_previous"), WantLog: []string{"nothing is deleted"},
	}, jobtest.Case{
		Name: "folder of an empty variable", Type: "DELETE_FOLDERS", Vars: empty, Files: before, WantFiles: before,
		Settings: lines("name=${E}"), WantErr: "is a variable empty",
	}, jobtest.Case{
		Name: "too few folders", Type: "DELETE_FOLDERS", Files: tree{"d/e/f": ""}, WantFiles: tree{}, WantFalse: true,
		Settings: lines("name=d") + tags("success_condition=success_when_at_least", "limit_folders=2"),
	})
}

func TestNothingBehindALinkIsDeleted(t *testing.T) {
	for kind, settings := range map[string]string{
		"DELETE_FILES":   lines("name=in"),
		"DELETE_FOLDERS": lines("name=in"),
		"MOVE_FILES":     lines(route("in", "out")),
		"COPY_FILES":     lines(route("in", "out")) + tags("remove_source_files"),
		"ZIP_FILE":       tags("sourcedirectory=in", "zipfilename=z", "afterzip=1"),
	} {
		t.Run(kind, func(t *testing.T) {
			dir, ok := runWithLink(t, jobtest.Case{
				Type: kind, Settings: settings + tags("include_subfolders"), Files: tree{"in/z": "", "out/": "", "other/s/a": "1"},
			}, "in/link", "other")
			if _, err := os.Stat(filepath.Join(dir, "in/z")); err == nil || !ok {
				t.Errorf("the entry is %t, and the file after the link gives %v", ok, err)
			}
			wantContent(t, dir, "other/s/a", "1")
		})
	}
}
