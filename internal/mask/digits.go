package mask

import (
	"bytes"
	"math"
	"strconv"
)

// digits is the magnitude 0.text × 10^point. Its text has no leading zero, and is empty for zero.
type digits struct {
	text  []byte
	point int
}

// trimmed returns d without trailing zeros.
func (d digits) trimmed() digits {
	for len(d.text) > 0 && d.text[len(d.text)-1] == '0' {
		d.text = d.text[:len(d.text)-1]
	}
	if len(d.text) == 0 {
		d.point = 0
	}
	return d
}

// endsInHalf reports whether exactly half a unit follows the first keep digits of a trimmed d.
func (d digits) endsInHalf(keep int) bool {
	return keep >= 0 && len(d.text) == keep+1 && d.text[keep] == '5'
}

// rounded cuts a trimmed d to keep digits, half to even. It reuses d's text.
func (d digits) rounded(keep int) digits {
	switch {
	case keep >= len(d.text):
		return d
	case keep < 0:
		return digits{}
	case d.endsInHalf(keep):
		return d.cut(keep, keep > 0 && d.text[keep-1]&1 == 1)
	}
	return d.cut(keep, d.text[keep] >= '5')
}

// cut drops all but keep digits, and adds one to the last of those if up is set.
func (d digits) cut(keep int, up bool) digits {
	if !up {
		return digits{d.text[:keep], d.point}.trimmed()
	}
	for i := keep - 1; i >= 0; i-- {
		if d.text[i] < '9' {
			d.text[i]++
			return digits{d.text[:i+1], d.point}
		}
	}
	d.text[0] = '1'
	return digits{d.text[:1], d.point + 1}
}

// appendRange appends the digits at positions from to to, with zeros for those outside the text.
func (d digits) appendRange(dst []byte, from, to int) []byte {
	dst = appendZeros(dst, min(to, 0)-from)
	if lo, hi := max(from, 0), min(to, len(d.text)); lo < hi {
		dst = append(dst, d.text[lo:hi]...)
	}
	return appendZeros(dst, to-max(from, len(d.text)))
}

func wholeDigits(buf []byte, v uint64) digits {
	text := appendPadded(buf, v, 0)
	return digits{text, len(text)}.trimmed()
}

// javaDigits returns the digits that Java gives a finite v that is not negative: the fewest that identify it,
// except between 2^53 and 2^63, where Java keeps up to 18.
func javaDigits(buf []byte, v float64) digits {
	if v < 1<<53 || v >= 1<<63 {
		return floatDigits(buf, v, -1)
	}
	unit := uint64(1)
	switch {
	case v >= 1<<61:
		unit = 100
	case v >= 1<<58:
		unit = 10
	}
	return wholeDigits(buf, (uint64(v)+unit/2)/unit*unit)
}

// floatDigits returns v's digits, rounded to precision after the first, or the fewest if that is -1.
func floatDigits(buf []byte, v float64, precision int) digits {
	text := strconv.AppendFloat(buf, v, 'e', precision, 64)
	e := bytes.LastIndexByte(text, 'e')
	exponent := 0
	for _, c := range text[e+2:] {
		exponent = exponent*10 + int(c-'0')
	}
	if text[e+1] == '-' {
		exponent = -exponent
	}
	if text = text[:e]; e > 1 {
		text[1] = text[0]
		text = text[1:]
	}
	return digits{text, exponent + 1}.trimmed()
}

// AppendJavaDouble appends v as Java's Double.toString writes it.
func AppendJavaDouble(dst []byte, v float64) []byte {
	if math.IsNaN(v) {
		return append(dst, "NaN"...)
	}
	if math.Signbit(v) {
		dst, v = append(dst, '-'), -v
	}
	if math.IsInf(v, 0) {
		return append(dst, "Infinity"...)
	}
	if cents, ok := exactly(v, 100); ok && v < 1e7 {
		return appendCents(append(appendPadded(dst, cents/100, 1), '.'), cents%100, 1)
	}
	var buf [32]byte
	d := javaDigits(buf[:0], v)
	if v >= 1e-3 && v < 1e7 {
		dst = append(d.appendRange(dst, min(d.point-1, 0), d.point), '.')
		return d.appendRange(dst, d.point, max(len(d.text), d.point+1))
	}
	dst = d.appendRange(append(dst, d.text[0], '.'), 1, max(len(d.text), 2))
	return strconv.AppendInt(append(dst, 'E'), int64(d.point-1), 10)
}
