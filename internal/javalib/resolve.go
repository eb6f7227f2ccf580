package javalib

// Widens reports whether a value of c is one of other with no boxing: by subtype, or as a wider primitive.
func (c *Class) Widens(other *Class) bool {
	if c.Primitive && other.Primitive && c != other {
		return c.Kind.IsNumeric() && c.Kind < other.Kind && other.Kind != KindChar
	}
	return c.Extends(other)
}

// Fits reports whether a value of c may be passed as one of other, boxed or unboxed if need be.
func (c *Class) Fits(other *Class) bool {
	return c.Widens(other) || c.Twin != nil && c.Twin.Widens(other)
}

// Param gives the type of argument n. With spread, the arguments of a variable arity are spelt out.
func (m *Method) Param(n int, spread bool) *Class {
	if last := len(m.Params) - 1; spread && n >= last {
		return m.Params[last].Element
	}
	return m.Params[n]
}

func (m *Method) takes(count int, spread bool) bool {
	if spread {
		return m.Varargs && count >= len(m.Params)-1
	}
	return count == len(m.Params)
}

// Resolve picks the overload for arguments of some static types as Java does, or gives nil. spread says that the
// last arguments are to be gathered into an array.
func Resolve(overloads []*Method, args []*Class) (best *Method, spread bool) {
	for phase, fits := range []func(*Class, *Class) bool{(*Class).Widens, (*Class).Fits, (*Class).Fits} {
		spread = phase == 2
		for _, m := range overloads {
			applies, narrower := m.takes(len(args), spread), true
			for n := 0; applies && n < len(args); n++ {
				applies = fits(args[n], m.Param(n, spread))
				narrower = narrower && (best == nil || m.Param(n, spread).Widens(best.Param(n, spread)))
			}
			if applies && narrower {
				best = m
			}
		}
		if best != nil {
			return best, spread
		}
	}
	return nil, false
}
