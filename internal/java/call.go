package java

import (
	"slices"

	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// methods lists the overloads of a name in a class of the script or of the library.
func (c *compiler) methods(t *class, name string) []*javalib.Method {
	if s := c.classes[t]; s != nil && name == javalib.Constructor {
		return s.methods[name]
	} else if s != nil {
		// Of two that fit equally, Resolve takes the later.
		return slices.Concat(t.Methods(name), s.methods[name])
	}
	return t.Methods(name)
}

func (c *compiler) call(n *call) operand {
	if n.owner != nil {
		owner, _ := c.owner(n.owner)
		return c.callOn(n.place, owner, n.name, n.args)
	}
	for _, owner := range c.implicitOwners(n.place, n.name) {
		if len(c.methods(owner.class, n.name)) > 0 {
			return c.callOn(n.place, owner, n.name, n.args)
		}
	}
	if c.base != nil {
		n.fail(c.base.MissingMember(n.name))
	}
	n.failf("there is no method %s; a static one needs its class, as in Math.abs", n.name)
	return operand{}
}

func (c *compiler) construction(n *construction) operand {
	t := c.resolve(n.typeName)
	if n.body != nil {
		return c.anonymousClass(n, t)
	}
	return c.callOn(n.place, operand{class: t}, javalib.Constructor, n.args)
}

// callOn compiles the call of a method of an object or, if owner has no eval, of a class.
func (c *compiler) callOn(at place, owner operand, name string, argNodes []node) operand {
	// The receiver and the arguments are gathered in slots of their own, with one more for an empty variable arity.
	first := c.reserve(len(argNodes) + 2)
	defer c.release(first)
	args, classes := make([]operand, len(argNodes)), make([]*class, len(argNodes))
	for i, arg := range argNodes {
		args[i] = c.expression(arg)
		classes[i] = args[i].class
	}
	if owner.class == c.unknown {
		c.checkAnyClassHas(at, name)
		return owner
	}
	if owner.class.Primitive {
		at.failf("%s has no methods", owner.class)
	}
	overloads := c.methods(owner.class, name)
	if len(overloads) > 0 && c.anyUnknown(args...) {
		if slices.ContainsFunc(overloads, func(m *javalib.Method) bool { return m.Result != overloads[0].Result }) {
			return c.unknownAt(at)
		}
		return c.standIn(at, overloads[0].Result)
	}
	method, spread := javalib.Resolve(overloads, classes)
	if method == nil && c.classes[owner.class] != nil && len(c.classes[owner.class].methods[name]) > 0 {
		at.failf("%s does not take arguments of the types %v", name, classes)
	} else if method == nil {
		at.fail(owner.class.MissingOverload(name, classes))
	}
	for i := range args {
		args[i] = c.convert(args[i], method.Param(i, spread))
	}
	if last := len(method.Params) - 1; spread {
		args = append(args[:last:last], gathered(at, method.Params[last], args[last:]))
	}
	return c.invocation(at, method, owner, args, first)
}

// checkAnyClassHas makes sure that a value of unknown type could have a method.
func (c *compiler) checkAnyClassHas(at place, name string) {
	for _, other := range c.library.Names() {
		if len(c.library.Class(other).Methods(name)) > 0 {
			return
		}
	}
	at.fail(run.Unsupportedf("the method %s is not supported", name))
}

// invocation compiles a call whose arguments have the method's types, and are gathered from a slot on.
func (c *compiler) invocation(at place, method *javalib.Method, owner operand, args []operand, first int) operand {
	c.writes = c.writes || method.Writes
	if !method.Static {
		if owner.eval == nil {
			at.failf("%s is not static, and there is no object here to call it on", method.Name)
		}
		if owner.shared != nil && (method.Name == "format" || method.Name == "parse") {
			owner.eval = owner.shared
		}
		args = append([]operand{owner}, args...)
	}
	end := first + len(args)
	c.slots = max(c.slots, end)
	g := gathering(method, args, first)
	x := operand{place: at, class: method.Result}
	if s := c.classes[owner.class]; s != nil && s.routines[method] != nil {
		r := s.routines[method]
		x.eval = func(m *Machine) value { return m.invoke(r, g.values(m)) }
		if method.Name == javalib.Constructor {
			x.eval = func(m *Machine) value { return s.construct(m, r, g.values(m)) }
		}
		return x
	}
	call := method.Call
	x.eval = func(m *Machine) value { return call(javalib.Args{Env: m.env, Values: g.values(m)}) }
	x.lanes = methodLanes(owner.class, method, args)
	if method.Static && x.class == owner.class && !slices.ContainsFunc(args, func(arg operand) bool { return !arg.constant }) {
		return c.once(x, end)
	}
	return x
}

// once makes an object now and not for each row, if it never changes. A format may, and is only noted as shared.
func (c *compiler) once(x operand, slots int) operand {
	var immutable bool
	switch x.class.Name {
	case "java.math.BigDecimal", "java.math.BigInteger", "java.math.MathContext", "java.util.Locale", "java.util.regex.Pattern":
		immutable = true
	case "java.text.SimpleDateFormat", "java.text.DecimalFormat":
	default:
		return x
	}
	var v value
	if javalib.Try(func() { v = x.eval(&Machine{env: &javalib.Env{}, frame: frame{locals: make([]value, slots)}}) }) != nil {
		return x
	} else if immutable {
		return c.constant(x.place, v)
	}
	x.shared = c.constant(x.place, v).eval
	return x
}

// arguments gathers the receiver and the arguments of a call in their slots.
type arguments struct {
	method  *javalib.Method
	first   int
	sources []source
}

// source spares a constant or a variable the call of its eval.
type source struct {
	eval     func(*Machine) value
	local    *int
	constant value
}

func gathering(method *javalib.Method, args []operand, first int) *arguments {
	return &arguments{method, first, each(args, func(x operand) source {
		switch {
		case x.constant:
			return source{constant: x.eval(nil)}
		case x.local != nil:
			return source{local: x.local}
		default:
			return source{eval: x.eval}
		}
	})}
}

func (a *arguments) values(m *Machine) []value {
	values := m.locals[a.first : a.first+len(a.sources)]
	for i := range values {
		switch s := &a.sources[i]; {
		case s.eval != nil:
			values[i] = s.eval(m)
		case s.local != nil:
			values[i] = m.locals[*s.local]
		default:
			values[i] = s.constant
		}
	}
	if !a.method.Static && values[0].IsNull() {
		javalib.Throw("NullPointerException", "%s is used on a null", a.method.Name)
	}
	return values
}
