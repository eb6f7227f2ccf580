package plain

import (
	"math"
	"strings"

	"github.com/dop251/goja/ast"

	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
)

// object compiles an expression that may also give a List or a ScriptDate. Those last for one row, so only a script
// that keeps no state has them.
func (c *compiler) object(node ast.Expression) expression {
	if !c.Stateless {
		return c.expression(node)
	}
	switch e := node.(type) {
	case *ast.Identifier:
		return c.read(e.Name.String(), builtin.List)
	case *ast.ArrayLiteral:
		return c.applying(e.Value, (*Frame).list)
	case *ast.NewExpression:
		if name, ok := e.Callee.(*ast.Identifier); ok && name.Name == "Date" && !c.isOwn("Date") {
			return c.applying(e.ArgumentList, newDate)
		}
	case *ast.CallExpression:
		callee, ok := e.Callee.(*ast.DotExpression)
		if !ok || len(e.ArgumentList) != 1 {
			break
		}
		if literal, ok := c.pattern(e.ArgumentList[0], "match"); ok && callee.Identifier.Name == "match" {
			return c.applying([]ast.Expression{callee.Left}, c.regex(literal).match)
		} else if callee.Identifier.Name == "split" && !c.Compatible {
			return c.applying([]ast.Expression{callee.Left, e.ArgumentList[0]}, split)
		}
	}
	return c.expression(node)
}

func (f *Frame) list(items []value) value {
	f.items = append(f.items, items...)
	return f.listFrom(len(f.items) - len(items))
}

// listFrom gives the List of the latest items.
func (f *Frame) listFrom(first int) value {
	return f.require(value{Kind: builtin.List, Num: float64(first), Aux: int32(len(f.items) - first)}, len(f.items) < mostRounds)
}

func split(f *Frame, args []value) value {
	if args[0].Kind != builtin.String || args[1].Kind != builtin.String || args[1].Text == "" {
		return f.giveUp()
	}
	first := len(f.items)
	for part := range strings.SplitSeq(args[0].Text, args[1].Text) {
		f.items = append(f.items, builtin.Text(part))
	}
	return f.listFrom(first)
}

func (c *compiler) property(e *ast.DotExpression) expression {
	if c.isMath(e.Left) && e.Identifier.Name == "PI" {
		return constant(builtin.Num(math.Pi))
	} else if e.Identifier.Name != "length" {
		return c.refuse("a property")
	}
	object := c.object(e.Left)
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
	object, position := c.object(e.Left), c.expression(e.Member)
	return func(f *Frame) value {
		list, at := object(f), position(f)
		switch n := f.integer(at); {
		case at.Kind != builtin.Number || float64(n) != at.Num:
		case list.Kind == builtin.List && n >= 0 && n < int(list.Aux):
			return f.items[int(list.Num)+n]
		case list.Kind == builtin.List:
			return value{}
		case list.Kind == builtin.String && n >= 0 && n < len(list.Text) && f.length(list.Text) == len(list.Text):
			return builtin.Text(list.Text[n : n+1])
		}
		return f.giveUp()
	}
}
