package plain

import (
	"math"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
)

// expression gives a value that is of no kind after Date, unless it comes from [compiler.object].
type expression func(*Frame) value

func constant(v value) expression { return func(*Frame) value { return v } }

func (c *compiler) expression(node ast.Expression) expression {
	switch e := node.(type) {
	case *ast.NullLiteral:
		return constant(value{Kind: builtin.Null})
	case *ast.BooleanLiteral:
		return constant(builtin.Bool(e.Value))
	case *ast.NumberLiteral:
		switch x := e.Value.(type) {
		case int64:
			return constant(builtin.Int(x))
		case float64:
			return constant(builtin.Num(x))
		}
	case *ast.StringLiteral:
		if _, whole := measure(e.Value.String()); whole {
			return constant(builtin.Text(e.Value.String()))
		}
	case *ast.Identifier:
		return c.read(e.Name.String(), builtin.Date)
	case *ast.AssignExpression:
		return c.assignment(e)
	case *ast.UnaryExpression:
		return c.unary(e)
	case *ast.BinaryExpression:
		return c.binary(e)
	case *ast.ConditionalExpression:
		test, then, otherwise := c.condition(e.Test), c.expression(e.Consequent), c.expression(e.Alternate)
		return func(f *Frame) value {
			if test(f) {
				return then(f)
			}
			return otherwise(f)
		}
	case *ast.CallExpression:
		return c.call(e)
	case *ast.DotExpression:
		return c.property(e)
	case *ast.BracketExpression:
		return c.item(e)
	}
	return c.refuse("%T", node)
}

// read compiles the reading of a variable, which gives up on a kind after the last that is wanted.
func (c *compiler) read(name string, last builtin.Kind) expression {
	if c.isOwn(name) {
		slot := c.slot(name)
		return func(f *Frame) value {
			if v := f.Variables[slot]; v.Kind <= last {
				return v
			}
			return f.giveUp()
		}
	}
	switch name {
	case "undefined":
		return constant(value{})
	case "NaN":
		return constant(builtin.Num(math.NaN()))
	case "Infinity":
		return constant(builtin.Num(math.Inf(1)))
	}
	if x, ok := c.Constants[name]; ok {
		return constant(builtin.Num(x))
	}
	return c.refuse("the name %s", name)
}

// target gives the slot of what is assigned to.
func (c *compiler) target(node ast.Expression) int {
	name, ok := node.(*ast.Identifier)
	if !ok || name.Name == "undefined" || name.Name == "NaN" || name.Name == "Infinity" {
		c.refuse("an assignment to %T", node)
		return 0
	}
	return c.slot(name.Name.String())
}

func (c *compiler) assignment(e *ast.AssignExpression) expression {
	source := e.Right
	if e.Operator != token.ASSIGN {
		if e.Operator == token.LOGICAL_AND || e.Operator == token.LOGICAL_OR {
			return c.refuse("the operator %s=", e.Operator)
		}
		source = &ast.BinaryExpression{Operator: e.Operator, Left: e.Left, Right: e.Right}
	}
	slot, evaluate := c.target(e.Left), c.expression(source)
	return func(f *Frame) value {
		v := evaluate(f)
		f.Variables[slot] = v
		return v
	}
}

func (c *compiler) unary(e *ast.UnaryExpression) expression {
	if e.Operator == token.NOT {
		return asValue(c.condition(e))
	}
	operand := c.expression(e.Operand)
	switch e.Operator {
	case token.MINUS:
		return func(f *Frame) value { return builtin.Num(-operand(f).Float()) }
	case token.PLUS:
		return func(f *Frame) value { return builtin.Num(operand(f).Float()) }
	case token.TYPEOF:
		names := [...]string{"undefined", "object", "boolean", "number", "string", "object", "object"}
		return func(f *Frame) value { return builtin.Text(names[operand(f).Kind]) }
	case token.INCREMENT, token.DECREMENT:
		slot, step, postfix := c.target(e.Operand), 1.0, e.Postfix
		if e.Operator == token.DECREMENT {
			step = -1
		}
		return func(f *Frame) value {
			old := operand(f).Float()
			if f.Variables[slot] = builtin.Num(old + step); postfix {
				return builtin.Num(old)
			}
			return f.Variables[slot]
		}
	default:
		return c.refuse("the operator %s", e.Operator)
	}
}

