package similarity

import (
	"strings"

	"github.com/gooseneck/gooseneck/internal/textfn"
)

// codeLength is where Kettle cuts off a phonetic code.
const codeLength = 4

// The bytes that stand for letters beyond ASCII in a word.
const (
	cCedilla = 0x80 + iota
	nTilde
	otherLetter
)

// word is a text in capitals, one byte to a character, with a position in it. Offsets count from that position.
type word struct {
	letters []byte
	at      int
}

func newWord(s string) word {
	upper := textfn.Upper(make([]byte, 0, len(s)), s)
	letters := upper[:0]
	for _, r := range string(upper) {
		switch {
		case r == 'Ç':
			r = cCedilla
		case r == 'Ñ':
			r = nTilde
		case r >= 0x80:
			r = otherLetter
		}
		letters = append(letters, byte(r))
	}
	return word{letters: letters}
}

// has reports whether one of the choices stands at an offset.
func (w *word) has(offset int, choices ...string) bool {
	i := w.at + offset
	for _, choice := range choices {
		if i >= 0 && i+len(choice) <= len(w.letters) && string(w.letters[i:i+len(choice)]) == choice {
			return true
		}
	}
	return false
}

// is reports whether the letter at an offset is among those of set.
func (w *word) is(offset int, set string) bool {
	i := w.at + offset
	return i >= 0 && i < len(w.letters) && strings.IndexByte(set, w.letters[i]) >= 0
}

func (w *word) begins(choices ...string) bool { return w.has(-w.at, choices...) }

// left gives the number of letters after the position.
func (w *word) left() int { return len(w.letters) - 1 - w.at }

// encode appends the sounds that rule gives, each with the number of letters that it stands for.
func (w *word) encode(dst []byte, rule func(*word) (sound string, letters int)) []byte {
	end := len(dst) + codeLength
	for w.at < len(w.letters) && len(dst) < end {
		sound, letters := rule(w)
		dst, w.at = append(dst, sound...), w.at+letters
	}
	return dst[:min(len(dst), end)]
}

// letter gives the letter at the position, which must be one from A to Z.
func (w *word) letter() string {
	n := w.letters[w.at] - 'A'
	return "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[n : n+1]
}

func when(condition bool, sound, otherwise string) string {
	if condition {
		return sound
	}
	return otherwise
}
