// Package similarity measures how alike two texts are, and gives the codes by which words that sound alike match.
//
// Kettle's results rest on the variants of these algorithms in Java's libraries, which count UTF-16 code units and
// differ from the textbook in their windows and limits.
package similarity

import (
	"slices"
	"unicode"
	"unicode/utf16"
)

// Text is a text as UTF-16 code units. Make it once to compare it many times.
type Text []uint16

// AppendText appends the code units of s.
func AppendText(dst Text, s string) Text {
	for _, r := range s {
		dst = utf16.AppendRune(dst, r)
	}
	return dst
}

// Workspace holds the memory that measuring needs. The zero value is ready, for one goroutine at a time.
type Workspace struct {
	cells         []int32
	taken         []bool
	first, second Text
}

// Levenshtein counts the insertions, deletions and replacements that turn a into b.
func (w *Workspace) Levenshtein(a, b Text) int { return w.edits(a, b, false) }

// Damerau is Levenshtein where swapping two neighbours is one edit.
func (w *Workspace) Damerau(a, b Text) int { return w.edits(a, b, true) }

// NeedlemanWunsch gives the score of the best alignment, which is 0 or less. It ignores case.
func (w *Workspace) NeedlemanWunsch(a, b Text) int {
	w.first, w.second = appendLower(w.first[:0], a), appendLower(w.second[:0], b)
	return -w.edits(w.first, w.second, false)
}

func appendLower(dst, text Text) Text {
	for _, unit := range text {
		dst = append(dst, uint16(unicode.ToLower(rune(unit))))
	}
	return dst
}

func (w *Workspace) edits(a, b Text, swaps bool) int {
	shared := commonPrefix(a, b)
	a, b = a[shared:], b[shared:]
	width := len(b) + 1
	w.cells = slices.Grow(w.cells[:0], 3*width)[:3*width]
	older, previous, current := w.cells[:width], w.cells[width:2*width], w.cells[2*width:]
	for j := range previous {
		previous[j] = int32(j)
	}
	for i, x := range a {
		cost := int32(i + 1)
		current[0] = cost
		for j, y := range b {
			replaced := previous[j]
			if x != y {
				replaced++
			}
			cost = min(cost+1, previous[j+1]+1, replaced)
			if swaps && i > 0 && j > 0 && x == b[j-1] && y == a[i-1] {
				cost = min(cost, older[j-1]+1)
			}
			current[j+1] = cost
		}
		older, previous, current = previous, current, older
	}
	return int(previous[len(b)])
}

func commonPrefix(a, b Text) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
