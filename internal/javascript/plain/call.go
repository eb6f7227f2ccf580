package plain

import (
	"math"
	"math/rand/v2"
	"strings"

	"github.com/dop251/goja/ast"

	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

func (c *compiler) call(e *ast.CallExpression) evaluator {
	switch callee := e.Callee.(type) {
	case *ast.Identifier:
		return c.callByName(callee.Name.String(), e.ArgumentList)
	case *ast.DotExpression:
		name := callee.Identifier.Name.String()
		if apply := mathFunction(name); apply != nil && c.isGlobal(callee.Left, "Math") {
			return c.applying(apply, e.ArgumentList...)
		} else if apply := jsonFunction(name); apply != nil && c.isGlobal(callee.Left, "JSON") {
			return c.applyTo(apply, operands(c.object, e.ArgumentList...))
		} else if class := c.javaClass(callee.Left); class != nil {
			return c.applyTo(c.javaCall(class, name), operands(c.object, e.ArgumentList...))
		} else if object, ok := callee.Left.(*ast.Identifier); ok && c.Compatible && len(e.ArgumentList) == 0 {
			if field, ok := c.field(object.Name.String()); ok && !c.Variables[field.Name] {
				return c.getter(field, name)
			}
		}
		return c.method(callee.Left, name, e.ArgumentList)
	default:
		return c.refuse("a call of %T", callee)
	}
}

func (c *compiler) callByName(name string, args []ast.Expression) evaluator {
	_, isLocal := c.locals[name]
	apply, kettles := globalFunction(name), builtin.Functions()[name]
	switch {
	case c.routines[name] != nil && !isLocal:
		return c.callRoutine(c.routines[name], args)
	case name == "createRowCopy" && !c.isOwn(name):
		return c.applying(createRowCopy, args...)
	case name == "putRow" && !c.isOwn(name):
		return c.applyTo(putRow, operands(c.object, args...))
	case c.isOwn(name) || apply == nil && kettles == nil:
		return c.refuse("the function %s", name)
	case apply != nil:
		return c.applying(apply, args...)
	case kettles.Effect != builtin.Pure: // which is mostly for the odd row, as a warning is
		return (*Frame).giveUp
	}
	compile := c.expression
	if kettles.TakesDates {
		compile = c.asDate
	}
	return c.applyTo(func(f *Frame, args []value) value {
		v, err := kettles.Call(f.Context, args)
		return f.require(v, err == nil)
	}, operands(compile, args...))
}

// isGlobal reports whether an expression is one of JavaScript's own objects.
func (c *compiler) isGlobal(node ast.Expression, name string) bool {
	identifier, ok := node.(*ast.Identifier)
	return ok && identifier.Name.String() == name && !c.isOwn(name)
}

// construction compiles "new".
func (c *compiler) construction(e *ast.NewExpression) evaluator {
	switch class := c.javaClass(e.Callee); {
	case class != nil:
		return c.applyTo(c.javaCall(class, javalib.Constructor), operands(c.object, e.ArgumentList...))
	case c.isGlobal(e.Callee, "Date"):
		return c.applyTo(newDate, operands(c.object, e.ArgumentList...))
	case c.isGlobal(e.Callee, "Array") && len(e.ArgumentList) != 1: // one argument may be a length
		return c.applyTo((*Frame).list, operands(c.object, e.ArgumentList...))
	case c.isGlobal(e.Callee, "Object") && len(e.ArgumentList) == 0:
		return c.applyTo(newTable, nil)
	default:
		return c.refuse("a constructor")
	}
}

// getter compiles the reading of a field in compatibility mode.
func (c *compiler) getter(field trans.Column, method string) evaluator {
	rules, as := c.Rules, builtin.Getter(method)
	if method == "isNull" {
		return func(f *Frame) value { return builtin.Bool(rules.IsNull(f.columns[field.Index], f.row)) }
	} else if as == row.None || as == row.BigNumber || as == row.Binary {
		return c.refuse("the method %s of a field", method)
	}
	same := as == field.Type
	return func(f *Frame) (v value) {
		if column := f.columns[field.Index]; same && !rules.IsNull(column, f.row) {
			v = f.load(column, as)
		} else {
			v = f.converted(column, field.Type, as, rules)
		}
		if v.Kind == builtin.String {
			v.Kind = builtin.JavaString
		}
		return v
	}
}

func (f *Frame) converted(column *row.Vector, from, to row.Type, rules *row.Rules) value {
	var held row.Value
	if !rules.IsNull(column, f.row) {
		held = column.Value(f.row)
	}
	read, err := f.Get(from, held, to)
	v, whole := builtin.FromField(to, read)
	return f.require(v, whole && err == nil)
}

func globalFunction(name string) function {
	switch name {
	case "String":
		return textOf
	case "Number":
		return func(f *Frame, args []value) value {
			return f.require(builtin.Num(argument(args, 0).Float()), len(args) > 0)
		}
	case "Boolean":
		return func(_ *Frame, args []value) value { return builtin.Bool(argument(args, 0).Truthy()) }
	case "isNaN":
		return func(_ *Frame, args []value) value { return builtin.Bool(math.IsNaN(argument(args, 0).Float())) }
	case "parseInt":
		return parseInt
	case "parseFloat":
		return parseFloat
	default:
		return nil
	}
}

// textOf gives the text of its first argument.
func textOf(f *Frame, args []value) value {
	if len(args) == 0 {
		return builtin.Text("")
	}
	return builtin.Text(f.String(args[0]))
}

// leadingNumber reads the sign, digits and perhaps points with which a text starts. It gives up where anything is
// doubtful, such as other white space or an exponent.
func (f *Frame) leadingNumber(text value, points bool) value {
	unsigned, negative := strings.CutPrefix(strings.TrimLeft(f.String(text), " "), "-")
	rest := unsigned
	for rest != "" && (rest[0]-'0' <= 9 || points && rest[0] == '.') {
		rest = rest[1:]
	}
	x, ok := builtin.PlainDecimal(unsigned[:len(unsigned)-len(rest)])
	if len(rest) == len(unsigned) {
		x, ok = math.NaN(), true
	} else if negative {
		x = -x
	}
	return f.require(builtin.Num(x), ok && (x != 0 || !negative) && (rest == "" || rest[0] >= ' ' && rest[0] < 0x7f && !startsWithAny(rest, "+eExXI")))
}

func startsWithAny(s, characters string) bool {
	return s != "" && strings.IndexByte(characters, s[0]) >= 0
}

func parseInt(f *Frame, args []value) value {
	return f.require(f.leadingNumber(argument(args, 0), false), len(args) < 2 || args[1].Float() == 10)
}

func parseFloat(f *Frame, args []value) value { return f.leadingNumber(argument(args, 0), true) }

func mathFunction(name string) function {
	if image := map[string]func(float64) float64{
		"abs": math.Abs, "ceil": math.Ceil, "floor": math.Floor, "round": round, "sqrt": math.Sqrt, "log": math.Log,
		"exp": math.Exp, "sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos,
		"atan": math.Atan,
	}[name]; image != nil {
		return func(_ *Frame, args []value) value { return builtin.Num(image(argument(args, 0).Float())) }
	}
	switch name {
	case "min":
		return folding(math.Inf(1), func(x, y float64) float64 { return min(x, y) })
	case "max":
		return folding(math.Inf(-1), func(x, y float64) float64 { return max(x, y) })
	case "pow":
		return func(f *Frame, args []value) value {
			x := argument(args, 0).Float()
			power := math.Pow(x, argument(args, 1).Float())
			return f.require(builtin.Num(power), math.Abs(x) != 1 && math.Abs(power) < builtin.MaxExact)
		}
	case "random":
		return func(*Frame, []value) value { return builtin.Num(rand.Float64()) }
	default:
		return nil
	}
}

func round(x float64) float64 { return math.Copysign(row.RoundHalfUp(x), x) }

func folding(start float64, fold func(x, y float64) float64) function {
	return func(_ *Frame, args []value) value {
		result := start
		for _, arg := range args {
			result = fold(result, arg.Float())
		}
		return builtin.Num(result)
	}
}
