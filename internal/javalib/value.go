// Package javalib is the part of Java's library that users' scripts call, for Java code and JavaScript alike.
//
// A [Library] is a table of classes, each a list of signatures with a Go function. A compiler picks an overload by
// static types with [Resolve]; a dynamic language calls by name with [Env.New], [Env.CallStatic] and [Env.Call].
//
// A Java exception is an *[Exception]. Members raise it with [Throw], which unwinds to the nearest [Try], so that no
// call pays for a check; the dynamic calls give it as an ordinary error.
package javalib

import (
	"math"
	"strings"
	"unsafe"
)

// Kind is how a value is held.
type Kind uint8

// The kinds. A primitive and its box are held alike. The numeric kinds are in Java's order of widening.
const (
	KindNull Kind = iota
	KindBoolean
	KindByte
	KindShort
	KindChar
	KindInt
	KindLong
	KindFloat
	KindDouble
	KindString
	KindObject
)

// IsNumeric reports whether arithmetic applies to the kind, as it does to char.
func (k Kind) IsNumeric() bool { return k >= KindByte && k <= KindDouble }

// IsIntegral reports whether the kind is a whole number or a char.
func (k Kind) IsIntegral() bool { return k >= KindByte && k <= KindLong }

// Value is any Java value. Like slog.Value it holds numbers and strings without allocating, and fits in three
// registers. The zero Value is null. Compare values with [Same] or [Equal], not with ==.
type Value struct {
	bits int64 // a number, or the length of a string
	ref  any   // a number's Kind, a string's textStart, or an object
}

type textStart *byte

// Object is a Java object. BigDecimal is a bare *apd.Decimal and BigInteger a *big.Int; neither is ever changed.
// One that has a String method prints by it.
type Object interface {
	// JavaClass names the object's class in its library.
	JavaClass() string
}

// Bool gives a boolean.
func Bool(b bool) Value {
	if b {
		return Value{1, KindBoolean}
	}
	return Value{0, KindBoolean}
}

// Char gives a char.
func Char(c rune) Value { return Value{int64(uint16(c)), KindChar} }

// Int gives an int, of the low 32 bits of n.
func Int[N ~int | ~int32 | ~int64](n N) Value { return Value{int64(int32(n)), KindInt} }

// Long gives a long.
func Long(n int64) Value { return Value{n, KindLong} }

// Float gives the float nearest to x.
func Float(x float64) Value { return Value{int64(math.Float64bits(float64(float32(x)))), KindFloat} }

// Double gives a double.
func Double(x float64) Value { return Value{int64(math.Float64bits(x)), KindDouble} }

// Text gives a String.
func Text(s string) Value { return Value{int64(len(s)), textStart(unsafe.StringData(s))} }

// TextIf gives a String, or null if there is none.
func TextIf(s string, ok bool) Value {
	if !ok {
		return Value{}
	}
	return Text(s)
}

// Ref gives a reference to an [Object], a *apd.Decimal or a *big.Int.
func Ref[T any](object *T) Value {
	if object == nil {
		return Value{}
	}
	return Value{ref: object}
}

// Kind tells how v is held.
func (v Value) Kind() Kind {
	switch ref := v.ref.(type) {
	case Kind:
		return ref
	case textStart:
		return KindString
	case nil:
		return KindNull
	}
	return KindObject
}

// IsNull reports whether v is null.
func (v Value) IsNull() bool { return v.ref == nil }

// Bool reads a boolean.
func (v Value) Bool() bool { return v.bits != 0 }

// Long reads any integral kind.
func (v Value) Long() int64 { return v.bits }

// Double reads a float or a double.
func (v Value) Double() float64 { return math.Float64frombits(uint64(v.bits)) }

// Text reads a String, and gives "" for anything else.
func (v Value) Text() string {
	if start, ok := v.ref.(textStart); ok {
		return unsafe.String(start, v.bits)
	}
	return ""
}

// Object gives what a value of KindObject refers to.
func (v Value) Object() any { return v.ref }

// Detached gives v in a form fit for keeping: a String may be a small view of a large buffer.
func (v Value) Detached() Value {
	if v.Kind() == KindString {
		return Text(strings.Clone(v.Text()))
	}
	return v
}

// As casts a value of a numeric kind to another, as Java does.
func (v Value) As(kind Kind) Value {
	n := v.bits
	if from := v.Kind(); from == kind {
		return v
	} else if from == KindFloat || from == KindDouble {
		switch x := v.Double(); kind {
		case KindDouble:
			return Double(x)
		case KindFloat:
			return Float(x)
		case KindLong:
			return Long(Truncate(x))
		default:
			n = min(max(Truncate(x), math.MinInt32), math.MaxInt32)
		}
	}
	switch kind {
	case KindByte:
		return Value{int64(int8(n)), KindByte}
	case KindShort:
		return Value{int64(int16(n)), KindShort}
	case KindChar:
		return Char(rune(n))
	case KindInt:
		return Int(n)
	case KindFloat:
		return Float(float64(float32(n)))
	case KindDouble:
		return Double(float64(n))
	default:
		return Long(n)
	}
}

// Truncate is Java's cast of a double to a long.
func Truncate(x float64) int64 {
	switch {
	case x >= math.MaxInt64:
		return math.MaxInt64
	case x <= math.MinInt64:
		return math.MinInt64
	case math.IsNaN(x):
		return 0
	}
	return int64(x)
}

// To gives the object that v refers to, and throws if v is null or of another class.
func To[T any](v Value) T {
	object, ok := v.ref.(T)
	if !ok {
		Throw("ClassCastException", "a %s cannot be used here", NotNull(v).className())
	}
	return object
}

// NotNull gives v, and throws if it is null.
func NotNull(v Value) Value {
	if v.ref == nil {
		Throw("NullPointerException", "a value is null")
	}
	return v
}
