package row

import (
	"encoding/binary"
	"math"
	"net/netip"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/lettercase"
)

// valueKey gives the encoding of a field's values, nulls and direction aside.
func valueKey(f Field) Formatter {
	trim := f.Trim
	switch {
	case f.Type == Timestamp:
		return func(dst []byte, v *Vector, i int) []byte {
			return binary.BigEndian.AppendUint32(appendIntKey(dst, v.Ints()[i]), uint32(v.Nanos(i)))
		}
	case f.Type.storage() == inInts:
		return func(dst []byte, v *Vector, i int) []byte { return appendIntKey(dst, v.Ints()[i]) }
	case f.Type == Number:
		return func(dst []byte, v *Vector, i int) []byte {
			return binary.BigEndian.AppendUint64(dst, FloatKey(v.Floats()[i]))
		}
	case f.Type == BigNumber:
		return func(dst []byte, v *Vector, i int) []byte { return appendDecimalKey(dst, &v.Decimals()[i]) }
	case f.Type == Inet:
		return func(dst []byte, v *Vector, i int) []byte {
			address, _ := netip.ParseAddr(v.Text(i)) // the vector holds only addresses that parsed
			wide := address.As16()
			return append(dst, wide[:]...)
		}
	case f.Type != String:
		return func(dst []byte, v *Vector, i int) []byte {
			dst = binary.BigEndian.AppendUint32(dst, uint32(len(v.Text(i))))
			for _, c := range []byte(v.Text(i)) {
				dst = append(dst, c^0x80) // Java's bytes have a sign
			}
			return dst
		}
	case f.Collate:
		strength := f.Strength
		return func(dst []byte, v *Vector, i int) []byte {
			return appendCollationKey(dst, trim.Apply(v.Text(i)), strength)
		}
	case f.IgnoreCase:
		return func(dst []byte, v *Vector, i int) []byte { return appendFoldedKey(dst, trim.Apply(v.Text(i))) }
	default:
		return func(dst []byte, v *Vector, i int) []byte { return append(appendTextKey(dst, trim.Apply(v.Text(i))), 0) }
	}
}

func appendIntKey(dst []byte, n int64) []byte {
	return binary.BigEndian.AppendUint64(dst, uint64(n)^1<<63)
}

// FloatKey orders as Java's Double.compare does: -0 below 0, and NaN above everything and equal to itself.
func FloatKey(x float64) uint64 {
	if math.IsNaN(x) {
		return math.MaxUint64
	}
	bits := math.Float64bits(x)
	return bits ^ (uint64(int64(bits)>>63) | 1<<63)
}

// FloatOfKey undoes [FloatKey].
func FloatOfKey(key uint64) float64 {
	return math.Float64frombits(key ^ (uint64(int64(^key)>>63) | 1<<63))
}

// appendDecimalKey writes the sign, the magnitude and the significant digits, so that 1.0 equals 1.00.
func appendDecimalKey(dst []byte, d *apd.Decimal) []byte {
	dst = append(dst, byte(1+d.Sign()))
	if d.IsZero() {
		return dst
	}
	start := len(dst)
	dst = d.Coeff.Append(append(dst, 0, 0, 0, 0), 10)
	magnitude := d.Exponent + int32(len(dst)-start-4)
	binary.BigEndian.PutUint32(dst[start:], uint32(magnitude)^1<<31)
	for dst[len(dst)-1] == '0' {
		dst = dst[:len(dst)-1]
	}
	dst = append(dst, 0)
	if d.Negative {
		invert(dst[start:])
	}
	return dst
}

// appendTextKey writes s with no zero byte, which is left to end it.
func appendTextKey(dst []byte, s string) []byte {
	for ; len(s) >= 8; s = s[8:] {
		word := binary.LittleEndian.Uint64([]byte(s[:8]))
		if oddKeyBytes(word) != 0 {
			break
		}
		dst = binary.LittleEndian.AppendUint64(dst, word)
	}
	for i := range len(s) {
		if c := s[i]; c-2 < 0xee-2 {
			dst = append(dst, c)
		} else {
			dst = appendKeyByte(dst, c)
		}
	}
	return dst
}

func appendKeyByte(dst []byte, c byte) []byte {
	if c < 2 {
		return append(dst, 1, c+1)
	}
	return append(dst, utf16Rank(c))
}

var folding = lettercase.New(foldCase)

func appendFoldedKey(dst []byte, s string) []byte {
	for dst, s = folding.Append(dst, s); s != ""; dst, s = folding.Append(dst, s) {
		r, size := utf8.DecodeRuneInString(s)
		if size == 1 { // also a byte that is not UTF-8, which must stay distinct from the others
			dst = appendKeyByte(dst, s[0])
		} else {
			lead := len(dst)
			dst = utf8.AppendRune(dst, foldCase(r))
			dst[lead] = utf16Rank(dst[lead])
		}
		s = s[size:]
	}
	return append(dst, 0)
}
