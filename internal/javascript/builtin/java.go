package builtin

import (
	"strings"

	"github.com/gooseneck/gooseneck/internal/javalib"
)

// Java gives v as an argument of a Java method.
func (v Value) Java() javalib.Value {
	switch v.Kind {
	case Null:
		return javalib.Value{}
	case Undefined:
		return javalib.Text("undefined")
	case Boolean:
		return javalib.Bool(v.Truthy())
	case Number:
		return javalib.Double(v.Num)
	case Date:
		return javalib.NewDate(int64(v.Num))
	default:
		return javalib.Text(v.Text)
	}
}

// FromJava gives what a Java method gave as a script sees it. It reports false for what a [Value] cannot hold whole.
func FromJava(v javalib.Value) (Value, bool) {
	switch kind := v.Kind(); {
	case kind == javalib.KindNull:
		return null(), true
	case kind == javalib.KindBoolean:
		return Bool(v.Bool()), true
	case kind == javalib.KindString:
		return Value{Kind: JavaString, Text: v.Text()}, true
	case kind.IsIntegral():
		return FromInteger(v.Long())
	case kind.IsNumeric():
		return Num(v.Double()), true
	}
	if date, ok := v.Object().(*javalib.Date); ok {
		return Millis(date.Millis), true
	}
	return Value{}, false
}

// Equals is the equals method that Rhino gives to JavaScript's strings.
func (c *Context) Equals(a, b Value, ignoreCase bool) bool {
	if ignoreCase {
		return strings.EqualFold(c.String(a), c.String(b))
	}
	return c.String(a) == c.String(b)
}
