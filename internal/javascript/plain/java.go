package plain

import (
	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
)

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
