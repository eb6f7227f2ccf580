package row

import (
	"encoding/binary"
	"math"
	"net/netip"
	"unicode"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"
)

// Keys turns the key columns of each row into one string of bytes. Two rows are equal just when their keys are, and
// sort as their keys do bytewise; no key is a prefix of another. Sorting, grouping and joining need nothing else.
// It is safe for concurrent use.
type Keys struct {
	rules *Rules
	parts []keyPart
}

type keyPart struct {
	descending bool
	// plainInt marks the commonest kind of key, which is worth encoding in line.
	plainInt    bool
	appendValue Formatter
}

// Keys compiles the keys of the given fields, each in its [Order].
func (r *Rules) Keys(fields Fields) *Keys {
	k := &Keys{rules: r, parts: make([]keyPart, len(fields))}
	for n, f := range fields {
		k.parts[n] = keyPart{f.Descending, f.Type.storage() == inInts && f.Type != Timestamp, valueKey(f)}
	}
	return k
}

// Encode gives the keys of a batch that has just the key columns, as a Binary vector with no nulls.
func (k *Keys) Encode(b Batch) *Vector {
	size := 0
	for _, v := range b.Columns {
		if size += 9 * b.Len; v.typ.storage() == inText {
			size += v.textSize() - 7*b.Len
		}
	}
	text := make([]byte, 0, size)
	spans := make([]Span, b.Len)
	for i := range spans {
		start := len(text)
		text = k.Append(text, b, i)
		spans[i] = Span{uint32(start), uint32(len(text))}
	}
	mustFitSpans(len(text))
	return Texts(Binary, Freeze(text), spans, nil)
}

// Append appends the key of row i of a batch that has just the key columns.
func (k *Keys) Append(dst []byte, b Batch, i int) []byte {
	for n := range k.parts {
		part, v, start := &k.parts[n], b.Columns[n], len(dst)
		switch {
		case k.rules.IsNull(v, i):
			dst = append(dst, 0)
		case part.plainInt:
			dst = appendIntKey(append(dst, 1), v.Ints()[i])
		default:
			dst = part.appendValue(append(dst, 1), v, i)
		}
		if part.descending {
			invert(dst[start:])
		}
	}
	return dst
}

func invert(key []byte) {
	for i := range key {
		key[i] = ^key[i]
	}
}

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
			return binary.BigEndian.AppendUint64(dst, floatKey(v.Floats()[i]))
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
			return append(binary.BigEndian.AppendUint32(dst, uint32(len(v.Text(i)))), v.Text(i)...)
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

// floatKey orders as Java's Double.compare does: -0 below 0, and NaN above everything and equal to itself.
func floatKey(x float64) uint64 {
	if math.IsNaN(x) {
		return math.MaxUint64
	}
	bits := math.Float64bits(x)
	return bits ^ (uint64(int64(bits)>>63) | 1<<63)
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
	for i := range len(s) {
		if c := s[i]; c < 2 || c >= 0xee {
			dst = append(dst, s[:i]...)
			for _, c := range []byte(s[i:]) {
				dst = appendKeyByte(dst, c)
			}
			return dst
		}
	}
	return append(dst, s...)
}

func appendKeyByte(dst []byte, c byte) []byte {
	if c < 2 {
		return append(dst, 1, c+1)
	}
	return append(dst, utf16Rank(c))
}

func appendFoldedKey(dst []byte, s string) []byte {
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case 'A' <= r && r <= 'Z':
			dst = append(dst, byte(r)+'a'-'A')
		case size == 1: // also a byte that is not UTF-8, which must stay distinct from the others
			dst = appendKeyByte(dst, s[i])
		default:
			lead := len(dst)
			dst = utf8.AppendRune(dst, unicode.ToLower(unicode.ToUpper(r)))
			dst[lead] = utf16Rank(dst[lead])
		}
		i += size
	}
	return append(dst, 0)
}
