package formula

import (
	"math"
	"unsafe"

	"github.com/gooseneck/gooseneck/internal/arith"
)

const (
	// safeBound is below which a bound keeps every value within an int64, whatever the rounding of the bound itself.
	safeBound = 0x1p62
	maxScale  = 18
)

// fractions is a column of numbers, each tops[i] / bottoms[i] / 10^scale. Overflow is ruled out by bounds on the whole
// column, so that the loops check nothing. An operation that cannot be sure of that gives nil. Operations use up
// their operands.
type fractions struct {
	tops    integers
	bottoms integers // positive; they have no values until something is divided
	scale   int
	nulls   []bool
	// unsure marks the rows that have to be done in a slower way, or is nil.
	unsure []bool
	// drifted says that quotients were computed with, whose decimals are rounded. The decimals then lie so close to
	// these that it shows only where the exact value is on an edge: zero, whole, or equal to another.
	drifted bool
}

// integers is a column with a bound on the size of its values.
type integers struct {
	values []int64
	bound  float64
	shared bool // the values must not be overwritten
}

// spare gives room for the result of an operation on a and b.
func spare(a, b integers) []int64 {
	switch {
	case !a.shared:
		return a.values
	case !b.shared && b.values != nil:
		return b.values
	default:
		return make([]int64, len(a.values))
	}
}

// times multiplies two columns, where one with no values stands for ones.
func (a integers) times(b integers) integers {
	if b.values == nil {
		return a
	} else if a.values == nil {
		return b
	}
	out := spare(a, b)
	x, y := a.values[:len(out)], b.values[:len(out)]
	for i := range out {
		out[i] = x[i] * y[i]
	}
	return integers{values: out, bound: max(a.bound, 1) * max(b.bound, 1)}
}

// shifted multiplies by a power of ten.
func (a integers) shifted(places int) integers {
	if places == 0 {
		return a
	}
	out, unit := spare(a, integers{}), math.Pow10(places)
	factor := int64(unit)
	for i, n := range a.values[:len(out)] {
		out[i] = n * factor
	}
	return integers{values: out, bound: a.bound * unit}
}

func (a integers) borrowed() integers { a.shared = true; return a }

func either(a, b []bool) []bool {
	if a == nil {
		return b
	} else if b == nil {
		return a
	}
	both := make([]bool, len(a))
	for i := range both {
		both[i] = a[i] || b[i]
	}
	return both
}

// doubt hands row i over to the slower ways, unless it is null.
func (x *fractions) doubt(i int) {
	if x.nulls != nil && x.nulls[i] {
		return
	}
	if x.unsure == nil {
		x.unsure = make([]bool, len(x.tops.values))
	}
	x.unsure[i] = true
}

func (x *fractions) checked() *fractions {
	if x.tops.bound > safeBound || x.bottoms.bound > safeBound || x.scale > maxScale {
		return nil
	}
	return x
}

func (x *fractions) isQuotient() bool { return x.bottoms.values != nil }

// joint starts the result of an operation on x and y.
func joint(x, y *fractions) *fractions {
	return &fractions{nulls: either(x.nulls, y.nulls), unsure: either(x.unsure, y.unsure), drifted: x.isQuotient() || y.isQuotient()}
}

// align gives the tops of x and y over one bottom and scale, and a result that has those and room for its tops.
func align(x, y *fractions) (a, b []int64, z *fractions) {
	z = joint(x, y)
	z.scale = max(x.scale, y.scale)
	left := x.tops.shifted(z.scale - x.scale).times(y.bottoms.borrowed())
	right := y.tops.shifted(z.scale - y.scale).times(x.bottoms.borrowed())
	z.tops, z.bottoms = integers{values: spare(left, right), bound: left.bound + right.bound}, x.bottoms.times(y.bottoms)
	return left.values, right.values[:len(left.values)], z
}

func addFractions(x, y *fractions) *fractions {
	a, b, z := align(x, y)
	out := z.tops.values[:len(a)]
	for i := range a {
		out[i] = a[i] + b[i]
	}
	return z.checked()
}

func subtractFractions(x, y *fractions) *fractions {
	a, b, z := align(x, y)
	out := z.tops.values[:len(a)]
	for i := range a {
		out[i] = a[i] - b[i]
	}
	return z.checked()
}

func multiplyFractions(x, y *fractions) *fractions {
	z := joint(x, y)
	z.tops, z.bottoms, z.scale = x.tops.times(y.tops), x.bottoms.times(y.bottoms), x.scale+y.scale
	return z.checked()
}

