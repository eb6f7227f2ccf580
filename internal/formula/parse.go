package formula

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// The limits of one formula.
const (
	MaxLength = 100_000 // bytes
	MaxDepth  = 500     // brackets and calls within each other
)

type form uint8

const (
	numberForm form = iota
	textForm
	fieldForm
	callForm   // of a function or an infix operator
	arrayForm  // whose arguments are its rows, each an array of items
	absentForm // an argument that was left out
)

// syntax is a part of a formula as it was written.
type syntax struct {
	form      form
	text      string
	at        int
	arguments []*syntax
}

// Error is a fault at a place in a formula.
type Error struct {
	Line, Column int // from 1
	Near         string
	Err          error
}

func (e *Error) Error() string {
	if e.Near == "" {
		return fmt.Sprintf("at the end of the formula: %v", e.Err)
	}
	return fmt.Sprintf("line %d, column %d of the formula, at `%s`: %v", e.Line, e.Column, e.Near, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

func errorAt(source string, at int, err error) *Error {
	near, _, _ := strings.Cut(source[at:], "\n")
	line := source[strings.LastIndexByte(source[:at], '\n')+1 : at]
	return &Error{
		Line: strings.Count(source[:at], "\n") + 1, Column: utf8.RuneCountInString(line) + 1,
		Near: fmt.Sprintf("%.20s", strings.TrimSpace(near)), Err: err,
	}
}

var lexicon = sync.OnceValue(func() (l struct{ number, name, text, field, escapes *regexp.Regexp }) {
	l.number = regexp.MustCompile(`^(\d+(\.\d+)?|\.\d+)([eE][-+]?\d+)?`)
	l.name = regexp.MustCompile(`^[A-Za-z_$][\w$]*(\.[\w$]*)?`)
	l.text = regexp.MustCompile(`^"([^"]|"")*"`)
	l.field = regexp.MustCompile(`^\[("([^"]|"")*"|[^\]]*)\]`)
	l.escapes = regexp.MustCompile(`\\\\|(\\u[0-9a-fA-F]{4})+`)
	return l
})

// parser reads a formula. After its first error it stands at the end, so that every rule returns.
type parser struct {
	source    string
	at, depth int
	err       error
}

func parse(source string) (*syntax, error) {
	if len(source) > MaxLength {
		return nil, fmt.Errorf("the formula is longer than %d bytes", MaxLength)
	}
	p := &parser{source: source}
	root := p.infix(0)
	if p.rest() != "" {
		p.fail("an operator is missing")
	}
	return root, p.err
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = errorAt(p.source, p.at, fmt.Errorf(format, args...))
	}
	p.at = len(p.source)
}

// rest passes white space and comments, which run from -- to a line break, and gives what follows.
func (p *parser) rest() string {
	for {
		switch rest := p.source[p.at:]; {
		case rest != "" && rest[0] <= ' ':
			p.at++
		case strings.HasPrefix(rest, "--") && strings.ContainsAny(strings.TrimSpace(rest), "\r\n"):
			p.at += strings.IndexAny(rest, "\r\n")
		default:
			return rest
		}
	}
}

func (p *parser) accept(mark string) bool {
	found := strings.HasPrefix(p.rest(), mark)
	if found {
		p.at += len(mark)
	}
	return found
}

func (p *parser) expect(mark string) {
	if strings.HasPrefix(p.rest(), ",") {
		p.fail(`arguments are separated by ";", and the decimal symbol is "."`)
	} else if !p.accept(mark) {
		p.fail("%q or an operator is missing", mark)
	}
}

func (p *parser) scan(token *regexp.Regexp) string {
	text := token.FindString(p.rest())
	p.at += len(text)
	return text
}

// infix reads operands joined by operators of a level or tighter ones. All of them group from the left, even ^.
func (p *parser) infix(level int) *syntax {
	levels := [...][]string{{"=", "<>", "<=", ">=", "<", ">"}, {"&"}, {"+", "-"}, {"*", "/"}, {"^"}}
	if level == len(levels) {
		return p.signed()
	}
	left := p.infix(level + 1)
	for {
		n := slices.IndexFunc(levels[level], p.accept)
		if n < 0 {
			return left
		}
		operator := levels[level][n]
		if operator == "&" && left.form == callForm && left.text == "&" {
			left.arguments = append(left.arguments, p.infix(level+1))
			continue
		}
		at := p.at - len(operator)
		left = &syntax{callForm, operator, at, []*syntax{left, p.infix(level + 1)}}
	}
}

func (p *parser) signed() *syntax {
	at := p.at
	negative := !p.accept("+") && p.accept("-")
	value := p.operand()
	if p.accept("%") {
		value = &syntax{callForm, "/", at, []*syntax{value, {form: numberForm, text: "100"}}}
	}
	if negative {
		value = &syntax{callForm, "-", at, []*syntax{{form: numberForm, text: "0"}, value}}
	}
	return value
}

func (p *parser) operand() *syntax {
	if p.depth++; p.depth > MaxDepth {
		p.fail("it is nested more than %d deep", MaxDepth)
	}
	defer func() { p.depth-- }()
	rest, tokens := p.rest(), lexicon()
	s := &syntax{at: p.at}
	switch {
	case p.accept("("):
		s = p.infix(0)
		p.expect(")")
	case p.accept("{"):
		p.array(s)
	case strings.HasPrefix(rest, `"`):
		if s.form, s.text = textForm, p.scan(tokens.text); s.text == "" {
			p.fail("the text has no closing quote")
		}
		s.text = unquote(s.text)
	case strings.HasPrefix(rest, "["):
		if s.form, s.text = fieldForm, p.scan(tokens.field); s.text == "" {
			p.fail(`the field's name has no closing "]"`)
			break
		}
		s.text = unquote(s.text[1 : len(s.text)-1])
	default:
		if s.text = p.scan(tokens.number); s.text != "" {
			break
		}
		if s.form, s.text = callForm, p.scan(tokens.name); s.text == "" {
			p.fail("a value is missing")
		} else if !p.accept("(") {
			p.at = s.at
			p.fail(`a field is written [%s], a text "%[1]s" and a function %[1]s()`, s.text)
		}
		p.arguments(s)
	}
	return s
}

func (p *parser) arguments(call *syntax) {
	if p.err != nil || p.accept(")") {
		return
	}
	for more := true; more; more = p.accept(";") {
		if rest := p.rest(); strings.HasPrefix(rest, ";") || strings.HasPrefix(rest, ")") {
			call.arguments = append(call.arguments, &syntax{form: absentForm})
		} else {
			call.arguments = append(call.arguments, p.infix(0))
		}
	}
	p.expect(")")
}

func (p *parser) array(s *syntax) {
	if s.form = arrayForm; p.accept("}") {
		return
	}
	for more := true; more; more = p.accept("|") {
		line := &syntax{form: arrayForm}
		for more := true; more; more = p.accept(";") {
			line.arguments = append(line.arguments, p.infix(0))
		}
		s.arguments = append(s.arguments, line)
	}
	p.expect("}")
}

// unquote takes off any quotes, and reads Java's \u escapes.
func unquote(s string) string {
	if len(s) >= 2 && s[0] == '"' && s[len(s)-1] == '"' {
		s = strings.ReplaceAll(s[1:len(s)-1], `""`, `"`)
	}
	return lexicon().escapes.ReplaceAllStringFunc(s, func(escapes string) string {
		if escapes == `\\` {
			return escapes
		}
		var units []uint16
		for digits := range strings.SplitSeq(escapes[2:], `\u`) {
			unit, _ := strconv.ParseUint(digits, 16, 16) // the pattern admits only four hex digits
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}
