package file_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/jobtest"
	_ "github.com/gooseneck/gooseneck/pkg/entries/file"
)

func TestWriteToFile(t *testing.T) {
	jobtest.Run(t, jobtest.Case{
		Name: "append in another encoding", Type: "WRITE_TO_FILE", Vars: map[string]string{"V": "é"}, Files: map[string]string{"f": "a"},
		Settings:  "<filename>f</filename><content>${V}</content><encoding>ISO-8859-1</encoding><appendFile>Y</appendFile>",
		WantFiles: map[string]string{"f": "a\xe9"},
	}, jobtest.Case{
		Name: "empty, in a new folder", Type: "WRITE_TO_FILE", Settings: "<filename>d/f</filename><createParentFolder>Y</createParentFolder>",
		WantFiles: map[string]string{"d/f": ""},
	}, jobtest.Case{
		Name: "unset variable", Type: "WRITE_TO_FILE", Settings: "<filename>${F}</filename>", WantErr: `"F" is not set`,
	})
}

func TestCreateFolder(t *testing.T) {
	const settings = "<foldername>a/b</foldername><fail_of_folder_exists>Y</fail_of_folder_exists>"
	made := map[string]string{"a/b/": ""}
	jobtest.Run(t,
		jobtest.Case{Name: "new", Type: "CREATE_FOLDER", Settings: settings, WantFiles: made},
		jobtest.Case{Name: "exists", Type: "CREATE_FOLDER", Settings: settings, Files: made, WantFalse: true},
	)
}
