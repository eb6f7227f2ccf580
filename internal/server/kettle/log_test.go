package kettle

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/seeded"
)

func TestLogIsSentInWholeLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.SampledFrom([]string{"\n", "a\n", strings.Repeat("b", 70_000) + "\n"}), 0, 5).Draw(t, "lines")
		log, from := strings.Join(lines, "")+"half a li", rapid.IntRange(-1, 6).Draw(t, "from")
		starts, count, err := lastLines(strings.NewReader(log), from)
		if err != nil || count != len(lines) || log[starts[0]:starts[len(starts)-1]] != strings.Join(lines[min(max(from, 0), count):], "") {
			t.Fatalf("got %v, %d, %v", starts, count, err)
		}
	})
}

func TestLongLogIsSentFromItsEnd(t *testing.T) {
	starts, count, err := lastLines(strings.NewReader(strings.Repeat("a\n", maxLogLines+5)), 0)
	if err != nil || count != maxLogLines+5 || starts[0] != 10 || len(starts) != maxLogLines+1 {
		t.Errorf("got %d lines from %d of %d, %v", len(starts)-1, starts[0], count, err)
	}
}

func TestALogOfLongLinesIsSentUpToItsSize(t *testing.T) {
	line := strings.Repeat("a", maxLogBytes/4-1) + "\n"
	starts, count, err := lastLines(strings.NewReader("\n"+strings.Repeat(line, 4)), 0)
	if err != nil || count != 5 || starts[0] != 1 || len(starts) != 5 {
		t.Errorf("got %v of %d, %v", starts, count, err)
	}
}
