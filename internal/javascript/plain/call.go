package plain

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/dop251/goja/ast"

	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// function gets the receiver, if it is a method, and then the arguments.
type function = func(f *Frame, args []value) value

// argument gives undefined for one that was left out.
func argument(args []value, n int) value {
	if n < len(args) {
		return args[n]
	}
	return value{}
}

func (c *compiler) call(e *ast.CallExpression) expression {
	switch callee := e.Callee.(type) {
	case *ast.Identifier:
		name := callee.Name.String()
		_, isLocal := c.locals[name]
		if r := c.routines[name]; r != nil && !isLocal {
			return c.callRoutine(r, e.ArgumentList)
		} else if apply := globalFunction(name); apply != nil && !c.isOwn(name) {
			if kettles := builtin.Functions()[name]; kettles != nil && kettles.TakesDates {
				return applyTo(compileEach(e.ArgumentList, c.asDate), apply)
			}
			return c.applying(e.ArgumentList, apply)
		}
		return c.refuse("the function %s", name)
	case *ast.DotExpression:
		name := callee.Identifier.Name.String()
		if c.isMath(callee.Left) {
			if apply := mathFunction(name); apply != nil {
				return c.applying(e.ArgumentList, apply)
			}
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

func (c *compiler) isMath(node ast.Expression) bool {
	name, ok := node.(*ast.Identifier)
	return ok && name.Name == "Math" && !c.isOwn("Math")
}

// getter compiles the reading of a field in compatibility mode.
func (c *compiler) getter(field trans.Column, method string) expression {
	rules, as := c.Rules, builtin.Getter(method)
	if method == "isNull" {
		return func(f *Frame) value { return builtin.Bool(rules.IsNull(field.In(f.batch), f.row)) }
	} else if as == row.None || as == row.BigNumber || as == row.Binary {
		return c.refuse("the method %s of a field", method)
	}
	return func(f *Frame) value {
		var held row.Value
		if v := f.batch.Columns[field.Index]; !rules.IsNull(v, f.row) {
			held = v.Value(f.row)
		}
		read, err := f.Get(field.Type, held, as)
		v, whole := builtin.FromField(as, read)
		if v.Kind == builtin.String {
			v.Kind = builtin.JavaString
		}
		return f.require(v, whole && err == nil)
	}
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
	}
	kettles := builtin.Functions()[name]
	if kettles == nil || kettles.Effect != builtin.Pure {
		return nil
	}
	return func(f *Frame, args []value) value {
		v, err := kettles.Call(f.Context, args)
		return f.require(v, err == nil)
	}
}

// textOf gives the text of its first argument.
func textOf(f *Frame, args []value) value {
	if len(args) == 0 {
		return builtin.Text("")
	}
	return builtin.Text(f.String(args[0]))
}

// leadingNumber splits a text after the sign and the characters of a number with which it starts, and reports whether
// there is nothing doubtful about that, such as other white space or an exponent.
func leadingNumber(s, characters string) (number string, sure bool) {
	s = strings.TrimLeft(s, " ")
	unsigned := strings.TrimPrefix(s, "-")
	rest := strings.TrimLeft(unsigned, characters)
	number = s[:len(s)-len(rest)]
	return number, len(number) < 16 && (rest == "" || rest[0] >= ' ' && rest[0] < 0x7f && !startsWithAny(rest, "+eExXI"))
}

func startsWithAny(s, characters string) bool {
	return s != "" && strings.IndexByte(characters, s[0]) >= 0
}

func parseInt(f *Frame, args []value) value {
	number, sure := leadingNumber(f.String(argument(args, 0)), "0123456789")
	if number == "" || number == "-" {
		return f.require(builtin.Num(math.NaN()), sure && len(args) < 2)
	}
	n, _ := strconv.Atoi(number)
	return f.require(builtin.Int(n), sure && (n != 0 || number[0] != '-') && (len(args) < 2 || args[1].Float() == 10))
}

func parseFloat(f *Frame, args []value) value {
	number, sure := leadingNumber(f.String(argument(args, 0)), "0123456789.")
	if number == "" {
		return f.require(builtin.Num(math.NaN()), sure)
	}
	x, err := strconv.ParseFloat(number, 64)
	return f.require(builtin.Num(x), sure && err == nil)
}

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
