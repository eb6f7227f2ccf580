package javaregex

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits on a pattern.
const (
	maxDepth = 200       // of groups and classes
	maxSpans = 1_000_000 // in all its classes; \p{L} has about 700
)

const end rune = -1

// parser reads a pattern. After its first error it sees only the end, so that every loop stops.
type parser struct {
	rest         string
	flags        Flags
	names        []string
	depth, spans int
	err          error
}

// parse returns a pattern's tree and the names of its groups, from group 0.
func parse(pattern string, flags Flags) (*node, []string, error) {
	if flags&Literal != 0 {
		pattern = Quote(pattern)
	}
	p := parser{rest: unquote(pattern), flags: flags, names: []string{""}}
	tree := p.alternatives()
	if p.peek() != end {
		p.fail(`has a ")" that closes nothing; write \) for a plain one`)
	}
	// A reference to a group that never comes matches nothing.
	tree.has(func(n *node) bool {
		if n.kind == backReference && n.group >= len(p.names) {
			*n = *setNode(nil)
		}
		return false
	})
	return tree, p.names, p.err
}

// unquote turns the text between \Q and \E into escapes.
func unquote(pattern string) string {
	if !strings.Contains(pattern, `\Q`) {
		return pattern
	}
	var out []byte
	for pattern != "" {
		size := 1
		if rest, ok := strings.CutPrefix(pattern, `\Q`); ok {
			var text string
			text, pattern, _ = strings.Cut(rest, `\E`)
			for _, r := range text {
				out = fmt.Appendf(out, `\x{%x}`, r)
			}
			continue
		} else if pattern[0] == '\\' {
			size = min(2, len(pattern))
		}
		out, pattern = append(out, pattern[:size]...), pattern[size:]
	}
	return string(out)
}

func (p *parser) fail(cause string) {
	if p.rest = ""; p.err == nil {
		p.err = errors.New(cause)
	}
}

// peek returns the next character that counts.
func (p *parser) peek() rune {
	for p.flags&Comments != 0 {
		if p.rest = strings.TrimLeft(p.rest, " \t\n\v\f\r"); !strings.HasPrefix(p.rest, "#") {
			break
		}
		p.rest = strings.TrimLeftFunc(p.rest, func(r rune) bool { return !strings.ContainsRune(lineBreaks, r) })
	}
	if p.rest == "" {
		return end
	}
	r, _ := utf8.DecodeRuneInString(p.rest)
	return r
}

// take returns and passes the very next character.
func (p *parser) take() rune {
	r, size := utf8.DecodeRuneInString(p.rest)
	if p.rest = p.rest[size:]; size == 0 {
		return end
	}
	return r
}

func (p *parser) accept(text string) (found bool) {
	p.peek()
	p.rest, found = strings.CutPrefix(p.rest, text)
	return found
}

// until returns the text up to a closing character, and passes both.
func (p *parser) until(closer string) string {
	text, rest, found := strings.Cut(p.rest, closer)
	if p.rest = rest; !found {
		p.fail(fmt.Sprintf("lacks a closing %q", closer))
	}
	return text
}

// nest counts one level of nesting, until the function that it returns is called.
func (p *parser) nest() func() {
	if p.depth++; p.depth > maxDepth {
		p.fail(fmt.Sprintf("is nested more than %d deep", maxDepth))
	}
	return func() { p.depth-- }
}

func (p *parser) alternatives() *node {
	choices := []*node{p.sequence()}
	for p.accept("|") {
		choices = append(choices, p.sequence())
	}
	if len(choices) == 1 {
		return choices[0]
	}
	return &node{kind: alternatives, children: choices}
}

func (p *parser) sequence() *node {
	var items []*node
	for r := p.peek(); r != end && r != '|' && r != ')'; r = p.peek() {
		if item := p.atom(); item != nil {
			items = append(items, p.quantified(item))
		}
	}
	if len(items) == 1 {
		return items[0]
	}
	return &node{kind: sequence, children: items}
}

func (p *parser) quantified(item *node) *node {
	n := &node{kind: repetition, children: []*node{item}, max: unbounded}
	switch {
	case p.accept("?"):
		n.max = 1
	case p.accept("+"):
		n.min = 1
	case p.accept("{"):
		n.min, n.max = p.bounds()
	case !p.accept("*"):
		return item
	}
	if p.accept("?") {
		n.greed = lazy
	} else if p.accept("+") {
		n.greed = possessive
	}
	return n
}

