package replicate

import (
	"fmt"
	"strings"

	"github.com/gooseneck/gooseneck/internal/database"
)

type tokenKind uint8

const (
	markToken tokenKind = iota
	wordToken
	nameToken // in quotes or brackets
	stringToken
)

// token is a part of a script. Comments are none.
type token struct {
	kind  tokenKind
	text  string // as typed
	gap   bool   // space or a comment stands before it
	line  int
	depth int // of parentheses; they themselves count as outside
}

func (t token) is(words ...string) bool {
	for _, word := range words {
		if t.kind <= wordToken && strings.EqualFold(t.text, word) {
			return true
		}
	}
	return false
}

func (t token) isName() bool { return t.kind == wordToken || t.kind == nameToken }

func (t token) name() string { return unquote(t.text) }

type tokens []token

// at gives the zero token beyond either end.
func (ts tokens) at(n int) token {
	if n < 0 || n >= len(ts) {
		return token{}
	}
	return ts[n]
}

// find gives the first of some words that is as deep as the first token, or the length.
func (ts tokens) find(words ...string) int {
	for n, t := range ts {
		if t.depth == ts[0].depth && t.is(words...) {
			return n
		}
	}
	return len(ts)
}

// items cuts a list at its commas.
func (ts tokens) items() (items []tokens) {
	for len(ts) > 0 {
		end := ts.find(",")
		items, ts = append(items, ts[:end]), ts[min(end+1, len(ts)):]
	}
	return items
}

// reference reads a name with any schema before it, and gives how many tokens that took.
func (ts tokens) reference() (o database.Object, length int) {
	for ts.at(length).isName() {
		o.Schema, o.Name = o.Name, ts[length].name()
		if length++; length == 3 || !ts.at(length).is(".") || !ts.at(length+1).isName() {
			break
		}
		length++
	}
	return o, length
}

func (ts tokens) String() string {
	var text strings.Builder
	for n, t := range ts {
		if t.gap && n > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(t.text)
	}
	return text.String()
}

// scan cuts a script into tokens. Strings and comments are as the dialect has them, and [name] is a name in all.
func scan(script string, dialect *database.Dialect) (ts tokens, err error) {
	line, depth, gap := 1, 0, false
	for i := 0; i < len(script); {
		t, end, c := token{gap: gap, line: line}, dialect.Skip(script, i), script[i]
		switch last := ts.at(len(ts) - 1); {
		case c <= ' ' || end > i && (c == '-' || c == '/' || c == '#'):
			end = max(end, i+1)
			line, gap, i = line+strings.Count(script[i:end], "\n"), true, end
			continue
		case c == '[' && dialect.Family == database.Postgres && isSubscript(last, gap):
			end = i + 1
		case c == '[' || c == '"' || c == '`':
			length, closed := quotedLength(script[i:])
			if t.kind, end = nameToken, max(end, i+length); !closed {
				return nil, fmt.Errorf("line %d: a %c is not closed", line, c)
			}
		case end > i:
			t.kind = stringToken
		case database.IsWordByte(c):
			for t.kind = wordToken; end < len(script) && database.IsWordByte(script[end]); {
				end++
			}
		default:
			end = i + 1
		}
		if t.text = script[i:end]; t.is(")") {
			depth--
		}
		if t.depth = depth; t.is("(") {
			depth++
		}
		ts, line, gap, i = append(ts, t), line+strings.Count(t.text, "\n"), false, end
	}
	return ts, nil
}

// isSubscript reports whether a [ after a token belongs to an array.
func isSubscript(last token, gap bool) bool {
	return last.is("ARRAY", "[") || !gap && (last.isName() || last.is(")", "]")) && !last.is("REPLICATE", "SELECT", "FROM", "AS")
}

// closing gives what closes a quote, or 0 for any other character.
func closing(c byte) byte {
	switch c {
	case '[':
		return ']'
	case '\'', '"', '`':
		return c
	}
	return 0
}

// quotedLength measures the quoted text at the start of s, in which a doubled quote stands for one.
func quotedLength(s string) (length int, closed bool) {
	for i := 1; i < len(s); i++ {
		if s[i] != closing(s[0]) {
			continue
		}
		if i++; i == len(s) || s[i] != closing(s[0]) {
			return i, true
		}
	}
	return len(s), false
}

// unquote takes the quotes off a text that is all within them.
func unquote(s string) string {
	if s == "" || closing(s[0]) == 0 {
		return s
	}
	if length, closed := quotedLength(s); !closed || length < len(s) {
		return s
	}
	quote := s[len(s)-1:]
	return strings.ReplaceAll(s[1:len(s)-1], quote+quote, quote)
}
