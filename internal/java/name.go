package java

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// location is something that a name stands for, and that may be assigned to.
type location struct {
	operand
	prepare func(m *Machine) // if not nil, computes once the object or the array and index that eval and store use
	store   func(m *Machine, v value)
}

// dotted gives the parts of a name such as java.util.Date, or nil if n is anything else.
func dotted(n node) (parts []string) {
	for n != nil {
		s, ok := n.(*selector)
		if !ok {
			return nil
		}
		parts, n = append(parts, s.name), s.owner
	}
	slices.Reverse(parts)
	return parts
}

// owner compiles what may stand before a dot: a value, or else a class.
func (c *compiler) owner(n node) (x operand, isValue bool) {
	s, ok := n.(*selector)
	if !ok {
		return c.expression(n), true
	}
	if t := c.namedClass(s); t != nil {
		return operand{place: s.place, class: t}, false
	}
	return c.named(s, false).operand, true
}

// namedClass gives the class that a selector names, or nil if it names a value.
func (c *compiler) namedClass(s *selector) *class {
	const mostParts = 16
	parts := dotted(s)
	if parts == nil || len(parts) > mostParts {
		return nil
	}
	if _, found := c.inScope(s.place, parts[0]); found {
		return nil
	}
	for n := len(parts); n > 0; n-- {
		if t := c.findClass(strings.Join(parts[:n], ".")); t != nil && n == len(parts) {
			return t
		} else if t != nil {
			return nil
		}
	}
	capital := slices.IndexFunc(parts, func(part string) bool { return unicode.IsUpper(rune(part[0])) })
	if _, imported := c.imported(parts[0]); imported || capital > 0 || capital == 0 && c.fields == nil {
		c.missingClass(s.place, strings.Join(parts[:max(capital, 0)+1], "."))
	}
	return nil
}

// named compiles a variable or a field. If it is to be assigned to, it takes a slot that the caller releases.
func (c *compiler) named(s *selector, assigned bool) location {
	if s.owner == nil {
		if l, found := c.inScope(s.place, s.name); found {
			return l
		}
		if c.fields == nil {
			s.failf("%s is not declared", s.name)
		}
		if err := c.fields.Missing(s.name); err != nil {
			s.fail(err)
		}
		return location{operand: c.unknownAt(s.place)}
	}
	owner, isValue := c.owner(s.owner)
	if owner.class == c.unknown {
		return location{operand: owner}
	}
	var prepare func(*Machine)
	if assigned && isValue {
		owner, prepare = c.held(owner)
	}
	l, found := c.member(s.place, owner, s.name)
	if !found {
		s.fail(owner.class.MissingMember(s.name))
	}
	l.prepare = prepare
	return l
}

// held gives an operand that reads from a new slot what prepare has computed.
func (c *compiler) held(x operand) (reader operand, prepare func(*Machine)) {
	// The slot may be one that x works in, which is free again by the time that x has its value.
	slot := c.reserve(1)
	return local(x.place, variable{class: x.class, slot: slot}).operand, func(m *Machine) { m.locals[slot] = x.eval(m) }
}

func local(at place, v variable) location {
	slot := v.slot
	return location{
		operand: operand{place: at, class: v.class, local: &slot, eval: func(m *Machine) value { return m.locals[slot] }},
		store:   func(m *Machine, v value) { m.locals[slot] = v },
	}
}

// inScope finds what a simple name stands for.
func (c *compiler) inScope(at place, name string) (location, bool) {
	for _, v := range slices.Backward(c.variables) {
		if v.name == name {
			return local(at, v), true
		}
	}
	if c.fields != nil {
		if column, t, found := c.fields.Find(name); found {
			return location{operand: c.column(at, column, t)}, true
		}
	}
	for _, owner := range c.implicitOwners(at, name) {
		if l, found := c.member(at, owner, name); found {
			return l, true
		}
	}
	return location{}, false
}

// implicitOwners lists, innermost first, the objects and classes whose members need no dot. A class has no eval.
func (c *compiler) implicitOwners(at place, name string) (owners []operand) {
	for s := c.class; s != nil; s = s.outer {
		if s == c.main || s == c.class && c.hasThis {
			owners = append(owners, c.instanceOf(at, s))
		} else {
			owners = append(owners, operand{class: s.class})
		}
	}
	for _, i := range c.imports {
		owner, named := strings.CutSuffix(i.name, "."+name)
		if t := c.library.Class(owner); i.static && t != nil && named != i.every {
			owners = append(owners, operand{class: t})
		}
	}
	return owners
}

