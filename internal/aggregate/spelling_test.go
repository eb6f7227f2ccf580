package aggregate

import (
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/pkg/row"
)

func TestATextIsRestoredFromAnEqualOneAndItsSpelling(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key := rapid.StringMatching(`[aksz@\[{1]{1,70}|[akzé]{1,9}`).Draw(t, "key")
		trim := row.Trim(rapid.IntRange(0, 1).Draw(t, "trim")) * row.TrimBoth
		variant := func() *row.Vector {
			odd := rapid.Bool().Draw(t, "odd")
			text := strings.Map(func(r rune) rune {
				for range rapid.IntRange(0, 2).Draw(t, "turns") {
					if other := unicode.SimpleFold(r); odd || other < 0x100 {
						r = other
					}
				}
				return r
			}, key)
			if trim != row.TrimNone && rapid.Bool().Draw(t, "blanks") {
				text = " " + text + "\t"
			}
			return row.Repeat(row.String, row.Text(text), 1)
		}
		first, last := variant(), variant()
		values := spellingsOf(last, trim)
		if got := respelt(first, trim, values[0].vector, values[1].vector); got.Text(0) != last.Text(0) {
			t.Fatalf("%q after %q comes back as %q", last.Text(0), first.Text(0), got.Text(0))
		}
	})
}
