package javaregex

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Most patterns that clean text, such as ^SKU-0*, [^0-9], \s+ or a word in any case, never go back on a choice.
// Replacing those by a plain text needs no matcher, which would cost more to set up than the match does.

// longestStraight bounds the characters that a failed attempt looks at.
const longestStraight = 64

// straightSteps gives the steps that take characters, if p is only those after any ^, with a run only at the end.
func (p *program) straightSteps() []step {
	steps := p.steps[:len(p.steps)-1]
	if p.anchored {
		steps = steps[1:]
	} else if p.anywhere {
		return nil
	}
	fixed := 0
	for i, s := range steps {
		switch {
		case s.op == opText || s.op == opOne:
			fixed += max(len(s.text), 1)
		case s.op == opRun && s.greed != lazy && i == len(steps)-1:
			fixed += s.min
		default:
			return nil
		}
	}
	if fixed > longestStraight {
		return nil
	}
	return steps
}

// IsPlain reports whether a replacement stands for itself.
func IsPlain(replacement string) bool {
	for i := range len(replacement) {
		if replacement[i] == '$' || replacement[i] == '\\' {
			return false
		}
	}
	return true
}

func (p *program) replaceStraight(dst []byte, s, replacement string) []byte {
	if p.anchored {
		if end := matchStraight(p.straight, s, 0); end >= 0 {
			dst, s = append(dst, replacement...), s[end:]
		}
		return append(dst, s...)
	}
	if only := &p.straight[0]; len(p.straight) == 1 && replacement == "" && (only.op == opOne || only.op == opRun && only.min == 1) {
		dst, s = only.class.dropASCII(dst, s)
	}
	from := 0
	for at := p.nextStart(s, 0); at >= 0; at = p.nextStart(s, at) {
		end := matchStraight(p.straight, s, at)
		if end < 0 {
			at += characterSize(s, at)
			continue
		}
		if from < at {
			dst = append(dst, s[from:at]...)
		}
		if replacement != "" {
			dst = append(dst, replacement...)
		}
		from, at = end, end
	}
	return append(dst, s[from:]...)
}

// dropASCII appends s without the characters of the class, up to the first that is beyond ASCII, and gives the rest.
func (c *class) dropASCII(dst []byte, s string) (longer []byte, rest string) {
	room, kept, i := slices.Grow(dst, len(s))[:len(dst)+len(s)], len(dst), 0
	for ; i < len(s) && s[i] < utf8.RuneSelf; i++ {
		step := 1 // which compiles to no branch
		if c.ascii[s[i]] {
			step = 0
		}
		room[kept], kept = s[i], kept+step
	}
	return room[:kept], s[i:]
}

// matchStraight gives the end of the match that starts at an offset, or -1.
func matchStraight(steps []step, s string, at int) int {
	for i := range steps {
		switch st := &steps[i]; {
		case st.op == opRun:
			if end, count := st.class.skip(s, at, st.max); count >= st.min {
				return end
			}
			return -1
		case st.op == opText:
			if !strings.HasPrefix(s[at:], st.text) {
				return -1
			}
			at += len(st.text)
		case at < len(s) && st.class.ascii[s[at]]:
			at++
		case at == len(s) || s[at] < utf8.RuneSelf:
			return -1
		default:
			if at = st.class.skipOne(s, at); at < 0 {
				return -1
			}
		}
	}
	return at
}
