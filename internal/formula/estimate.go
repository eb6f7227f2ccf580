package formula

import (
	"math"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// estimate is a number to about 30 digits, high + low, and how far the decimal that it stands for may lie from it.
// It serves where values have too many digits for fractions, as after a division. A NaN in it says that nothing is known.
type estimate struct{ high, low, slack float64 }

// roundingSlack is well above the relative error of one operation.
const roundingSlack = 0x1p-98

// normal gives a + b exactly, with the slack of rounding an operation whose operands were of some size.
func normal(a, b, size, slack float64) estimate {
	high := a + b
	fromB := high - a
	return estimate{high, (a - (high - fromB)) + (b - fromB), slack + math.Abs(size)*roundingSlack + 1e-300}
}

func (x estimate) negated() estimate { return estimate{-x.high, -x.low, x.slack} }

func (x estimate) plus(y estimate) estimate {
	sum := normal(x.high, y.high, 0, 0)
	return normal(sum.high, sum.low+x.low+y.low, math.Abs(x.high)+math.Abs(y.high), x.slack+y.slack)
}

func (x estimate) minus(y estimate) estimate { return x.plus(y.negated()) }

func (x estimate) times(y estimate) estimate {
	high := float64(x.high * y.high)
	low := math.FMA(x.high, y.high, -high) + x.high*y.low + x.low*y.high
	return normal(high, low, high, 2*(math.Abs(x.high)*y.slack+math.Abs(y.high)*x.slack+x.slack*y.slack))
}

func (x estimate) over(y estimate) estimate {
	high := x.high / y.high
	if math.Abs(y.high) < 4*y.slack {
		high = math.NaN()
	}
	low := (math.FMA(-high, y.high, x.high) + x.low - high*y.low) / y.high
	return normal(high, low, high, 2*(x.slack+math.Abs(high)*y.slack)/math.Abs(y.high))
}

// quotient allows for the rounding of a decimal quotient.
func (x estimate) quotient(y estimate) estimate {
	z := x.over(y)
	z.slack += 1e-40
	return z
}

// resultSlack allows for the rounding of a result to [resultPlaces].
const resultSlack = 2e-34

// nearest gives the Number nearest to the decimal, if that is certain.
func (x estimate) nearest(slack float64) (float64, bool) {
	slack += x.slack
	return x.high, x.high+(x.low+slack) == x.high && x.high+(x.low-slack) == x.high && !math.IsInf(x.high, 0)
}

// floor knows nothing of a value that may be whole.
func (x estimate) floor() estimate {
	whole := math.Floor(x.high)
	if margin := math.Abs(x.low) + x.slack + resultSlack; x.high-whole > 2*margin && whole+1-x.high > 2*margin {
		return estimate{high: whole}
	}
	return estimate{high: math.NaN()}
}

func estimateOf(d *apd.Decimal) estimate {
	const exactPlaces = 22 // of the greatest power of ten that is a Number
	places := -int(d.Exponent)
	if d.Coeff.BitLen() > 62 || places < -exactPlaces || places > 2*exactPlaces {
		return estimate{high: math.NaN()}
	}
	digits := d.Coeff.Int64() * int64(d.Sign())
	x := estimate{high: float64(digits), low: float64(digits - int64(float64(digits)))}
	if places < 0 {
		return x.times(estimate{high: math.Pow10(-places)})
	}
	for ; places > 0; places -= exactPlaces {
		x = x.over(estimate{high: math.Pow10(min(places, exactPlaces))})
	}
	return x
}

// estimates gives the way to estimate a numeric expression. Nothing is known of a row that has no value.
func (e *expr) estimates() func(frame) []estimate {
	if e.near != nil {
		return e.near
	}
	source := e.exactDouble
	if source == nil {
		source = e.as(decimal)
	}
	return func(f frame) []estimate {
		v, out := source.eval(f), make([]estimate, f.Len)
		for i := range out {
			switch {
			case v.IsNull(i):
				out[i].high = math.NaN()
			case source.kind == double:
				out[i].high = v.Floats()[i]
			case source.isConstant && i > 0:
				out[i] = out[0]
			default:
				out[i] = estimateOf(&v.Decimals()[i])
			}
		}
		return out
	}
}

func estimating(x, y *expr, operate func(x, y estimate) estimate) func(frame) []estimate {
	left, right := x.number().estimates(), y.number().estimates()
	return func(f frame) []estimate {
		out := left(f)
		for i, b := range right(f) {
			out[i] = operate(out[i], b)
		}
		return out
	}
}

// screened gives the Numbers of slow, which are those nearest to e, by estimates wherever those leave no doubt.
func screened(slow, e *expr) *expr {
	near, slack := e.near, 0.0
	if near == nil {
		return slow
	}
	if e.divides {
		slack = resultSlack
	}
	return derive(double, func(f frame) values {
		if f.way == byDecimals {
			return slow.eval(f)
		}
		doubles, unsure := make([]float64, f.Len), row.NoNulls(f.Len)
		for i, x := range near(f) {
			var sure bool
			if doubles[i], sure = x.nearest(slack); !sure {
				unsure.Set(i)
			}
		}
		return redo(row.Floats(doubles, nil), unsure.Marks(), slow, frame{f.Batch, byDecimals})
	}, slow)
}
