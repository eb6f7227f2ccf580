package file_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/internal/jobtest"
	_ "github.com/gooseneck/gooseneck/internal/seeded"
)

func TestConvertLineEnds(t *testing.T) {
	jobtest.Run(t, jobtest.Case{
		Name: "guess from rows", Type: "DOS_UNIX_CONVERTER", Rows: "name | wildcard\nd | .*/d/[ab]",
		Settings: tags("arg_from_previous", "resultfilenames=all_filenames"), WantResultFiles: []string{"d/a", "d/b"},
		Files:     tree{"d/a": "1\r\n", "d/b": "1\r\n2\n", "d/c": "\n"},
		WantFiles: tree{"d/a": "1\n", "d/b": "1\r\n2\r\n", "d/c": "\n"},
	}, jobtest.Case{
		Name: "UTF-16", Type: "DOS_UNIX_CONVERTER", Files: tree{"a": "1\x00\n\x00"}, WantFiles: tree{"a": "1\x00\n\x00"},
		Settings: lines("source_filefolder=a ConversionType=unixtodos") + tags("resultfilenames=only_error_filenames"),
		WantErr:  "binary or UTF-16", WantResultFiles: []string{"a"},
	})
}

func TestLineEndsAcrossBuffers(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		text := strings.Repeat("x", 256<<10-rapid.IntRange(0, 4).Draw(r, "room")) +
			rapid.StringOfN(rapid.RuneFrom([]rune("\r\na")), 0, 6, -1).Draw(r, "end")
		got := jobtest.Case{
			Type: "DOS_UNIX_CONVERTER", Files: tree{"u": text, "d": text},
			Settings: lines("source_filefolder=u ConversionType=dostounix", "source_filefolder=d ConversionType=unixtodos"),
		}.Outcome(t.Context(), t)
		unix := strings.ReplaceAll(text, "\r\n", "\n")
		if got.Files["u"] != unix || got.Files["d"] != strings.ReplaceAll(unix, "\n", "\r\n") {
			r.Fatalf("got %q and %q", strings.TrimLeft(got.Files["u"], "x"), strings.TrimLeft(got.Files["d"], "x"))
		}
	})
}
