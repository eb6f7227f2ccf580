package javalib

import (
	"errors"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"strconv"
	"strings"
	"unicode"

	"github.com/cockroachdb/apd/v3"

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

func minimum(a Args) Value {
	if kind := a.Values[0].Kind(); !kind.IsIntegral() {
		return Double(min(a.Double(0), a.Double(1))).As(kind)
	}
	return Value{min(a.Long(0), a.Long(1)), a.Values[0].ref}
}

func maximum(a Args) Value {
	if kind := a.Values[0].Kind(); !kind.IsIntegral() {
		return Double(max(a.Double(0), a.Double(1))).As(kind)
	}
	return Value{max(a.Long(0), a.Long(1)), a.Values[0].ref}
}

// NonZero gives a divisor, and throws if it is zero.
func NonZero(n int64) int64 {
	if n == 0 {
		Throw("ArithmeticException", "/ by zero")
	}
	return n
}

func floorMod(a Args) int64 {
	rest := a.Long(0) % NonZero(a.Long(1))
	if rest != 0 && (rest < 0) != (a.Long(1) < 0) {
		rest += a.Long(1)
	}
	return rest
}

// exact gives n as a value of a kind, and throws if it does not fit.
func exact(n *big.Int, kind Kind) Value {
	if !n.IsInt64() || Long(n.Int64()).As(kind).bits != n.Int64() {
		Throw("ArithmeticException", "%s is too large for its type", n)
	}
	return Long(n.Int64()).As(kind)
}

func mathMembers() []Member {
	one := func(f func(float64) float64) func(Args) Value {
		return func(a Args) Value { return Double(f(a.Double(0))) }
	}
	two := func(f func(x, y float64) float64) func(Args) Value {
		return func(a Args) Value { return Double(f(a.Double(0), a.Double(1))) }
	}
	round := func(kind Kind) func(Args) Value {
		return func(a Args) Value { return Double(row.RoundHalfUp(a.Double(0))).As(kind) }
	}
	members := []Member{
		{"static double PI", Constant(Double(math.Pi))}, {"static double E", Constant(Double(math.E))},
		{"static double random()", func(Args) Value { return Double(rand.Float64()) }},
		{"static long round(double)", round(KindLong)}, {"static int round(float)", round(KindInt)},
		{"static double pow(double, double)", two(math.Pow)}, {"static double atan2(double, double)", two(math.Atan2)},
		{"static double hypot(double, double)", two(math.Hypot)}, {"static double copySign(double, double)", two(math.Copysign)},
		{"static double abs(double)", one(math.Abs)},
		{"static float abs(float)", func(a Args) Value { return Float(math.Abs(a.Double(0))) }},
		{"static int toIntExact(long)", func(a Args) Value { return exact(big.NewInt(a.Long(0)), KindInt) }},
	}
	for name, f := range map[string]func(float64) float64{
		"floor": math.Floor, "ceil": math.Ceil, "rint": math.RoundToEven, "sqrt": math.Sqrt, "cbrt": math.Cbrt,
		"exp": math.Exp, "expm1": math.Expm1, "log": math.Log, "log10": log10, "log1p": math.Log1p, "signum": signum,
		"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
		"sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh,
		"toRadians": func(x float64) float64 { return x / 180 * math.Pi },
		"toDegrees": func(x float64) float64 { return x * 180 / math.Pi },
	} {
		members = append(members, Member{"static double " + name + "(double)", one(f)})
	}
	for _, t := range []string{"int", "long", "float", "double"} {
		pair := "(" + t + ", " + t + ")"
		members = append(members, Member{"static " + t + " min" + pair, minimum}, Member{"static " + t + " max" + pair, maximum})
	}
	return append(append(members, wholeMathMembers("int", KindInt)...), wholeMathMembers("long", KindLong)...)
}

func wholeMathMembers(t string, kind Kind) []Member {
	static, pair := "static "+t+" ", "("+t+", "+t+")"
	exactly := func(operate func(z, x, y *big.Int) *big.Int) func(Args) Value {
		return func(a Args) Value {
			return exact(operate(new(big.Int), big.NewInt(a.Long(0)), big.NewInt(a.Long(1))), kind)
		}
	}
	return []Member{
		{static + "abs(" + t + ")", func(a Args) Value { return Long(max(a.Long(0), -a.Long(0))).As(kind) }},
		{static + "floorMod" + pair, func(a Args) Value { return Long(floorMod(a)).As(kind) }},
		{static + "floorDiv" + pair, func(a Args) Value {
			quotient := a.Long(0) / NonZero(a.Long(1))
			if floorMod(a) != a.Long(0)%a.Long(1) {
				quotient--
			}
			return Long(quotient).As(kind)
		}},
		{static + "addExact" + pair, exactly((*big.Int).Add)}, {static + "subtractExact" + pair, exactly((*big.Int).Sub)},
		{static + "multiplyExact" + pair, exactly((*big.Int).Mul)},
	}
}

func signum(x float64) float64 {
	if x == 0 || math.IsNaN(x) {
		return x
	}
	return math.Copysign(1, x)
}

// log10 is exact at the powers of ten, as Java's is.
func log10(x float64) float64 {
	y := math.Log10(x)
	if whole := math.Round(y); math.Abs(whole) < 309 && math.Pow10(int(whole)) == x {
		return whole
	}
	return y
}
