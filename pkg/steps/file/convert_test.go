package file_test

import (
	"archive/zip"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestZipFile(t *testing.T) {
	for settings, want := range map[string]string{
		"overwritezipentry=N":   "b",
		"overwritezipentry=Y":   "a b",
		"operation_type=delete": "a b",
		"overwritezipentry=Y|keepsourcefolder=Y|baseFolderField=base|operation_type=move|movetofolderfield=base": "sub/a b",
	} {
		outcome := steptest.Case{
			Type: "ZipFile", Settings: steptest.Tags("sourcefilenamefield=from|targetfilenamefield=to|createparentfolder=Y|" + settings),
			Files: map[string]string{"in/sub/a": "1", "in/b": "2"}, Input: "from | to | base\nin/sub/a | out/z.zip | in\nin/b | out/z.zip | in",
		}.Outcome(steptest.Modes()[0])
		content := strings.NewReader(outcome.Files["out/z.zip"])
		archive, err := zip.NewReader(content, content.Size())
		if err != nil || outcome.Err != nil {
			t.Fatal(settings, err, outcome.Err)
		}
		var names []string
		for _, member := range archive.File {
			names = append(names, member.Name)
		}
		if _, left := outcome.Files["in/sub/a"]; strings.Join(names, " ") != want || left == strings.Contains(settings, "operation_type") {
			t.Errorf("%s: the members are %v, and the source is left: %v", settings, names, left)
		}
	}
}

func TestZipFileGathersRowsAroundBadOnes(t *testing.T) {
	for _, mode := range steptest.Modes() {
		outcome := steptest.Case{
			Type: "ZipFile", Settings: steptest.Tags("sourcefilenamefield=from|targetfilenamefield=to|operation_type=delete"),
			Files:    map[string]string{"a": "1", "b": "2", "c": "3", "sub/b": "4", "d": "5", "e": "6"},
			Input:    "from | to\na | z\nb | z\nmissing | z\nc | z\nsub/b | z\nd | z\ne | z",
			Rejected: "from | to\nmissing | z\nsub/b | z",
		}.Outcome(mode)
		content := strings.NewReader(outcome.Files["z"])
		archive, err := zip.NewReader(content, content.Size())
		if err != nil || outcome.Err != nil {
			t.Fatal(err, outcome.Err)
		}
		if len(archive.File) != 5 || len(outcome.Files) != 2 || outcome.Files["sub/b"] != "4" {
			t.Errorf("the archive has %d members, and %d files are left", len(archive.File), len(outcome.Files))
		}
	}
}

func TestChangeFileEncoding(t *testing.T) {
	for _, c := range []struct{ encodings, text, want, err string }{
		{"sourceencoding=Cp1252|targetencoding=UTF-8", "\x80\r\n", "€\r\n", ""},
		{"targetencoding=UTF-16", "é", "\xfe\xff\x00\xe9", ""},
		{"targetencoding=ISO-8859-1", "€", "€", "cannot change the encoding"},
		{"targetencoding=UTF-8", "\xe9", "\xe9", "invalid UTF-8"},
	} {
		steptest.Run(t, steptest.Case{
			Name: c.encodings, Type: "ChangeFileEncoding", Settings: steptest.Tags("filenamefield=f|targetfilenamefield=f|" + c.encodings),
			Input: "f\na", Files: map[string]string{"a": c.text}, WantFiles: map[string]string{"a": c.want}, WantErr: c.err,
		})
	}
}
