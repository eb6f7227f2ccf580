package mask

import (
	"math"
	"math/bits"

	"github.com/cockroachdb/apd/v3"
)

// exactBelow bounds the whole numbers that stand for a float64's digits: any 15 digits survive the trip.
const exactBelow = 1e15

// AppendInt appends v under the mask.
func (n *Number) AppendInt(dst []byte, v int64) []byte {
	magnitude := uint64(v)
	if v < 0 {
		magnitude = -magnitude
	}
	if n.bareWhole {
		if v < 0 {
			dst = append(dst, '-')
		}
		if magnitude >= 1e8 {
			return appendPadded(dst, magnitude, 1)
		}
		w := spreadDigits(magnitude)
		skip := uint(bits.TrailingZeros64(w|1<<56)) & 56
		return appendWord(dst, (w|zeroDigits)>>skip, 8-int(skip/8))
	}
	if n.short && magnitude < 1e8 && n.minFraction == 0 {
		return n.appendShort(dst, v < 0, magnitude, 0)
	}
	if n.fixed {
		return n.appendFixed(dst, v < 0, magnitude, 0, 0)
	}
	var buf [32]byte
	return n.appendExact(dst, v < 0, wholeDigits(buf[:0], magnitude))
}

// AppendFloat appends v under the mask, rounding its binary value half to even.
func (n *Number) AppendFloat(dst []byte, v float64) []byte {
	if !n.pointed {
		return n.appendAnyFloat(dst, v)
	}
	magnitude, places := math.Abs(v)*floatPowersOfTen[n.shift], n.maxFraction
	if places > 2 {
		if cents, ok := exactly(magnitude, 100); ok {
			if n.short && cents < 1e8 && n.minFraction <= 2 {
				return n.appendShort(dst, math.Signbit(v), cents, 2)
			}
			return n.appendFixed(dst, math.Signbit(v), cents/100, cents%100, 2)
		}
		if millionths, ok := exactly(magnitude, 1e6); ok && places >= 6 {
			return n.appendFixed(dst, math.Signbit(v), millionths/1e6, millionths%1e6, 6)
		}
		if places > 15 {
			return n.appendAnyFloat(dst, v)
		}
	}
	scale := floatPowersOfTen[places]
	scaled := float64(magnitude * scale)
	if !(scaled < exactBelow) || scaled < 1 && places > 2 {
		return n.appendAnyFloat(dst, v)
	}
	nearest := roundToEven(scaled)
	if math.Abs(scaled-nearest) == 0.5 { // only here can the product's own rounding mislead
		if lost := math.FMA(magnitude, scale, -scaled); lost != 0 {
			nearest = scaled + math.Copysign(0.5, lost)
		}
	}
	if n.short && nearest < 1e8 && places < 8 {
		return n.appendShort(dst, math.Signbit(v), uint64(int64(nearest)), places)
	}
	whole, unit := uint64(int64(magnitude)), powersOfTen[places]
	fraction := uint64(int64(nearest)) - whole*unit
	if fraction == unit {
		whole, fraction = whole+1, 0
	}
	return n.appendFixed(dst, math.Signbit(v), whole, fraction, places)
}

// roundToEven rounds a v from 0 to 2^52 to a whole number.
func roundToEven(v float64) float64 { return float64(v+1<<52) - 1<<52 }

// exactly returns v, which is not negative, as a count of parts of one, if that identifies it. Hundredths do for most
// amounts.
func exactly(v, parts float64) (uint64, bool) {
	count := roundToEven(v * parts)
	return uint64(int64(count)), count < exactBelow && count/parts == v
}

// appendCents appends the two digits of a fraction, or one if the second is zero and minimum allows.
func appendCents(dst []byte, cents uint64, minimum int) []byte {
	pair, count := twoDigits(uint32(cents)), 2
	if pair>>8 == '0' {
		count = max(min(minimum, 2), 1)
	}
	return appendWord(dst, uint64(pair), count)
}

// appendFixed appends whole + fraction/10^places, which needs no rounding, under a pointed mask.
func (n *Number) appendFixed(dst []byte, negative bool, whole, fraction uint64, places int) []byte {
	if !n.bare {
		dst = append(dst, n.affixes(negative).prefix...)
	} else if negative {
		dst = append(dst, '-')
	}
	start, width := len(dst), n.minWhole
	hasFraction := fraction != 0 || n.minFraction > 0
	if !hasFraction {
		width = max(width, 1)
	}
	dst = appendPadded(dst, whole, width)
	if n.groupSize > 0 && len(dst)-start > n.groupSize {
		dst = insertGrouping(dst, start, n.groupSize, n.grouping)
	}
	switch {
	case hasFraction && places == 2 && n.minFraction <= 2:
		dst = appendCents(append(dst, n.point), fraction, n.minFraction)
	case hasFraction:
		dst = append(dst, n.point)
		least := len(dst) + n.minFraction
		dst = appendPadded(dst, fraction, places)
		for len(dst) > least && dst[len(dst)-1] == '0' {
			dst = dst[:len(dst)-1]
		}
		dst = appendZeros(dst, least-len(dst))
	case n.alwaysPoint:
		dst = append(dst, n.point)
	}
	if !n.bare {
		dst = append(dst, n.affixes(negative).suffix...)
	}
	return dst
}

func (n *Number) affixes(negative bool) *affixes {
	if negative {
		return &n.negative
	}
	return &n.positive
}

