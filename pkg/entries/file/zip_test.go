package file_test

import (
	"bytes"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zip"

	"github.com/gooseneck/gooseneck/internal/jobtest"
)

var packedAt = time.Date(2020, 2, 29, 12, 0, 0, 0, time.Local)

// packed gives an archive of names and contents in turn.
func packed(t *testing.T, members ...string) string {
	t.Helper()
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for pair := range slices.Chunk(members, 2) {
		member, err := w.CreateHeader(&zip.FileHeader{Name: pair[0], Modified: packedAt})
		must(t, err)
		_, err = io.WriteString(member, pair[1])
		must(t, err)
	}
	must(t, w.Close())
	return data.String()
}

func unpacked(t *testing.T, data string) tree {
	t.Helper()
	r, err := zip.NewReader(strings.NewReader(data), int64(len(data)))
	must(t, err)
	content := tree{}
	for _, member := range r.File {
		in, err := member.Open()
		must(t, err)
		text, err := io.ReadAll(in)
		must(t, err)
		content[member.Name] = string(text)
	}
	return content
}

func TestZip(t *testing.T) {
	old := packed(t, "d/", "", "old", "0")
	for _, c := range []struct {
		jobtest.Case
		want tree
	}{
		{jobtest.Case{
			Name: "wildcard with subfolders", Settings: tags("sourcedirectory=in", "zipfilename=z.zip", "include_subfolders", "wildcard=a.*"),
		}, tree{"a": "1", "s/a2": "2"}},
		{jobtest.Case{
			Name: "never holds or deletes itself", Settings: tags("sourcedirectory=.", "zipfilename=z.zip", "afterzip=1", "compressionrate=0"),
		}, tree{}},
		{jobtest.Case{
			Name: "rows append", Rows: "source | in | out | zip\nin/a | null | null | z.zip\nin/s/a2 | null | null | z.zip",
			Settings: tags("isfromprevious", "ifzipfileexists=1", "stored_source_path_depth=2 : work/a.txt", "compressionrate=3"),
		}, tree{"d/": "", "old": "0", "in/a": "1", "s/a2": "2"}},
		{jobtest.Case{
			Name: "new name", Settings: tags("sourcedirectory=in/a", "zipfilename=z.zip", "ifzipfileexists=0"),
		}, tree{"a": "1"}},
		{jobtest.Case{
			Name: "stamped", Settings: tags("sourcedirectory=in/a", "zipfilename=z.zip", "adddate", "ifzipfileexists=3"),
		}, tree{"a": "1"}},
	} {
		t.Run(c.Name, func(t *testing.T) {
			c.Type, c.Files = "ZIP_FILE", tree{"in/a": "1", "in/s/a2": "2", "in/b": "3", "z.zip": old}
			c.Settings += tags("addfiletoresult")
			got := c.Outcome(t.Context(), t)
			if !got.Result.OK || len(got.ResultFiles) != 1 || !strings.HasSuffix(got.ResultFiles[0], ".zip") {
				t.Fatalf("result files %q\n%s", got.ResultFiles, got.Log)
			}
			if members := unpacked(t, got.Files[got.ResultFiles[0]]); !maps.Equal(members, c.want) {
				t.Errorf("got %q, want %q", members, c.want)
			}
		})
	}
	before := tree{"in/a": "1", "in/old": "2", "z": old}
	jobtest.Run(t, jobtest.Case{
		Name: "a failed append changes nothing", Type: "ZIP_FILE", Files: before, WantFiles: before, WantErr: "member old already",
		Settings: tags("sourcedirectory=in", "zipfilename=z", "ifzipfileexists=1", "afterzip=1"),
	})
}

