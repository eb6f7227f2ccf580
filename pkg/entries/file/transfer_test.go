package file_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gooseneck/gooseneck/internal/jobtest"
)

func TestCopyFiles(t *testing.T) {
	const kind = "COPY_FILES"
	jobtest.Run(t, jobtest.Case{
		Name: "into itself", Type: kind, Files: tree{"in/a": "1", "in/copy/old": "2", "in/empty/": "", "in/sub/b": "3"},
		Settings: lines(route("EMPTY_SOURCE_URL-0-in", "EMPTY_DEST_URL-0-in/copy")) +
			tags("include_subfolders", "copy_empty_folders", "add_result_filesname"),
		WantFiles: tree{
			"in/a": "1", "in/copy/old": "2", "in/empty/": "", "in/sub/b": "3",
			"in/copy/a": "1", "in/copy/empty/": "", "in/copy/sub/b": "3",
		},
		WantResultFiles: []string{"in/copy/a", "in/copy/sub/b"},
	}, jobtest.Case{
		Name: "onto itself", Type: kind, Files: tree{"in/a": "1"}, WantFiles: tree{"in/a": "1"},
		Settings: lines(route("in", "in")) + tags("overwrite_files", "remove_source_files"),
	}, jobtest.Case{
		Name: "only copied sources go", Type: kind, Files: tree{"in/a": "1", "in/b": "2", "out/a/": ""},
		Settings: lines(route("in", "out")) + tags("overwrite_files", "remove_source_files"),
		WantErr:  "it is a folder", WantFiles: tree{"in/a": "1", "out/a/": "", "out/b": "2"},
	}, jobtest.Case{
		Name: "rows", Type: kind, Files: tree{"a": "1"}, Vars: tree{"V": "b"}, Rows: "from | to\nnull | x\na | d/${V}",
		Settings:  tags("arg_from_previous", "destination_is_a_file", "create_destination_folder"),
		WantFiles: tree{"a": "1", "d/b": "1"},
	}, jobtest.Case{
		Name: "folder to file", Type: kind, Files: tree{"in/a": ""},
		Settings: lines(route("in", "f")) + tags("destination_is_a_file"), WantErr: "is set to be a file",
	}, jobtest.Case{
		Name: "bad wildcard", Type: kind, Files: tree{"in/a": "", "out/": ""},
		Settings: lines(route("in", "out") + " wildcard=*.csv"), WantErr: "*.csv is not a regular expression",
	})
}

func TestMoveFiles(t *testing.T) {
	const kind = "MOVE_FILES"
	clash := tree{"in/a.txt": "new", "out/a.txt": "old"}
	jobtest.Run(t, jobtest.Case{
		Name: "empty folders", Type: kind, Files: tree{"in/e/": "", "in/s/a": "1", "out/": ""},
		Settings:  lines(route("in", "out")) + tags("include_subfolders", "move_empty_folders", "iffileexists=overwrite_file"),
		WantFiles: tree{"in/": "", "out/e/": "", "out/s/a": "1"},
	}, jobtest.Case{
		Name: "flat and stamped", Type: kind, Files: tree{"in/s/a.txt": "1", "out/": ""},
		Settings: lines(route("in", "out")) + tags("include_subfolders", "DoNotKeepFolderStructure", "SpecifyFormat",
			"date_time_format='_x'", "AddDateBeforeExtension", "add_result_filesname", "iffileexists=unique_name"),
		WantFiles: tree{"in/s/": "", "out/a_x.txt": "1"}, WantResultFiles: []string{"out/a_x.txt"},
	}, jobtest.Case{
		Name: "the only copy is not deleted", Type: kind, Files: clash, WantFiles: clash,
		Settings: lines(route("in", "in")) + tags("iffileexists=delete_file"),
	}, jobtest.Case{
		Name: "simulate", Type: kind, Files: clash, WantFiles: clash,
		Settings: lines(route("in", "out")) + tags("iffileexists=overwrite_file", "simulate"),
	}, jobtest.Case{
		Name: "aside", Type: kind, Files: clash, WantFiles: tree{"in/": "", "out/a.txt": "old", "side/a.txt.1": "new"},
		Settings: lines(route("in", "out")) + tags("iffileexists=move_file", "destinationFolder=side",
			"create_move_to_folder", "SpecifyMoveFormat", "moved_date_time_format='.1'"),
	}, jobtest.Case{
		Name: "aside exists", Type: kind, Files: clash, WantFiles: clash, WantErr: "exists already",
		Settings: lines(route("in", "out")) + tags("iffileexists=move_file", "destinationFolder=out", "ifmovedfileexists=fail"),
	}, jobtest.Case{
		Name: "a named file must move", Type: kind, Files: clash, WantFiles: clash, WantErr: "was not moved",
		Settings: lines(route("in/a.txt", "out")),
	}, jobtest.Case{
		Name: "stops at the limit", Type: kind, Files: clash, WantFiles: clash, WantErr: "does not exist",
		Settings: lines(route("x", "out"), route("y", "out"), route("in", ".")) +
			tags("success_condition=success_if_errors_less", "nr_errors_less_than=2"),
	})
}

