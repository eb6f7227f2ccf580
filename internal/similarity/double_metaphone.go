package similarity

import (
	"bytes"
	"strings"
)

const vowels = "AEIOUY"

// DoubleMetaphone appends the primary code of s by Lawrence Philips's rules of 2000, which is all that Kettle uses.
func DoubleMetaphone(dst []byte, s string) []byte {
	w := newWord(strings.TrimFunc(s, func(r rune) bool { return r <= ' ' }))
	if w.has(0, "GN", "KN", "PN", "WR", "PS") {
		w.at = 1
	}
	return w.encode(dst, (*word).primarySound)
}

// absorbing gives 2 when the next letter is one of set, and so is part of the same sound, or else 1.
func (w *word) absorbing(set string) int {
	if w.is(1, set) {
		return 2
	}
	return 1
}

func (w *word) looksSlavicOrGerman() bool {
	return bytes.ContainsAny(w.letters, "WK") || bytes.Contains(w.letters, []byte("CZ"))
}

func (w *word) looksGermanic() bool { return w.begins("VAN ", "VON ", "SCH") }

func (w *word) primarySound() (sound string, letters int) {
	switch w.letters[w.at] {
	case 'A', 'E', 'I', 'O', 'U', 'Y':
		return when(w.at == 0, "A", ""), 1
	case 'B':
		return "P", w.absorbing("B")
	case cCedilla:
		return "S", 1
	case nTilde:
		return "N", 1
	case 'F', 'K', 'L', 'N':
		return w.letter(), w.absorbing(w.letter())
	case 'Q':
		return "K", w.absorbing("Q")
	case 'V':
		return "F", w.absorbing("V")
	case 'C':
		return w.soundOfC()
	case 'D':
		return w.soundOfD()
	case 'G':
		return w.soundOfG()
	case 'H':
		if (w.at == 0 || w.is(-1, vowels)) && w.is(1, vowels) {
			return "H", 2
		}
	case 'J':
		return w.soundOfJ()
	case 'M':
		if w.has(-1, "UMB") && (w.left() == 1 || w.has(2, "ER")) {
			return "M", 2
		}
		return "M", w.absorbing("M")
	case 'P':
		return when(w.is(1, "H"), "F", "P"), w.absorbing("HPB")
	case 'R':
		frenchEnding := w.left() == 0 && w.has(-2, "IE") && !w.has(-4, "ME", "MA") && !w.looksSlavicOrGerman()
		return when(frenchEnding, "", "R"), w.absorbing("R")
	case 'S':
		return w.soundOfS()
	case 'T':
		return w.soundOfT()
	case 'W':
		return w.soundOfW()
	case 'X':
		if w.at == 0 {
			return "S", 1
		}
		return when(w.left() == 0 && w.has(-2, "AU", "OU"), "", "KS"), w.absorbing("CX")
	case 'Z':
		return when(w.is(1, "H"), "J", "S"), w.absorbing("HZ")
	}
	return "", 1
}

func (w *word) soundOfC() (sound string, letters int) {
	germanACH := w.at > 1 && !w.is(-2, vowels) && w.has(-1, "ACH") && (!w.is(2, "IE") || w.has(-2, "BACHER", "MACHER"))
	switch {
	case germanACH || w.has(0, "CHIA"):
		return "K", 2
	case w.at == 0 && w.has(0, "CAESAR"):
		return "S", 2
	case w.is(1, "H"):
		return when(w.isHardCH(), "K", "X"), 2
	case w.is(1, "Z") && !w.has(-2, "WICZ"):
		return "S", 2
	case w.has(1, "CIA"):
		return "X", 3
	case w.is(1, "C") && (w.at != 1 || !w.begins("M")):
		if w.is(2, "IEH") && !w.has(2, "HU") {
			return when(w.at == 1 && w.begins("A") || w.has(-1, "UCCEE", "UCCES"), "KS", "X"), 3
		}
		return "K", 2
	case w.is(1, "KGQ"):
		return "K", 2
	case w.is(1, frontVowels):
		return "S", 2
	case w.has(1, " C", " Q", " G"):
		return "K", 3
	case w.is(1, "C") && !w.is(2, "EI"):
		return "K", 2
	}
	return "K", 1
}

