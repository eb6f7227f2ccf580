package java

import (
	"strings"

	"github.com/gooseneck/gooseneck/internal/javalib"
)

// operand is a compiled expression.
type operand struct {
	place
	class    *class
	eval     func(m *Machine) value
	constant bool                   // eval needs no machine
	parts    []operand              // of a concatenation
	shared   func(m *Machine) value // of a new object: one object for all rows, which serves where it is only read
	column   *int                   // of a field that is given as it is
	local    *int                   // the slot of a variable that is given as it is
	lanes    lanes                  // its form for whole columns, if it has one
}

type variable struct {
	name  string
	class *class
	slot  int
}

type compiler struct {
	library *javalib.Library
	// unknown is the type of a field when a check cannot tell the input. Anything may be done with it.
	unknown *class
	writes  bool

	fields Fields // of an expression

	base    *class // what the main class extends
	main    *scriptClass
	classes map[*class]*scriptClass
	statics []value  // as they start
	kept    []*class // their classes

	scope
}

// scope is what the compiler knows of the routine that it is in.
type scope struct {
	imports     []importNode
	class       *scriptClass
	hasThis     bool // in slot 0
	result      *class
	variables   []variable
	used, slots int // slots now, and at most
	targets     []target
}

// reserve gives the first of n slots, which stay taken until release.
func (c *compiler) reserve(n int) int {
	c.used += n
	c.slots = max(c.slots, c.used)
	return c.used - n
}

func (c *compiler) release(slot int) { c.used = slot }

func (c *compiler) declare(name string, t *class) int {
	slot := c.reserve(1)
	c.variables = append(c.variables, variable{name, t, slot})
	return slot
}

// nest opens a scope for variables, and gives the function that closes it.
func (c *compiler) nest() func() {
	count, used := len(c.variables), c.used
	return func() { c.variables, c.used = c.variables[:count], used }
}

// findClass resolves a simple or dotted name through the imports, or gives nil.
func (c *compiler) findClass(name string) *class {
	if found := c.library.Class(name); found != nil {
		return found
	}
	if full, imported := c.imported(name); imported {
		return c.library.Class(full)
	}
	for _, i := range c.imports {
		if found := c.library.Class(i.name + "." + name); i.every && found != nil {
			return found
		}
	}
	return c.library.Class("java.lang." + name)
}

// imported gives a name in full, if an import names its first part.
func (c *compiler) imported(name string) (string, bool) {
	first, _, _ := strings.Cut(name, ".")
	for _, i := range c.imports {
		if !i.every && strings.HasSuffix(i.name, "."+first) {
			return i.name + name[len(first):], true
		}
	}
	return name, false
}

func (c *compiler) missingClass(at place, name string) {
	full, _ := c.imported(name)
	at.fail(javalib.MissingClass(full))
}

func (c *compiler) resolve(t typeName) *class {
	found := c.findClass(t.name)
	if found == nil {
		c.missingClass(t.place, t.name)
	}
	for range t.dimensions {
		found = found.Array()
	}
	return found
}

func (c *compiler) anyUnknown(operands ...operand) bool {
	for _, x := range operands {
		if x.class == c.unknown {
			return true
		}
	}
	return false
}

func (c *compiler) unknownAt(at place) operand { return c.standIn(at, c.unknown) }

// standIn gives an operand whose value is the zero of its type.
func (*compiler) standIn(at place, t *class) operand {
	return operand{place: at, class: t, eval: func(*Machine) value { return t.Zero() }}
}

func (c *compiler) constant(at place, v value) operand {
	t := c.library.ClassOf(v)
	if t.Twin != nil {
		t = t.Twin
	}
	return operand{place: at, class: t, eval: func(*Machine) value { return v }, constant: true, lanes: repeated(v)}
}

// fold computes now what depends only on constants, unless that throws.
func (c *compiler) fold(x operand, from ...operand) operand {
	for _, source := range from {
		if !source.constant {
			return x
		}
	}
	var v value
	if javalib.Try(func() { v = x.eval(nil) }) != nil {
		return x
	}
	return c.constant(x.place, v)
}

// unbox gives the primitive of a box, and anything else as it is.
func (*compiler) unbox(x operand) operand {
	if x.class.Primitive || x.class.Twin == nil {
		return x
	}
	eval := x.eval
	x.column, x.local, x.constant = nil, nil, false
	x.class, x.eval = x.class.Twin, func(m *Machine) value { return javalib.NotNull(eval(m)) }
	return x
}

// convert changes the type of an operand, which is known to be allowed.
func (c *compiler) convert(x operand, to *class) operand {
	switch {
	case x.class == c.unknown:
		return c.standIn(x.place, to)
	case !to.Primitive:
		x.class, x.constant = to, x.constant && (to == c.library.String || to.Name == "java.lang.CharSequence" || to == x.class)
		return x
	}
	if x = c.unbox(x); x.class == to {
		return x
	}
	eval, kind := x.eval, to.Kind
	changed := operand{place: x.place, class: to, lanes: castLanes(x.lanes, x.class.Kind, kind)}
	changed.eval = func(m *Machine) value { return eval(m).As(kind) }
	return c.fold(changed, x)
}

// assignable converts an operand as an assignment does.
func (c *compiler) assignable(x operand, to *class) operand {
	if x.constant && x.class.Kind.IsIntegral() && x.class.Kind <= javalib.KindInt && to.Kind.IsIntegral() && to.Kind < javalib.KindInt {
		if v := x.eval(nil); v.As(to.Kind).Long() == v.Long() {
			x = c.constant(x.place, v.As(to.Kind))
		}
	}
	if x.class != c.unknown && (!x.class.Fits(to) || x.class == c.library.Void) {
		x.failf("a value of type %s is given where %s is needed", x.class, to)
	}
	return c.convert(x, to)
}

// typed compiles an expression or an array's initialiser for a place of some type.
func (c *compiler) typed(n node, to *class) operand {
	if array, ok := n.(*arrayLiteral); ok && array.name == "" {
		return c.arrayLiteral(array, to)
	}
	return c.assignable(c.expression(n), to)
}

func (c *compiler) test(n node) func(*Machine) value { return c.typed(n, c.library.Boolean).eval }