func TestUniqueNamesNeverClash(t *testing.T) {
	before := tree{"out/a": "old"}
	for n := range 50 {
		before[fmt.Sprintf("in/%d/a", n)] = strconv.Itoa(n)
	}
	got := jobtest.Case{Type: "MOVE_FILES", Files: before, Settings: lines(route("in", "out")) +
		tags("include_subfolders", "DoNotKeepFolderStructure", "iffileexists=unique_name")}.Outcome(t.Context(), t)
	maps.DeleteFunc(got.Files, func(name, _ string) bool { return !strings.HasPrefix(name, "out/a") })
	if !slices.Equal(slices.Sorted(maps.Values(got.Files)), slices.Sorted(maps.Values(before))) {
		t.Errorf("got %q", got.Files)
	}
}

func TestDateAndTimeInNames(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		jobtest.Case{
			Type: "MOVE_FILES", Files: tree{"a.txt": "1"}, Settings: lines(route("a.txt", ".")) + tags("add_date", "add_time"),
			WantFiles: tree{"a.txt" + time.Now().Format("_20060102_150405") + "000": "1"},
		}.Check(t)
	})
}

func TestResultFilenames(t *testing.T) {
	const process = "COPY_MOVE_RESULT_FILENAMES"
	before := tree{"a": "1", "b": "2", "out/b": "old"}
	jobtest.Run(t, jobtest.Case{
		Name: "copy counts what it did", Type: process, Files: before, ResultFiles: []string{"a", "b"},
		Settings: tags("destination_folder=out", "RemovedSourceFilename", "AddDestinationFilename",
			"success_condition=success_when_at_least", "nr_errors_less_than=1"),
		WantFiles: tree{"a": "1", "b": "2", "out/a": "1", "out/b": "old"}, WantResultFiles: []string{"b", "out/a"},
	}, jobtest.Case{
		Name: "move and replace", Type: process, Files: before, ResultFiles: []string{"a", "b"},
		Settings:  tags("action=move", "destination_folder=out", "OverwriteFile", "specify_wildcard", "wildcardexclude=a"),
		WantFiles: tree{"a": "1", "out/b": "2"}, WantResultFiles: []string{"a", "b"},
	}, jobtest.Case{
		Name: "missing", Type: process, ResultFiles: []string{"x"}, Settings: tags("action=delete"), WantErr: "x does not exist",
	}, jobtest.Case{
		Name: "add from rows", Type: "ADD_RESULT_FILENAMES", Files: before, ResultFiles: []string{"a"}, Rows: "name\nout",
		Settings: tags("arg_from_previous", "delete_all_before"), WantResultFiles: []string{"out/b"},
	}, jobtest.Case{
		Name: "take out", Type: "DELETE_RESULT_FILENAMES", Files: before, ResultFiles: []string{"a", "b"},
		Settings: tags("specify_wildcard", "wildcardexclude=b"), WantResultFiles: []string{"b"}, WantFiles: before,
	})
}