func (w *word) isHardCH() bool {
	greek := w.at == 0 && w.has(1, "HARAC", "HARIS", "HOR", "HYM", "HIA", "HEM") && !w.has(0, "CHORE") ||
		w.has(-2, "ORCHES", "ARCHIT", "ORCHID")
	beforeConsonant := (w.at == 0 || w.is(-1, "AOUE")) && (w.is(2, "LRNMBHFVW ") || w.left() == 1)
	return greek || beforeConsonant || w.is(2, "TS") || w.looksGermanic() || w.at > 0 && (w.has(2, "AE") || w.begins("MC"))
}

func (w *word) soundOfD() (sound string, letters int) {
	switch {
	case !w.is(1, "G"):
		return "T", w.absorbing("TD")
	case w.is(2, frontVowels):
		return "J", 3
	}
	return "TK", 2
}

func (w *word) soundOfG() (sound string, letters int) {
	switch {
	case w.is(1, "H"):
		return w.soundOfGH(), 2
	case w.is(1, "N"):
		sounded := w.at == 1 && w.is(-1, vowels) || w.has(2, "EY") || w.looksSlavicOrGerman()
		return when(sounded, "KN", "N"), 2
	case w.has(1, "LI") && !w.looksSlavicOrGerman():
		return "KL", 2
	case w.at == 0 && w.has(1, "Y", "ES", "EP", "EB", "EL", "EY", "IB", "IL", "IN", "IE", "EI", "ER"),
		w.has(1, "ER", "Y") && !w.begins("DANGER", "RANGER", "MANGER") && !w.is(-1, "EI") && !w.has(-1, "RGY", "OGY"):
		return "K", 2
	case w.is(1, frontVowels) || w.has(-1, "AGGI", "OGGI"):
		return when(w.looksGermanic() || w.has(1, "ET"), "K", "J"), 2
	}
	return "K", w.absorbing("G")
}

func (w *word) soundOfGH() string {
	switch {
	case w.at == 0:
		return when(w.is(2, "I"), "J", "K")
	case !w.is(-1, vowels):
		return "K"
	case w.is(-2, "BHD") || w.is(-3, "BHD") || w.is(-4, "BH"): // hugh, bough, broughton
		return ""
	case w.is(-1, "U") && w.is(-3, "CGLRT"): // laugh, rough
		return "F"
	}
	return when(w.is(-1, "I"), "", "K")
}

func (w *word) soundOfJ() (sound string, letters int) {
	if w.has(0, "JOSE") || w.begins("SAN ") {
		return when(w.at == 0 && w.is(4, " ") || len(w.letters) == 4 || w.begins("SAN "), "H", "J"), 1
	}
	sounded := w.at == 0 || w.left() == 0 || !w.is(1, "LTKSNMBZ") && !w.is(-1, "SKL")
	return when(sounded, "J", ""), w.absorbing("J")
}

func (w *word) soundOfS() (sound string, letters int) {
	switch {
	case w.has(-1, "ISL", "YSL"):
		return "", 1
	case w.at == 0 && w.has(0, "SUGAR"):
		return "X", 1
	case w.is(1, "H"):
		return when(w.has(2, "EIM", "OEK", "OLM", "OLZ"), "S", "X"), 2
	case w.has(1, "IO", "IA"):
		return "S", 3
	case w.has(1, "CH"):
		return when(w.has(3, "OO", "UY", "ED", "EM"), "SK", "X"), 3
	case w.is(1, "C"):
		return when(w.is(2, frontVowels), "S", "SK"), 3
	}
	return when(w.left() == 0 && w.has(-2, "AI", "OI"), "", "S"), w.absorbing("SZ")
}

func (w *word) soundOfT() (sound string, letters int) {
	switch {
	case w.has(1, "ION", "IA", "CH"):
		return "X", 3
	case w.has(1, "H", "TH"):
		return when(w.has(2, "OM", "AM") || w.looksGermanic(), "T", "0"), 2
	}
	return "T", w.absorbing("TD")
}

func (w *word) soundOfW() (sound string, letters int) {
	switch {
	case w.is(1, "R"):
		return "R", 2
	case w.at == 0 && w.is(1, vowels+"H"):
		return "A", 1
	case w.has(1, "ICZ", "ITZ") && !w.begins("SCH"):
		return "TS", 4
	}
	return "", 1
}
