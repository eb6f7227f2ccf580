// Package javaregex runs Java's regular expressions.
//
// A pattern is parsed once into a tree that has no flags left in it, and three engines can run that tree: a small
// matcher for patterns with no look-around or back reference, package regexp where it gives Java's answers, and
// regexp2, under a time limit, for the rest. All positions are byte offsets.
package javaregex

import (
	"fmt"
	"slices"
	"strings"
)

// Flags change the meaning of a pattern, as the letter of each does in (?i).
type Flags uint16

// The flags of Java's Pattern.
const (
	IgnoreCase     Flags = 1 << iota // i: for ASCII letters only, without UnicodeCase
	UnicodeCase                      // u
	Multiline                        // m
	DotAll                           // s
	Comments                         // x
	UnixLines                        // d
	UnicodeClasses                   // U: \d, \w, \s and \p{Alpha} go beyond ASCII; implies UnicodeCase
	Literal                          // the pattern is plain text
)

// Regexp is a compiled pattern. It is safe for concurrent use. Its methods fail only when a match runs away or a
// replacement is malformed.
type Regexp struct {
	pattern string
	names   []string // of each group, the whole match included; empty if it has none
	program *program // nil if the pattern is beyond the small matcher
	// The engines for a search and for a match of the whole text.
	search, whole *library
}

// Compile parses a pattern in Java's syntax.
func Compile(pattern string, flags Flags) (*Regexp, error) {
	tree, names, err := parse(pattern, flags)
	if err != nil {
		return nil, fmt.Errorf("regular expression %s %w", quoted(pattern), err)
	}
	anchored := &node{kind: sequence, children: []*node{anchorNode(textStart), tree, anchorNode(textEnd)}}
	return &Regexp{
		pattern: pattern, names: names, program: compileProgram(tree, len(names)),
		search: newLibrary(tree), whole: newLibrary(anchored),
	}, nil
}

// quoted shows a pattern without doubling its backslashes.
func quoted(pattern string) string { return fmt.Sprintf(`"%.200s"`, pattern) }

// Quote returns a pattern that matches text literally.
func Quote(text string) string { return `\Q` + strings.ReplaceAll(text, `\E`, `\E\\E\Q`) + `\E` }

// String returns the pattern.
func (re *Regexp) String() string { return re.pattern }

// NumGroups returns the number of capturing groups.
func (re *Regexp) NumGroups() int { return len(re.names) - 1 }

// GroupIndex returns the number of a named group, or -1.
func (re *Regexp) GroupIndex(name string) int {
	if name == "" {
		return -1
	}
	return slices.Index(re.names, name)
}

// Matches reports whether the whole of s matches.
func (re *Regexp) Matches(s string) (bool, error) {
	m := matcher{re: re, text: s, whole: true, limit: 1}
	groups := m.next()
	return groups != nil, m.err
}

// Contains reports whether some part of s matches.
func (re *Regexp) Contains(s string) (bool, error) {
	m := matcher{re: re, text: s, limit: 1}
	groups := m.next()
	return groups != nil, m.err
}

// MatchGroups matches the whole of s, and appends to dst the start and end of group 0 (the match), group 1 and so
// on, with -1 for a group that took no part. It appends nothing if s does not match.
func (re *Regexp) MatchGroups(dst []int, s string) ([]int, error) {
	m := matcher{re: re, text: s, whole: true, limit: 1}
	dst = append(dst, m.next()...)
	return dst, m.err
}

// FindGroups appends to dst the groups, as MatchGroups gives them, of each of the first limit matches in s, or of
// all if limit is negative.
func (re *Regexp) FindGroups(dst []int, s string, limit int) ([]int, error) {
	m := matcher{re: re, text: s, limit: limit}
	for groups := m.next(); groups != nil; groups = m.next() {
		dst = append(dst, groups...)
	}
	return dst, m.err
}

// Split appends to dst the parts of s between matches, as Java's String.split gives them: at most limit parts if
// that is positive, and no empty ones at the end if it is 0.
func (re *Regexp) Split(dst []string, s string, limit int) ([]string, error) {
	m := matcher{re: re, text: s, limit: -1}
	first, from := len(dst), 0
	for limit <= 0 || len(dst)-first < limit-1 {
		groups := m.next()
		if groups == nil {
			break
		}
		if groups[1] > 0 { // an empty match at the start makes no part
			dst, from = append(dst, s[from:groups[0]]), groups[1]
		}
	}
	dst = append(dst, s[from:])
	for limit == 0 && from > 0 && len(dst) > first && dst[len(dst)-1] == "" {
		dst = dst[:len(dst)-1]
	}
	return dst, m.err
}
