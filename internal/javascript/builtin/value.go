// Package builtin holds the functions that Kettle adds to JavaScript, and the small value that they work on. Both ways
// of running a script, goja and package plain, call the same functions.
package builtin

import (
	"math"
	"strconv"
	"unicode/utf16"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ftoa"

	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// Kind is the type of a [Value].
type Kind uint8

// The kinds of value.
const (
	Undefined Kind = iota
	Null
	Boolean
	Number
	String
	JavaString // a string that Java gave, which has Java's methods
	Date       // a java.util.Date
	ScriptDate // a JavaScript Date, which only package plain makes
	JavaObject // an object of one of Java's simple classes, likewise
	Table      // an object of names and values, likewise
	Row        // what createRowCopy gives, likewise
	List       // an array, likewise
	Object     // any other object, known by its text and its number
	Undeclared // what a variable holds before it exists
)

// Value is a JavaScript value that fits in registers. The zero Value is undefined.
type Value struct {
	Kind Kind
	Aux  int32   // of an Object, which argument it was; of a ScriptDate, JavaObject, Table, Row or List, where it is held
	Num  float64 // a Number, a Boolean as 0 or 1, or a Date's milliseconds
	Text string
}

// Num gives a Number.
func Num(x float64) Value { return Value{Kind: Number, Num: x} }

// Int gives a whole Number.
func Int[T ~int | ~int64](n T) Value { return Num(float64(n)) }

// Text gives a String.
func Text(s string) Value { return Value{Kind: String, Text: s} }

// Millis gives a Date.
func Millis(millis int64) Value { return Value{Kind: Date, Num: float64(millis)} }

// Bool gives a Boolean.
func Bool(b bool) Value {
	if b {
		return Value{Kind: Boolean, Num: 1}
	}
	return Value{Kind: Boolean}
}

func null() Value { return Value{Kind: Null} }

// IsNullish reports whether v is null or undefined.
func (v Value) IsNullish() bool { return v.Kind <= Null }

// IsText reports whether v is a string of either kind.
func (v Value) IsText() bool { return v.Kind == String || v.Kind == JavaString }

// Truthy is JavaScript's test of a condition.
func (v Value) Truthy() bool {
	switch v.Kind {
	case Undefined, Null:
		return false
	case Boolean, Number:
		return v.Num < 0 || v.Num > 0
	case String:
		return v.Text != ""
	default:
		return true
	}
}

// Float is JavaScript's Number(v).
func (v Value) Float() float64 {
	if v.Kind == Number {
		return v.Num
	}
	return v.convertToFloat()
}

func (v Value) convertToFloat() float64 {
	switch v.Kind {
	case Undefined:
		return math.NaN()
	case String, JavaString:
		if x, ok := PlainDecimal(v.Text); ok {
			return x
		}
		return goja.StringFromUTF16(utf16.Encode([]rune(v.Text))).ToNumber().ToFloat()
	default:
		return v.Num
	}
}

// PlainDecimal reads a text of digits and at most one point, 15 in all at most.
func PlainDecimal(s string) (x float64, ok bool) {
	digits, point := int64(0), -1
	for i := range len(s) {
		switch {
		case s[i]-'0' <= 9:
			digits = 10*digits + int64(s[i]-'0')
		case s[i] == '.' && point < 0 && len(s) > 1:
			point = i
		default:
			return 0, false
		}
	}
	if x = float64(digits); point >= 0 {
		x /= math.Pow10(len(s) - 1 - point) // both are exact, so it rounds just once
	}
	return x, s != "" && len(s) <= 15
}

// whole is Java's cast of v to an int.
func (v Value) whole() int {
	if x := v.Float(); !math.IsNaN(x) {
		return int(max(math.MinInt32, min(math.MaxInt32, x)))
	}
	return 0
}

func (v Value) rounded() int { return Num(row.RoundHalfUp(v.Float())).whole() }

// MaxExact is the greatest whole number up to which a Number holds them all.
const MaxExact = 1 << 53

// Append appends JavaScript's String(v).
func (v Value) Append(dst []byte) []byte {
	if v.Kind == String {
		return append(dst, v.Text...)
	}
	return v.appendOther(dst)
}

func (v Value) appendOther(dst []byte) []byte {
	switch v.Kind {
	case Undefined:
		return append(dst, "undefined"...)
	case Null:
		return append(dst, "null"...)
	case Boolean:
		return strconv.AppendBool(dst, v.Num != 0)
	case Number:
		if size := math.Abs(v.Num); size <= MaxExact && v.Num == math.Trunc(v.Num) {
			return strconv.AppendInt(dst, int64(v.Num), 10)
		} else if size >= 1e-6 && size < 1e21 {
			return strconv.AppendFloat(dst, v.Num, 'f', -1, 64)
		}
		return append(dst, ftoa.FToStr(v.Num, ftoa.ModeStandard, 0, nil)...)
	case Date:
		return mask.AppendJavaDate(dst, int64(v.Num))
	default:
		return append(dst, v.Text...)
	}
}

// Same is ===, except that strings of both kinds are equal by their text. It is false for other objects.
func (v Value) Same(other Value) bool {
	switch v.Kind {
	case Undefined, Null:
		return v.Kind == other.Kind
	case Boolean, Number:
		return v.Kind == other.Kind && v.Num == other.Num
	default:
		return v.IsText() && other.IsText() && v.Text == other.Text
	}
}
