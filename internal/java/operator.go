package java

import (
	"math"

	"github.com/gooseneck/gooseneck/internal/javalib"
)

// promoted gives the type in which numbers of two types are computed.
func (c *compiler) promoted(s, t *class) *class {
	return c.library.Primitive(max(s.Kind, t.Kind, javalib.KindInt))
}

func (c *compiler) unary(n *unary) operand {
	x := c.expression(n.operand)
	with := func(operator string, v value) operand { return c.binary(n.place, operator, x, c.constant(n.place, v)) }
	switch n.operator {
	case "!":
		x = c.assignable(x, c.library.Boolean)
		return with("^", javalib.Bool(true))
	case "~":
		return with("^", javalib.Int(-1))
	case "-":
		return with("*", javalib.Int(-1)) // unlike 0 - x, this makes -0.0 of 0.0
	default:
		return with("*", javalib.Int(1))
	}
}

func (c *compiler) binary(at place, operator string, a, b operand) operand {
	s, t := a.class.Kind, b.class.Kind
	equality := operator == "==" || operator == "!="
	var x operand
	switch {
	case operator == "+" && (s == javalib.KindString || t == javalib.KindString):
		return c.concatenation(at, a, b)
	case c.anyUnknown(a, b):
		return c.unknownAt(at)
	case s.IsNumeric() && t.IsNumeric() && (!equality || a.class.Primitive || b.class.Primitive):
		x = c.numeric(operator, a, b)
	case s == javalib.KindBoolean && t == s && (!equality || a.class.Primitive || b.class.Primitive):
		x = c.logical(operator, c.unbox(a), c.unbox(b))
	case equality && (a.class.Fits(b.class) || b.class.Fits(a.class) || s == javalib.KindObject && t == s):
		left, right, wanted := a.eval, b.eval, operator == "=="
		x = operand{class: c.library.Boolean, lanes: nullTestLanes(a, b, wanted)}
		x.eval = func(m *Machine) value { return javalib.Bool(javalib.Same(left(m), right(m)) == wanted) }
	}
	if x.place = at; x.eval == nil {
		at.failf("%s does not apply to the types %s and %s", operator, a.class, b.class)
	}
	return c.fold(x, a, b)
}

func (c *compiler) logical(operator string, a, b operand) operand {
	left, right := a.eval, b.eval
	x := operand{class: c.library.Boolean}
	switch operator {
	case "&&":
		x.eval = func(m *Machine) value { return javalib.Bool(left(m).Bool() && right(m).Bool()) }
		x.lanes = shortCircuitLanes(operator, a.lanes, b.lanes)
		return x
	case "||":
		x.eval = func(m *Machine) value { return javalib.Bool(left(m).Bool() || right(m).Bool()) }
		x.lanes = shortCircuitLanes(operator, a.lanes, b.lanes)
		return x
	case "&", "|", "^":
		operate := wholeOperation(operator, 0)
		x.eval = func(m *Machine) value { return javalib.Bool(operate(left(m).Long(), right(m).Long()) != 0) }
	case "==", "!=":
		holds := comparison[int64](operator)
		x.eval = func(m *Machine) value { return javalib.Bool(holds(left(m).Long(), right(m).Long())) }
	}
	x.lanes = binaryLanes(operator, javalib.KindBoolean, a.lanes, b.lanes)
	return x
}

