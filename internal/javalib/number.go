package javalib

import (
	"errors"
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
	"unicode"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/arith"
	"github.com/gooseneck/gooseneck/pkg/row"
)

func numberMembers() []Member {
	as := func(kind Kind) func(Args) Value { return func(a Args) Value { return numberAs(a.Values[0], kind) } }
	return []Member{
		{"byte byteValue()", as(KindByte)}, {"short shortValue()", as(KindShort)}, {"int intValue()", as(KindInt)},
		{"long longValue()", as(KindLong)}, {"float floatValue()", as(KindFloat)}, {"double doubleValue()", as(KindDouble)},
	}
}

// numberAs converts any Number to a primitive.
func numberAs(v Value, kind Kind) Value {
	switch ref := v.ref.(type) {
	case *apd.Decimal:
		if kind.IsIntegral() {
			return numberAs(Ref(wholePart(ref)), kind)
		}
		if x, ok := arith.ShortFloat(ref); ok && kind == KindDouble {
			return Double(x)
		}
		return parseNumber(ref.Text('e'), kind, 10)
	case *big.Int:
		if kind.IsIntegral() {
			return Long(int64(new(big.Int).And(ref, new(big.Int).SetUint64(math.MaxUint64)).Uint64())).As(kind)
		}
		return parseNumber(ref.String(), kind, 10)
	}
	return v.As(kind)
}

func parseNumber(s string, kind Kind, radix int) Value {
	if kind.IsIntegral() {
		if n, err := strconv.ParseInt(s, max(radix, 1), 64); err == nil && Long(n).As(kind).bits == n {
			return Long(n).As(kind)
		}
	} else if x, ok := parseDouble(trim(s), kind); ok {
		return Double(x).As(kind)
	}
	Throw("NumberFormatException", "For input string: %s", row.Quote(s))
	return Value{}
}

func parseDouble(s string, kind Kind) (float64, bool) {
	if word := strings.TrimLeft(s, "+-"); word != "NaN" && word != "Infinity" {
		if word == "" || word[0] > '9' || strings.Contains(s, "_") {
			return 0, false
		}
		if strings.ContainsAny(s[len(s)-1:], "dDfF") {
			s = s[:len(s)-1]
		}
	}
	size := 64
	if kind == KindFloat {
		size = 32
	}
	x, err := strconv.ParseFloat(s, size)
	return x, err == nil || errors.Is(err, strconv.ErrRange)
}

// boxMembers gives what the six boxes of numbers share. primitive is the name of the type that is boxed.
func boxMembers(primitive string, kind Kind, least, greatest Value, more func(primitive string) []Member) func() []Member {
	parse := func(a Args) Value {
		if kind.IsIntegral() {
			return parseNumber(a.Values[0].String(), kind, a.IntOr(1, 10))
		}
		return parseNumber(a.Text(0), kind, 10)
	}
	return func() []Member {
		static := "static " + primitive + " "
		pair := "(" + primitive + ", " + primitive + ")"
		return append(more(primitive), []Member{
			{"new(" + primitive + ")", First}, {"static This valueOf(" + primitive + ")", First},
			{"new(String)", parse}, {"static This valueOf(String, int?)", parse},
			{static + "parse" + strings.ToUpper(primitive[:1]) + primitive[1:] + "(String, int?)", parse},
			{static + "MIN_VALUE", Constant(least.As(kind))}, {static + "MAX_VALUE", Constant(greatest.As(kind))},
			{static + "min" + pair, minimum}, {static + "max" + pair, maximum},
			{"static String toString(" + primitive + ")", valueOf}, {"static int compare" + pair, compareFirstTwo},
		}...)
	}
}

func integralMembers(primitive string) []Member {
	unsigned := func(v Value) uint64 {
		if v.Kind() == KindLong {
			return uint64(v.bits)
		}
		return uint64(uint32(v.bits))
	}
	inRadix := func(radix int) func(Args) Value {
		return func(a Args) Value { return Text(strconv.FormatUint(unsigned(a.Values[0]), radix)) }
	}
	one := "(" + primitive + ")"
	return []Member{
		{"static String toHexString" + one, inRadix(16)}, {"static String toOctalString" + one, inRadix(8)},
		{"static String toBinaryString" + one, inRadix(2)},
		{"static String toString(" + primitive + ", int)", func(a Args) Value { return Text(strconv.FormatInt(a.Long(0), validRadix(a.Int(1)))) }},
		{"static int signum" + one, func(a Args) Value { return Int(max(min(a.Long(0), 1), -1)) }},
		{"static int bitCount" + one, func(a Args) Value { return Int(bits.OnesCount64(unsigned(a.Values[0]))) }},
		{"static This decode(String)", func(a Args) Value {
			kind := a.Library().Must(primitive).Kind
			n, err := strconv.ParseInt(strings.Replace(a.Text(0), "#", "0x", 1), 0, 64)
			if err != nil {
				return parseNumber(a.Text(0), kind, 1)
			}
			return parseNumber(strconv.FormatInt(n, 10), kind, 10)
		}},
	}
}

