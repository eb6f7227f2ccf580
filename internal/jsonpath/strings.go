package jsonpath

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gooseneck/gooseneck/internal/swar"
)

// The letters that may follow a backslash, and what they stand for.
var escapes = [256]byte{'"': '"', '\'': '\'', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// codeOf reads an escape such as \u00e9 from the start of a word. It gives a negative number for anything else.
func codeOf(word uint64) rune {
	if uint16(word) != '\\'|'u'<<8 {
		return -1
	}
	return rune(hexDigits[byte(word>>16)])<<12 | rune(hexDigits[byte(word>>24)])<<8 | rune(hexDigits[byte(word>>32)])<<4 | rune(hexDigits[byte(word>>40)])
}

// hexDigits has the value of each digit, and -1 for any other byte.
var hexDigits = func() (values [256]int8) {
	for c := range values {
		values[c] = int8(max(strings.IndexByte("0123456789abcdef", byte(c)), strings.IndexByte("0123456789ABCDEF", byte(c))))
	}
	return values
}()

const codeSize = len(`\u00e9`)

// padded gives the first eight bytes of a text, with zeros for those that it lacks.
func padded(s string) (word uint64) {
	for n := range min(len(s), 8) {
		word |= uint64(s[n]) << (8 * n)
	}
	return word
}

func appendUnescaped(dst []byte, s string) []byte {
	dst = slices.Grow(dst, len(s)+8) // no escape is shorter than what it stands for
	n, out := len(dst), dst[:len(dst)+len(s)+8]
	for at := 0; at < len(s); {
		var word uint64
		if at+8 <= len(s) {
			word = swar.Load(s[at : at+8])
		} else {
			word = padded(s[at:])
		}
		if byte(word) != '\\' {
			binary.LittleEndian.PutUint64(out[n:], word)
			plain := min(quoteOrBackslash(word, '\\')>>3, len(s)-at)
			n, at = n+plain, at+plain
		} else if r := codeOf(word); r < 0 { // in a path, a backslash keeps any character
			out[n], n, at = cmp.Or(escapes[byte(word>>8)], byte(word>>8)), n+1, at+2
		} else {
			if at += codeSize; utf16.IsSurrogate(r) {
				if pair := utf16.DecodeRune(r, codeOf(padded(s[at:]))); pair != utf8.RuneError {
					r, at = pair, at+codeSize
				}
			}
			n += utf8.EncodeRune(out[n:], r)
		}
	}
	return out[:n]
}

// plainEnd gives the position, from at on, of the first byte that is not ASCII which [AppendQuoted] leaves as it is.
func plainEnd(s string, at int) int {
	for ; at+8 <= len(s); at += 8 {
		word := swar.Load(s[at : at+8])
		special := swar.FirstZero(word^swar.Ones*'"') | swar.FirstZero(word^swar.Ones*'\\') | swar.FirstZero(word^swar.Ones*'/')
		if special |= ((word - swar.Ones*' ') | (word + swar.Ones) | word) & swar.Highs; special != 0 {
			return at + bits.TrailingZeros64(special)>>3
		}
	}
	for at < len(s) && s[at]-' ' < 0x7f-' ' && s[at] != '"' && s[at] != '\\' && s[at] != '/' {
		at++
	}
	return at
}

// AppendQuoted appends s as a JSON string, escaped as Kettle does: also the slash, and U+2000 to U+20FF.
func AppendQuoted(dst []byte, s string) []byte {
	const hex = "0123456789ABCDEF"
	dst = append(dst, '"')
	start := 0
	for at := plainEnd(s, 0); at < len(s); {
		r, size := utf8.DecodeRuneInString(s[at:])
		if size == 1 || r <= 0x9f || r>>8 == 0x20 {
			dst, start = append(dst, s[start:at]...), at+size
			if n := strings.IndexByte("\"\\/\b\f\n\r\t", s[at]); n >= 0 {
				dst = append(dst, '\\', `"\/bfnrt`[n])
			} else {
				dst = append(dst, '\\', 'u', hex[r>>12&15], hex[r>>8&15], hex[r>>4&15], hex[r&15])
			}
		}
		if at += size; at < len(s) && s[at] < utf8.RuneSelf {
			at = plainEnd(s, at)
		}
	}
	return append(append(dst, s[start:]...), '"')
}
