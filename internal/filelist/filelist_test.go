package filelist_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/filelist"
	"github.com/gooseneck/gooseneck/pkg/files"
)

func TestList(t *testing.T) {
	system := files.System{WorkingDir: t.TempDir()}
	root, _ := system.Resolve(".")
	for _, name := range []string{"in/b.csv", "in/B.csv", "in/a.txt", "in/sub/c.csv", "z.csv", "y.csv"} {
		name = filepath.Join(system.WorkingDir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	type lines = []filelist.Line
	for _, c := range []struct {
		name          string
		kind          filelist.Kind
		lines         lines
		want, wantErr string
	}{
		{name: "files keep their order", lines: lines{{Name: "z.csv"}, {Name: "gone"}, {Name: "y.csv"}}, want: "z.csv y.csv"},
		{name: "mask", lines: lines{{Name: "in", Mask: `.*\.csv`}}, want: "in/B.csv in/b.csv"},
		{name: "a mask matches whole names", lines: lines{{Name: "in", Mask: `csv`}}},
		{name: "exclusion", lines: lines{{Name: "in", Exclude: `(?i)b.*`, Subfolders: true}}, want: "in/a.txt in/sub/c.csv"},
		{name: "folders", kind: filelist.Folders, lines: lines{{Name: ".", Subfolders: true}}, want: "in in/sub"},
		{name: "required file", lines: lines{{Name: "gone", Required: true}}, wantErr: "gone does not exist"},
		{name: "required match", lines: lines{{Name: "in", Mask: "x", Required: true}}, wantErr: "matches x"},
		{name: "shell wildcard", lines: lines{{Name: "in", Mask: "*.csv"}}, wantErr: "not a regular expression"},
	} {
		t.Run(c.name, func(t *testing.T) {
			listing, err := filelist.List(t.Context(), system, c.kind, c.lines...)
			if err == nil {
				err = listing.Err()
			}
			if (err != nil) != (c.wantErr != "") || err != nil && !strings.Contains(err.Error(), c.wantErr) {
				t.Fatalf("got error %v, want %q", err, c.wantErr)
			}
			var names []string
			for _, path := range listing.Paths {
				name, _ := path.Rel(root)
				names = append(names, name)
			}
			if got := strings.Join(names, " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
