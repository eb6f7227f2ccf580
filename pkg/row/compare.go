package row

import (
	"bytes"
	"cmp"
)

// Comparer orders row i of a against row j of b, both of one type. It is safe for concurrent use.
type Comparer func(a *Vector, i int, b *Vector, j int) int

// Comparer compiles the order of a field's values, in which null is lowest and equals null.
// It agrees with the order of the field's keys: see [Rules.Keys].
func (r *Rules) Comparer(f Field) Comparer {
	sign := 1
	if f.Descending {
		sign = -1
	}
	if f.Type == Integer || f.Type == Date || f.Type == Boolean {
		return func(a *Vector, i int, b *Vector, j int) int {
			if nullA, nullB := a.IsNull(i), b.IsNull(j); nullA || nullB {
				return sign * int(bit(nullB)-bit(nullA))
			}
			x, y := a.Ints()[i], b.Ints()[j]
			return sign * int(bit(x > y)-bit(x < y))
		}
	}
	values := valueComparer(f)
	return func(a *Vector, i int, b *Vector, j int) int {
		if nullA, nullB := r.IsNull(a, i), r.IsNull(b, j); nullA || nullB {
			return sign * int(bit(nullB)-bit(nullA))
		}
		return sign * values(a, i, b, j)
	}
}

func valueComparer(f Field) Comparer {
	switch {
	case f.Type == Timestamp:
		return func(a *Vector, i int, b *Vector, j int) int {
			return cmp.Or(cmp.Compare(a.Ints()[i], b.Ints()[j]), cmp.Compare(a.Nanos(i), b.Nanos(j)))
		}
	case f.Type == Number:
		return func(a *Vector, i int, b *Vector, j int) int {
			return cmp.Compare(FloatKey(a.Floats()[i]), FloatKey(b.Floats()[j]))
		}
	case f.Type == BigNumber:
		return func(a *Vector, i int, b *Vector, j int) int { return a.Decimals()[i].Cmp(&b.Decimals()[j]) }
	case f.Type == String && !f.IgnoreCase && !f.Collate:
		trim := f.Trim
		return func(a *Vector, i int, b *Vector, j int) int {
			return CompareText(trim.Apply(a.Text(i)), trim.Apply(b.Text(j)))
		}
	default:
		appendKey := valueKey(f)
		return func(a *Vector, i int, b *Vector, j int) int {
			both := appendKey(make([]byte, 0, 64), a, i)
			split := len(both)
			both = appendKey(both, b, j)
			return bytes.Compare(both[:split], both[split:])
		}
	}
}

// IsExactText reports whether the field is a String whose values are equal only if their bytes are.
func (f Field) IsExactText() bool {
	return f.Type == String && !f.IgnoreCase && !f.Collate && f.Trim == TrimNone
}

// CompareText orders two texts as Java does, by their UTF-16 code units.
func CompareText(a, b string) int {
	if a == b {
		return 0
	}
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return cmp.Compare(utf16Rank(a[i]), utf16Rank(b[i]))
		}
	}
	return cmp.Compare(len(a), len(b))
}

// utf16Rank moves the lead bytes of U+E000 to U+FFFF above those of the characters that UTF-16 writes as surrogates.
func utf16Rank(c byte) byte {
	switch {
	case c < 0xee || c > 0xf4:
		return c
	case c < 0xf0:
		return c + 5
	default:
		return c - 2
	}
}
