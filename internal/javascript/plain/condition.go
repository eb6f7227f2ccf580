package plain

import (
	"unicode/utf8"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// condition is an expression of which only the truth counts.
type condition func(*Frame) bool

func asValue(test condition) evaluator { return func(f *Frame) value { return builtin.Bool(test(f)) } }

func (c *compiler) condition(node ast.Expression) condition {
	switch e := node.(type) {
	case *ast.UnaryExpression:
		if e.Operator == token.NOT {
			test := c.condition(e.Operand)
			return func(f *Frame) bool { return !test(f) }
		}
	case *ast.BinaryExpression:
		if e.Operator == token.LOGICAL_AND || e.Operator == token.LOGICAL_OR {
			a, b := c.condition(e.Left), c.condition(e.Right)
			if e.Operator == token.LOGICAL_AND {
				return func(f *Frame) bool { return a(f) && b(f) }
			}
			return func(f *Frame) bool { return a(f) || b(f) }
		}
		if test := c.comparison(e); test != nil {
			return test
		}
	}
	evaluate := c.object(node)
	return func(f *Frame) bool { return evaluate.in(f).Truthy() }
}

// comparison gives nil for any other operator.
func (c *compiler) comparison(e *ast.BinaryExpression) condition {
	switch e.Operator {
	case token.EQUAL, token.NOT_EQUAL:
		if _, withNull := e.Right.(*ast.NullLiteral); withNull || c.isGlobal(e.Right, "undefined") {
			a, want := c.object(e.Left), e.Operator == token.EQUAL
			return func(f *Frame) bool { return a.in(f).IsNullish() == want }
		}
		a, b, want := c.expression(e.Left), c.expression(e.Right), e.Operator == token.EQUAL
		return func(f *Frame) bool { return f.equal(a.in(f), b.in(f)) == want }
	case token.STRICT_EQUAL, token.STRICT_NOT_EQUAL:
		a, b, want := c.object(e.Left), c.object(e.Right), e.Operator == token.STRICT_EQUAL
		return func(f *Frame) bool { return f.same(a.in(f), b.in(f)) == want }
	case token.LESS, token.LESS_OR_EQUAL, token.GREATER, token.GREATER_OR_EQUAL:
		a, b := c.asDate(e.Left), c.asDate(e.Right)
		swapped := e.Operator == token.GREATER || e.Operator == token.GREATER_OR_EQUAL
		orEqual := e.Operator == token.LESS_OR_EQUAL || e.Operator == token.GREATER_OR_EQUAL
		return func(f *Frame) bool {
			v, w := a.in(f), b.in(f)
			x, y := v.Num, w.Num
			if isLetter(v) && isLetter(w) {
				x, y = float64(v.Text[0]), float64(w.Text[0])
			} else if v.Kind != builtin.Number || w.Kind != builtin.Number {
				x, y = ranks(v, w)
			}
			if swapped {
				x, y = y, x
			}
			if orEqual {
				return x <= y
			}
			return x < y
		}
	default:
		return nil
	}
}

func isLetter(v value) bool { return len(v.Text) == 1 && v.Text[0] < utf8.RuneSelf }

// ranks gives two numbers that are in the order of a and b.
func ranks(a, b value) (x, y float64) {
	if a.IsText() && b.IsText() {
		return float64(row.CompareText(a.Text, b.Text)), 0
	}
	return a.Float(), b.Float()
}

func (f *Frame) equal(a, b value) bool {
	switch {
	case a.IsText() && b.IsText():
		return a.Text == b.Text
	case a.IsNullish() || b.IsNullish():
		return a.IsNullish() && b.IsNullish()
	case a.Kind == builtin.Date || b.Kind == builtin.Date:
		f.giveUp()
	}
	return a.Float() == b.Float()
}

func (f *Frame) same(a, b value) bool {
	if a.Kind >= builtin.Date && b.Kind >= builtin.Date {
		f.giveUp()
	}
	return a.Same(b)
}
