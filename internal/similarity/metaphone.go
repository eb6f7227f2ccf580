package similarity

import (
	"github.com/gooseneck/gooseneck/internal/textfn"
	"github.com/gooseneck/gooseneck/pkg/row"
)

const plainVowels, frontVowels = "AEIOU", "EIY"

// Metaphone appends the Metaphone code of s, by Lawrence Philips's rules of 1990.
func Metaphone(dst []byte, s string) []byte {
	if row.Length(s) == 1 {
		return textfn.Upper(dst, s)
	}
	w := newWord(s)
	switch {
	case w.has(0, "KN", "GN", "PN", "AE", "WR"):
		w.letters = w.letters[1:]
	case w.has(0, "WH"):
		w.letters = w.letters[1:]
		w.letters[0] = 'W'
	case w.has(0, "X"):
		w.letters[0] = 'S'
	}
	return w.encode(dst, func(w *word) (string, int) {
		letter := w.letters[w.at]
		switch {
		case letter != 'C' && w.at > 0 && w.letters[w.at-1] == letter:
			return "", 1
		case w.has(0, "DG") && w.is(2, frontVowels):
			return "J", 3
		}
		return w.metaphoneSound(letter), 1
	})
}

func (w *word) metaphoneSound(letter byte) string {
	switch letter {
	case 'A', 'E', 'I', 'O', 'U':
		return when(w.at == 0, w.letter(), "")
	case 'F', 'J', 'L', 'M', 'N', 'R':
		return w.letter()
	case 'B':
		return when(w.is(-1, "M") && w.left() == 0, "", "B")
	case 'C':
		return w.metaphoneC()
	case 'D':
		return "T"
	case 'G':
		if w.is(1, "H") && !w.is(2, plainVowels) || w.at > 0 && w.is(1, "N") {
			return ""
		}
		return when(w.is(1, frontVowels), "J", "K")
	case 'H':
		return when(w.is(1, plainVowels) && !w.is(-1, "CSPTG"), "H", "")
	case 'K':
		return when(w.is(-1, "C"), "", "K")
	case 'P':
		return when(w.is(1, "H"), "F", "P")
	case 'Q':
		return "K"
	case 'S':
		return when(w.has(1, "H", "IO", "IA"), "X", "S")
	case 'T':
		if w.has(1, "IA", "IO") {
			return "X"
		}
		return when(w.has(1, "CH"), "", when(w.is(1, "H"), "0", "T"))
	case 'V':
		return "F"
	case 'W', 'Y':
		return when(w.is(1, plainVowels), w.letter(), "")
	case 'X':
		return "KS"
	case 'Z':
		return "S"
	}
	return ""
}

func (w *word) metaphoneC() string {
	switch {
	case w.is(-1, "S") && w.is(1, frontVowels):
		return ""
	case w.has(1, "IA"):
		return "X"
	case w.is(1, frontVowels):
		return "S"
	case !w.is(1, "H") || w.is(-1, "S") || w.at == 0 && w.is(2, plainVowels):
		return "K"
	}
	return "X"
}