func (c *compiler) binary(e *ast.BinaryExpression) expression {
	if e.Operator == token.PLUS {
		return c.sum(e)
	} else if test := c.comparison(e); test != nil {
		return asValue(test)
	}
	if e.Operator == token.MINUS {
		a, b := c.asDate(e.Left), c.asDate(e.Right)
		return func(f *Frame) value { return builtin.Num(a(f).Float() - b(f).Float()) }
	}
	a, b := c.expression(e.Left), c.expression(e.Right)
	switch e.Operator {
	case token.MULTIPLY:
		return func(f *Frame) value { return builtin.Num(a(f).Float() * b(f).Float()) }
	case token.SLASH:
		return func(f *Frame) value { return builtin.Num(a(f).Float() / b(f).Float()) }
	case token.REMAINDER:
		return func(f *Frame) value { return builtin.Num(remainder(a(f).Float(), b(f).Float())) }
	case token.AND:
		return func(f *Frame) value { return builtin.Int(int(f.int32(a(f)) & f.int32(b(f)))) }
	case token.OR:
		return func(f *Frame) value { return builtin.Int(int(f.int32(a(f)) | f.int32(b(f)))) }
	case token.LOGICAL_AND, token.LOGICAL_OR:
		decisive := e.Operator == token.LOGICAL_OR
		return func(f *Frame) value {
			if v := a(f); v.Truthy() == decisive {
				return v
			}
			return b(f)
		}
	default:
		return c.refuse("the operator %s", e.Operator)
	}
}

func remainder(x, y float64) float64 {
	if m, n := int64(x), int64(y); m > 0 && n > 0 && max(x, y) <= builtin.MaxExact && float64(m) == x && float64(n) == y {
		return float64(m % n)
	}
	return math.Mod(x, y)
}

func (f *Frame) int32(v value) int32 { return int32(f.integer(v)) }

// integer cuts off the fraction of an argument that is a position or a count.
func (f *Frame) integer(v value) int {
	x := v.Float()
	if math.IsNaN(x) {
		return 0
	} else if math.Abs(x) > math.MaxInt32 {
		f.giveUp()
		return 0
	}
	return int(x)
}

// sum compiles a whole chain of +, so that its text is copied once.
func (c *compiler) sum(e *ast.BinaryExpression) expression {
	var terms func(node ast.Expression) []ast.Expression
	terms = func(node ast.Expression) []ast.Expression {
		if plus, ok := node.(*ast.BinaryExpression); ok && plus.Operator == token.PLUS {
			return append(terms(plus.Left), plus.Right)
		}
		return []ast.Expression{node}
	}
	return c.applying(terms(e), add)
}

func add(f *Frame, terms []value) value {
	for len(terms) > 1 && max(terms[0].Kind, terms[1].Kind) <= builtin.Number {
		terms[1] = builtin.Num(terms[0].Float() + terms[1].Float())
		terms = terms[1:]
	}
	if len(terms) == 1 {
		return terms[0]
	}
	return join(f, terms)
}

func join(f *Frame, terms []value) value {
	buffer := f.Buffer()
	for i := range terms {
		if terms[i].Kind == builtin.String {
			buffer = append(buffer, terms[i].Text...)
		} else {
			buffer = terms[i].Append(buffer)
		}
	}
	return f.require(f.Keep(buffer), true)
}

// applying compiles the evaluation of some operands, and a function of them, which may change the slice.
func (c *compiler) applying(nodes []ast.Expression, apply function) expression {
	return applyTo(compileEach(nodes, c.expression), apply)
}

func compileEach(nodes []ast.Expression, compile func(ast.Expression) expression) []expression {
	operands := make([]expression, len(nodes))
	for n, node := range nodes {
		operands[n] = compile(node)
	}
	return operands
}

func applyTo(operands []expression, apply function) expression {
	return func(f *Frame) value {
		base := len(f.stack)
		for _, operand := range operands {
			v := operand(f)
			f.stack = append(f.stack, v)
		}
		var result value
		if !f.failed {
			result = apply(f, f.stack[base:])
		}
		f.stack = f.stack[:base]
		return result
	}
}