func (c *compiler) instanceOf(at place, s *scriptClass) operand {
	if s == c.main {
		return operand{place: at, class: s.class, eval: func(m *Machine) value { return m.host }}
	}
	return local(at, variable{class: s.class}).operand
}

func (c *compiler) this(n *self) operand {
	if c.class == nil || c.class != c.main && !c.hasThis {
		n.failf("there is no object here that this or super could mean")
	}
	x := c.instanceOf(n.place, c.class)
	if n.super {
		x.class = x.class.Supers[0]
	}
	return x
}

// member finds a field of an object, or of a class.
func (c *compiler) member(at place, owner operand, name string) (location, bool) {
	if s := c.classes[owner.class]; s != nil {
		if f, found := s.fields[name]; found {
			return scriptField(at, owner, f), true
		}
	}
	field := owner.class.Field(name)
	if field == nil {
		return location{}, false
	}
	if field.Static { // all of those are constants
		x := c.constant(at, field.Call(javalib.Args{}))
		x.class, x.constant = field.Result, x.class == field.Result
		return location{operand: x}, true
	}
	l := location{operand: c.invocation(at, field, owner, nil, c.used)}
	// The library lets a field be assigned to by declaring a method "name=".
	for _, setter := range owner.class.Methods(name + "=") {
		l.store = func(m *Machine, v value) { setter.Call(javalib.Args{Env: m.env, Values: []value{owner.eval(m), v}}) }
	}
	return l, true
}

func scriptField(at place, owner operand, f scriptVariable) location {
	slot, object := f.slot, owner.eval
	l := location{operand: operand{place: at, class: f.class}}
	switch {
	case f.static:
		l.eval = func(m *Machine) value { return m.statics[slot] }
		l.store = func(m *Machine, v value) { m.statics[slot] = v }
	case object == nil:
		at.failf("%s is not static, and there is no object here that it belongs to", f.name)
	default:
		l.eval = func(m *Machine) value { return javalib.To[*instance](object(m)).fields[slot] }
		l.store = func(m *Machine, v value) { javalib.To[*instance](object(m)).fields[slot] = v.Detached() }
	}
	return l
}

func (c *compiler) column(at place, column int, t row.Type) operand {
	if column < 0 {
		return c.standIn(at, c.library.FieldClass(t))
	}
	x := operand{place: at, class: c.library.FieldClass(t), column: &column, lanes: columnLanes(column, t)}
	x.eval = func(m *Machine) value { return m.env.FromVector(m.columns[column], m.row) }
	if t == row.String {
		x.eval = func(m *Machine) value {
			v := m.columns[column]
			return javalib.TextIf(v.Text(m.row), !v.IsNull(m.row))
		}
	}
	return x
}

func (c *compiler) target(n node) location {
	switch n := n.(type) {
	case *selector:
		return c.named(n, true)
	case *index:
		array, position := c.indexed(n)
		if array.class == c.unknown {
			return location{operand: array}
		}
		// The index is computed after the array is held, so its working slots must lie below that one.
		c.reserve(c.slots - c.used)
		array, holdArray := c.held(array)
		position, holdPosition := c.held(position)
		element := func(m *Machine) (*javalib.Array, int) {
			return javalib.To[*javalib.Array](array.eval(m)), int(position.eval(m).Long())
		}
		return location{
			operand: operand{place: n.place, class: array.class.Element, eval: func(m *Machine) value {
				array, i := element(m)
				return array.Get(i)
			}},
			prepare: func(m *Machine) {
				holdArray(m)
				holdPosition(m)
			},
			store: func(m *Machine, v value) {
				array, i := element(m)
				array.Set(i, v)
			},
		}
	}
	return location{}
}

func (c *compiler) assignment(n *assignment) operand {
	defer c.release(c.used)
	l := c.target(n.left)
	if c.unknown != nil && l.class == c.unknown {
		c.expression(n.right)
		return l.operand
	} else if l.store == nil {
		n.failf("what stands before the = cannot be assigned to")
	}
	var x operand
	if n.operator == "" {
		x = c.typed(n.right, l.class)
	} else if x = c.binary(n.place, n.operator, l.operand, c.expression(n.right)); l.class.Twin != nil {
		x = c.cast(x, c.library.Primitive(l.class.Kind))
	} else {
		x = c.assignable(x, l.class)
	}
	prepare, load, compute, store, givesOld := l.prepare, l.eval, x.eval, l.store, n.givesOld
	return operand{place: n.place, class: l.class, eval: func(m *Machine) (old value) {
		if prepare != nil {
			prepare(m)
		}
		if givesOld {
			old = load(m)
		}
		v := compute(m)
		if store(m, v); givesOld {
			return old
		}
		return v
	}}
}
