package similarity

import (
	"fmt"
	"unicode"

	"github.com/gooseneck/gooseneck/internal/textfn"
)

// The digits of the letters from A to Z.
const (
	soundexDigits        = "01230120022455012623010202"
	refinedSoundexDigits = "01360240043788015936020505"
)

// Soundex appends the American Soundex code of s, which is empty if s has no letter.
func Soundex(dst []byte, s string) ([]byte, error) {
	start := len(dst)
	var last byte
	for _, r := range string(textfn.Upper(nil, s)) {
		if len(dst) == start+codeLength {
			break
		}
		digit, err := digitOf(soundexDigits, r)
		switch {
		case err != nil:
			return dst[:start], err
		case digit == 0:
			continue
		case len(dst) == start:
			dst = append(dst, byte(r))
		case r == 'H' || r == 'W':
			continue // unlike a vowel, these do not part two letters of one sound
		case digit != '0' && digit != last:
			dst = append(dst, digit)
		}
		last = digit
	}
	for len(dst) > start && len(dst) < start+codeLength {
		dst = append(dst, '0')
	}
	return dst, nil
}

// RefinedSoundex appends the refined Soundex code of s, which has no limit to its length.
func RefinedSoundex(dst []byte, s string) ([]byte, error) {
	start := len(dst)
	var last byte
	for _, r := range string(textfn.Upper(nil, s)) {
		digit, err := digitOf(refinedSoundexDigits, r)
		if err != nil {
			return dst[:start], err
		}
		if digit == 0 || digit == last {
			continue
		}
		if len(dst) == start {
			dst = append(dst, byte(r))
		}
		dst, last = append(dst, digit), digit
	}
	return dst, nil
}

// digitOf gives 0 for what is not a letter.
func digitOf(digits string, r rune) (byte, error) {
	switch {
	case r >= 'A' && r <= 'Z':
		return digits[r-'A'], nil
	case unicode.IsLetter(r):
		return 0, fmt.Errorf("Soundex has no code for the letter %q; it knows only A to Z", r)
	}
	return 0, nil
}
