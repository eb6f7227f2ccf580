// Package jsonpath finds values in JSON text by the paths of Jayway's JsonPath, and builds no tree: a value is a part
// of the text.
//
// Like Kettle's parser it takes single quotes, bare names of members, a comma before a closing bracket, NaN and line
// breaks inside strings.
package jsonpath

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gooseneck/gooseneck/internal/swar"
)

// MaxDepth limits the nesting of objects and arrays.
const MaxDepth = 1000

// SyntaxError says where a text stops being JSON.
type SyntaxError struct {
	Offset int
	Cause  string
}

func (e *SyntaxError) Error() string { return "this is not valid JSON: " + e.Cause }

// scanner checks JSON text. Its methods take a position and give the next one, or failed once they have set err.
type scanner struct {
	text    string
	depth   int
	err     *SyntaxError
	respelt bool // there has been an escape or an exponent
}

const failed = -1

func (s *scanner) expected(at int, what string) int {
	found := "the text ends"
	if at < len(s.text) {
		r, _ := utf8.DecodeRuneInString(s.text[at:])
		found = "there is " + strconv.QuoteRune(r)
	}
	s.err = &SyntaxError{at, fmt.Sprintf("%s where %s should be", found, what)}
	return failed
}

// SkipSpace gives the position of the first character from at on that is not white space.
func SkipSpace(text string, at int) int {
	for at < len(text) && text[at] <= ' ' {
		at++
	}
	return at
}

// peek gives the byte at a position, or 0 at the end.
func (s *scanner) peek(at int) byte {
	if uint(at) < uint(len(s.text)) {
		return s.text[at]
	}
	return 0
}

// ValueEnd gives the end of the value that starts at a position, or a negative number if none does.
func ValueEnd(text string, at int) int {
	s := scanner{text: text}
	return s.value(at)
}

// StringEnd is [ValueEnd] for a value that starts with a quote, and quicker.
func StringEnd(text string, at int) int {
	s := scanner{text: text}
	at, _ = s.quoted(at)
	return at
}

// value passes over the value that starts at a position.
func (s *scanner) value(at int) int {
	c := s.peek(at)
	if c != '{' && c != '[' {
		return s.scalar(at)
	}
	at, more := s.enter(at)
	for more {
		if c == '{' {
			if _, at = s.name(at); at == failed {
				break
			}
		}
		at, more = s.next(s.value(at), c)
	}
	return at
}

// scalar is value, but fails with no error at an object or an array.
func (s *scanner) scalar(at int) int {
	switch s.peek(at) {
	case '"', '\'':
		at, _ = s.quoted(at)
		return at
	case '{', '[':
		return failed
	case 't':
		return s.word(at, "true")
	case 'f':
		return s.word(at, "false")
	case 'n':
		return s.word(at, "null")
	case 'N':
		return s.word(at, "NaN")
	}
	return s.number(at)
}

// enter passes an opening bracket, and reports whether an item follows.
func (s *scanner) enter(at int) (next int, more bool) {
	if s.depth++; s.depth > MaxDepth {
		s.err = &SyntaxError{at, fmt.Sprintf("it is nested more than %d deep", MaxDepth)}
		return failed, false
	}
	opening := s.text[at]
	if at = SkipSpace(s.text, at+1); s.peek(at) == closing(opening) {
		s.depth--
		return at + 1, false
	}
	return at, true
}

func closing(opening byte) byte { return opening + 2 } // true of both [ and {

// next passes what follows an item, and reports whether there is another.
func (s *scanner) next(at int, opening byte) (next int, more bool) {
	if at == failed {
		return failed, false
	}
	if at = SkipSpace(s.text, at); s.peek(at) == ',' {
		if at = SkipSpace(s.text, at+1); s.peek(at) != closing(opening) {
			return at, true
		}
	} else if s.peek(at) != closing(opening) {
		return s.expected(at, "a comma or "+string(closing(opening))), false
	}
	s.depth--
	return at + 1, false
}

