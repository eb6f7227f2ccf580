package split

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/seeded"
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
	record := rapid.StringMatching(`((a{0,3}|b{50,140}|"[a,\n]{0,3}"),){1,4}\n`)
	rapid.Check(t, func(t *rapid.T) {
		text := []byte(strings.Join(rapid.SliceOfN(record, 7, 30).Draw(t, "records"), ""))
		s, _ := (&Dialect{Separator: ",", Enclosure: `"`}).scanByMasks(text, 0)
		var own tile
		for i, record := range s.records {
			own.starts[i], own.limits[i] = record.Start, record.End
		}
		n, twin := len(s.records), own
		for range 6 {
			spans, nulls, twinSpans, twinNulls := make([]row.Span, n), make([]bool, n), make([]row.Span, n), make([]bool, n)
			takeByMasks(&own, spans, nulls, text, s.ends, '"')
			takeByMasksPortable(&twin, 0, twinSpans, twinNulls, text, s.ends, '"')
			if !slices.Equal(spans, twinSpans) || !slices.Equal(nulls, twinNulls) || own.next != twin.next {
				t.Fatalf("got %v %v, want %v %v", spans, nulls, twinSpans, twinNulls)
			}
		}
	})
}
