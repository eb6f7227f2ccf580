package javaregex

import (
	"errors"
	"fmt"
	"strings"
)

// ReplaceAll appends s to dst with each match replaced. In the replacement, $1 and ${name} stand for groups, and a
// backslash makes the next character plain. As in Java, a malformed replacement is an error only if there is a match.
func (re *Regexp) ReplaceAll(dst []byte, s, replacement string) ([]byte, error) {
	if p := re.program; p != nil && p.straight != nil && IsPlain(replacement) {
		return p.replaceStraight(dst, s, replacement), nil
	}
	return re.replace(dst, s, replacement, -1)
}

// ReplaceFirst is ReplaceAll for the first match alone.
func (re *Regexp) ReplaceFirst(dst []byte, s, replacement string) ([]byte, error) {
	return re.replace(dst, s, replacement, 1)
}

// QuoteReplacement returns a replacement that stands for text itself.
func QuoteReplacement(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `$`, `\$`)
}

func (re *Regexp) replace(dst []byte, s, replacement string, limit int) ([]byte, error) {
	m := matcher{re: re, text: s, limit: limit}
	from := 0
	for groups := m.next(); groups != nil; groups = m.next() {
		dst, from = append(dst, s[from:groups[0]]...), groups[1]
		if replacement == "" {
			continue
		}
		var err error
		if dst, err = re.Expand(dst, s, replacement, groups); err != nil {
			return dst, fmt.Errorf("replacement %s %w", quoted(replacement), err)
		}
	}
	return append(dst, s[from:]...), m.err
}

// Expand appends the replacement of one match in s, whose groups are as [Regexp.MatchGroups] gives them.
func (re *Regexp) Expand(dst []byte, s, replacement string, groups []int) ([]byte, error) {
	for i := 0; i < len(replacement); i++ {
		switch c := replacement[i]; c {
		case '$':
			group, size, err := re.reference(replacement[i+1:])
			if err != nil {
				return dst, err
			}
			if i += size; groups[2*group] >= 0 {
				dst = append(dst, s[groups[2*group]:groups[2*group+1]]...)
			}
		case '\\':
			if i++; i == len(replacement) {
				return dst, errors.New(`ends in a backslash; write \\ for one`)
			}
			dst = append(dst, replacement[i])
		default:
			dst = append(dst, c)
		}
	}
	return dst, nil
}

// reference reads the group's number or name that follows a dollar sign.
func (re *Regexp) reference(s string) (group, size int, err error) {
	if group, size = groupNumber(s, re.NumGroups()); size > 0 {
		if group > re.NumGroups() {
			return 0, 0, fmt.Errorf(`names group %d, which the pattern lacks; write \$ for a dollar sign`, group)
		}
		return group, size, nil
	}
	end := strings.IndexByte(s, '}')
	if end < 0 || s[0] != '{' {
		return 0, 0, errors.New(`has a "$" that names no group; write \$ for a dollar sign`)
	}
	if group = re.GroupIndex(s[1:end]); group < 0 {
		return 0, 0, fmt.Errorf("names group %q, which the pattern lacks", s[1:end])
	}
	return group, end + 1, nil
}

// groupNumber reads one digit, and then more for as long as they name a group.
func groupNumber(s string, last int) (group, size int) {
	for ; size < len(s) && s[size]-'0' <= 9; size++ {
		longer := group*10 + int(s[size]-'0')
		if size > 0 && longer > last {
			break
		}
		group = longer
	}
	return group, size
}
