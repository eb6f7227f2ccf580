package textline

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// The assembly and its portable twin stop at the same value with the same text, and write only into their room.
func TestCopiesAgree(t *testing.T) {
	q := newQuoting(&Settings{Separator: ",", Enclosure: `"`}, Target{File: true})
	letter := rapid.SampledFrom([]byte("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa-#\x0e\xac\xff,\"\n\r"))
	rapid.Check(t, func(t *rapid.T) {
		rows, room := rapid.IntRange(1, 4).Draw(t, "rows"), rapid.IntRange(0, 300).Draw(t, "room")
		columns := make([]cells, rapid.IntRange(1, 3).Draw(t, "columns"))
		for n := range columns {
			text := string(rapid.SliceOfN(letter, 80, 80).Draw(t, "text"))
			columns[n] = cells{text: text, guarded: rapid.Bool().Draw(t, "guarded"), column: &column{after: "\r\n"}}
			columns[n].planCopy()
			for range rows {
				start := rapid.Uint32Range(0, 40).Draw(t, "start")
				columns[n].spans = append(columns[n].spans, row.Span{Start: start, End: start + rapid.Uint32Range(0, 40).Draw(t, "size")})
			}
		}
		from := position{0, rapid.IntRange(0, len(columns)-1).Draw(t, "column")}
		memory := make([]byte, room+64)
		fast := &Lines{text: memory[:0:room], cells: columns, starts: make([]int, rows+1)}
		plain := &Lines{text: make([]byte, 0, room), cells: columns, starts: make([]int, rows+1)}
		got, want := fast.copyPlain(&q, from), plain.copyPlainPortable(&q, from)
		if got != want || !bytes.Equal(fast.text, plain.text) || !slices.Equal(fast.starts, plain.starts) {
			t.Fatalf("got %q up to %v, want %q up to %v", fast.text, got, plain.text, want)
		}
		if !bytes.Equal(memory[room:], make([]byte, 64)) {
			t.Fatalf("wrote past the room: %q", memory[room:])
		}
	})
}
