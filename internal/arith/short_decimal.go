package arith

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// Most BigNumbers are amounts whose digits fit a word. The library takes several times as long over those as this.

// short is digits times ten to an exponent from -18 to 0. The digits have at most 62 bits.
type short struct {
	digits   int64
	exponent int32
}

// notShort stands for a decimal, or a result, that does not fit.
const notShort = 1

func (s short) fits() bool { return s.exponent <= 0 }

func shortOf(d *apd.Decimal) short {
	var word apd.BigInt // comparing with it is quicker than asking IsUint64
	magnitude := d.Coeff.Uint64()
	if word.SetUint64(magnitude); d.Form != apd.Finite || d.Exponent < -18 || magnitude >= 1<<62 || word != d.Coeff {
		return short{exponent: notShort}
	} else if d.Negative {
		return short{-int64(magnitude), d.Exponent}
	}
	return short{int64(magnitude), d.Exponent}
}

// store sets d, and reports whether s fits.
func (s short) store(d *apd.Decimal) bool {
	if s.fits() {
		row.SetDecimal(d, s.digits, s.exponent)
	}
	return s.fits()
}

// ShortFloat gives the Number nearest to d, if d has at most 15 digits, which then read back from it.
func ShortFloat(d *apd.Decimal) (float64, bool) {
	s := shortOf(d)
	if !s.fits() || max(s.digits, -s.digits) >= 1e15 {
		return 0, false
	}
	return float64(s.digits) / powersOfTen[-s.exponent], true // both are exact, so it rounds just once
}

// powerOfTen takes an n from 0 to 18.
func powerOfTen(n int32) int64 { return int64(powersOfTen[n]) }

// times multiplies the digits, and gives the result an exponent.
func (s short) times(factor int64, exponent int32) short {
	if high, low := bits.Mul64(uint64(max(s.digits, -s.digits)), uint64(max(factor, -factor))); high != 0 || low >= 1<<62 || exponent < -18 {
		exponent = notShort
	}
	return short{s.digits * factor, exponent}
}

// The operations give what does not fit for an operand that does not.

func addShort(a, b short) short {
	if a.exponent < b.exponent {
		a, b = b, a
	}
	if a.fits() && a.exponent > b.exponent {
		a = a.times(powerOfTen(a.exponent-b.exponent), b.exponent)
	}
	return short{a.digits + b.digits, a.exponent}
}

func subtractShort(a, b short) short { return addShort(a, short{-b.digits, b.exponent}) }

func multiplyShort(a, b short) short {
	if !a.fits() || !b.fits() {
		return short{exponent: notShort}
	}
	return a.times(b.digits, a.exponent+b.exponent)
}

func (s short) withoutZeroFraction() short {
	if s.exponent < 0 && s.digits%10 == 0 && s.digits%powerOfTen(-s.exponent) == 0 {
		return short{s.digits / powerOfTen(-s.exponent), 0}
	}
	return s
}

// rounded rounds a magnitude that is some whole units and a rest.
func rounded(whole, rest, unit uint64, negative bool, mode Rounding) uint64 {
	if rest != 0 && mode.awayFromZero(negative, cmp.Compare(rest, unit-rest), whole&1 == 1) {
		whole++
	}
	return whole
}

// DivideShort sets result to x / y, rounded to an exponent, and reports whether it could do so quickly.
func DivideShort(result, x, y *apd.Decimal, exponent int32, mode Rounding) bool {
	a, b := shortOf(x), shortOf(y)
	shift := a.exponent - b.exponent - exponent
	if !a.fits() || !b.fits() || shift < 0 || shift > 18 || mode == Unnecessary {
		return false
	}
	if a = a.times(powerOfTen(shift), 0); !a.fits() || b.digits == 0 {
		return false
	}
	top, bottom, negative := uint64(max(a.digits, -a.digits)), uint64(max(b.digits, -b.digits)), a.digits < 0 != (b.digits < 0)
	whole := rounded(top/bottom, top%bottom, bottom, negative, mode)
	row.SetDecimal(result, int64(whole), exponent)
	result.Negative = negative && whole != 0
	return true
}

