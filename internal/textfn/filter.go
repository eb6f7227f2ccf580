package textfn

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// DigitsOnly appends the decimal digits of s, of any script.
func DigitsOnly(dst []byte, s string) []byte { return filterDigits(dst, s, true) }

// RemoveDigits appends s without its decimal digits.
func RemoveDigits(dst []byte, s string) []byte { return filterDigits(dst, s, false) }

func filterDigits(dst []byte, s string, keep bool) []byte {
	for i := 0; i < len(s); i++ {
		if c := s[i]; c < utf8.RuneSelf {
			if c-'0' < 10 == keep {
				dst = append(dst, c)
			}
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if unicode.IsDigit(r) == keep {
			dst = append(dst, s[i:i+size]...)
		}
		i += size - 1
	}
	return dst
}

// RemoveCR appends s without its carriage returns.
func RemoveCR(dst []byte, s string) []byte { return Replace(dst, s, "\r", "") }

// RemoveLF appends s without its line feeds.
func RemoveLF(dst []byte, s string) []byte { return Replace(dst, s, "\n", "") }

// RemoveTab appends s without its tabs.
func RemoveTab(dst []byte, s string) []byte { return Replace(dst, s, "\t", "") }

// RemoveSpace appends s without its spaces.
func RemoveSpace(dst []byte, s string) []byte { return Replace(dst, s, " ", "") }

// RemoveCRLF appends s with neither carriage returns nor line feeds.
func RemoveCRLF(dst []byte, s string) []byte {
	for line := range strings.SplitSeq(s, "\n") {
		dst = RemoveCR(dst, line)
	}
	return dst
}

// Replace appends s with each old, which must not be empty, replaced.
func Replace(dst []byte, s, old, replacement string) []byte {
	for {
		i := strings.Index(s, old)
		if i < 0 {
			return append(dst, s...)
		}
		dst, s = append(append(dst, s[:i]...), replacement...), s[i+len(old):]
	}
}