// name reads the name of a member, and gives the position of its value.
func (s *scanner) name(at int) (name string, next int) {
	if c := s.peek(at); c == '"' || c == '\'' {
		end, escaped := s.quoted(at)
		if end == failed {
			return "", failed
		}
		if name, at = s.text[at+1:end-1], end; escaped {
			name = string(appendUnescaped(nil, name))
		}
	} else {
		end := bareEnd(s.text, at)
		if end == at || end == len(s.text) {
			return "", s.expected(at, "the name of a member")
		}
		name, at = strings.TrimSpace(s.text[at:end]), end
	}
	if at = SkipSpace(s.text, at); s.peek(at) != ':' {
		return "", s.expected(at, "a colon")
	}
	return name, SkipSpace(s.text, at+1)
}

// bareEnd gives the end of a name that has no quotes.
func bareEnd(text string, at int) int {
	for ; at < len(text); at++ {
		switch text[at] {
		case ':', ',', '{', '}', '[', ']', '"', '\n':
			return at
		}
	}
	return at
}

// quoted passes over a string.
func (s *scanner) quoted(start int) (end int, escaped bool) { return s.restOfString(start, start+1) }

// quoteOrBackslash gives the number of bits, of eight bytes, that come before the top one of the first such character.
func quoteOrBackslash(word uint64, quote byte) int {
	return bits.TrailingZeros64(swar.FirstZero(word^(swar.Ones*uint64(quote))) | swar.FirstZero(word^(swar.Ones*'\\')))
}

// restOfString is quoted from a position before which the string has no escape.
func (s *scanner) restOfString(start, at int) (end int, escaped bool) {
	text, quote := s.text, s.text[start]
	for at < len(text) {
		var word uint64
		if at+8 <= len(text) {
			word = swar.Load(text[at : at+8])
		} else {
			word = padded(text[at:])
		}
		switch {
		case byte(word) == quote:
			return at + 1, escaped
		case byte(word) != '\\':
			at += quoteOrBackslash(word, quote) >> 3
		case escapes[byte(word>>8)] != 0:
			at, escaped, s.respelt = at+2, true, true
		case codeOf(word) >= 0:
			at, escaped, s.respelt = at+codeSize, true, true
		default:
			s.err = &SyntaxError{at, "a string has a backslash that starts no escape"}
			return failed, false
		}
	}
	s.err = &SyntaxError{start, "a string has no closing quote"}
	return failed, false
}

func (s *scanner) word(at int, word string) int {
	if !strings.HasPrefix(s.text[at:], word) {
		return s.expected(at, "a value")
	}
	return at + len(word)
}

func (s *scanner) number(at int) int {
	if s.peek(at) == '-' {
		at++
	}
	if at = s.digits(at, "a value"); s.peek(at) == '.' {
		at = s.digits(at+1, "a digit")
	}
	if s.peek(at)|0x20 == 'e' {
		if at++; s.peek(at) == '+' || s.peek(at) == '-' {
			at++
		}
		at, s.respelt = s.digits(at, "a digit"), true
	}
	return at
}

// ShortNumber gives the digits before and after the point of a number that starts a text, if it is of the usual kind:
// no sign, no exponent, and under eight digits on either side. For any other, whole is 0.
func ShortNumber(text string) (whole, scale int) {
	if len(text) <= 17 {
		return 0, 0
	}
	whole = swar.Digits(swar.Load(text))
	next := text[whole]
	if next == '.' {
		if scale = swar.Digits(swar.Load(text[whole+1:])); scale == 0 {
			return 0, 0
		}
		next = text[whole+1+scale]
	}
	if whole|scale >= 8 || next|0x20 == 'e' {
		return 0, 0
	}
	return whole, scale
}

func (s *scanner) digits(start int, what string) int {
	at := start
	if at >= 0 && at+8 <= len(s.text) { // with no branch for each digit, as lengths vary
		at += swar.Digits(swar.Load(s.text[at : at+8]))
	}
	for s.peek(at)-'0' < 10 {
		at++
	}
	if at == start {
		return s.expected(at, what)
	}
	return at
}