// divideShort is the default [Division] by a y that is not zero, and reports whether it could.
func divideShort(result, x, y *apd.Decimal) bool {
	dividend, divisor := shortOf(x), shortOf(y)
	a, b := dividend.digits, divisor.digits
	if !dividend.fits() || !divisor.fits() || a == 0 {
		return false
	}
	top, bottom, exponent := uint64(max(a, -a)), uint64(max(b, -b)), x.Exponent-y.Exponent
	odd := bottom >> bits.TrailingZeros64(bottom)
	for odd%5 == 0 {
		odd /= 5
	}
	var ok bool
	if top%odd == 0 {
		ok = divideExactly(result, top, bottom, exponent)
	} else {
		ok = divideEndlessly(result, top, bottom, exponent)
	}
	result.Negative = a < 0 != (b < 0)
	return ok
}

// divideExactly takes a quotient that ends.
func divideExactly(result *apd.Decimal, top, bottom uint64, exponent int32) bool {
	for ; top%bottom != 0; top, exponent = top*10, exponent-1 {
		if top > math.MaxInt64/10 {
			return false
		}
	}
	if exponent > 0 || exponent < -18 {
		return false
	}
	return short{int64(top / bottom), exponent}.withoutZeroFraction().store(result)
}

// divideEndlessly works out the digits in two halves. No tie can need rounding.
func divideEndlessly(result *apd.Decimal, top, bottom uint64, exponent int32) bool {
	const half, unit = endlessDigits / 2, 1e17
	if bottom >= unit || top/bottom >= unit {
		return false
	}
	for ; top < bottom; exponent-- {
		top *= 10
	}
	shift := int32(half - 1)
	for whole := top / bottom; whole >= 10; whole /= 10 {
		shift--
	}
	divide := func(n uint64, places int32) (quotient, rest uint64) {
		high, low := bits.Mul64(n, uint64(powerOfTen(places)))
		return bits.Div64(high, low, bottom)
	}
	first, rest := divide(top, shift)
	second, rest := divide(rest, half)
	if 2*rest > bottom {
		second++
	}
	// It would carry, or might have no fraction.
	if second%unit == 0 || exponent-shift > 0 {
		return false
	}
	high, low := bits.Mul64(first, unit)
	low, carry := bits.Add64(low, second, 0)
	var digits [16]byte // the one way to give the library two words that does not allocate
	binary.BigEndian.PutUint64(digits[:], high+carry)
	binary.BigEndian.PutUint64(digits[8:], low)
	result.Form, result.Exponent = apd.Finite, exponent-shift-half
	result.Coeff.SetBytes(digits[:])
	return true
}

// roundShortDecimal is [Rescale] to fewer places, and reports whether it could. It takes up to two words, as an endless
// quotient has, and gives one.
func roundShortDecimal(d *apd.Decimal, exponent int32, mode Rounding) (exact, ok bool) {
	places := int64(exponent) - int64(d.Exponent)
	if places <= 0 || places > 36 {
		return false, false
	}
	high, low := uint64(0), d.Coeff.Uint64()
	if !d.Coeff.IsUint64() {
		words := d.Coeff.Bits()
		if len(words) != 2 || bits.UintSize != 64 {
			return false, false
		}
		high = uint64(words[1])
	}
	var lower uint64 // what is cut off beyond 18 places
	if places > 18 {
		unit := uint64(powerOfTen(int32(places - 18)))
		low, lower = bits.Div64(high%unit, low, unit)
		high, places = high/unit, 18
	}
	unit := uint64(powerOfTen(int32(places)))
	if high >= unit/2 {
		return false, false
	}
	whole, rest := bits.Div64(high, low, unit)
	rest = 2*rest + min(lower, 1)
	d.Coeff.SetUint64(rounded(whole, rest, 2*unit, d.Negative, mode))
	d.Exponent = exponent
	return rest == 0, true
}
