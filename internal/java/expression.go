package java

import (
	"github.com/gooseneck/gooseneck/internal/javalib"
)

// expression compiles what must have a value.
func (c *compiler) expression(n node) operand {
	x := c.effect(n)
	if x.class == c.library.Void {
		x.failf("a void method has no value")
	}
	return x
}

// effect compiles an expression, which may be the call of a void method.
func (c *compiler) effect(n node) operand {
	switch n := n.(type) {
	case *literal:
		return c.constant(n.place, n.value)
	case *selector:
		x, isValue := c.owner(n)
		if !isValue {
			n.failf("%s is a class, not a value", x.class)
		}
		return x
	case *self:
		return c.this(n)
	case *call:
		return c.call(n)
	case *index:
		array, position := c.indexed(n)
		if array.class == c.unknown {
			return array
		}
		from, at := array.eval, position.eval
		return operand{place: n.place, class: array.class.Element, eval: func(m *Machine) value {
			return javalib.To[*javalib.Array](from(m)).Get(int(at(m).Long()))
		}}
	case *unary:
		return c.unary(n)
	case *binary:
		return c.binary(n.place, n.operator, c.expression(n.left), c.expression(n.right))
	case *assignment:
		return c.assignment(n)
	case *conditional:
		return c.conditional(n)
	case *cast:
		return c.cast(c.expression(n.operand), c.resolve(n.typeName))
	case *instanceTest:
		eval, wanted, library := c.expression(n.operand).eval, c.resolve(n.typeName), c.library
		return operand{place: n.place, class: library.Boolean, eval: func(m *Machine) value {
			v := eval(m)
			return javalib.Bool(!v.IsNull() && library.ClassOf(v).Extends(wanted))
		}}
	case *construction:
		return c.construction(n)
	case *sizedArray:
		return c.sizedArray(n)
	case *arrayLiteral:
		return c.arrayLiteral(n, c.resolve(n.typeName))
	}
	n.where().failf("a value is needed here")
	return operand{}
}

func (c *compiler) indexed(n *index) (array, position operand) {
	array = c.expression(n.array)
	if array.class.Element == nil && array.class != c.unknown {
		n.failf("%s is not an array", array.class)
	}
	return array, c.typed(n.position, c.library.Int)
}

func (c *compiler) cast(x operand, to *class) operand {
	switch from := x.class; {
	case from == c.unknown || from.Fits(to) || from.Kind.IsNumeric() && to.Primitive && to.Kind.IsNumeric():
		return c.convert(x, to)
	case to.Primitive && to.Twin != nil && !from.Primitive:
		return c.unbox(c.cast(x, to.Twin))
	case to.Primitive || from.Primitive || !to.Extends(from) && (to.Kind != javalib.KindObject || from.Kind != javalib.KindObject):
		x.failf("%s cannot be cast to %s", from, to)
	}
	eval, library := x.eval, c.library
	return operand{place: x.place, class: to, eval: func(m *Machine) value {
		v := eval(m)
		if found := library.ClassOf(v); !found.Extends(to) {
			javalib.Throw("ClassCastException", "%s cannot be cast to %s", found.Name, to.Name)
		}
		return v
	}}
}

func (c *compiler) conditional(n *conditional) operand {
	test, a, b := c.typed(n.test, c.library.Boolean), c.expression(n.then), c.expression(n.otherwise)
	if c.anyUnknown(a, b) {
		return c.unknownAt(n.place)
	}
	t, thenIsNull, otherwiseIsNull := c.common(a, b), a.class == c.library.Null, b.class == c.library.Null
	a, b = c.convert(a, t), c.convert(b, t)
	holds, then, otherwise := test.eval, a.eval, b.eval
	x := operand{place: n.place, class: t, eval: func(m *Machine) value {
		if holds(m).Bool() {
			return then(m)
		}
		return otherwise(m)
	}}
	switch {
	case thenIsNull:
		x.lanes = unlessLanes(test.lanes, true, b.lanes)
	case otherwiseIsNull:
		x.lanes = unlessLanes(test.lanes, false, a.lanes)
	default:
		x.lanes = chooseLanes(t.Kind, test.lanes, a.lanes, b.lanes)
	}
	return x
}

// common gives the type of a conditional with two branches.
func (c *compiler) common(a, b operand) *class {
	fitsSmaller := func(x operand, other *class) bool {
		return x.constant && x.class == c.library.Int && other.Kind < javalib.KindInt && x.eval(nil).As(other.Kind).Long() == x.eval(nil).Long()
	}
	switch s, t := a.class, b.class; {
	case s == t:
		return s
	case s.Twin == t:
		return c.library.Primitive(s.Kind)
	case s.Kind.IsNumeric() && t.Kind.IsNumeric() && fitsSmaller(a, t):
		return c.library.Primitive(t.Kind)
	case s.Kind.IsNumeric() && t.Kind.IsNumeric() && fitsSmaller(b, s):
		return c.library.Primitive(s.Kind)
	case s.Kind.IsNumeric() && t.Kind.IsNumeric():
		return c.promoted(s, t)
	}
	s, t := boxed(a.class), boxed(b.class)
	if s.Extends(t) {
		return t
	}
	for !t.Extends(s) {
		s = s.Supers[0]
	}
	return s
}

func boxed(t *class) *class {
	if t.Primitive {
		return t.Twin
	}
	return t
}

func (c *compiler) arrayLiteral(n *arrayLiteral, t *class) operand {
	if t.Element == nil {
		n.failf("braces make an array, and %s is needed", t)
	}
	elements := make([]operand, len(n.elements))
	for i, element := range n.elements {
		elements[i] = c.typed(element, t.Element)
	}
	return gathered(n.place, t, elements)
}

func gathered(at place, t *class, elements []operand) operand {
	return operand{place: at, class: t, eval: func(m *Machine) value {
		array := javalib.NewArray(t.Element, len(elements))
		for i := range elements {
			array.Set(i, elements[i].eval(m))
		}
		return javalib.Ref(array)
	}}
}

func (c *compiler) sizedArray(n *sizedArray) operand {
	t := c.resolve(n.typeName)
	sizes := make([]operand, len(n.sizes))
	for i, size := range n.sizes {
		sizes[i] = c.typed(size, c.library.Int)
	}
	if len(sizes) == 0 {
		n.failf("a new array needs a size")
	}
	lengths := gathered(n.place, c.library.Int.Array(), sizes).eval
	return operand{place: n.place, class: t, eval: func(m *Machine) value {
		return newArrays(t, javalib.To[*javalib.Array](lengths(m)).Values, 1)
	}}
}

// newArrays makes one of count arrays of a level, with those within it.
func newArrays(t *class, lengths []value, count int64) value {
	if count *= lengths[0].Long(); count > javalib.MaxLength {
		javalib.Throw("OutOfMemoryError", "the script makes an array that is too large")
	}
	array := javalib.NewArray(t.Element, int(lengths[0].Long()))
	for i := 0; len(lengths) > 1 && i < array.Len(); i++ {
		array.Set(i, newArrays(t.Element, lengths[1:], count*8))
	}
	return javalib.Ref(array)
}
