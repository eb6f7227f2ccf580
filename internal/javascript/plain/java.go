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
func (c *compiler) javaCall(class *javalib.Class, name string) function {
	site := len(c.program.sites)
	c.program.sites = append(c.program.sites, javalib.Site{Class: class, Name: name})
	return func(f *Frame, args []value) value {
		var receiver javalib.Value
		if class == nil {
			if args[0].Kind == builtin.Date { // whose methods here keep nothing
				f.date.Millis, receiver = int64(args[0].Num), javalib.Ref(&f.date)
			} else {
				receiver = f.toJava(args[0])
			}
			args = args[1:]
		}
		f.javaArgs = f.javaArgs[:0]
		for _, arg := range args {
			f.javaArgs = append(f.javaArgs, f.toJava(arg))
		}
		return f.fromJava(f.sites[site].Call(f.java, receiver, f.javaArgs))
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

// javaMethod calls a method of Java's String or Date, and gives up on a result that is an object.
func (c *compiler) javaMethod(name string) function {
	call := c.javaCall(nil, name)
	return func(f *Frame, args []value) value {
		v := call(f, args)
		return f.require(v, v.Kind < builtin.Date)
	}
}
