package plain

import (
	"math"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
)

// evaluator computes a value.
type evaluator func(*Frame) value

// expression gives a value. That is of no kind after Date, unless it comes from [compiler.object]. A variable or a
// constant is read from its slot, since a call would cost several times as much.
type expression struct {
	slot     int
	last     builtin.Kind // the last kind that is taken from the slot
	evaluate evaluator    // for any other; nil for a constant
}

func (e expression) in(f *Frame) value {
	if v := f.Variables[e.slot]; v.Kind <= e.last {
		return v
	}
	return e.evaluate(f)
}

// computed has slot 0, which always holds a kind that is too late.
func computed(evaluate evaluator) expression { return expression{evaluate: evaluate} }

func (c *compiler) constant(v value) expression { return expression{slot: c.newSlot(v), last: v.Kind} }

func (c *compiler) expression(node ast.Expression) expression {
	return c.narrowed(node, func(f *Frame, _ value) value { return f.giveUp() })
}

// narrowed compiles an expression whose values of a kind after Date go through a function.
func (c *compiler) narrowed(node ast.Expression, narrow func(*Frame, value) value) expression {
	object := c.object(node)
	if c.isPrimitive(node) {
		return object
	}
	return expression{object.slot, builtin.Date, func(f *Frame) value {
		v := object.in(f)
		if v.Kind > builtin.Date {
			return narrow(f, v)
		}
		return v
	}}
}

// isPrimitive reports whether an expression surely gives nothing of a kind after Date.
func (c *compiler) isPrimitive(node ast.Expression) bool {
	switch e := node.(type) {
	case *ast.UnaryExpression:
		return true
	case *ast.ConditionalExpression:
		_, isLiteral := literal(e.Consequent)
		return isLiteral && c.isPrimitive(e.Alternate)
	case *ast.BinaryExpression:
		return e.Operator != token.LOGICAL_AND && e.Operator != token.LOGICAL_OR
	case *ast.CallExpression:
		if method, ok := e.Callee.(*ast.DotExpression); ok {
			return !c.hasJava && !givesObject(method.Identifier.Name.String())
		}
		name, ok := e.Callee.(*ast.Identifier)
		return ok && c.routines[name.Name.String()] == nil && name.Name != "createRowCopy"
	}
	_, isLiteral := literal(node)
	return isLiteral
}

// object compiles an expression that may also give a kind after Date, up to List. Those last for one row.
func (c *compiler) object(node ast.Expression) expression {
	if v, ok := literal(node); ok {
		return c.constant(v)
	} else if name, ok := node.(*ast.Identifier); ok {
		return c.read(name.Name.String())
	}
	return computed(c.compound(node))
}

func (c *compiler) compound(node ast.Expression) evaluator {
	switch e := node.(type) {
	case *ast.AssignExpression:
		return c.assignment(e)
	case *ast.UnaryExpression:
		return c.unary(e)
	case *ast.BinaryExpression:
		return c.binary(e)
	case *ast.ConditionalExpression:
		test, then, otherwise := c.condition(e.Test), c.object(e.Consequent), c.object(e.Alternate)
		return func(f *Frame) value {
			if test(f) {
				return then.in(f)
			}
			return otherwise.in(f)
		}
	case *ast.CallExpression:
		return c.call(e)
	case *ast.NewExpression:
		return c.construction(e)
	case *ast.DotExpression:
		return c.property(e)
	case *ast.BracketExpression:
		return c.item(e)
	case *ast.ArrayLiteral:
		return c.applyTo((*Frame).list, operands(c.object, e.Value...))
	case *ast.ObjectLiteral:
		return c.table(e)
	}
	return c.refuse("%T", node)
}

