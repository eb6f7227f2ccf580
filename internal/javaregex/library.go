package javaregex

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// Limits on one search by the backtracking engine.
const (
	matchTimeout = 5 * time.Second
	maxBacktrack = 1 << 22 // words of stack
)

// library runs a tree on package regexp or on regexp2. Each is compiled when first needed, which is often never.
type library struct {
	linear       func() *regexp.Regexp // gives nil if it cannot match as Java does
	backtracking func() (*regexp2.Regexp, error)
	timeout      time.Duration

	// Package regexp has its own idea of lines and words, and skips an empty match that follows another match.
	knowsLines, knowsWords, mayBeEmpty bool
}

func newLibrary(tree *node) *library {
	l := &library{timeout: matchTimeout, mayBeEmpty: tree.mayBeEmpty()}
	l.knowsLines = tree.has(func(n *node) bool { return n.position >= lastLineEnd && n.position <= unixLineEnd })
	l.knowsWords = tree.has(func(n *node) bool { return n.position == wordBoundary || n.position == notWordBoundary })
	l.linear = sync.OnceValue(func() *regexp.Regexp {
		if tree.has(needsBacktracking) {
			return nil
		}
		re, _ := regexp.Compile(string(tree.appendSyntax(nil, true))) // it refuses counts above 1000
		return re
	})
	l.backtracking = sync.OnceValues(func() (*regexp2.Regexp, error) {
		re, err := regexp2.Compile(string(tree.appendSyntax(nil, false)),
			regexp2.OptionMaxBacktrackingStackSize(maxBacktrack))
		if err == nil {
			re.MatchTimeout = l.timeout
		}
		return re, err
	})
	return l
}

func needsBacktracking(n *node) bool {
	return n.kind == enclosure || n.kind == backReference || n.position == lastMatchEnd ||
		n.kind == repetition && (n.greed == possessive || n.max > 1 && n.children[0].mayBeEmpty())
}

// find returns the groups of the first limit matches, or of all if limit is negative.
func (l *library) find(s string, limit int) ([][]int, error) {
	differs := l.mayBeEmpty && limit != 1 || l.knowsLines && (s == "" || strings.ContainsAny(s, lineBreaks)) ||
		l.knowsWords && utf8.RuneCountInString(s) != len(s)
	if !differs {
		if re := l.linear(); re != nil {
			return re.FindAllStringSubmatchIndex(s, limit), nil
		}
	}
	return l.findBacktracking(s, limit)
}

func (l *library) findBacktracking(s string, limit int) (matches [][]int, err error) {
	re, err := l.backtracking()
	if err != nil {
		return nil, fmt.Errorf("cannot be run: %w", err)
	}
	runes := []rune(s)
	var offsets []int // of each character, unless each is one byte
	if len(runes) != len(s) {
		offsets = make([]int, 0, len(runes)+1)
		for offset := range s {
			offsets = append(offsets, offset)
		}
		offsets = append(offsets, len(s))
	}
	err = re.FindRunesMatches(runes, 0, func(match regexp2.MatchView) bool {
		groups := make([]int, 0, 2*match.GroupCount())
		for group := range match.GroupCount() {
			switch start, length, ok := match.GroupRange(group); {
			case !ok:
				groups = append(groups, -1, -1)
			case offsets != nil:
				groups = append(groups, offsets[start], offsets[start+length])
			default:
				groups = append(groups, start, start+length)
			}
		}
		matches = append(matches, groups)
		return len(matches) != limit
	})
	if err != nil { // regexp2's own message holds the whole text
		return nil, fmt.Errorf("ran out of time or memory on a text of %d characters; "+
			"look for a repetition inside a repetition, as in (a+)+", len(runes))
	}
	return matches, nil
}

// appendSyntax writes n for package regexp if linear is set, and else for regexp2.
func (n *node) appendSyntax(dst []byte, linear bool) []byte {
	opener, separator := "(?:", ""
	switch n.kind {
	case character:
		return n.set.appendSyntax(dst)
	case anchor:
		return append(dst, n.position.syntax(linear)...)
	case backReference:
		if n.ignoreCase {
			opener = "(?i:"
		}
		return fmt.Appendf(dst, `%s\k<%d>)`, opener, n.group)
	case repetition:
		return n.appendRepetition(dst, linear)
	case alternatives:
		separator = "|"
	case capture:
		opener = "("
	case enclosure:
		opener = n.opener
	case sequence:
	}
	dst = append(dst, opener...)
	for i, child := range n.children {
		if i > 0 {
			dst = append(dst, separator...)
		}
		dst = child.appendSyntax(dst, linear)
	}
	return append(dst, ')')
}

func (n *node) appendRepetition(dst []byte, linear bool) []byte {
	opener := "(?:"
	if n.greed == possessive {
		opener = "(?>"
	}
	dst = n.children[0].appendSyntax(append(dst, opener...), linear)
	dst = fmt.Appendf(dst, "{%d,", n.min)
	if n.max != unbounded {
		dst = strconv.AppendInt(dst, int64(n.max), 10)
	}
	if n.greed == lazy {
		return append(dst, "}?)"...)
	}
	return append(dst, "})"...)
}

func (set charSet) appendSyntax(dst []byte) []byte {
	if len(set) == 0 {
		return append(dst, `[^\x{0}-\x{10ffff}]`...)
	}
	dst = append(dst, '[')
	for _, s := range set {
		dst = fmt.Appendf(dst, `\x{%x}-\x{%x}`, s.lo, s.hi)
	}
	return append(dst, ']')
}

// syntax returns an anchor's pattern. The linear one is right for a single line, not empty, of ASCII.
func (p position) syntax(linear bool) string {
	const (
		lineBreak = `[\n\r\u0085\u2028\u2029]`
		notInPair = `(?!(?<=\r)\n)`
		word      = `[\p{L}\p{Nd}\p{Mn}_]`
	)
	forms := [...]struct{ linear, exact string }{
		textStart:       {`\A`, `\A`},
		textEnd:         {`\z`, `\z`},
		lastLineEnd:     {`\z`, notInPair + `(?=(?:\r\n|` + lineBreak + `)?\z)`},
		lineStart:       {`\A`, notInPair + `(?<=\A|` + lineBreak + `)(?!\z)`},
		lineEnd:         {`\z`, notInPair + `(?=` + lineBreak + `|\z)`},
		unixLastLineEnd: {`\z`, `(?=\n?\z)`},
		unixLineStart:   {`\A`, `(?<=\A|\n)(?!\z)`},
		unixLineEnd:     {`\z`, `(?=\n|\z)`},
		wordBoundary:    {`\b`, `(?<=` + word + `)(?!` + word + `)|(?<!` + word + `)(?=` + word + `)`},
		notWordBoundary: {`\B`, `(?<=` + word + `)(?=` + word + `)|(?<!` + word + `)(?!` + word + `)`},
		lastMatchEnd:    {``, `\G`},
	}
	if linear {
		return "(?:" + forms[p].linear + ")"
	}
	return "(?:" + forms[p].exact + ")"
}