func (p *parser) bounds() (least, most int) {
	text, rest, closed := strings.Cut(p.rest, "}")
	if p.rest = rest; p.flags&Comments != 0 {
		text = strings.Join(strings.Fields(text), "")
	}
	first, second, ranged := strings.Cut(text, ",")
	lo, err := strconv.ParseUint(first, 10, 31)
	hi := lo
	if ranged && second == "" {
		hi = unbounded
	} else if ranged && err == nil {
		hi, err = strconv.ParseUint(second, 10, 31)
	}
	if !closed || err != nil || hi < lo {
		p.fail(`has a "{" that starts no count such as {2} or {1,3}; write \{ for a plain one`)
	}
	return int(lo), int(hi)
}

// atom reads one item. It returns nil for a group that only sets flags.
func (p *parser) atom() *node {
	if p.peek() == '{' { // Java lets a count repeat nothing
		return &node{kind: sequence}
	}
	switch r := p.take(); r {
	case '(':
		return p.group()
	case '[':
		return setNode(p.class())
	case '\\':
		return p.escape()
	case '.':
		switch {
		case p.flags&DotAll != 0:
			return setNode(charSet{{0, unicode.MaxRune}})
		case p.flags&UnixLines != 0:
			return setNode(spans("\n\n").negated())
		}
		return setNode(spans("\n\n\r\r\u0085\u0085\u2028\u2029").negated())
	case '^':
		if p.flags&Multiline != 0 {
			return p.lineAnchor(lineStart, unixLineStart)
		}
		return anchorNode(textStart)
	case '$':
		if p.flags&Multiline != 0 {
			return p.lineAnchor(lineEnd, unixLineEnd)
		}
		return p.lineAnchor(lastLineEnd, unixLastLineEnd)
	case '*', '+', '?':
		p.fail(fmt.Sprintf(`has a "%c" with nothing to repeat; write .%[1]c for any text or \%[1]c for a plain one`, r))
		return nil
	default:
		return setNode(span{r, r}.cased(p.flags))
	}
}

func (p *parser) lineAnchor(usual, unix position) *node {
	if p.flags&UnixLines != 0 {
		return anchorNode(unix)
	}
	return anchorNode(usual)
}

func (p *parser) group() *node {
	defer p.nest()()
	outer := p.flags
	n := p.groupOpener()
	if n == nil {
		return nil
	}
	inner := p.alternatives()
	if !p.accept(")") {
		p.fail(`has a "(" that is not closed; write \( for a plain one`)
	}
	if p.flags = outer; n.kind == sequence {
		return inner
	}
	n.children = []*node{inner}
	return n
}

// groupOpener reads what follows a "(" and says what kind of group it is.
func (p *parser) groupOpener() *node {
	name := ""
	if p.accept("?") {
		for _, opener := range [...]string{"=", "!", ">", "<=", "<!"} {
			if p.accept(opener) {
				return &node{kind: enclosure, opener: "(?" + opener}
			}
		}
		if !p.accept("<") {
			return p.inlineFlags()
		}
		if name = p.until(">"); !isGroupName(name) {
			p.fail(fmt.Sprintf("has the group name %q, which is not a letter followed by letters and digits", name))
		} else if slices.Contains(p.names, name) {
			p.fail(fmt.Sprintf("has two groups named %q", name))
		}
	}
	p.names = append(p.names, name)
	return &node{kind: capture, group: len(p.names) - 1}
}

func isGroupName(name string) bool {
	return name != "" && name[0] > '9' && !strings.ContainsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

func (p *parser) inlineFlags() *node {
	const letters = "iumsxdU" // in the order of Flags
	for on := true; ; {
		p.peek()
		r := p.take()
		switch bit := strings.IndexRune(letters, r); {
		case bit >= 0 && on:
			p.flags |= 1 << bit
		case bit >= 0:
			p.flags &^= 1 << bit
		case r == '-' && on:
			on = false
		case r == ':':
			return &node{kind: sequence}
		case r == ')':
			return nil
		default:
			p.fail(`has a "(?" that starts no kind of group and none of the flags ` + letters)
			return nil
		}
	}
}
