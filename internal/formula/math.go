package formula

import (
	"math"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/arith"
)

func mathFunctions() map[string]function {
	unary := func(build func(x *expr) *expr) function {
		return composed(1, 1, func(args ...*expr) *expr { return build(args[0].number()) })
	}
	return map[string]function{
		"ABS":    unary(abs).ignoringMore(),
		"INT":    unary(func(x *expr) *expr { return rounded(x, arith.Floor) }),
		"VALUE":  unary(func(x *expr) *expr { return x.as(decimal) }).ignoringMore(),
		"N":      composed(1, 1, func(args ...*expr) *expr { return numberOrZero(args[0]) }).ignoringMore(),
		"MOD":    composed(2, 2, func(args ...*expr) *expr { return modulo(args[0], args[1]) }),
		"EVEN":   unary(func(x *expr) *expr { return nextOfParity(x, 0) }).ignoringMore(),
		"ODD":    unary(func(x *expr) *expr { return nextOfParity(x, 1) }).ignoringMore(),
		"ISEVEN": unary(func(x *expr) *expr { return hasParity(x, 0) }).ignoringMore(),
		"ISODD":  unary(func(x *expr) *expr { return hasParity(x, 1) }).ignoringMore(),

		"SUM": aggregate(1, false, sum), "SUMA": aggregate(1, true, sum),
		"MAX": aggregate(0, false, extreme(1)), "MAXA": aggregate(0, true, extreme(1)),
		"MIN": aggregate(0, false, extreme(-1)), "MINA": aggregate(0, true, extreme(-1)),
		"AVERAGE": aggregate(1, false, average), "AVERAGEA": aggregate(1, true, average),
		"VAR": binaryResult(givesDouble(takes(double, double).repeated(), variance)),

		"PI":    binaryResult(givesDouble(takes(), func(*arguments) (float64, error) { return math.Pi, nil })),
		"POWER": binaryResult(power()),
		"SQRT":  floating(math.Sqrt),
		"EXP":   floating(math.Exp),
		"LN":    floating(math.Log),
		"LOG10": floating(arith.Log10),
		"SIN":   floating(math.Sin),
		"COS":   floating(math.Cos),
		"ASIN":  floating(math.Asin),
		"ACOS":  floating(math.Acos),
		"ATAN":  floating(math.Atan),
		"ACOSH": floating(math.Acosh),
		"ATAN2": binaryResult(givesDouble(takes(double, double), func(a *arguments) (float64, error) {
			return finite(math.Atan2(a.float(1), a.float(0)))
		})),
	}
}

// floating is a function that is computed in binary floating point.
func floating(image func(float64) float64) function {
	return binaryResult(givesDouble(takes(double), func(a *arguments) (float64, error) { return finite(image(a.float(0))) }))
}

// binaryResult takes the Numbers of f for decimals with all their binary digits, as Kettle does.
func binaryResult(f function) function {
	return composed(f.least, f.most, func(args ...*expr) *expr {
		doubles := f.of(args...)
		e := givesDecimal(takes(double), func(result *apd.Decimal, a *arguments) error {
			setBinary(result, a.float(0))
			return nil
		}).of(doubles)
		e.exactDouble, e.quick = doubles, func(frame) *fractions { return nil } // few have digits that would fit
		return e
	})
}

func abs(x *expr) *expr {
	e := givesDecimal(takes(decimal), func(result *apd.Decimal, a *arguments) error {
		result.Abs(a.decimal(0))
		return nil
	}).of(x)
	quick := x.fractions()
	e.quick = func(f frame) *fractions { return quick(f).abs() }
	return e
}

func modulo(x, y *expr) *expr { return arithmetic(x, y, moduloOfDecimals, moduloOfFractions) }

func hasParity(x *expr, parity int64) *expr {
	return compare(modulo(rounded(x, arith.Down), whole(2)), whole(parity), equal())
}

// nextOfParity rounds away from zero to an even or an odd number.
func nextOfParity(x *expr, parity uint) *expr {
	return givesDecimal(takes(decimal), func(result *apd.Decimal, a *arguments) error {
		if result.Set(a.decimal(0)); result.Coeff.Bit(0) != parity {
			result.Coeff.Add(&result.Coeff, apd.NewBigInt(1))
		}
		return nil
	}).of(rounded(x, arith.Up))
}

func numberOrZero(e *expr) *expr {
	return e.eachBranch(func(e *expr) *expr {
		if e.kind != text {
			return e.number()
		}
		return givesDecimal(takes(text), func(result *apd.Decimal, a *arguments) error {
			if parseNumber(result, a) != nil {
				result.SetInt64(0)
			}
			return nil
		}).of(e)
	})
}

// aggregate is a function of any number of values and arrays. Text that is no number is zero if it is lenient; if
// not, it is an error, and all text in an array is passed over.
func aggregate(least int, lenient bool, combine func(numbers []*expr) *expr) function {
	return composed(least, unlimited, func(args ...*expr) *expr {
		var numbers []*expr
		for _, arg := range args {
			for _, e := range spread([]*expr{arg}) {
				if lenient {
					numbers = append(numbers, numberOrZero(e))
				} else if e == arg || e.kind != text {
					numbers = append(numbers, e.number())
				}
			}
		}
		if len(numbers) == 0 {
			return whole(0)
		}
		return combine(numbers)
	})
}

func sum(numbers []*expr) *expr {
	total := numbers[0].as(decimal)
	for _, e := range numbers[1:] {
		total = add(total, e)
	}
	return total
}

func average(numbers []*expr) *expr { return divide(sum(numbers), whole(int64(len(numbers)))) }

// extreme gives the greatest for a sign of 1, and the least for -1.
func extreme(sign int) func(numbers []*expr) *expr {
	return func(numbers []*expr) *expr {
		best := numbers[0]
		for _, e := range numbers[1:] {
			dates := best.isSerial && e.isSerial
			best = arithmetic(best, e, func(result, x, y *apd.Decimal) error {
				if result.Set(x); y.Cmp(x) == sign {
					result.Set(y)
				}
				return nil
			}, extremeFraction(int64(sign)))
			best.isSerial = dates
		}
		return best
	}
}

func variance(a *arguments) (float64, error) {
	var total, squares float64
	count := float64(len(a.columns))
	for n := range a.columns {
		total += a.float(n)
	}
	for n := range a.columns {
		deviation := a.float(n) - total/count
		squares += float64(deviation * deviation) // rounded before it is added, on every processor
	}
	return finite(squares / (count - 1))
}