func TestUnzip(t *testing.T) {
	const kind = "UNZIP"
	here := tags("zipfilename=z", "targetdirectory=out", "afterunzip=1")
	one := packed(t, "a.txt", "content")
	escapes, damaged := packed(t, "a", "", `b\..\..\c`, ""), strings.Replace(one, "content", "CONTENT", 1)
	jobtest.Run(t, jobtest.Case{
		Name: "odd names", Type: kind, Settings: here,
		Files:     tree{"out/": "", "z": packed(t, "/abs/a", "1", `C:\w\b`, "2", "x/../c", "3", "\x82", "4", "e/", "", "./", "")},
		WantFiles: tree{"out/abs/a": "1", "out/w/b": "2", "out/c": "3", "out/é": "4", "out/e/": ""},
	}, jobtest.Case{
		Name: "leads out", Type: kind, Settings: here, WantErr: "leads out",
		Files: tree{"out/": "", "z": escapes}, WantFiles: tree{"out/": "", "z": escapes},
	}, jobtest.Case{
		Name: "own folder leads out", Type: kind, Files: tree{"out/": "", "...zip": one}, WantErr: "outside the target",
		Settings: tags("zipfilename=...zip", "targetdirectory=out", "rootzip"),
	}, jobtest.Case{
		Name: "damaged", Type: kind, Settings: here, WantErr: "checksum",
		Files: tree{"out/": "", "z": damaged}, WantFiles: tree{"out/": "", "z": damaged},
	}, jobtest.Case{
		Name: "no archive", Type: kind, Settings: here, Files: tree{"out/": "", "z": "text"}, WantErr: "not a zip archive",
	}, jobtest.Case{
		Name: "bare name of an archive", Type: kind, Files: tree{"in/day1.zip": one, "in/other.zip": ""}, Rows: "a | b\nin | day.*",
		Settings: tags("isfromprevious", "targetdirectory=out", "createfolder", "afterunzip=2", "movetodirectory=done",
			"create_move_to_directory", "adddate", "addOriginalTimestamp"),
		WantFiles: tree{"done/day1.zip": one, "in/other.zip": "", "out/a_20200229.txt": "content"},
	})
}

func TestUnzipOverAFile(t *testing.T) {
	for choice, want := range map[string]string{
		"SKIP": "old", "FAIL": "old", "UNIQ": "old", "OVERWRITE": "new", "OVERWRITE_DIFF_SIZE": "old", "OVERWRITE_EQUAL_SIZE": "new",
		"OVERWRITE_ZIP_BIG": "old", "OVERWRITE_ZIP_BIG_EQUAL": "new", "OVERWRITE_ZIP_BIG_SMALL": "old", "OVERWRITE_ZIP_BIG_SMALL_EQUAL": "new",
	} {
		got := jobtest.Case{ // into a file: URL, where Kettle always overwrites
			Type: "UNZIP", Files: tree{"a": "old", "z": packed(t, "a", "new")},
			Settings: tags("zipfilename=z", "targetdirectory=${Internal.Entry.Current.Directory}", "iffileexists="+choice, "setOriginalModificationDate"),
		}.Outcome(t.Context(), t)
		if got.Files["a"] != want || got.Result.OK != (choice != "FAIL") || len(got.Files) == 3 != (choice == "UNIQ") {
			t.Errorf("%s: %t, with %q\n%s", choice, got.Result.OK, slices.Sorted(maps.Keys(got.Files)), got.Log)
		}
		info, err := os.Stat(filepath.Join(got.Dir, "a"))
		if must(t, err); info.ModTime().Equal(packedAt) != (want == "new") {
			t.Errorf("%s: the file's time is %v", choice, info.ModTime())
		}
	}
}

func TestUnzipFollowsNoLinkOut(t *testing.T) {
	for member, target := range map[string]string{"link/a": "other", "link": "other/a"} {
		dir, ok := runWithLink(t, jobtest.Case{
			Type: "UNZIP", Files: tree{"out/": "", "other/a": "old", "z": packed(t, member, "new")},
			Settings: tags("zipfilename=z", "targetdirectory=out", "iffileexists=OVERWRITE"),
		}, "out/link", target)
		if ok {
			t.Errorf("unpacking %s is true", member)
		}
		wantContent(t, dir, "other/a", "old")
	}
}
