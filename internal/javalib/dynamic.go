package javalib

import "math"

// New calls a constructor, chosen as by [Env.Call].
func (e *Env) New(c *Class, args ...Value) (Value, error) {
	return e.invoke(c, Constructor, Value{}, args)
}

// CallStatic calls a static method, chosen as by [Env.Call].
func (e *Env) CallStatic(c *Class, name string, args ...Value) (Value, error) {
	return e.invoke(c, name, Value{}, args)
}

// Call calls a method of a value, and picks the overload by the arguments' values as Rhino does. Pass a JavaScript
// number as a [Double] and a JavaScript array as [Objects]: they become any numeric type and any array. A void
// method gives null.
func (e *Env) Call(receiver Value, name string, args ...Value) (Value, error) {
	if receiver.IsNull() {
		return Value{}, &Exception{Class: "NullPointerException", Message: name + " is called on null"}
	}
	return e.invoke(e.Library().ClassOf(receiver), name, receiver, args)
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

func (e *Env) invoke(c *Class, name string, receiver Value, args []Value) (result Value, err error) {
	best, spread := e.cheapest(c.Methods(name), receiver.IsNull(), args)
	if best == nil {
		classes := make([]*Class, len(args))
		for n, arg := range args {
			classes[n] = e.Library().ClassOf(arg)
		}
		return Value{}, c.MissingOverload(name, classes)
	}
	values := make([]Value, 0, len(args)+2)
	if !best.Static {
		values = append(values, receiver)
	}
	err = Try(func() {
		for n, param := range best.Params {
			if spread && n == len(best.Params)-1 {
				values = append(values, e.coerce(Objects(append([]Value(nil), args[n:]...)), param))
			} else {
				values = append(values, e.coerce(args[n], param))
			}
		}
		result = best.Call(Args{e, values})
	})
	return result, err
}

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
	case kind == KindString && to.Kind == KindChar && len(v.Text()) > 0 && len([]rune(v.Text())) == 1:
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

// coerce makes a conversion that cost allows.
func (e *Env) coerce(v Value, to *Class) Value {
	switch kind := v.Kind(); {
	case kind == to.Kind && kind != KindObject || e.Library().ClassOf(v).Extends(to):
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