func divideFractions(x, y *fractions) *fractions {
	z := joint(x, y)
	z.scale = max(x.scale-y.scale, 0)
	tops, bottoms := x.tops.times(y.bottoms).shifted(max(y.scale-x.scale, 0)), y.tops.times(x.bottoms)
	z.tops = integers{values: spare(tops, integers{}), bound: tops.bound}
	z.bottoms = integers{values: spare(bottoms, integers{}), bound: max(bottoms.bound, 1)}
	for i, bottom := range bottoms.values {
		if bottom == 0 {
			z.doubt(i)
			bottom = 1
		}
		sign := bottom>>63 | 1
		z.tops.values[i], z.bottoms.values[i] = tops.values[i]*sign, bottom*sign
	}
	return z.checked()
}

func moduloOfFractions(x, y *fractions) *fractions {
	a, b, z := align(x, y)
	if z.checked() == nil || z.drifted {
		return nil
	}
	for i, divisor := range b {
		if divisor == 0 {
			z.doubt(i)
			divisor = 1
		}
		rest := a[i] % divisor
		if rest != 0 && rest^divisor < 0 {
			rest += divisor
		}
		z.tops.values[i] = rest
	}
	return z
}

// extremeFraction gives the greater of two for a sign of 1, and the lesser for -1.
func extremeFraction(sign int64) func(x, y *fractions) *fractions {
	return func(x, y *fractions) *fractions {
		a, b, z := align(x, y)
		for i := range a {
			z.tops.values[i] = sign * max(sign*a[i], sign*b[i])
		}
		return z.checked()
	}
}

// compareFractions gives, as the tops, the answer for each row's order.
func compareFractions(x, y *fractions, answers outcomes) *fractions {
	drifted := x.drifted || y.drifted
	a, b, z := align(x, y)
	for i := range a {
		order := 1
		if a[i] < b[i] {
			order = 0
		}
		if a[i] > b[i] {
			order = 2
		}
		if z.tops.values[i] = answers[order]; drifted && order == 1 {
			z.doubt(i)
		}
	}
	return z.checked()
}

func (x *fractions) abs() *fractions {
	if x == nil {
		return nil
	}
	out := spare(x.tops, integers{})
	for i, n := range x.tops.values {
		out[i] = max(n, -n)
	}
	x.tops.values, x.tops.shared = out, false
	return x
}

// round gives whole numbers: towards zero, away from it, or to the floor.
func (x *fractions) round(way arith.Rounding) *fractions {
	if x == nil || x.scale == 0 && !x.isQuotient() {
		return x
	}
	unit, bottoms := int64(math.Pow10(x.scale)), x.bottoms.values
	if x.bottoms.bound*float64(unit) > safeBound {
		return nil
	}
	out := spare(x.tops, integers{})
	var all int64
	for i, top := range x.tops.values {
		bottom := unit
		if bottoms != nil {
			bottom *= bottoms[i]
		}
		n, rest := top/bottom, top%bottom
		switch {
		case rest == 0 && x.drifted:
			x.doubt(i)
		case rest < 0 && way != arith.Down:
			n--
		case rest > 0 && way == arith.Up:
			n++
		}
		out[i], all = n, all|(n^n>>63)
	}
	return &fractions{tops: integers{values: out, bound: float64(all) + 1}, nulls: x.nulls, unsure: x.unsure}
}

// doubles gives the nearest Number to each value, which one division of two exact Numbers does.
func (x *fractions) doubles() []float64 {
	const exact, tiny = 1 << 53, 1e-6
	tops, unit := x.tops.values, math.Pow10(x.scale)
	// Each takes the place of its top, which saves a third of the memory of a short formula.
	room := spare(x.tops, integers{})
	out := unsafe.Slice((*float64)(unsafe.Pointer(unsafe.SliceData(room))), len(tops))
	if !x.isQuotient() && x.tops.bound < exact {
		for i, top := range tops {
			out[i] = float64(top) / unit
		}
		return out
	}
	// No quotient is tiny, nor has it too many digits.
	if x.isQuotient() && !x.drifted && x.tops.bound < exact && x.bottoms.bound*unit < 1/tiny {
		for i, bottom := range x.bottoms.values[:len(tops)] {
			out[i] = float64(tops[i]) / (float64(bottom) * unit)
		}
		return out
	}
	for i, top := range tops {
		bottom := unit
		if x.isQuotient() {
			bottom *= float64(x.bottoms.values[i])
		}
		out[i] = float64(top) / bottom
		// The decimals of a tiny quotient end before a Number's digits do.
		if max(top, -top) >= exact || bottom >= exact || x.isQuotient() && math.Abs(out[i]) < tiny && (top != 0 || x.drifted) {
			x.doubt(i)
		}
	}
	return out
}
