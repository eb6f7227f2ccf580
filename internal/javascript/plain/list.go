package plain

import (
	"math"
	"strings"

	"github.com/dop251/goja/ast"

	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
)

// listOrValue compiles an expression that may also give the List that split makes. A list lasts for one row.
func (c *compiler) listOrValue(node ast.Expression) expression {
	switch e := node.(type) {
	case *ast.Identifier:
		return c.read(e.Name.String(), builtin.List)
	case *ast.CallExpression:
		callee, ok := e.Callee.(*ast.DotExpression)
		if ok && callee.Identifier.Name == "split" && len(e.ArgumentList) == 1 && c.Stateless && !c.Compatible {
			return c.applying([]ast.Expression{callee.Left, e.ArgumentList[0]}, split)
		}
	}
	return c.expression(node)
}

func split(f *Frame, args []value) value {
	if args[0].Kind != builtin.String || args[1].Kind != builtin.String || args[1].Text == "" || len(f.items) > mostRounds {
		return f.giveUp()
	}
	first := len(f.items)
	for part := range strings.SplitSeq(args[0].Text, args[1].Text) {
		f.items = append(f.items, part)
	}
	return value{Kind: builtin.List, Num: float64(first), Aux: int32(len(f.items) - first)}
}

func (c *compiler) property(e *ast.DotExpression) expression {
	if c.isMath(e.Left) && e.Identifier.Name == "PI" {
		return constant(builtin.Num(math.Pi))
	} else if e.Identifier.Name != "length" {
		return c.refuse("a property")
	}
	object := c.listOrValue(e.Left)
	return func(f *Frame) value {
		switch v := object(f); v.Kind {
		case builtin.String:
			return builtin.Int(f.length(v.Text))
		case builtin.List:
			return builtin.Int(int(v.Aux))
		default:
			return f.giveUp()
		}
	}
}

func (c *compiler) item(e *ast.BracketExpression) expression {
	object, position := c.listOrValue(e.Left), c.expression(e.Member)
	return func(f *Frame) value {
		list, at := object(f), position(f)
		switch n := f.integer(at); {
		case at.Kind != builtin.Number || float64(n) != at.Num:
		case list.Kind == builtin.List && n >= 0 && n < int(list.Aux):
			return builtin.Text(f.items[int(list.Num)+n])
		case list.Kind == builtin.List:
			return value{}
		case list.Kind == builtin.String && n >= 0 && n < len(list.Text) && f.length(list.Text) == len(list.Text):
			return builtin.Text(list.Text[n : n+1])
		}
		return f.giveUp()
	}
}
