package plain

import (
	"github.com/dop251/goja/ast"

	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
)

// function gets the receiver, if it is a method, and then the arguments. It leaves the slice as it is.
type function = func(f *Frame, args []value) value

// argument gives undefined for one that was left out.
func argument(args []value, n int) value {
	if n < len(args) {
		return args[n]
	}
	return value{}
}

// operand is an argument of a function: a constant, unless it has an expression.
type operand struct {
	evaluate expression
	constant value
}

func operands(compile func(ast.Expression) expression, nodes ...ast.Expression) []operand {
	all := make([]operand, len(nodes))
	for n, node := range nodes {
		if v, isLiteral := literal(node); isLiteral {
			all[n].constant = v
		} else {
			all[n].evaluate = compile(node)
		}
	}
	return all
}

func literal(node ast.Expression) (v value, ok bool) {
	switch e := node.(type) {
	case *ast.NullLiteral:
		return value{Kind: builtin.Null}, true
	case *ast.BooleanLiteral:
		return builtin.Bool(e.Value), true
	case *ast.NumberLiteral:
		if n, isWhole := e.Value.(int64); isWhole {
			return builtin.Int(n), true
		}
		x, ok := e.Value.(float64)
		return builtin.Num(x), ok
	case *ast.StringLiteral:
		_, simple := measure(e.Value.String())
		return builtin.Text(e.Value.String()), simple
	}
	return value{}, false
}

// applying compiles a function of some operands that are no objects.
func (c *compiler) applying(apply function, nodes ...ast.Expression) expression {
	return c.applyTo(apply, operands(c.expression, nodes...))
}

// applyTo gives the call slots of its own for its arguments, since nothing recurses. The constants lie there from the start.
func (c *compiler) applyTo(apply function, args []operand) expression {
	type computed struct {
		at       int
		evaluate expression
	}
	var varying []computed
	first := len(c.program.initial)
	for n, arg := range args {
		if c.newSlot(arg.constant); arg.evaluate != nil {
			varying = append(varying, computed{n, arg.evaluate})
		}
	}
	end := first + len(args)
	return func(f *Frame) value {
		values := f.Variables[first:end]
		for _, arg := range varying {
			values[arg.at] = arg.evaluate(f)
		}
		if f.failed {
			return value{}
		}
		return apply(f, values)
	}
}
