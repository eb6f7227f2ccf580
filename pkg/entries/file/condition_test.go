package file_test

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gooseneck/gooseneck/internal/jobtest"
)

func TestConditions(t *testing.T) {
	long := strings.Repeat("x", 256<<10)
	before := tree{
		"1/a": "x", "1/s/a": "long", "2/a": "y", "2/s/a": "last", "3/a": "x", "3/s/a": "", "4/t/a": "",
		"p": long + "a", "q": long + "b", "r": long + "a",
	}
	folders := func(second string, more ...string) string {
		return tags(append(more, "filename1=1", "filename2="+second, "include_subfolders")...)
	}
	metrics := tags("source_files=previousresult", "Result_field_file=name", "Result_field_includesubfolders=deep")
	cases := []jobtest.Case{
		{Name: "create", Type: "CREATE_FILE", Settings: tags("filename=n/f", "add_filename_result"), WantResultFiles: []string{"n/f"}},
		{Name: "create again", Type: "CREATE_FILE", Settings: tags("filename=p", "fail_if_file_exists"), WantFalse: true, WantFiles: before},
		{Name: "exists", Type: "FILE_EXISTS", Settings: tags("filename=1")},
		{Name: "one is missing", Type: "FILES_EXIST", Settings: lines("name=x", "name=p"), WantFalse: true},
		{
			Name: "missing as an error", Type: "FILES_EXIST", Settings: lines("name=x"), WantErr: "x does not exist",
			Vars: tree{"KETTLE_COMPATIBILITY_SET_ERROR_ON_SPECIFIC_JOB_ENTRIES": "Y"},
		},
		{Name: "only folders", Type: "FOLDER_IS_EMPTY", Settings: tags("foldername=4")},
		{Name: "deep file", Type: "FOLDER_IS_EMPTY", Settings: tags("foldername=4", "include_subfolders"), WantFalse: true},
		{Name: "last byte", Type: "FILE_COMPARE", Settings: tags("filename1=p", "filename2=q"), WantFalse: true},
		{
			Name: "equal", Type: "FILE_COMPARE", Settings: tags("filename1=p", "filename2=r", "add_filename_result"),
			WantResultFiles: []string{"p", "r"},
		},
		{Name: "same sizes", Type: "FOLDERS_COMPARE", Settings: folders("2", "compare_filesize")},
		{Name: "contents", Type: "FOLDERS_COMPARE", Settings: folders("2", "compare_filecontent"), WantFalse: true},
		{Name: "one name twice", Type: "FOLDERS_COMPARE", Settings: folders("3", "compare_filesize"), WantFalse: true},
		{Name: "folders alone", Type: "FOLDERS_COMPARE", Settings: folders("3", "compare_filesize", "compareonly=only_folders")},
		{Name: "wildcard", Type: "FOLDERS_COMPARE", Settings: folders("4", "compareonly=specify", "wildcard=z")},
		{Name: "not locked", Type: "CHECK_FILES_LOCKED", Settings: lines("name=1", "name=x") + tags("include_subfolders")},
		{Name: "size of rows", Type: "EVAL_FILES_METRICS", Settings: metrics + tags("comparevalue=6"), Rows: "deep | name\nY | 1\nN | 2"},
		{Name: "no such field", Type: "EVAL_FILES_METRICS", Settings: metrics, Rows: "nam\n1", WantErr: `no field "name"`},
		{
			Name: "range", Type: "EVAL_FILES_METRICS", Settings: lines("source_filefolder=p") +
				tags("scale=mbytes", "successnumbercondition=between", "minvalue=0.25", "maxvalue=0.26"),
		},
	}
	for _, c := range cases {
		c.Files = before
		t.Run(c.Name, c.Check)
	}
}

func TestWaitForFile(t *testing.T) {
	for _, c := range []struct {
		name, settings string
		ok             bool
		took           time.Duration
	}{
		{"timeout", tags("filename=x", "maximum_timeout=90"), false, 90 * time.Second},
		{"true on timeout", tags("filename=x", "maximum_timeout=1", "success_on_timeout"), true, time.Second},
		{"steady", tags("filename=f", "file_size_check", "check_cycle_time=5"), true, 5 * time.Second},
		{"cancelled", tags("filename=x"), false, time.Hour},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
			defer cancel()
			start := time.Now()
			got := jobtest.Case{Type: "WAIT_FOR_FILE", Settings: c.settings, Files: tree{"f": ""}}.Outcome(ctx, t)
			if took := time.Since(start); got.Result.OK != c.ok || took != c.took {
				t.Errorf("%s: %t after %v", c.name, got.Result.OK, took)
			}
		})
	}
}
