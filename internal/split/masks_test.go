package split

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/pkg/row"
)

func TestClassifyEqualsItsPortableTwin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		separator, enclosure := rapid.Byte().Draw(t, "separator"), rapid.Byte().Draw(t, "enclosure")
		n := rapid.IntRange(0, 3).Draw(t, "blocks")
		bytes := rapid.OneOf(rapid.Byte(), rapid.SampledFrom([]byte{separator, enclosure, '\r', '\n'}))
		text := rapid.SliceOfN(bytes, n*blockSize, n*blockSize).Draw(t, "text")
		got, want := make([]block, n), make([]block, n)
		classify(got, text, separator, enclosure)
		classifyPortable(want, text, separator, enclosure)
		if !slices.Equal(got, want) {
			t.Fatalf("got %x, want %x", got, want)
		}
	})
}

func TestTakeByMasksEqualsItsPortableTwin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := []byte(rapid.StringMatching(`((a{0,3}|b{50,140}|"[a,\n]{0,3}")[,\n])+\n`).Draw(t, "text"))
		s, _ := (&Dialect{Separator: ",", Enclosure: `"`}).scanByMasks(text, 0)
		n, cursors, twinCursors := len(s.records), s.records, slices.Clone(s.records)
		for range 4 {
			spans, nulls, twinSpans, twinNulls := make([]row.Span, n), make([]bool, n), make([]row.Span, n), make([]bool, n)
			takeByMasks(spans, nulls, cursors, text, s.ends, '"')
			takeByMasksPortable(twinSpans, twinNulls, twinCursors, text, s.ends, '"')
			if !slices.Equal(spans, twinSpans) || !slices.Equal(nulls, twinNulls) {
				t.Fatalf("got %v %v, want %v %v", spans, nulls, twinSpans, twinNulls)
			}
		}
	})
}
