package row

import "cmp"

// Instant is the value of a Timestamp.
type Instant struct {
	Millis int64 // since 1970
	Nanos  int32 // below the millisecond
}

// Compare gives -1, 0 or 1 as a is before, at or after b.
func (a *Instant) Compare(b *Instant) int {
	if a.Millis != b.Millis {
		return cmp.Compare(a.Millis, b.Millis)
	}
	return cmp.Compare(a.Nanos, b.Nanos)
}

// Instants makes a Timestamp vector from a copy of the values.
func Instants(values []Instant, nulls []bool) *Vector {
	v := &Vector{typ: Timestamp, len: len(values), ints: make([]int64, len(values)), nulls: nulls}
	for i, at := range values {
		if v.ints[i] = at.Millis; at.Nanos != 0 {
			if v.nanos == nil {
				v.nanos = make([]int32, len(values))
			}
			v.nanos[i] = at.Nanos
		}
	}
	return v
}

// Instants gives a copy of the values of a Timestamp vector.
func (v *Vector) Instants() []Instant {
	values := make([]Instant, v.len)
	for i, millis := range v.Ints() {
		values[i] = Instant{millis, v.Nanos(i)}
	}
	return values
}
