package javaregex

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// class reads a character class after its "[".
func (p *parser) class() charSet {
	defer p.nest()()
	rest, negate := strings.CutPrefix(p.rest, "^")
	p.rest = rest
	var members, excluded charSet // of the operand of && being read, and by those before it
	for first, filled := true, false; ; first = false {
		switch r := p.peek(); {
		case r == end:
			p.fail(`has a "[" that is not closed; write \[ for a plain one`)
			return nil
		case r == ']' && !first, strings.HasPrefix(p.rest, "&&"):
			if filled {
				excluded = p.counted(union(excluded, union(members).negated()))
			}
			if members, filled = nil, false; p.accept("&&") {
				continue
			}
			if p.take(); negate {
				return excluded
			}
			return excluded.negated()
		case p.accept("["):
			members = append(members, p.class()...)
		default:
			members = append(members, p.classMember()...)
		}
		filled = true
	}
}

// counted returns set, having counted it against the limit.
func (p *parser) counted(set charSet) charSet {
	if p.spans += len(set); p.spans > maxSpans {
		p.fail("has too many character classes")
	}
	return set
}

func (p *parser) classMember() charSet {
	lo := p.take()
	if lo == '\\' {
		if set, ok := p.classEscape(); ok {
			return set
		}
		lo = p.characterEscape()
	}
	hi := lo
	if p.peek() == '-' && len(p.rest) > 1 && p.rest[1] != ']' && p.rest[1] != '[' {
		p.take()
		p.peek()
		if hi = p.take(); hi == '\\' {
			hi = p.characterEscape()
		}
		if hi < lo {
			p.fail(fmt.Sprintf(`has the backward range %c-%c; write \- for a plain hyphen`, lo, hi))
		}
	}
	return p.counted(span{lo, hi}.cased(p.flags))
}

// escape reads what follows a backslash outside a class.
func (p *parser) escape() *node {
	if set, ok := p.classEscape(); ok {
		return setNode(set)
	}
	if group, size := groupNumber(p.rest, len(p.names)-1); size > 0 && p.rest[0] != '0' {
		p.rest = p.rest[size:]
		return p.backReference(group)
	}
	start := p.rest
	switch p.take() {
	case 'A':
		return anchorNode(textStart)
	case 'z':
		return anchorNode(textEnd)
	case 'Z':
		return p.lineAnchor(lastLineEnd, unixLastLineEnd)
	case 'b':
		return anchorNode(wordBoundary)
	case 'B':
		return anchorNode(notWordBoundary)
	case 'G':
		return anchorNode(lastMatchEnd)
	case 'R':
		single, _ := shorthand('v', p.flags)
		pair := &node{kind: sequence, children: []*node{setNode(spans("\r\r")), setNode(spans("\n\n"))}}
		return &node{kind: alternatives, children: []*node{pair, setNode(single)}}
	case 'k':
		name, opened := strings.CutPrefix(p.until(">"), "<")
		group := slices.Index(p.names, name)
		if !opened || group < 1 {
			p.fail(fmt.Sprintf("has no group named %q before its reference", name))
		}
		return p.backReference(group)
	}
	p.rest = start
	r := p.characterEscape()
	return setNode(span{r, r}.cased(p.flags))
}

func (p *parser) backReference(group int) *node {
	return &node{kind: backReference, group: group, ignoreCase: p.flags&IgnoreCase != 0}
}

// classEscape reads an escape such as \d or \P{L} after its backslash, if one stands there.
func (p *parser) classEscape() (charSet, bool) {
	if p.rest == "" {
		return nil, false
	}
	letter := rune(p.rest[0])
	set, ok := shorthand(unicode.ToLower(letter), p.flags)
	if !ok && letter != 'p' && letter != 'P' {
		return nil, false
	}
	if p.take(); !ok {
		name := string(p.take())
		if name == "{" {
			name = p.until("}")
		}
		if set, ok = property(name, p.flags); !ok {
			p.fail(fmt.Sprintf(`has the property \p{%s}, which is unknown or not supported`, name))
		}
	}
	if unicode.IsUpper(letter) {
		set = set.negated()
	}
	return p.counted(set), true
}

// characterEscape reads an escape that stands for one character, after its backslash.
func (p *parser) characterEscape() rune {
	r := p.take()
	if i := strings.IndexRune("tnrfae", r); i >= 0 {
		return rune("\t\n\r\f\a\x1b"[i])
	}
	switch {
	case r == end, r == 'c' && p.rest == "":
		p.fail(`ends in the middle of an escape; write \\ for a backslash`)
	case r == 'c':
		return p.take() ^ 64
	case r == '0':
		digits := min(len(p.rest)-len(strings.TrimLeft(p.rest, "01234567")), 3)
		if digits == 3 && p.rest[0] > '3' {
			digits = 2
		}
		return p.code(p.cut(digits), 8)
	case r == 'x' && strings.HasPrefix(p.rest, "{"):
		p.take()
		return p.code(p.until("}"), 16)
	case r == 'x':
		return p.code(p.cut(2), 16)
	case r == 'u':
		r = p.code(p.cut(4), 16)
		if start := p.rest; utf16.IsSurrogate(r) && p.accept(`\u`) {
			if pair := utf16.DecodeRune(r, p.code(p.cut(4), 16)); pair != unicode.ReplacementChar || p.err != nil {
				return pair
			}
			p.rest = start
		}
	case r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)):
		p.fail(fmt.Sprintf(`has the escape \%c, which is unknown or not supported there; write \\ for a backslash`, r))
	}
	return r
}

// cut passes and returns the next n bytes, or nothing if there are fewer.
func (p *parser) cut(n int) (text string) {
	if n <= len(p.rest) {
		text, p.rest = p.rest[:n], p.rest[n:]
	}
	return text
}

func (p *parser) code(digits string, base int) rune {
	code, err := strconv.ParseUint(digits, base, 31)
	if err != nil || code > unicode.MaxRune {
		p.fail(`has a malformed character code; write it as in \x41, \u0041 or \0101`)
		return 0
	}
	return rune(code)
}
