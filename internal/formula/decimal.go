package formula

import (
	"errors"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/arith"
	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// A quotient has more decimals than a result, so that 1/3*3 comes out as 1.
const (
	quotientPlaces = 40
	resultPlaces   = 34
)

func numberLiteral(s string) (*expr, error) {
	if n, err := strconv.ParseInt(s, 10, 64); err == nil {
		return whole(n), nil
	}
	d := new(apd.Decimal)
	if !parseDecimal(d, s) {
		return nil, errors.New("the number is too large or too small")
	}
	return constant(decimal, row.Decimal(d)), nil
}

// parseDecimal reads digits with any sign, point and exponent.
func parseDecimal(d *apd.Decimal, s string) bool {
	if n, err := strconv.ParseInt(s, 10, 64); err == nil {
		row.SetDecimal(d, n, 0)
		return true
	}
	if len(s) > 2*mask.MaxDecimalDigits || strings.Trim(s, "0123456789+-.eE") != "" {
		return false
	}
	_, _, err := d.SetString(s)
	return arith.Settle(d, err) == nil
}

// appendDecimal writes d as Java's BigDecimal does, but a whole number never with an exponent.
func appendDecimal(dst []byte, d *apd.Decimal) []byte {
	if d.Exponent > 0 {
		return d.Append(dst, 'f')
	}
	return d.Append(dst, 'G')
}

func divideDecimals(result, x, y *apd.Decimal) error {
	if y.IsZero() {
		return arith.ErrDivisionByZero
	}
	// One more digit than is kept is enough to round half up.
	arith.Rescale(result.Set(x), y.Exponent-quotientPlaces-1, arith.Down)
	result.Coeff.Quo(&result.Coeff, &y.Coeff)
	result.Exponent, result.Negative = -quotientPlaces-1, x.Negative != y.Negative
	arith.Rescale(result, -quotientPlaces, arith.HalfUp)
	dropZeros(result)
	return nil
}

// setBinary gives d all the digits of x, where a Number field has only those that tell it from its neighbours.
func setBinary(d *apd.Decimal, x float64) {
	fraction, exponent := math.Frexp(x)
	digits := int64(fraction * (1 << 53))
	zeros := min(bits.TrailingZeros64(uint64(digits)), 53)
	d.SetInt64(digits >> zeros)
	if exponent += zeros - 53; exponent >= 0 {
		d.Coeff.Lsh(&d.Coeff, uint(exponent))
		return
	}
	var fives apd.BigInt
	d.Coeff.Mul(&d.Coeff, fives.Exp(apd.NewBigInt(5), apd.NewBigInt(int64(-exponent)), nil))
	d.Exponent = int32(exponent)
}

// dropZeros takes the zeros off the end of a fraction.
func dropZeros(d *apd.Decimal) {
	if d.IsZero() {
		d.Exponent = 0
	}
	var shorter apd.Decimal
	for step := int32(32); step > 0 && d.Exponent < 0 && d.Coeff.Bit(0) == 0; {
		if step <= -d.Exponent && uint(step) <= d.Coeff.TrailingZeroBits() && arith.Rescale(shorter.Set(d), d.Exponent+step, arith.Down) {
			d.Set(&shorter)
		} else {
			step /= 2
		}
	}
}

// moduloOfDecimals gives the remainder that has the sign of y.
func moduloOfDecimals(result, x, y *apd.Decimal) error {
	if err := arith.RemainderOfDecimals(result, x, y); err != nil || result.IsZero() || x.Negative == y.Negative {
		return err
	}
	return arith.AddDecimals(result, result, y)
}

// tuned rounds away the last digits of quotients, as Kettle does with a result: a negative one further than is due.
func tuned(e *expr) *expr {
	return givesDecimal(takes(decimal), func(result *apd.Decimal, a *arguments) error {
		x := a.decimal(0)
		if x.Exponent >= -resultPlaces || arith.Rescale(result.Set(x), -resultPlaces, arith.Down) {
			result.Set(x)
			return nil
		}
		if result.Set(x); x.Negative {
			if _, err := apd.BaseContext.Sub(result, x, apd.New(5, -resultPlaces-1)); err != nil {
				return err
			}
			arith.Rescale(result, -resultPlaces, arith.Up)
		}
		arith.Rescale(result, -resultPlaces, arith.HalfUp)
		dropZeros(result)
		return nil
	}).of(e)
}

// rounded gives whole decimals. What is whole but for the last digits of a quotient counts as whole.
func rounded(e *expr, way arith.Rounding) *expr {
	r := givesDecimal(takes(decimal), func(result *apd.Decimal, a *arguments) error {
		if result.Set(a.decimal(0)); e.divides && result.Exponent < -resultPlaces {
			arith.Rescale(result, -resultPlaces, arith.HalfUp)
		}
		arith.Rescale(result, 0, way)
		return nil
	}).of(e)
	if way == arith.Floor {
		near := e.estimates()
		r.near = func(f frame) []estimate {
			out := near(f)
			for i, x := range out {
				out[i] = x.floor()
			}
			return out
		}
	}
	quick := e.fractions()
	r.isWhole, r.divides, r.quick = true, false, func(f frame) *fractions { return quick(f).round(way) }
	return r
}

// arithmetic applies an operation that is defined by slow, and for which quick is the same on fractions.
func arithmetic(x, y *expr, slow arith.DecimalOperation, quick func(x, y *fractions) *fractions) *expr {
	x, y = x.number(), y.number()
	e := givesDecimal(takes(decimal, decimal), func(result *apd.Decimal, a *arguments) error {
		return slow(result, a.decimal(0), a.decimal(1))
	}).of(x, y)
	e.quick, e.isWhole = onBoth(x, y, quick), (x.isWhole || x.kind == integer) && (y.isWhole || y.kind == integer)
	return e
}

func onBoth(x, y *expr, operate func(x, y *fractions) *fractions) func(frame) *fractions {
	left, right := x.fractions(), y.fractions()
	return func(f frame) *fractions {
		if a := left(f); a != nil {
			if b := right(f); b != nil {
				return operate(a, b)
			}
		}
		return nil
	}
}
