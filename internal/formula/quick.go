package formula

import (
	"math"
	"slices"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// maxReadScale is the most decimals of a value that is taken as a fraction. One with more would leave the rest of its
// column no room to be multiplied.
const maxReadScale = 8

// fractions gives the way to evaluate a numeric expression as fractions.
func (e *expr) fractions() func(frame) *fractions {
	var one *fractions
	if e.isConstant {
		one = readFractions(e.first())
	}
	switch {
	case one != nil && one.nulls == nil && one.unsure == nil:
		return repeating(func(rows int) *fractions {
			return &fractions{tops: integers{slices.Repeat(one.tops.values, rows), one.tops.bound, true}, scale: one.scale}
		}, func(x *fractions, rows int) *fractions {
			return &fractions{tops: integers{x.tops.values[:rows], x.tops.bound, true}, scale: x.scale}
		})
	case e.quick != nil:
		return e.quick
	case len(e.branches) == 2:
		no, yes := e.branches[0].fractions(), e.branches[1].fractions()
		return func(f frame) *fractions { return chooseFractions(e.selector.eval(f), no(f), yes(f)) }
	case e.branches != nil:
		e = e.as(decimal)
	}
	return func(f frame) *fractions { return readFractions(e.eval(f)) }
}

func chooseFractions(picks values, no, yes *fractions) *fractions {
	if no == nil || yes == nil {
		return nil
	}
	sides := [2]*fractions{no, yes}
	a, b, z := align(no, yes)
	nulls, unsure := row.NullsOf(picks.Vector), row.NoNulls(len(a))
	for i, pick := range picks.Ints() {
		top, side := a[i], sides[pick]
		if pick == 1 {
			top = b[i]
		}
		if z.tops.values[i] = top; side.nulls != nil && side.nulls[i] {
			nulls.Set(i)
		}
		if side.unsure != nil && side.unsure[i] || picks.cause(i) != nil {
			unsure.Set(i)
		}
	}
	z.nulls, z.unsure = nulls.Marks(), unsure.Marks()
	return z.checked()
}

func readFractions(v values) *fractions {
	x := &fractions{nulls: v.Nulls()}
	switch v.Type() {
	case row.Integer, row.Boolean:
		var all int64
		for _, n := range v.Ints() {
			all |= n ^ n>>63
		}
		x.tops = integers{v.Ints(), float64(all) + 1, true}
	case row.Number:
		x.readDoubles(v.Floats())
	case row.BigNumber:
		x.readDecimals(v.Decimals())
	default:
		x.tops.values = make([]int64, v.Len())
	}
	for i, cause := range v.causes {
		if cause != nil {
			if x.unsure == nil {
				x.unsure = make([]bool, v.Len())
			}
			x.unsure[i] = true
		}
	}
	return x.checked()
}

// scaled gives the digits of the decimal that a Number is written as, if those are at most 15 and end at the unit.
// No two such decimals are the same Number.
func scaled(value, unit float64) (int64, bool) {
	const rounder = 0x1.8p52 // adding it leaves no bits for a fraction
	digits := value*unit + rounder
	top := int64(math.Float64bits(digits) - math.Float64bits(rounder))
	return top, (digits-rounder)/unit == value && uint64(top+1e15) < 2e15
}

// readDoubles starts again whenever a value needs more decimals than those before it, which is mostly early on.
func (x *fractions) readDoubles(doubles []float64) {
	x.tops.values = make([]int64, len(doubles))
	var all int64
	for i := 0; ; {
		read, bits := readScaled(x.tops.values[i:], doubles[i:], math.Pow10(x.scale))
		if i, all = i+read, all|bits; i == len(doubles) {
			break
		}
		scale := x.scale + 1
		for ; scale <= maxReadScale; scale++ {
			if _, fits := scaled(doubles[i], math.Pow10(scale)); fits {
				break
			}
		}
		if scale <= maxReadScale {
			i, all, x.scale, x.unsure = 0, 0, scale, nil
		} else {
			x.doubt(i)
			x.tops.values[i] = 0
			i++
		}
	}
	x.tops.bound = float64(all) + 1
}

// readScaled reads up to the first value that does not fit. It gives how many it read, and all their bits.
func readScaled(tops []int64, doubles []float64, unit float64) (read int, all int64) {
	tops = tops[:len(doubles)]
	for i, value := range doubles {
		top, fits := scaled(value, unit)
		if !fits {
			return i, all
		}
		tops[i], all = top, all|(top^top>>63)
	}
	return len(doubles), all
}

func (x *fractions) readDecimals(decimals []apd.Decimal) {
	x.tops.values = make([]int64, len(decimals))
	for i := range decimals {
		if scale := -int(decimals[i].Exponent); scale <= maxReadScale {
			x.scale = max(x.scale, scale)
		}
	}
	for i := range decimals {
		d := &decimals[i]
		shift := x.scale + int(d.Exponent)
		unit := math.Pow10(shift)
		size := float64(d.Coeff.Int64()) * unit
		if shift < 0 || shift > maxScale || !d.Coeff.IsInt64() || size > safeBound {
			x.doubt(i)
			continue
		}
		x.tops.values[i], x.tops.bound = d.Coeff.Int64()*int64(unit)*int64(d.Sign()), max(x.tops.bound, size)
	}
}

// hastened gives the values of slow by way of fractions, which finish turns into them, wherever those are sure.
func hastened(slow *expr, quick func(frame) *fractions, finish func(*fractions) *row.Vector) *expr {
	return derive(slow.kind, func(f frame) values {
		if f.way != byFractions {
			return slow.eval(f)
		}
		x := quick(f)
		if x == nil {
			return slow.eval(frame{f.Batch, byEstimates})
		}
		v := finish(x)
		return redo(v, x.unsure, slow, frame{f.Batch, byEstimates})
	}, slow)
}

// redo replaces the unsure rows of v by their values of slow.
func redo(v *row.Vector, unsure []bool, slow *expr, f frame) values {
	out := values{Vector: v}
	if unsure == nil {
		return out
	}
	rows, picks := make([]int32, 0, f.Len), make([]int32, f.Len)
	for i := range picks {
		if picks[i] = -1; unsure[i] {
			picks[i], rows = int32(len(rows)), append(rows, int32(i))
		}
	}
	redone := slow.eval(frame{f.Filter(rows), f.way})
	for n, cause := range redone.causes {
		out.blame(int(rows[n]), cause, f.Len)
	}
	out.Vector = v.Overlay(redone.Vector, picks)
	return out
}

// wholes gives the finish of fractions that are whole.
func wholes(t row.Type) func(*fractions) *row.Vector {
	return func(x *fractions) *row.Vector { return row.Ints(t, x.withZeroNulls().tops.values, x.nulls) }
}

func nearestDoubles(x *fractions) *row.Vector {
	return row.Floats(x.withZeroNulls().doubles(), x.nulls)
}

func wholeTexts(x *fractions) *row.Vector {
	return row.Formatter(row.AppendPlain).Format(wholes(row.Integer)(x))
}

// withZeroNulls puts zero in each null, as vectors have it, with no branch that nulls at random would make costly.
func (x *fractions) withZeroNulls() *fractions {
	if x.nulls == nil {
		return x
	}
	tops, out := x.tops.values[:len(x.nulls)], spare(x.tops, integers{})[:len(x.nulls)]
	for i, null := range x.nulls {
		var one int64
		if null {
			one = 1
		}
		out[i] = tops[i] & (one - 1)
	}
	x.tops.values, x.tops.shared = out, false
	return x
}
