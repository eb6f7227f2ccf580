package jsonpath

import (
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

// hexDigits has the value of each digit, and -1 for any other byte.
var hexDigits = func() (values [256]int8) {
	for c := range values {
		values[c] = int8(max(strings.IndexByte("0123456789abcdef", byte(c)), strings.IndexByte("0123456789ABCDEF", byte(c))))
	}
	return values
}()

// unescape reads the escape at the start of s, which is a backslash. Its size is 0 if there is none.
func unescape(s string) (r rune, size int) {
	if len(s) >= 6 && s[1] == 'u' {
		r = rune(hexDigits[s[2]])<<12 | rune(hexDigits[s[3]])<<8 | rune(hexDigits[s[4]])<<4 | rune(hexDigits[s[5]])
		return r, 6 &^ int(r>>31)
	}
	if len(s) < 2 || escapes[s[1]] == 0 {
		return 0, 0
	}
	return rune(escapes[s[1]]), 2
}

func appendUnescaped(dst []byte, s string) []byte {
	dst = slices.Grow(dst, len(s)) // no escape is shorter than what it stands for
	n, out := len(dst), dst[:len(dst)+len(s)]
	for at := 0; at < len(s); {
		switch {
		case s[at] == '\\':
			r, size := unescape(s[at:])
			if size == 0 && at+1 < len(s) { // only in a path, where a backslash keeps any character
				out[n], n, at = s[at+1], n+1, at+2
				continue
			}
			if at += max(size, 1); utf16.IsSurrogate(r) && strings.HasPrefix(s[at:], `\u`) {
				if low, more := unescape(s[at:]); utf16.DecodeRune(r, low) != utf8.RuneError {
					r, at = utf16.DecodeRune(r, low), at+more
				}
			}
			n += utf8.EncodeRune(out[n:], r)
		case at+8 <= len(s):
			binary.LittleEndian.PutUint64(out[n:], swar.Load(s[at:at+8]))
			plain := quoteOrBackslash(s[at:at+8], '\\') >> 3
			n, at = n+plain, at+plain
		default:
			out[n], n, at = s[at], n+1, at+1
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
