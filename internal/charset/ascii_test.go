package charset_test

import (
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/internal/charset"
	_ "github.com/gooseneck/gooseneck/internal/seeded"
)

func TestSingleByteSetsReadAsInTheLibrary(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "\x80", "\xe9\xe8", "plain text", strings.Repeat("long ", 500), strings.Repeat("\x80", 999)})
	rapid.Check(t, func(t *rapid.T) {
		data := strings.Join(rapid.SliceOf(pieces).Draw(t, "data"), "")
		for name, table := range map[string]*charmap.Charmap{"Cp1252": charmap.Windows1252, "Cp037": charmap.CodePage037} {
			set, err := charset.Lookup(name)
			if err != nil {
				t.Fatal(err)
			}
			want, _ := table.NewDecoder().String(data)
			if got, err := io.ReadAll(set.Reader(strings.NewReader(data))); err != nil || string(got) != want {
				t.Fatalf("%s gave %q and %v, want %q", name, got, err, want)
			}
		}
	})
}
