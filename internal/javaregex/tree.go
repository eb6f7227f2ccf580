package javaregex

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type kind uint8

const (
	character kind = iota // one of set
	sequence
	alternatives
	repetition // of its one child
	capture
	anchor
	enclosure // an atomic group or a look-around
	backReference
)

type greed uint8

const (
	greedy greed = iota
	lazy
	possessive
)

const unbounded = math.MaxInt32

// node is a part of a parsed pattern.
type node struct {
	kind     kind
	children []*node

	set        charSet  // of a character
	min, max   int      // of a repetition
	greed      greed    // of a repetition
	group      int      // of a capture or a back reference
	ignoreCase bool     // of a back reference
	position   position // of an anchor
	opener     string   // of an enclosure, such as "(?<="
}

// position is what an anchor asks of its place in the text.
type position uint8

const (
	textStart position = iota
	textEnd
	lastLineEnd
	lineStart
	lineEnd
	unixLastLineEnd
	unixLineStart
	unixLineEnd
	wordBoundary
	notWordBoundary
	lastMatchEnd
)

func anchorNode(p position) *node { return &node{kind: anchor, position: p} }

func setNode(set charSet) *node { return &node{kind: character, set: set} }

// has reports whether n or any node below it passes a test.
func (n *node) has(test func(*node) bool) bool {
	return test(n) || slices.ContainsFunc(n.children, func(child *node) bool { return child.has(test) })
}

// mayBeEmpty reports whether n can match without taking a character.
func (n *node) mayBeEmpty() bool {
	switch n.kind {
	case character:
		return false
	case alternatives:
		return slices.ContainsFunc(n.children, (*node).mayBeEmpty)
	case sequence, capture, repetition:
		return n.kind == repetition && n.min == 0 ||
			!slices.ContainsFunc(n.children, func(child *node) bool { return !child.mayBeEmpty() })
	default:
		return true
	}
}

// lineBreaks each end a line, and so does the pair \r\n.
const lineBreaks = "\n\r\u0085\u2028\u2029"

// holds reports whether the offset at of s is such a position. It does not know lastMatchEnd.
func (p position) holds(s string, at int) bool {
	before, after := s[:at], s[at:]
	switch p {
	case textStart:
		return at == 0
	case textEnd:
		return after == ""
	case unixLastLineEnd:
		return after == "" || after == "\n"
	case unixLineEnd:
		return after == "" || after[0] == '\n'
	case unixLineStart:
		return after != "" && (at == 0 || s[at-1] == '\n')
	case lastLineEnd:
		if len(after) > 3 || after == "" {
			return after == ""
		}
	case lineEnd:
		if after == "" {
			return true
		}
	default:
	}
	previous, _ := utf8.DecodeLastRuneInString(before)
	next, size := utf8.DecodeRuneInString(after)
	if p == wordBoundary || p == notWordBoundary {
		return (inWord(previous) != inWord(next)) == (p == wordBoundary)
	}
	if previous == '\r' && next == '\n' {
		return false
	}
	if p == lineStart {
		return after != "" && (at == 0 || strings.ContainsRune(lineBreaks, previous))
	}
	return strings.ContainsRune(lineBreaks, next) && (p == lineEnd || size == len(after) || after == "\r\n")
}

// inWord is what \b takes for a part of a word. Unlike \w, it is never limited to ASCII.
func inWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r >= 0x300 && unicode.Is(unicode.Mn, r)
}