func (c *compiler) read(name string) expression {
	if c.isOwn(name) {
		return expression{c.slot(name), builtin.List, (*Frame).giveUp}
	}
	switch name {
	case "undefined":
		return c.constant(value{})
	case "NaN":
		return c.constant(builtin.Num(math.NaN()))
	case "Infinity":
		return c.constant(builtin.Num(math.Inf(1)))
	}
	if x, ok := c.Constants[name]; ok {
		return c.constant(builtin.Num(x))
	}
	return computed(c.refuse("the name %s", name))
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

func (c *compiler) assignment(e *ast.AssignExpression) evaluator {
	source := e.Right
	if e.Operator != token.ASSIGN {
		if e.Operator == token.LOGICAL_AND || e.Operator == token.LOGICAL_OR || !isRepeatable(e.Left) {
			return c.refuse("the operator %s=", e.Operator)
		}
		source = &ast.BinaryExpression{Operator: e.Operator, Left: e.Left, Right: e.Right}
	}
	if owner, key := member(e.Left); owner != nil {
		object, name, given := c.object(owner), c.expression(key), c.object(source)
		return func(f *Frame) value { return f.put(object.in(f), name.in(f), given.in(f)) }
	}
	slot, evaluate := c.target(e.Left), c.object(source)
	return func(f *Frame) value {
		v := evaluate.in(f)
		f.Variables[slot] = v
		return v
	}
}

// member splits a.b or a[b], and gives nil for anything else.
func member(node ast.Expression) (owner, key ast.Expression) {
	switch e := node.(type) {
	case *ast.DotExpression:
		return e.Left, &ast.StringLiteral{Value: e.Identifier.Name}
	case *ast.BracketExpression:
		return e.Left, e.Member
	default:
		return nil, nil
	}
}

// isRepeatable reports whether evaluating an expression twice is as good as once.
func isRepeatable(node ast.Expression) bool {
	if owner, key := member(node); owner != nil {
		return isRepeatable(owner) && isRepeatable(key)
	}
	_, isName := node.(*ast.Identifier)
	_, isLiteral := literal(node)
	return isName || isLiteral
}

func (c *compiler) unary(e *ast.UnaryExpression) evaluator {
	switch e.Operator {
	case token.NOT:
		return asValue(c.condition(e))
	case token.TYPEOF:
		operand, names := c.object(e.Operand), [...]string{"undefined", "object", "boolean", "number", "string", "object"}
		return func(f *Frame) value { return builtin.Text(names[min(operand.in(f).Kind, builtin.JavaString)]) }
	}
	operand := c.expression(e.Operand)
	switch e.Operator {
	case token.MINUS:
		return func(f *Frame) value { return builtin.Num(-operand.in(f).Float()) }
	case token.PLUS:
		return func(f *Frame) value { return builtin.Num(operand.in(f).Float()) }
	case token.INCREMENT, token.DECREMENT:
		slot, step, postfix := c.target(e.Operand), 1.0, e.Postfix
		if e.Operator == token.DECREMENT {
			step = -1
		}
		return func(f *Frame) value {
			old := operand.in(f).Float()
			if f.Variables[slot] = builtin.Num(old + step); postfix {
				return builtin.Num(old)
			}
			return f.Variables[slot]
		}
	default:
		return c.refuse("the operator %s", e.Operator)
	}
}

func (c *compiler) binary(e *ast.BinaryExpression) evaluator {
	switch e.Operator {
	case token.PLUS:
		return c.sum(e)
	case token.MINUS:
		a, b := c.asDate(e.Left), c.asDate(e.Right)
		return func(f *Frame) value { return builtin.Num(a.in(f).Float() - b.in(f).Float()) }
	case token.LOGICAL_AND, token.LOGICAL_OR:
		a, b, decisive := c.object(e.Left), c.object(e.Right), e.Operator == token.LOGICAL_OR
		return func(f *Frame) value {
			if v := a.in(f); v.Truthy() == decisive {
				return v
			}
			return b.in(f)
		}
	default:
	}
	if test := c.comparison(e); test != nil {
		return asValue(test)
	}
	a, b := c.expression(e.Left), c.expression(e.Right)
	switch e.Operator {
	case token.MULTIPLY:
		return func(f *Frame) value { return builtin.Num(a.in(f).Float() * b.in(f).Float()) }
	case token.SLASH:
		return func(f *Frame) value { return builtin.Num(a.in(f).Float() / b.in(f).Float()) }
	case token.REMAINDER:
		return func(f *Frame) value { return builtin.Num(remainder(a.in(f).Float(), b.in(f).Float())) }
	case token.AND:
		return func(f *Frame) value { return builtin.Int(int(f.int32(a.in(f)) & f.int32(b.in(f)))) }
	case token.OR:
		return func(f *Frame) value { return builtin.Int(int(f.int32(a.in(f)) | f.int32(b.in(f)))) }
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
func (c *compiler) sum(e *ast.BinaryExpression) evaluator {
	var terms func(node ast.Expression) []ast.Expression
	terms = func(node ast.Expression) []ast.Expression {
		if plus, ok := node.(*ast.BinaryExpression); ok && plus.Operator == token.PLUS {
			return append(terms(plus.Left), plus.Right)
		}
		return []ast.Expression{node}
	}
	all := operands(c.expression, terms(e)...)
	if len(all) > 2 {
		return c.applyTo(add, all)
	}
	first, second := all[0], all[1]
	return func(f *Frame) value {
		a, b := first.in(f), second.in(f)
		if max(a.Kind, b.Kind) <= builtin.Number {
			return builtin.Num(a.Float() + b.Float())
		}
		return f.join(a, []value{b})
	}
}

func add(f *Frame, terms []value) value {
	sum, rest := terms[0], terms[1:]
	for ; max(sum.Kind, rest[0].Kind) <= builtin.Number; rest = rest[1:] {
		if sum = builtin.Num(sum.Float() + rest[0].Float()); len(rest) == 1 {
			return sum
		}
	}
	return f.join(sum, rest)
}

func (f *Frame) join(first value, rest []value) value {
	return f.require(f.Join(first, rest), true)
}