func (n *Number) appendAnyFloat(dst []byte, v float64) []byte {
	if math.IsNaN(v) {
		return append(dst, notANumber...)
	}
	negative, magnitude := math.Signbit(v), math.Abs(v)*floatPowersOfTen[n.shift]
	if math.IsInf(magnitude, 0) {
		around := n.affixes(negative)
		return append(append(append(dst, around.prefix...), infinity...), around.suffix...)
	}
	var buf [64]byte
	d := javaDigits(buf[:0], magnitude)
	keep := n.digitsKept(d)
	usual := n.groupSize == 3 && n.minWhole == 1 && n.minFraction == 0 && n.maxFraction == 3 // has its own code in Java
	switch {
	case !d.endsInHalf(keep):
	case len(d.text) <= d.point && magnitude < 1<<63: // Java rounds the half of a whole number up: 2405 is 2.41E3
		d = d.cut(keep, true)
	case keep == 0 && d.point <= -3 && !usual: // and takes a lone 5 this small for exact: 0.0005 is 0.000
	default:
		d = floatDigits(buf[:0], magnitude, 50) // enough to show on which side of the half the binary value lies
		keep = n.digitsKept(d)
	}
	return n.appendDigits(dst, negative, d.rounded(keep))
}

// AppendDecimal appends v under the mask, rounding its decimal value half to even.
func (n *Number) AppendDecimal(dst []byte, v *apd.Decimal) []byte {
	switch v.Form {
	case apd.NaN, apd.NaNSignaling:
		return n.appendAnyFloat(dst, math.NaN())
	case apd.Infinite:
		return n.appendAnyFloat(dst, math.Inf(v.Sign()))
	case apd.Finite:
	}
	var buf [80]byte
	var text []byte
	negative := v.Negative
	if v.Coeff.IsUint64() {
		coefficient, places := v.Coeff.Uint64(), -int(v.Exponent)
		negative = negative && coefficient != 0 // Java's BigDecimal has no minus zero
		if n.fixed && places >= 0 && places <= min(n.maxFraction, len(powersOfTen)-1) {
			if n.short && coefficient < 1e8 && places < 8 && places >= n.minFraction {
				return n.appendShort(dst, negative, coefficient, places)
			}
			unit := powersOfTen[places]
			return n.appendFixed(dst, negative, coefficient/unit, coefficient%unit, places)
		}
		text = appendPadded(buf[:0], coefficient, 0)
	} else {
		text = appendLongCoefficient(buf[:0], &v.Coeff)
	}
	return n.appendExact(dst, negative, digits{text, len(text) + int(v.Exponent)}.trimmed())
}

// appendLongCoefficient is quick for the 34 digits of a quotient.
func appendLongCoefficient(dst []byte, c *apd.BigInt) []byte {
	const unit = 1e19
	words := c.Bits()
	if len(words) != 2 || bits.UintSize != 64 || uint64(words[1]) >= unit {
		return append(dst, c.String()...)
	}
	first, rest := bits.Div64(uint64(words[1]), uint64(words[0]), unit)
	return appendPadded(appendPadded(dst, first, 0), rest, 19)
}

// appendExact shifts, rounds and appends a value that d gives in full.
func (n *Number) appendExact(dst []byte, negative bool, d digits) []byte {
	if len(d.text) > 0 {
		d.point += n.shift
	}
	return n.appendDigits(dst, negative, d.rounded(n.digitsKept(d)))
}

func (n *Number) digitsKept(d digits) int {
	if n.minExponent > 0 {
		return n.maxWhole + n.maxFraction
	}
	return d.point + n.maxFraction
}

// appendDigits lays out a value that is already rounded.
func (n *Number) appendDigits(dst []byte, negative bool, d digits) []byte {
	around := n.affixes(negative)
	dst = append(dst, around.prefix...)
	if n.minExponent > 0 {
		return append(n.appendScientific(dst, d), around.suffix...)
	}
	places := max(n.minFraction, len(d.text)-d.point)
	start, width := len(dst), max(n.minWhole, d.point)
	if places == 0 {
		width = max(width, 1)
	}
	dst = d.appendRange(dst, d.point-width, d.point)
	if n.groupSize > 0 {
		dst = insertGrouping(dst, start, n.groupSize, n.grouping)
	}
	if places > 0 || n.alwaysPoint {
		dst = d.appendRange(append(dst, n.decimal...), d.point, d.point+places)
	}
	return append(dst, around.suffix...)
}

func (n *Number) appendScientific(dst []byte, d digits) []byte {
	whole := n.minWhole
	if step := n.maxWhole; step > 1 && step > n.minWhole { // engineering notation: the exponent is a multiple of step
		whole = 1
		if len(d.text) > 0 {
			whole += ((d.point-1)%step + step) % step
		}
	}
	total := max(len(d.text), n.minWhole+n.minFraction, whole)
	dst = d.appendRange(dst, 0, whole)
	if total > whole || n.alwaysPoint {
		dst = d.appendRange(append(dst, n.decimal...), whole, total)
	}
	dst = append(dst, 'E')
	exponent := d.point - whole
	if len(d.text) == 0 {
		exponent = 0
	} else if exponent < 0 {
		dst, exponent = append(dst, '-'), -exponent
	}
	return appendPadded(dst, uint64(exponent), n.minExponent)
}
