package javalib

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/mask"
)

// identified is an object whose equals compares more than its address.
type identified interface {
	// identity gives a comparable value that equal objects share.
	identity() any
	hash() int32
}

type ordered interface{ compare(other Value) int }

func objectMembers() []Member {
	return []Member{
		{"new()", func(Args) Value { return Ref(&constant{class: "Object", name: "java.lang.Object"}) }},
		{"String toString()", valueOf},
		{"boolean equals(Object)", func(a Args) Value { return Bool(Equal(a.Values[0], a.Values[1])) }},
		{"int hashCode()", func(a Args) Value { return Int(hash(a.Values[0])) }},
		{"Class getClass()", func(a Args) Value { return Ref(a.Library().ClassOf(a.Values[0])) }},
	}
}

// JavaClass makes a class the [Object] that getClass gives.
func (c *Class) JavaClass() string { return "Class" }

func classMembers() []Member {
	return []Member{
		{"String getName/getCanonicalName()", func(a Args) Value { return Text(To[*Class](a.Values[0]).Name) }},
		{"String getSimpleName()", func(a Args) Value { return Text(To[*Class](a.Values[0]).String()) }},
	}
}

func comparableMembers() []Member { return []Member{{"int compareTo(Object)", compareFirstTwo}} }

func compareFirstTwo(a Args) Value { return Int(Compare(a.Values[0], a.Values[1])) }

func objectsMembers() []Member {
	return []Member{
		{"static boolean equals(Object, Object)", func(a Args) Value { return Bool(Equal(a.Values[0], a.Values[1])) }},
		{"static boolean isNull(Object)", func(a Args) Value { return Bool(a.Values[0].IsNull()) }},
		{"static boolean nonNull(Object)", func(a Args) Value { return Bool(!a.Values[0].IsNull()) }},
		{"static String toString(Object, String?)", func(a Args) Value {
			if a.Has(1) && a.Values[0].IsNull() {
				return a.Values[1]
			}
			return valueOf(a)
		}},
		{"static int hashCode(Object)", func(a Args) Value { return Int(hash(a.Values[0])) }},
		{"static int hash(Object...)", func(a Args) Value { return Int(hashAll(a.Array(0).Values)) }},
	}
}

// constant is an enum's value, or another object that is no more than its name.
type constant struct {
	class, name string
	ordinal     int
}

func (c *constant) JavaClass() string { return c.class }
func (c *constant) String() string    { return c.name }

// Enum gives the members of an enum of a class, whose values are named with spaces between.
func Enum(class, names string) func() []Member {
	return func() []Member {
		values := map[string]Value{}
		members := []Member{
			{"String name()", valueOf},
			{"int ordinal()", func(a Args) Value { return Int(Ordinal(a.Values[0])) }},
			{"static This valueOf(String)", func(a Args) Value {
				if values[a.Text(0)].IsNull() {
					Throw("IllegalArgumentException", "%s has no constant %s", class, a.Text(0))
				}
				return values[a.Text(0)]
			}},
		}
		for n, name := range strings.Fields(names) {
			values[name] = Ref(&constant{class, name, n})
			members = append(members, Member{"static This " + name, Constant(values[name])})
		}
		return members
	}
}

// Ordinal gives the position of a value of an [Enum].
func Ordinal(v Value) int { return To[*constant](v).ordinal }

// numbered gives int constants that count from first, named with spaces between.
func numbered(first int, names string) []Member {
	var members []Member
	for n, name := range strings.Fields(names) {
		members = append(members, Member{"static int " + name, Constant(Int(first + n))})
	}
	return members
}

func (v Value) className() string {
	switch ref := v.ref.(type) {
	case *apd.Decimal:
		return "BigDecimal"
	case *big.Int:
		return "BigInteger"
	case Object:
		return ref.JavaClass()
	}
	return Standard().boxes[v.Kind()].String()
}

func valueOf(a Args) Value {
	if a.Values[0].Kind() == KindString {
		return a.Values[0]
	}
	return a.Freeze(a.Values[0].Append(a.Buffer()))
}

// String gives what Java's String.valueOf does.
func (v Value) String() string {
	if v.Kind() == KindString {
		return v.Text()
	}
	return string(v.Append(nil))
}

// Append appends what Java's String.valueOf gives.
func (v Value) Append(dst []byte) []byte {
	switch v.Kind() {
	case KindString:
		return append(dst, v.Text()...)
	case KindNull:
		return append(dst, "null"...)
	case KindBoolean:
		return strconv.AppendBool(dst, v.Bool())
	case KindChar:
		return appendChar(dst, rune(v.bits))
	case KindFloat:
		shortest, _ := strconv.ParseFloat(strconv.FormatFloat(v.Double(), 'g', -1, 32), 64)
		return mask.AppendJavaDouble(dst, shortest)
	case KindDouble:
		return mask.AppendJavaDouble(dst, v.Double())
	case KindObject:
		return v.appendObject(dst)
	default:
		return strconv.AppendInt(dst, v.bits, 10)
	}
}

