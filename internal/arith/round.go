package arith

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// Rounding is a way to round, numbered as Kettle's users give it.
type Rounding int64

// The ways to round. Up and Down are away from and towards zero.
const (
	HalfCeiling Rounding = iota - 1
	Up
	Down
	Ceiling
	Floor
	HalfUp
	HalfDown
	HalfEven
	Unnecessary // a value that needs rounding is an error
)

// powersOfTen holds those that are exact both as an int64 and as a float64.
var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

// awayFromZero decides for a value that needs rounding. half compares what is cut off with half a unit.
func (r Rounding) awayFromZero(negative bool, half int, odd bool) bool {
	switch r {
	case Up:
		return true
	case Ceiling:
		return !negative
	case Floor:
		return negative
	case HalfCeiling:
		return half > 0 || half == 0 && !negative
	case HalfUp:
		return half >= 0
	case HalfDown:
		return half > 0
	case HalfEven:
		return half > 0 || half == 0 && odd
	}
	return false
}

// Round rounds each value to its number of decimals, in its way; both are vectors of Integers. A Number is rounded as
// the decimal that it is written as, so 1.005 can become 1.01.
func Round(a, places, ways *row.Vector, bad *row.Faults) *row.Vector {
	nulls, digits, modes := row.NullsOf(a, places, ways), places.Ints(), ways.Ints()
	for i, mode := range modes {
		if Rounding(mode) < HalfCeiling || Rounding(mode) > Unnecessary {
			refuse(&nulls, bad, i, fmt.Errorf("%d is not a way to round; those are -1 to 7", mode))
		} else if digits[i] > mask.MaxDecimalDigits || digits[i] < -mask.MaxDecimalDigits {
			refuse(&nulls, bad, i, errTooManyDigits())
		}
	}
	switch a.Type() {
	case row.Number:
		rounded := roundEach(a.Floats(), digits, modes, &nulls, bad, roundFloat)
		return Floats(rounded, nulls)
	case row.Integer:
		rounded := roundEach(a.Ints(), digits, modes, &nulls, bad, roundInt)
		return Ints(row.Integer, rounded, nulls)
	}
	values, rounded := a.Decimals(), make([]apd.Decimal, a.Len())
	for i := range rounded {
		if result := &rounded[i]; !nulls.Has(i) {
			if err := Settle(result, roundDecimal(result.Set(&values[i]), digits[i], Rounding(modes[i]))); err != nil {
				refuse(&nulls, bad, i, err)
			}
		}
	}
	return row.Decimals(rounded, nulls.Marks())
}

func roundEach[T int64 | float64](
	values []T, places, modes []int64, nulls *row.NullSet, bad *row.Faults, round func(T, int64, Rounding) (T, error),
) []T {
	rounded := make([]T, len(values))
	for i, x := range values {
		if nulls.Has(i) {
			continue
		}
		var err error
		if rounded[i], err = round(x, places[i], Rounding(modes[i])); err != nil {
			refuse(nulls, bad, i, err)
		}
	}
	return rounded
}

func roundDecimal(d *apd.Decimal, places int64, mode Rounding) error {
	if exact := Rescale(d, int32(-places), mode); !exact && mode == Unnecessary {
		return errors.New("the value needs rounding, which way 7 forbids")
	}
	d.Negative = d.Negative && d.Coeff.Sign() != 0
	return nil
}

func roundInt(x, places int64, mode Rounding) (int64, error) {
	if places >= 0 {
		return x, nil
	}
	var d apd.Decimal
	if err := roundDecimal(d.SetInt64(x), places, mode); err != nil {
		return 0, err
	}
	rounded, err := d.Int64()
	if err != nil {
		return 0, fmt.Errorf("%d, when rounded, does not fit an Integer", x)
	}
	return rounded, nil
}

func roundFloat(x float64, places int64, mode Rounding) (float64, error) {
	if size := math.Abs(x); uint64(places) < uint64(len(powersOfTen)) && size*powersOfTen[places] < 1e14 && mode != Unnecessary {
		return roundShort(x, powersOfTen[places], mode), nil
	}
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return x, nil
	}
	d, err := row.FloatToDecimal(x)
	if err == nil {
		err = roundDecimal(d, places, mode)
	}
	if err != nil {
		return 0, err
	}
	return d.Float64()
}

// roundShort needs no digits: a decimal of up to 15 of them is the text of just the float64 that is nearest to it, and
// dividing two exact numbers gives that one.
func roundShort(x, scale float64, mode Rounding) float64 {
	size := math.Abs(x)
	units := math.Floor(size*scale + 0.5)
	// The product is off by less than 0.02, so only a value near a half needs a closer look to find its nearest unit.
	isPlain := (mode == HalfCeiling || mode >= HalfUp) && math.Abs(size*scale-units) < 0.47
	if !isPlain && units/scale != size {
		if units/scale > size {
			units--
		}
		if mode.awayFromZero(x < 0, cmp.Compare(size, (units+0.5)/scale), int64(units)&1 == 1) {
			units++
		}
	}
	if units == 0 {
		return 0
	}
	return math.Copysign(units/scale, x)
}

// RoundFloat rounds one Number as [Round] does, to a number of decimals that is not negative.
func RoundFloat(x float64, places int, mode Rounding) float64 {
	const mostPlaces = 340 // no float64 has digits beyond
	if rounded, err := roundFloat(x, int64(min(places, mostPlaces)), mode); err == nil {
		return rounded
	}
	return x
}
