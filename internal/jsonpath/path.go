package jsonpath

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Path is a compiled path. It is safe for concurrent use.
type Path struct {
	source string
	steps  []step
}

type stepKind uint8

const (
	byName stepKind = iota
	wildcard
	byIndex
	bySlice
	byFilter
	byFunction
	containers // a value and all the objects and arrays within it
)

type step struct {
	kind    stepKind
	source  string
	deep    bool     // it follows "..", and so applies at every depth
	names   []string // of members, or of the function
	indexes []int    // or the two ends of a slice
	filter  condition
}

// Compile parses a path. The $ at its start may be left out.
func Compile(source string) (*Path, error) {
	text := strings.TrimSpace(source)
	if !strings.HasPrefix(text, "$") && !strings.HasPrefix(text, "@") {
		text = "$." + text
	}
	p := parser{rest: text[1:]}
	steps := p.steps(".[")
	if p.rest != "" {
		p.expected(". or [")
	}
	if p.err != nil {
		return nil, fmt.Errorf("%q is not a JSON path: %w", source, p.err)
	}
	return &Path{source, steps}, nil
}

// String gives the path as it was written.
func (p *Path) String() string { return p.source }

// parser reads a path. After an error, the rest is empty.
type parser struct {
	rest  string
	depth int
	err   error
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.rest = ""
}

func (p *parser) expected(what string) {
	if p.rest == "" {
		p.fail(fmt.Errorf("it ends where %s should be", what))
	}
	p.fail(fmt.Errorf("%s should come before %q", what, p.rest))
}

func (p *parser) cut(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

// take is cut after any spaces.
func (p *parser) take(prefix string) bool {
	p.rest = strings.TrimSpace(p.rest)
	return p.cut(prefix)
}

func (p *parser) need(prefix string) {
	if !p.take(prefix) {
		p.expected(prefix)
	}
}

func (p *parser) until(stops string) (text string) {
	end := strings.IndexAny(p.rest, stops)
	if end < 0 {
		end = len(p.rest)
	}
	text, p.rest = p.rest[:end], p.rest[end:]
	return text
}

// steps reads as many steps as there are. A bare name ends at one of stops.
func (p *parser) steps(stops string) (steps []step) {
	for {
		before := p.rest
		deep := p.cut("..")
		dotted := deep || p.cut(".")
		var s step
		switch {
		case p.cut("["):
			s = p.bracket()
		case !dotted:
			return steps
		case p.cut("*"):
			s.kind = wildcard
		default:
			s = p.bareName(stops)
		}
		s.deep, s.source = deep, before[:len(before)-len(p.rest)]
		steps = append(steps, s)
	}
}

func (p *parser) bareName(stops string) step {
	s := step{names: []string{p.until(stops + "(")}}
	switch name := s.names[0]; {
	case name == "":
		p.expected("a name")
	case slices.Contains(functionNames(), name) && p.cut("()"):
		s.kind = byFunction
	case strings.HasPrefix(p.rest, "("):
		p.fail(fmt.Errorf("there is no function %s with these arguments (there are %s, with none); "+
			"put a name that has brackets in ['...']", name, strings.Join(functionNames(), ", ")))
	}
	return s
}

func (p *parser) bracket() (s step) {
	switch {
	case p.take("*"):
		s.kind = wildcard
	case p.take("?"):
		p.need("(")
		s.kind, s.filter = byFilter, p.either()
		p.need(")")
	case p.atQuote():
		for more := true; more; more = p.take(",") {
			s.names = append(s.names, p.quoted())
		}
	default:
		s = p.positions()
	}
	p.need("]")
	return s
}

func (p *parser) atQuote() bool {
	p.take("")
	return p.rest != "" && (p.rest[0] == '\'' || p.rest[0] == '"')
}

func (p *parser) quoted() string {
	if !p.atQuote() {
		p.expected("a quoted name")
		return ""
	}
	return string(appendUnescaped(nil, p.delimited()))
}

// delimited gives the text between the next character and its next unescaped appearance.
func (p *parser) delimited() (text string) {
	for at := 1; at < len(p.rest); at++ {
		switch p.rest[at] {
		case '\\':
			at++
		case p.rest[0]:
			text, p.rest = p.rest[1:at], p.rest[at+1:]
			return text
		}
	}
	p.fail(fmt.Errorf("%s is not closed", p.rest))
	return ""
}

func (p *parser) positions() step {
	text := p.until("]")
	s, parts := step{kind: byIndex}, strings.Split(text, ",")
	if from, to, ok := strings.Cut(text, ":"); ok {
		s.kind, parts = bySlice, []string{from, to}
	}
	for n, part := range parts {
		part = strings.TrimSpace(part)
		index, err := strconv.Atoi(part)
		if part == "" && s.kind == bySlice {
			index, err = n*math.MaxInt, nil
		}
		if err != nil {
			p.fail(fmt.Errorf("[%s] holds neither positions, quoted names, * nor a filter", text))
		}
		s.indexes = append(s.indexes, index)
	}
	return s
}
