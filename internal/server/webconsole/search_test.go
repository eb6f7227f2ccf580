package webconsole

import (
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/internal/history"
	_ "github.com/gooseneck/gooseneck/internal/seeded"
)

func searchOf(log string, growing bool, limit int, texts ...string) *logSearch {
	return newLogSearch(io.NewSectionReader(strings.NewReader(log), 0, int64(len(log))), growing, limit, texts...)
}

// bothWays pages through a whole log from each end.
func bothWays(t rapid.TB, s *logSearch) (forward, backward []logLine) {
	for from := int64(0); ; {
		page, err := s.forward(from)
		if err != nil {
			t.Fatal(err)
		}
		if forward = append(forward, page.Lines...); page.End == from {
			break
		}
		from = page.End
	}
	for before := s.log.Size(); before > 0; {
		page, err := s.backward(before)
		if err != nil {
			t.Fatal(err)
		}
		backward, before = append(page.Lines, backward...), page.Start
	}
	return forward, backward
}

func TestPagingEitherWayFindsWhatAPlainSearchDoes(t *testing.T) {
	words := rapid.SampledFrom([]string{"a", "B", "é", "É", "Σ", "[", "@", " ", "\n", "\n", "\r\n", "Order ", "ORDERS OF THE DAY"})
	filler := strings.Repeat(strings.Repeat("x", 4000)+"\n", blockSize/4001) + strings.Repeat("x", blockSize%4001-20)
	rapid.Check(t, func(t *rapid.T) {
		text := func(label string, most int) string {
			return strings.Join(rapid.SliceOfN(words, 0, most).Draw(t, label), "")
		}
		log := text("start", 30) + rapid.SampledFrom([]string{"", filler}).Draw(t, "filler") + text("end", 30)
		needles := []string{strings.Join(strings.Fields(text("needle", 2)), ""), rapid.SampledFrom([]string{"", "b"}).Draw(t, "second")}
		growing := rapid.Bool().Draw(t, "growing")
		var want []logLine
		offset := 0
		for line := range strings.Lines(log) {
			lacks := func(needle string) bool { return !strings.Contains(strings.ToLower(line), strings.ToLower(needle)) }
			if !slices.ContainsFunc(needles, lacks) && (!growing || strings.HasSuffix(line, "\n")) {
				want = append(want, logLine{int64(offset), strings.TrimRight(line, "\r\n")})
			}
			offset += len(line)
		}
		forward, backward := bothWays(t, searchOf(log, growing, rapid.IntRange(3, 80).Draw(t, "limit"), needles...))
		if !slices.Equal(forward, want) || !slices.Equal(backward, want) {
			t.Fatalf("found %d and %d lines, and not %d", len(forward), len(backward), len(want))
		}
	})
}

func TestAVeryLongLineIsCutAndHidesNoOther(t *testing.T) {
	forward, backward := bothWays(t, searchOf("first\n"+strings.Repeat("é", blockSize)+"\nlast\n", true, 2))
	for _, lines := range [][]logLine{forward, backward} {
		if lines[0].Text != "first" || lines[len(lines)-1].Text != "last" || slices.ContainsFunc(lines, func(l logLine) bool { return len(l.Text) > maxLine+len("…") }) {
			t.Errorf("got %.200v", lines)
		}
	}
}

// endlessLog has lines of 1 KiB.
type endlessLog struct{}

func (endlessLog) ReadAt(p []byte, offset int64) (int, error) {
	clear(p)
	for n := 1023 - int(offset%1024); n < len(p); n += 1024 {
		p[n] = '\n'
	}
	return len(p), nil
}

func TestASearchStopsAtItsLimitAndSaysWhere(t *testing.T) {
	const size = maxScan + 4*blockSize
	search := newLogSearch(io.NewSectionReader(endlessLog{}, 0, size), false, 1, "absent")
	if page, err := search.forward(0); err != nil || page.End != maxScan {
		t.Errorf("forward it ends at %d, %v", page.End, err)
	}
	if page, err := search.backward(2 * size); err != nil || page.End != size || page.Start > size-maxScan || page.Start == 0 {
		t.Errorf("backward it covers %d to %d, %v", page.Start, page.End, err)
	}
}

func FuzzLogSearch(f *testing.F) {
	f.Add("one\nİ\xff\xc3 TWO\r\n\nthree", "\xc3 two", true)
	f.Fuzz(func(t *testing.T, log, needle string, growing bool) {
		if forward, backward := bothWays(t, searchOf(log, growing, 2, strings.ReplaceAll(needle, "\n", ""))); len(log) < blockSize && !slices.Equal(forward, backward) {
			t.Errorf("forward %v, backward %v", forward, backward)
		}
	})
}

func TestThinningKeepsTheExtremesAndALoneFailure(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all, at := make([]point, rapid.IntRange(1, 3000).Draw(t, "runs")), time.Unix(1e9, 0)
		gaps := rapid.SliceOfN(rapid.Int64Range(0, int64(time.Hour)), 1, 5).Draw(t, "gaps")
		for n := range all {
			at = at.Add(time.Duration(gaps[n%len(gaps)]))
			all[n] = point{Outcome: history.Succeeded, Started: at, Seconds: float64(10 + n%7)}
		}
		slow, failed := &all[rapid.IntRange(0, len(all)-1).Draw(t, "slow")], &all[rapid.IntRange(0, len(all)-1).Draw(t, "failed")]
		slow.Seconds, failed.Outcome = 99, history.Failed
		plot := plotOf(all)
		if len(plot.Points) > 3*plotColumns || len(plot.Trend) > trendColumns || !slices.Contains(plot.Points, *slow) || !slices.Contains(plot.Points, *failed) {
			t.Fatalf("%d points lack %v or %v", len(plot.Points), *slow, *failed)
		}
		if len(all) > 100 && (plot.Median != 13 || plot.Percentile95 != 16) {
			t.Fatalf("the median is %v, and the 95th percentile %v", plot.Median, plot.Percentile95)
		}
	})
}
