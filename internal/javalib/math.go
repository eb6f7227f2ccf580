package javalib

import (
	"math"
	"math/big"
	"math/rand/v2"

	"github.com/gooseneck/gooseneck/internal/arith"
	"github.com/gooseneck/gooseneck/pkg/row"
)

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
		"exp": math.Exp, "expm1": math.Expm1, "log": math.Log, "log10": arith.Log10, "log1p": math.Log1p, "signum": signum,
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