func (c *compiler) numeric(operator string, a, b operand) operand {
	t := c.promoted(a.class, b.class)
	if shift := operator == "<<" || operator == ">>" || operator == ">>>"; shift && t.Kind.IsIntegral() {
		t = c.promoted(a.class, a.class)
	}
	a, b = c.convert(a, t), c.convert(b, t)
	left, right := a.eval, b.eval
	x := operand{class: t, lanes: binaryLanes(operator, t.Kind, a.lanes, b.lanes)}
	if t.Kind.IsIntegral() {
		holds, operate := comparison[int64](operator), wholeOperation(operator, t.Kind)
		switch {
		case holds != nil:
			x.class, x.eval = c.library.Boolean, func(m *Machine) value { return javalib.Bool(holds(left(m).Long(), right(m).Long())) }
		case operate != nil && t.Kind == javalib.KindInt:
			x.eval = func(m *Machine) value { return javalib.Int(operate(left(m).Long(), right(m).Long())) }
		case operate != nil:
			x.eval = func(m *Machine) value { return javalib.Long(operate(left(m).Long(), right(m).Long())) }
		}
		return x
	}
	switch holds, operate := comparison[float64](operator), floatingOperation(operator); {
	case holds != nil:
		x.class, x.eval = c.library.Boolean, func(m *Machine) value { return javalib.Bool(holds(left(m).Double(), right(m).Double())) }
	case operate != nil && t.Kind == javalib.KindFloat:
		x.eval = func(m *Machine) value { return javalib.Float(operate(left(m).Double(), right(m).Double())) }
	case operate != nil:
		x.eval = func(m *Machine) value { return javalib.Double(operate(left(m).Double(), right(m).Double())) }
	}
	return x
}

func comparison[N int64 | float64](operator string) func(x, y N) bool {
	switch operator {
	case "==":
		return func(x, y N) bool { return x == y }
	case "!=":
		return func(x, y N) bool { return x != y }
	case "<":
		return func(x, y N) bool { return x < y }
	case "<=":
		return func(x, y N) bool { return x <= y }
	case ">":
		return func(x, y N) bool { return x > y }
	case ">=":
		return func(x, y N) bool { return x >= y }
	}
	return nil
}

// wholeOperation computes in 64 bits, of which an int is the low half.
func wholeOperation(operator string, kind javalib.Kind) func(x, y int64) int64 {
	distance, unsigned := int64(63), uint64(math.MaxUint64)
	if kind == javalib.KindInt {
		distance, unsigned = 31, math.MaxUint32
	}
	switch operator {
	case "+":
		return func(x, y int64) int64 { return x + y }
	case "-":
		return func(x, y int64) int64 { return x - y }
	case "*":
		return func(x, y int64) int64 { return x * y }
	case "/":
		return func(x, y int64) int64 { return x / javalib.NonZero(y) }
	case "%":
		return func(x, y int64) int64 { return x % javalib.NonZero(y) }
	case "&":
		return func(x, y int64) int64 { return x & y }
	case "|":
		return func(x, y int64) int64 { return x | y }
	case "^":
		return func(x, y int64) int64 { return x ^ y }
	case "<<":
		return func(x, y int64) int64 { return x << (y & distance) }
	case ">>":
		return func(x, y int64) int64 { return x >> (y & distance) }
	case ">>>":
		return func(x, y int64) int64 { return int64(uint64(x) & unsigned >> (y & distance)) }
	}
	return nil
}

func floatingOperation(operator string) func(x, y float64) float64 {
	switch operator {
	case "+":
		return func(x, y float64) float64 { return x + y }
	case "-":
		return func(x, y float64) float64 { return x - y }
	case "*":
		return func(x, y float64) float64 { return x * y }
	case "/":
		return func(x, y float64) float64 { return x / y }
	case "%":
		return math.Mod
	}
	return nil
}

// concatenation compiles a chain of + on texts as one piece of work.
func (c *compiler) concatenation(at place, a, b operand) operand {
	parts := a.parts
	if parts == nil {
		parts = []operand{a}
	}
	parts = append(parts, b)
	x := operand{place: at, class: c.library.String, parts: parts, lanes: joinLanes(parts)}
	x.eval = func(m *Machine) value {
		// The parts may need the buffer themselves, so they are all computed first.
		values := make([]value, 0, 16)
		for i := range parts {
			v := parts[i].eval(m)
			if v.Kind() == javalib.KindObject {
				v = javalib.Text(v.String())
			}
			values = append(values, v)
		}
		text := m.env.Buffer()
		for _, v := range values {
			text = v.Append(text)
		}
		return m.env.Freeze(text)
	}
	return x
}
