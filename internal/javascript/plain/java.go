package plain

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"

	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
)

// JavaClass gives the class that an expression such as java.util.Calendar names, if that is one of those for dates
// and numbers, from which nothing with a side effect can be reached. isOwn tells the names that hide a package.
func JavaClass(node ast.Expression, isOwn func(name string) bool) *javalib.Class {
	var name string
	for range 4 {
		switch e := node.(type) {
		case *ast.DotExpression:
			node, name = e.Left, "."+e.Identifier.Name.String()+name
		case *ast.Identifier:
			if name = strings.TrimPrefix(e.Name.String()+name, "Packages."); isOwn(e.Name.String()) || !slices.Contains([]string{
				"java.text.SimpleDateFormat", "java.text.DecimalFormat", "java.util.Calendar", "java.util.GregorianCalendar",
				"java.util.TimeZone", "java.util.Locale",
			}, name) {
				return nil
			}
			return javalib.Standard().Class(name)
		}
	}
	return nil
}

func (c *compiler) javaClass(node ast.Expression) *javalib.Class {
	class := JavaClass(node, c.isOwn)
	c.hasJava = c.hasJava || class != nil
	return class
}

// javaCall calls a constructor or a static method of a class or, if that is nil, a method of its first argument.
func javaCall(class *javalib.Class, name string) function {
	return func(f *Frame, args []value) value {
		f.javaArgs = f.javaArgs[:0]
		for _, arg := range args {
			f.javaArgs = append(f.javaArgs, f.toJava(arg))
		}
		if class != nil {
			return f.fromJava(f.java.CallStatic(class, name, f.javaArgs...))
		}
		return f.fromJava(f.java.Call(f.javaArgs[0], name, f.javaArgs[1:]...))
	}
}

func (f *Frame) toJava(v value) javalib.Value {
	switch v.Kind {
	case builtin.String:
		return v.Java().Detached() // the library may keep it
	case builtin.ScriptDate:
		return f.dates[v.Aux].Java()
	case builtin.JavaObject:
		return f.objects[v.Aux]
	default:
		return f.require(v, v.Kind <= builtin.Date).Java()
	}
}

func (f *Frame) fromJava(result javalib.Value, err error) value {
	if v, whole := builtin.FromJava(result); whole || err != nil || result.Kind() != javalib.KindObject {
		return f.require(v, whole && err == nil)
	}
	f.objects = append(f.objects, result)
	return value{Kind: builtin.JavaObject, Aux: int32(len(f.objects) - 1)}
}

// javaMethod calls a method of Java's String or Date. Where the arguments are of the very types that an overload takes,
// it spares the library the search for one.
func javaMethod(class, name string) function {
	overloads := javalib.Standard().Must(class).Methods(name)
	return func(f *Frame, args []value) value {
		f.javaArgs = f.javaArgs[:0]
		for n, arg := range args {
			if n == 0 && arg.Kind == builtin.Date {
				f.date.Millis = int64(arg.Num)
				f.javaArgs = append(f.javaArgs, javalib.Ref(&f.date))
			} else {
				f.javaArgs = append(f.javaArgs, arg.Java())
			}
		}
		var result javalib.Value
		var err error
		if exact := exactOverload(overloads, f.javaArgs[1:]); exact != nil {
			err = javalib.Try(func() { result = exact.Call(javalib.Args{Env: f.java, Values: f.javaArgs}) })
		} else {
			result, err = f.java.Call(f.javaArgs[0], name, f.javaArgs[1:]...)
		}
		v, fit := builtin.FromJava(result)
		return f.require(v, fit && err == nil && v.Kind != builtin.Date)
	}
}

// exactOverload finds the overload that takes a String for each string and an int for each number, and casts those.
func exactOverload(overloads []*javalib.Method, args []javalib.Value) *javalib.Method {
	for _, m := range overloads {
		fits := !m.Static && !m.Varargs && len(m.Params) == len(args)
		for n := 0; fits && n < len(args); n++ {
			want, got := m.Params[n].Kind, args[n].Kind()
			fits = want == javalib.KindString && got == want || want == javalib.KindInt && got == javalib.KindDouble
		}
		if fits {
			for n, param := range m.Params {
				if param.Kind == javalib.KindInt {
					args[n] = args[n].As(param.Kind)
				}
			}
			return m
		}
	}
	return nil
}
