package override

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// Limits on a condition.
const (
	maxTokens = 100_000
	maxDepth  = 40 // of parentheses, which become nested XML
)

type tokenKind uint8

const (
	end tokenKind = iota
	word
	quotedName
	text
	number
	variable
	symbol
)

type token struct {
	kind tokenKind
	text string // without its quotes
	at   int    // in bytes
}

// One group for each kind of token, in their order.
var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:([\pL_][\pL\pN_.]*)|("(?:[^"]|"")*"|\[[^\]]*\])|('(?:[^']|'')*')|` +
		`(` + numberPattern + `)|(\$\{[^}]+\})|(<=|>=|<>|!=|==|[=<>(),]))`)
})

const numberPattern = `[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?`

func tokenise(source string) (tokens []token, err error) {
	source = strings.TrimRightFunc(source, unicode.IsSpace)
	for rest := strings.TrimSpace(source); rest != ""; {
		if strings.HasPrefix(rest, "--") { // a remark, as in SQL
			_, rest, _ = strings.Cut(rest, "\n")
			rest = strings.TrimSpace(rest)
			continue
		}
		at := len(source) - len(rest)
		groups := tokenPattern().FindStringSubmatch(rest)
		switch {
		case len(tokens) == maxTokens:
			return nil, fmt.Errorf("the condition is longer than the limit of %d words", maxTokens)
		case groups == nil && strings.ContainsAny(rest[:1], `'"[`):
			return nil, fmt.Errorf("the quote at character %d is not closed", at+1)
		case groups == nil:
			return nil, fmt.Errorf("%q at character %d has no meaning in a condition", []rune(rest)[0], at+1)
		}
		t := token{text: groups[0], at: at}
		for t.kind = word; groups[t.kind] == ""; {
			t.kind++
		}
		if quote := t.text[:1]; t.kind == quotedName || t.kind == text {
			t.text = strings.ReplaceAll(t.text[1:len(t.text)-1], quote+quote, quote)
		}
		tokens, rest = append(tokens, t), strings.TrimSpace(rest[len(groups[0]):])
	}
	return tokens, nil
}

// expression is a condition in which NOT stands only on tests, so that a null fails a test either way, as in SQL.
type expression struct {
	// A list has parts, which are joined by AND or OR.
	join  string
	parts []expression

	field   string
	test    string // a comparison, IS NULL, IN or LIKE
	negated bool
	values  []token
}

func joined(join string, parts ...expression) expression {
	if len(parts) == 1 {
		return parts[0]
	}
	return expression{join: join, parts: parts}
}

func (e expression) not() expression {
	if e.parts == nil {
		e.negated = !e.negated
		return e
	}
	parts := make([]expression, len(e.parts))
	for n, part := range e.parts {
		parts[n] = part.not()
	}
	if e.join == "AND" {
		return joined("OR", parts...)
	}
	return joined("AND", parts...)
}

// expressionParser keeps its first error, after which it sees no more tokens.
type expressionParser struct {
	tokens []token
	depth  int
	err    error
}

func parseExpression(source string) (expression, error) {
	tokens, err := tokenise(source)
	if err != nil {
		return expression{}, err
	}
	p := expressionParser{tokens: tokens}
	e := p.or()
	if p.peek().kind != end {
		p.expected("AND or OR")
	}
	return e, p.err
}

func (p *expressionParser) peek() token {
	if p.err != nil || len(p.tokens) == 0 {
		return token{}
	}
	return p.tokens[0]
}

