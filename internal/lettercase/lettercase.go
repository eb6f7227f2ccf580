// Package lettercase changes the case of the commonest characters quickly, and leaves the rest to its callers.
package lettercase

import (
	"encoding/binary"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/gooseneck/gooseneck/internal/swar"
)

// Mapping is a change of case. It is safe for concurrent use.
type Mapping struct {
	first byte // of the 26 letters of ASCII that change
	// pairs has the image of each character of two bytes, as two bytes, or 0.
	pairs func() *[0x800]uint16
}

// New makes the mapping that agrees with image, which gives a negative number for a character that the caller wants to
// see. It asks image nothing until a text needs that.
func New(image func(rune) rune) *Mapping {
	m := &Mapping{first: 'A'}
	if image('a') == 'A' {
		m.first = 'a'
	}
	m.pairs = sync.OnceValue(func() *[0x800]uint16 {
		var pairs [0x800]uint16
		for r := rune(utf8.RuneSelf); int(r) < len(pairs); r++ {
			if to := image(r); utf8.RuneLen(to) == 2 {
				pairs[r] = 0x80c0 | uint16(to>>6) | uint16(to&0x3f)<<8
			}
		}
		return &pairs
	})
	return m
}

// Append appends the image of the start of s, and gives the rest. That starts with a character that it does not know,
// a byte that is not UTF-8, or a byte below 2.
func (m *Mapping) Append(dst []byte, s string) (_ []byte, rest string) {
	dst = slices.Grow(dst, len(s))
	out, first, i := dst[len(dst):len(dst)+len(s)], m.first, 0
	for ; i+8 <= len(s); i += 8 {
		word := swar.Load(s[i:])
		if (word|(word-2*swar.Ones))&swar.Highs != 0 {
			break
		}
		binary.LittleEndian.PutUint64(out[i:], word^swar.Letters(word, first)>>2)
	}
	var pairs *[0x800]uint16
	for i < len(s) {
		c := s[i]
		if c-2 < utf8.RuneSelf-2 { //nolint:gocritic // a switch would take the breaks for its own
			var change byte
			if c-first < 26 {
				change = 0x20
			}
			out[i] = c ^ change
			i++
		} else if c&0xe0 == 0xc0 && i+1 < len(s) && isContinuation(s[i+1]) {
			if pairs == nil {
				pairs = m.pairs()
			}
			pair := pairs[int(c&0x1f)<<6|int(s[i+1]&0x3f)]
			if pair == 0 {
				break
			}
			binary.LittleEndian.PutUint16(out[i:], pair)
			i += 2
		} else if startsCaseless(c) && i+2 < len(s) && isContinuation(s[i+1]) && isContinuation(s[i+2]) {
			out[i], out[i+1], out[i+2] = c, s[i+1], s[i+2]
			i += 3
		} else {
			break
		}
	}
	return dst[:len(dst)+i], s[i:]
}

func isContinuation(c byte) bool { return c&0xc0 == 0x80 }

// startsCaseless covers most of the scripts of East Asia: U+3000 to U+9FFF and U+B000 to U+CFFF.
func startsCaseless(c byte) bool { return 0xe3 <= c && c <= 0xec && c != 0xea }