func validRadix(radix int) int {
	if radix < 2 || radix > 36 {
		return 10
	}
	return radix
}

func floatingMembers(primitive string) []Member {
	kind := Standard().Must(primitive).Kind
	isNaN := func(a Args) Value { return Bool(math.IsNaN(a.Double(0))) }
	isInfinite := func(a Args) Value { return Bool(math.IsInf(a.Double(0), 0)) }
	return []Member{
		{"new(double)", func(a Args) Value { return a.Values[0].As(kind) }},
		{"boolean isNaN()", isNaN}, {"static boolean isNaN(double)", isNaN},
		{"boolean isInfinite()", isInfinite}, {"static boolean isInfinite(double)", isInfinite},
		{"static boolean isFinite(double)", func(a Args) Value { return Bool(math.Abs(a.Double(0)) <= math.MaxFloat64) }},
		{"static " + primitive + " NaN", Constant(Double(math.NaN()).As(kind))},
		{"static " + primitive + " POSITIVE_INFINITY", Constant(Double(math.Inf(1)).As(kind))},
		{"static " + primitive + " NEGATIVE_INFINITY", Constant(Double(math.Inf(-1)).As(kind))},
	}
}

func booleanMembers() []Member {
	parse := func(a Args) Value { return Bool(strings.EqualFold(a.TextOr(0, ""), "true")) }
	return []Member{
		{"new(boolean)", First}, {"static This valueOf(boolean)", First}, {"boolean booleanValue()", First},
		{"new(String)", parse}, {"static This valueOf(String)", parse}, {"static boolean parseBoolean(String)", parse},
		{"static This TRUE", Constant(Bool(true))}, {"static This FALSE", Constant(Bool(false))},
		{"static String toString(boolean)", valueOf}, {"static int compare(boolean, boolean)", compareFirstTwo},
	}
}

func characterMembers() []Member {
	is := func(test func(rune) bool) func(Args) Value {
		return func(a Args) Value { return Bool(test(rune(a.Int(0)))) }
	}
	to := func(image func(rune) rune) func(Args) Value {
		return func(a Args) Value { return Int(image(rune(a.Int(0)))).As(a.Values[0].Kind()) }
	}
	digit := func(a Args) Value {
		n, err := strconv.ParseInt(string(rune(a.Int(0))), max(a.IntOr(1, 36), 1), 32)
		if err != nil {
			return Int(-1)
		}
		return Int(n)
	}
	return []Member{
		{"new(char)", First}, {"static This valueOf(char)", First}, {"char charValue()", First},
		{"static String toString(char)", valueOf}, {"static int compare(char, char)", compareFirstTwo},
		{"static char MIN_VALUE", Constant(Char(0))}, {"static char MAX_VALUE", Constant(Char(0xFFFF))},
		{"static boolean isDigit(char|int)", is(unicode.IsDigit)},
		{"static boolean isLetter/isAlphabetic(char|int)", is(unicode.IsLetter)},
		{"static boolean isLetterOrDigit(char|int)", is(isLetterOrDigit)},
		{"static boolean isUpperCase(char|int)", is(unicode.IsUpper)},
		{"static boolean isLowerCase(char|int)", is(unicode.IsLower)},
		{"static boolean isWhitespace(char|int)", is(row.IsSpace)},
		{"static boolean isISOControl(char|int)", is(unicode.IsControl)},
		{"static boolean isSpaceChar(char|int)", is(func(r rune) bool { return unicode.Is(unicode.Z, r) })},
		{"static char toUpperCase(char)", to(unicode.ToUpper)}, {"static int toUpperCase(int)", to(unicode.ToUpper)},
		{"static char toLowerCase(char)", to(unicode.ToLower)}, {"static int toLowerCase(int)", to(unicode.ToLower)},
		{"static char toTitleCase(char)", to(unicode.ToTitle)},
		{"static int getNumericValue(char|int)", digit}, {"static int digit(char|int, int)", digit},
		{"static char forDigit(int, int)", func(a Args) Value {
			if a.Int(0) < 0 || a.Int(0) >= a.Int(1) || a.Int(1) > 36 {
				return Char(0)
			}
			return Char(rune(strconv.FormatInt(a.Long(0), 36)[0]))
		}},
	}
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
