// Package javarand is the generator that java.util.Random specifies, so that a seed gives the numbers that Kettle gets.
package javarand

const multiplier, increment, stateBits = 0x5DEECE66D, 0xB, 48

// Random is a sequence of numbers, for one goroutine at a time.
type Random struct{ state uint64 }

// New starts the sequence of a seed.
func New(seed int64) *Random { return &Random{uint64(seed) ^ multiplier} }

func (r *Random) next(bits int) int64 {
	r.state = (r.state*multiplier + increment) & (1<<stateBits - 1)
	return int64(r.state >> (stateBits - bits))
}

// Float64 gives the next number from 0 up to 1.
func (r *Random) Float64() float64 { return float64(r.next(26)<<27+r.next(27)) * 0x1p-53 }

// Int32 gives the next 32 bits.
func (r *Random) Int32() int32 { return int32(r.next(32)) }

// Below gives the next number from 0 up to a bound, which must be positive.
func (r *Random) Below(bound int32) int32 {
	if bound&(bound-1) == 0 {
		return int32(int64(bound) * r.next(31) >> 31)
	}
	for {
		// A draw from the last, incomplete run of bound numbers would favour the small ones.
		if n := int32(r.next(31)); n-n%bound+(bound-1) >= 0 {
			return n % bound
		}
	}
}
