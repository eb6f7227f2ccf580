package jsonpath

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/javaregex"
)

type (
	condition func(e *evaluation, item found) bool
	// operand gives one side of a comparison, which is absent if it is a path that finds nothing.
	operand func(e *evaluation, item found) (v found, present bool)
)

const deepestFilter = 100

func (p *parser) either() condition {
	options := []condition{p.both()}
	for p.take("||") {
		options = append(options, p.both())
	}
	return func(e *evaluation, item found) bool {
		return slices.ContainsFunc(options, func(c condition) bool { return c(e, item) })
	}
}

func (p *parser) both() condition {
	parts := []condition{p.term()}
	for p.take("&&") {
		parts = append(parts, p.term())
	}
	return func(e *evaluation, item found) bool {
		return !slices.ContainsFunc(parts, func(c condition) bool { return !c(e, item) })
	}
}

func (p *parser) term() condition {
	if p.depth++; p.depth > deepestFilter {
		p.fail(fmt.Errorf("its filters are nested more than %d deep", deepestFilter))
	}
	defer func() { p.depth-- }()
	if p.take("!") {
		inner := p.term()
		return func(e *evaluation, item found) bool { return !inner(e, item) }
	}
	if p.take("(") {
		inner := p.either()
		p.need(")")
		return inner
	}
	left := p.operand()
	if p.take("=~") {
		return p.matching(left)
	}
	operator := p.operator()
	if operator == "" {
		return func(e *evaluation, item found) bool {
			v, present := left(e, item)
			return present && v.Value != "[]"
		}
	}
	right := p.operand()
	return func(e *evaluation, item found) bool {
		a, present := left(e, item)
		b, _ := right(e, item)
		if operator == "exists" {
			return present == (b.Value == "true")
		}
		if !present && !e.leafToNull {
			return operator == "!=" || operator == "!==" || operator == "nin"
		}
		return holds(a, operator, b)
	}
}

func (p *parser) operator() string {
	for _, operator := range strings.Fields("=== !== == != <= >= < > in nin subsetof anyof noneof contains all size empty exists") {
		if len(p.rest) >= len(operator) && strings.EqualFold(p.rest[:len(operator)], operator) {
			p.rest = p.rest[len(operator):]
			return operator
		}
	}
	return ""
}

func (p *parser) operand() operand {
	if fromRoot := p.take("$"); fromRoot || p.take("@") {
		return pathOperand(p.steps(".[ )=<>!&|"), fromRoot)
	}
	var literal Value
	if p.atQuote() {
		literal = Value(AppendQuoted(nil, p.quoted()))
	} else if end := (&scanner{text: p.rest}).value(0); end != failed {
		literal, p.rest = Value(p.rest[:end]), p.rest[end:]
	} else {
		p.expected("a path or a value")
	}
	return func(*evaluation, found) (found, bool) { return found{literal, made}, true }
}

// pathOperand gives the one value of a definite path, and an array of all that any other finds.
func pathOperand(steps []step, fromRoot bool) operand {
	definite := !slices.ContainsFunc(steps, func(s step) bool {
		return s.deep || s.kind == wildcard || s.kind == bySlice || s.kind == byFilter || len(s.indexes) > 1
	})
	return func(e *evaluation, item found) (v found, present bool) {
		if fromRoot {
			item = e.root
		}
		var all []byte
		inner := evaluation{root: e.root, emit: func(f found) {
			if v, present = f, true; !definite {
				all = f.appendCompact(append(all, ','))
			}
		}}
		inner.follow(steps, item)
		if e.err = cmp.Or(e.err, inner.err); definite {
			return v, present
		}
		return found{enclosed('[', all), made}, true
	}
}

func (p *parser) matching(left operand) condition {
	if p.take(""); !strings.HasPrefix(p.rest, "/") {
		p.fail(errors.New("=~ must be followed by a /pattern/"))
		return nil
	}
	pattern := p.delimited()
	if flags := p.until(" )&|"); flags != "" {
		pattern = "(?" + flags + ")" + pattern
	}
	re, err := javaregex.Compile(pattern, 0)
	if err != nil {
		p.fail(err)
	}
	return func(e *evaluation, item found) bool {
		v, _ := left(e, item)
		text := ""
		if kind := v.Kind(); kind == String || kind == Number || kind == Boolean {
			text = v.text()
		}
		matches, err := re.Matches(text)
		e.err = cmp.Or(e.err, err)
		return matches
	}
}

func holds(a found, operator string, b found) bool {
	switch operator {
	case "==", "!=":
		return equal(a, b) == (operator == "==")
	case "===", "!==":
		return (a.Kind() == b.Kind() && equal(a, b)) == (operator == "===")
	case "<", "<=", ">", ">=":
		order, ok := compare(a, b)
		return ok && a.Kind() == b.Kind() && strings.Contains(operator, "<=>"[order+1:order+2])
	case "in", "nin":
		return has(b, a) == (operator == "in")
	case "contains":
		return has(a, b) || a.Kind() == String && b.Kind() == String && strings.Contains(a.text(), b.text())
	case "size", "empty":
		size := len(a.list())
		if a.Kind() == String {
			size = len([]rune(a.text()))
		} else if a.Kind() != Array {
			return false
		}
		return operator == "size" && string(b.Value) == strconv.Itoa(size) ||
			operator == "empty" && (size == 0) == (b.Value == "true")
	case "all":
		return holds(b, "subsetof", a)
	}
	if a.Kind() != Array || b.Kind() != Array {
		return false
	}
	if operator == "subsetof" {
		return !slices.ContainsFunc(a.list(), func(item found) bool { return !has(b, item) })
	}
	return slices.ContainsFunc(a.list(), func(item found) bool { return has(b, item) }) == (operator == "anyof")
}

func has(list, wanted found) bool {
	return list.Kind() == Array && slices.ContainsFunc(list.list(), func(item found) bool { return equal(item, wanted) })
}

func equal(a, b found) bool {
	if order, ok := compare(a, b); ok {
		return order == 0
	}
	return a.Kind() == b.Kind() && a.text() == b.text()
}

// compare orders two strings, or a number and either a number or a string that spells one.
func compare(a, b found) (order int, ok bool) {
	if a.Kind() == String && b.Kind() == String {
		return strings.Compare(a.text(), b.text()), true
	}
	if a.Kind() != Number && b.Kind() != Number {
		return 0, false
	}
	// Rounding to a float never turns an order round, so only a tie needs all the digits.
	if a.Kind() == b.Kind() {
		if x, y := a.float(), b.float(); x < y || x > y {
			return cmp.Compare(x, y), true
		}
	}
	var x, y apd.Decimal
	if !a.decimal(&x) || !b.decimal(&y) {
		return 0, false
	}
	return x.Cmp(&y), true
}

func (v Value) decimal(into *apd.Decimal) bool {
	_, _, err := into.SetString(strings.Trim(string(v), `"'`))
	return err == nil && into.Form == apd.Finite
}