// take passes over a keyword or a symbol, if it is next.
func (p *expressionParser) take(wanted string) bool {
	t := p.peek()
	if t.kind != word && t.kind != symbol || !strings.EqualFold(t.text, wanted) {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *expressionParser) need(wanted string) {
	if !p.take(wanted) {
		p.expected(wanted)
	}
}

func (p *expressionParser) expected(what string) {
	if t := p.peek(); t.kind != end {
		p.err = fmt.Errorf("%s must stand at character %d, in place of %q", what, t.at+1, t.text)
	} else if p.err == nil {
		p.err = fmt.Errorf("the condition ends where %s must follow", what)
	}
}

func (p *expressionParser) or() expression {
	return p.list("OR", func() expression { return p.list("AND", p.unary) })
}

func (p *expressionParser) list(join string, part func() expression) expression {
	parts := []expression{part()}
	for p.take(join) {
		parts = append(parts, part())
	}
	return joined(join, parts...)
}

func (p *expressionParser) unary() (e expression) {
	negated := false
	for p.take("NOT") {
		negated = !negated
	}
	if !p.take("(") {
		e = p.test()
	} else if p.depth++; p.depth > maxDepth {
		p.err = fmt.Errorf("parentheses are nested deeper than the limit of %d", maxDepth)
	} else {
		e = p.or()
		p.need(")")
		p.depth--
	}
	if negated {
		return e.not()
	}
	return e
}

func (t token) isField() bool {
	return t.kind == quotedName || t.kind == word && !t.isBoolean()
}

func (t token) isBoolean() bool {
	return t.kind == word && (strings.EqualFold(t.text, "TRUE") || strings.EqualFold(t.text, "FALSE"))
}

// operand reads a field or a value.
func (p *expressionParser) operand() token {
	if len(p.tokens) > 1 && p.tokens[1].kind == text && !p.take("DATE") { // the type is the field's anyway
		p.take("TIMESTAMP")
	}
	t := p.peek()
	switch keyword := strings.ToUpper(t.text); {
	case t.kind == word && keyword == "NULL":
		p.err = errors.New("nothing equals NULL: write IS NULL or IS NOT NULL")
	case t.kind == end, t.kind == symbol, t.kind == quotedName && t.text == "", t.kind == word && (keyword == "AND" || keyword == "OR"):
		p.expected("a field or a value")
	default:
		p.tokens = p.tokens[1:]
	}
	return t
}

// comparisons has each comparison, how Kettle spells it, the same with its sides swapped, and its opposite.
var comparisons = [...]struct{ symbol, function, swapped, opposite string }{
	{"=", "=", "=", "<>"}, {"==", "=", "=", "<>"}, {"<>", "<>", "<>", "="}, {"!=", "<>", "<>", "="},
	{"<", "<", ">", ">="}, {"<=", "<=", ">=", ">"}, {">", ">", "<", "<="}, {">=", ">=", "<=", "<"},
}

func (p *expressionParser) test() expression {
	left := p.operand()
	for _, c := range comparisons {
		if p.take(c.symbol) {
			right := p.operand()
			if !left.isField() {
				left, right, c.function = right, left, c.swapped
			}
			return p.on(left, c.function, right)
		}
	}
	var e expression
	is := p.take("IS")
	negated := p.take("NOT")
	switch {
	case is:
		p.need("NULL")
		e = p.on(left, "IS NULL")
	case p.take("IN"):
		p.need("(")
		values := []token{p.operand()}
		for p.take(",") {
			values = append(values, p.operand())
		}
		p.need(")")
		e = p.on(left, "IN", values...)
	case p.take("LIKE"):
		if kind := p.peek().kind; kind != text && kind != variable {
			p.expected("a pattern in single quotes")
		}
		e = p.on(left, "LIKE", p.operand())
	case p.take("BETWEEN"):
		low := p.on(left, ">=", p.operand())
		p.need("AND")
		e = joined("AND", low, p.on(left, "<=", p.operand()))
	default:
		p.expected("a comparison, IS, IN, LIKE or BETWEEN")
	}
	if negated {
		return e.not()
	}
	return e
}

func (p *expressionParser) on(field token, test string, values ...token) expression {
	if !field.isField() && p.err == nil {
		p.err = fmt.Errorf("the test at character %d needs a field", field.at+1)
	}
	return expression{field: field.text, test: test, values: values}
}
