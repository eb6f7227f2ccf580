package reference_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/reference"
)

func makePages(t *testing.T) reference.Pages {
	t.Helper()
	pages, err := reference.Make("../..")
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

func TestPagesComeFromTheDeclarations(t *testing.T) {
	pages := makePages(t)
	for _, want := range [][2]string{
		{"steps/README.md", "| [Strings cut](field.md#strings-cut) | `StringCut` |"},
		{"steps/field.md", "## Strings cut\n\nStrings cut keeps a part of each string."},
		{"steps/field.md", "| `fields/field[]/cut_to` | whole number |  | yes | `CUT_TO` | the character after the last |"},
		{"entries/README.md", "`TRANS`"},
		{"options.md", "| `-maxmem=SIZE` + |  | `GOOSENECK_MAXMEM` |"},
	} {
		if !strings.Contains(pages[want[0]], want[1]) {
			t.Errorf("%s lacks %q", want[0], want[1])
		}
	}
}

func TestStalePages(t *testing.T) {
	pages, folder := makePages(t), filepath.Join(t.TempDir(), "reference")
	expectStale := func(want ...string) {
		t.Helper()
		if got, err := pages.Stale(folder); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	}
	write := func() {
		t.Helper()
		if err := pages.Write(folder); err != nil {
			t.Fatal(err)
		}
		expectStale()
	}
	write()
	notes := filepath.Join(folder, "notes.md")
	if err := os.WriteFile(notes, []byte("# Not generated"), 0o666); err != nil {
		t.Fatal(err)
	}
	pages["options.md"] += "more"
	delete(pages, "steps/field.md")
	expectStale("options.md", "steps/field.md")
	write()
	if _, err := os.Stat(notes); err != nil {
		t.Errorf("a page that was not generated is gone: %v", err)
	}
}
