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

func operands(compile func(ast.Expression) expression, nodes ...ast.Expression) []expression {
	all := make([]expression, len(nodes))
	for n, node := range nodes {
		all[n] = compile(node)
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
func (c *compiler) applying(apply function, nodes ...ast.Expression) evaluator {
	return c.applyTo(apply, operands(c.expression, nodes...))
}

// applyTo gives the call slots of its own for its arguments, since nothing recurses. The constants lie there from the start.
func (c *compiler) applyTo(apply function, args []expression) evaluator {
	type placed struct {
		at int
		expression
	}
	var varying []placed
	first := len(c.program.initial)
	for n, arg := range args {
		if c.newSlot(c.program.initial[arg.slot]); arg.evaluate != nil {
			varying = append(varying, placed{n, arg})
		}
	}
	end := first + len(args)
	return func(f *Frame) value {
		values := f.Variables[first:end]
		for n := range varying {
			arg := &varying[n]
			values[arg.at] = arg.in(f)
		}
		if f.failed {
			return value{}
		}
		return apply(f, values)
	}
}