func (v Value) appendObject(dst []byte) []byte {
	switch ref := v.ref.(type) {
	case *apd.Decimal:
		return append(dst, decimalText(ref)...)
	case *Class:
		return append(dst, "class "+ref.Name...)
	case fmt.Stringer:
		return append(dst, ref.String()...)
	}
	return fmt.Appendf(dst, "%s@%x", v.className(), uint32(hash(v)))
}

// appendChar appends a UTF-16 unit. Half of a pair is held as three bytes until its other half follows.
func appendChar(dst []byte, c rune) []byte {
	if !utf16.IsSurrogate(c) {
		return utf8.AppendRune(dst, c)
	}
	if n := len(dst) - 3; c >= 0xDC00 && n >= 0 && dst[n] == 0xED && dst[n+1]&0xF0 == 0xA0 {
		return utf8.AppendRune(dst[:n], utf16.DecodeRune(0xD000|rune(dst[n+1]&0x3F)<<6|rune(dst[n+2]&0x3F), c))
	}
	return append(dst, 0xED, 0x80|byte(c>>6)&0x3F, 0x80|byte(c)&0x3F)
}

// Same is Java's == on references, except that equal Strings and equal boxes are the same.
func Same(a, b Value) bool {
	if a.Kind() == KindString {
		return b.Kind() == KindString && a.Text() == b.Text()
	}
	return a == b
}

// Equal is Java's equals, and takes nulls.
func Equal(a, b Value) bool {
	return Same(a, b) || a.Kind() == KindObject && b.Kind() == KindObject && keyOf(a) == keyOf(b)
}

// key is a comparable form that just the equal values share.
type key struct {
	text string
	Value
}

func keyOf(v Value) key {
	switch ref := v.ref.(type) {
	case textStart:
		return key{v.Text(), Value{0, KindString}}
	case *apd.Decimal:
		return key{decimalText(ref), Value{1, KindObject}}
	case *big.Int:
		return key{ref.String(), Value{2, KindObject}}
	case identified:
		return key{"", Value{0, ref.identity()}}
	}
	return key{"", v}
}

func hash(v Value) int32 {
	switch ref := v.ref.(type) {
	case textStart:
		return hashText(v.Text())
	case identified:
		return ref.hash()
	case *big.Int:
		return hashMagnitude(ref)
	case *apd.Decimal:
		return 31*hashMagnitude(unscaled(ref)) - ref.Exponent
	}
	switch v.Kind() {
	case KindBoolean:
		return 1237 - 6*int32(v.bits)
	case KindFloat:
		return int32(math.Float32bits(float32(v.Double())))
	case KindLong, KindDouble:
		return int32(v.bits ^ v.bits>>32)
	case KindObject:
		return hashText(fmt.Sprintf("%p", v.ref))
	default:
		return int32(v.bits)
	}
}

func hashText(s string) (h int32) {
	for _, r := range s {
		if r > 0xFFFF {
			high, low := utf16.EncodeRune(r)
			h, r = 31*h+high, low
		}
		h = 31*h + r
	}
	return h
}

func hashAll(values []Value) int32 {
	h := int32(1)
	for _, v := range values {
		h = 31*h + hash(v)
	}
	return h
}

// Compare is Java's compareTo.
func Compare(a, b Value) int {
	kind := NotNull(a).Kind()
	if kind != NotNull(b).Kind() {
		Throw("ClassCastException", "a %s is compared with a %s", a.className(), b.className())
	}
	switch kind {
	case KindString:
		return compareTexts(a.Text(), b.Text(), false)
	case KindByte, KindShort, KindChar:
		return int(a.bits - b.bits)
	case KindFloat, KindDouble:
		// Java puts NaN last, and -0 before 0.
		x, y := a.Double(), b.Double()
		if math.IsNaN(x) || math.IsNaN(y) {
			return -cmp.Compare(x, y)
		}
		return cmp.Or(cmp.Compare(x, y), cmp.Compare(a.bits, b.bits))
	case KindObject:
		switch ref := a.ref.(type) {
		case *apd.Decimal:
			return ref.Cmp(To[*apd.Decimal](b))
		case *big.Int:
			return ref.Cmp(To[*big.Int](b))
		}
		return To[ordered](a).compare(b)
	default:
		return cmp.Compare(a.bits, b.bits)
	}
}
