package formula

import (
	"cmp"
	"math"
	"slices"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/arith"
	"github.com/gooseneck/gooseneck/pkg/row"
)

func operators() map[string]function {
	return map[string]function{
		"+":  infix(add),
		"-":  infix(subtract),
		"*":  infix(multiply),
		"/":  infix(divide),
		"^":  power(),
		"&":  concatenation(),
		"=":  comparison(equal()),
		"<>": comparison(outcomes{1, 0, 1}),
		"<":  comparison(outcomes{1, 0, 0}),
		"<=": comparison(outcomes{1, 1, 0}),
		">":  comparison(outcomes{0, 0, 1}),
		">=": comparison(outcomes{0, 1, 1}),
	}
}

// infix is an arithmetic operator, to which an empty text is zero.
func infix(operate func(x, y *expr) *expr) function {
	operand := func(e *expr) *expr {
		if e.kind&text == 0 {
			return e
		}
		return e.eachBranch(func(e *expr) *expr {
			if e.kind != text {
				return e
			}
			return givesDecimal(takes(text), func(result *apd.Decimal, a *arguments) error {
				if a.text(0) == "" {
					return nil
				}
				return parseNumber(result, a)
			}).of(e)
		})
	}
	return composed(2, 2, func(args ...*expr) *expr { return operate(operand(args[0]), operand(args[1])) })
}

func (e *expr) isDate() bool { return e.kind == instant && !e.isClock || e.isSerial }

func add(x, y *expr) *expr {
	e := arithmetic(x, y, arith.AddDecimals, addFractions)
	e.near, e.isSerial = estimating(x, y, estimate.plus), x.isDate() != y.isDate()
	e.millis = cmp.Or(moved(x, y, add), moved(y, x, add))
	return e
}

func subtract(x, y *expr) *expr {
	e := arithmetic(x, y, arith.SubtractDecimals, subtractFractions)
	e.near, e.isSerial = estimating(x, y, estimate.minus), x.isDate() && !y.isDate()
	if e.millis = moved(x, y, subtract); x.isDate() && y.isDate() {
		if from, to := y.number().millis, x.number().millis; from != nil && to != nil {
			e.quick = daysOf(subtract(to, from), true)
		}
	}
	return e
}

func multiply(x, y *expr) *expr {
	e := arithmetic(x, y, arith.MultiplyDecimals, multiplyFractions)
	e.near = estimating(x, y, estimate.times)
	return e
}

func divide(x, y *expr) *expr {
	e := arithmetic(x, y, divideDecimals, divideFractions)
	e.near, e.divides, e.isWhole = estimating(x, y, estimate.quotient), true, false
	if y.isConstant {
		// Dividing by 100 or by 4 is exact, and so the same as multiplying.
		inverse := arithmetic(whole(1), y, divideDecimals, divideFractions)
		if v := inverse.first(); !v.IsNull(0) && !v.Decimals()[0].IsZero() && v.Decimals()[0].Exponent >= -maxReadScale {
			if product := multiply(inverse, y).first(); !product.IsNull(0) && product.Decimals()[0].Cmp(apd.New(1, 0)) == 0 {
				e.quick = onBoth(x.number(), inverse, multiplyFractions)
			}
		}
	}
	return e
}

func power() function {
	return givesDouble(takes(double, double), func(a *arguments) (float64, error) {
		return finite(raise(a.float(0), a.float(1)))
	})
}

// raise is math.Pow, but that a whole power is computed with twice the digits. The errors of its products would
// otherwise show in the last digits of compound interest, which Java gets right.
func raise(x, y float64) float64 {
	rough := math.Pow(x, y)
	if size := math.Abs(rough); y != math.Trunc(y) || math.Abs(y) > 1<<30 || !(size > 1e-280 && size < 1e280) {
		return rough
	}
	result, square := estimate{high: 1}, estimate{high: x}
	for n := int(math.Abs(y)); n > 0; n, square = n/2, square.times(square) {
		if n%2 == 1 {
			result = result.times(square)
		}
	}
	if y < 0 {
		result = estimate{high: 1}.over(result)
	}
	return result.high
}

func concatenation() function { return givesText(takes(text).repeated(), appendAll) }

func appendAll(dst []byte, a *arguments) ([]byte, error) {
	for n := range a.columns {
		dst = append(dst, a.text(n)...)
	}
	return dst, nil
}

// outcomes is the answer of a comparison where its left side is less, equal and greater.
type outcomes [3]int64

func equal() outcomes { return outcomes{0, 1, 0} }

func comparison(answers outcomes) function {
	return composed(2, 2, func(args ...*expr) *expr { return compare(args[0], args[1], answers) })
}

// compare orders two texts as text, and anything else as numbers. A text and a number are compared as numbers if the
// text is one.
func compare(x, y *expr, answers outcomes) *expr {
	const textual = text | array
	both := x.kind | y.kind
	by := func(k kind, order func(a *arguments) int) *expr {
		return givesInt(logical, takes(k, k), func(a *arguments) (int64, error) { return answers[order(a)+1], nil }).of(x, y)
	}
	asText := func() *expr {
		if answers[0] == answers[2] {
			return by(text, func(a *arguments) int { return int(row.Bool(a.text(0) != a.text(1)).Int) })
		}
		return by(text, func(a *arguments) int { return cmp.Compare(row.CompareText(a.text(0), a.text(1)), 0) })
	}
	switch {
	case both.within(textual):
		return asText()
	case both == instant && !x.isClock && !y.isClock:
		return by(instant, func(a *arguments) int { return cmp.Compare(a.int(0), a.int(1)) })
	case both&double != 0 && !slices.ContainsFunc([]*expr{x, y}, needsDecimals):
		return by(double, func(a *arguments) int { return cmp.Compare(a.float(0), a.float(1)) })
	case both&textual == 0:
		if x, y = x.number(), y.number(); x.millis != nil && y.millis != nil {
			x, y = x.millis, y.millis
		}
		slow := by(decimal, func(a *arguments) int { return a.decimal(0).Cmp(a.decimal(1)) })
		quick := onBoth(x, y, func(x, y *fractions) *fractions { return compareFractions(x, y, answers) })
		return hastened(slow, quick, wholes(row.Boolean))
	case x.branches != nil && y.branches != nil && x.cost*y.cost > maxCost:
		return tooCostly()
	case x.branches != nil && x.kind&textual != 0 && !x.kind.within(textual):
		return x.eachBranch(func(x *expr) *expr { return compare(x, y, answers) })
	case y.branches != nil && y.kind&textual != 0 && !y.kind.within(textual):
		return y.eachBranch(func(y *expr) *expr { return compare(x, y, answers) })
	}
	written := x
	if y.kind&textual != 0 {
		written = y
	}
	return choice(inState(written.number(), failed), compare(x.number(), y.number(), answers), asText())
}

// needsDecimals reports whether some value of e may not be told from its neighbours as a Number.
func needsDecimals(e *expr) bool {
	if e.isConstant && e.kind != nothing && e.kind.within(numeric) {
		v := e.as(decimal).first()
		return v.IsNull(0) || v.Decimals()[0].NumDigits() > 15 || max(v.Decimals()[0].Exponent, -v.Decimals()[0].Exponent) > 100
	}
	return e.kind != double
}
