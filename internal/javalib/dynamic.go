package javalib

import "math"

// New calls a constructor, chosen as by [Env.Call].
func (e *Env) New(c *Class, args ...Value) (Value, error) {
	return e.CallStatic(c, Constructor, args...)
}

// CallStatic calls a static method, chosen as by [Env.Call].
func (e *Env) CallStatic(c *Class, name string, args ...Value) (Value, error) {
	return (&Site{Class: c, Name: name}).Call(e, Value{}, args)
}

// Call calls a method of a value, and picks the overload by the arguments' values as Rhino does. Pass a JavaScript
// number as a [Double] and a JavaScript array as [Objects]: they become any numeric type and any array. A void
// method gives null.
func (e *Env) Call(receiver Value, name string, args ...Value) (Value, error) {
	return (&Site{Name: name}).Call(e, receiver, args)
}

// Get reads a field. The receiver of a static one is null.
func (e *Env) Get(c *Class, name string, receiver Value) (result Value, err error) {
	field := c.Field(name)
	if field == nil || !field.Static && receiver.IsNull() {
		return Value{}, c.MissingMember(name)
	}
	err = Try(func() { result = field.Call(Args{e, []Value{receiver}}) })
	return result, err
}

const unfit = 1 << 20

func (e *Env) cheapest(overloads []*Method, staticOnly bool, args []Value) (best *Method, spread bool) {
	least := unfit
	for _, m := range overloads {
		for cost, spreads := range [...]bool{false, true} {
			if staticOnly && !m.Static || !m.takes(len(args), spreads) {
				continue
			}
			cost *= 100
			for n, arg := range args {
				cost += e.cost(arg, m.Param(n, spreads))
			}
			if cost < least {
				best, spread, least = m, spreads, cost
			}
		}
	}
	return best, spread
}

// cost ranks the conversion of a value to a type.
func (e *Env) cost(v Value, to *Class) int {
	from := e.Library().ClassOf(v)
	switch kind := v.Kind(); {
	case from == to || from.Twin == to:
		return 0
	case kind.IsNumeric() && to.Kind.IsNumeric():
		return 1 + int(KindDouble-to.Kind)
	case to == e.Library().Object:
		return 10
	case from.Extends(to):
		return 1
	case kind == KindString && to.Kind == KindChar && shapeOf(v).isLetter:
		return 3
	case kind == KindString && to.Primitive && to.Kind.IsNumeric():
		return 14
	case to.Kind == KindString || to.Name == "java.lang.CharSequence":
		return 12
	case from == e.Library().Object.Array() && to.Element != nil:
		worst := 0
		for _, element := range To[*Array](v).Values {
			worst = max(worst, e.cost(element, to.Element))
		}
		return 2 + worst
	}
	return unfit
}

func (e *Env) isA(v Value, class *Class) bool {
	return v.Kind() == class.Kind && class.Kind != KindObject || e.Library().ClassOf(v).Extends(class)
}

// coerce makes a conversion that cost allows.
func (e *Env) coerce(v Value, to *Class) Value {
	switch kind := v.Kind(); {
	case kind.IsNumeric() && to.Kind.IsNumeric():
		return v.As(to.Kind)
	case e.isA(v, to):
		return v
	case kind == KindString && to.Kind == KindChar:
		return Char([]rune(v.Text() + "\x00")[0])
	case kind == KindString:
		return parseNumber(v.Text(), KindDouble, 10).As(to.Kind)
	case to.Kind.IsNumeric():
		return v.As(to.Kind)
	case to.Element != nil:
		array := NewArray(to.Element, To[*Array](v).Len())
		for i, element := range To[*Array](v).Values {
			array.Set(i, e.coerce(element, to.Element))
		}
		return Ref(array)
	case kind == KindDouble && v.Double() == math.Trunc(v.Double()) && math.Abs(v.Double()) < 1<<63:
		v = v.As(KindLong) // JavaScript writes a whole number with no ".0"
	}
	return Text(v.String())
}
