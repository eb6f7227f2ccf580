package row

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/mask"
)

// numericConverter converts between types that are held as numbers.
func numericConverter(field string, from, to Type) Converter {
	switch {
	case from == to:
		return func(v *Vector, _ *Faults) *Vector { return v }
	case from == Number:
		return fromFloats(field, to)
	case from == BigNumber:
		return fromDecimals(field, to)
	case to == Number:
		return eachNumber(field, (*Vector).Ints, Floats, func(x *float64, n *int64) error { *x = float64(*n); return nil })
	case to == BigNumber:
		return eachNumber(field, (*Vector).Ints, Decimals, func(d *apd.Decimal, n *int64) error { SetDecimal(d, *n, 0); return nil })
	case to == Boolean:
		return eachNumber(field, (*Vector).Ints, intsOf(to), func(truth, n *int64) error { *truth = bit(*n != 0); return nil })
	default:
		return func(v *Vector, _ *Faults) *Vector { return Ints(to, v.Ints(), v.nulls) }
	}
}

func fromFloats(field string, to Type) Converter {
	if to == BigNumber {
		return eachNumber(field, (*Vector).Floats, Decimals, func(d *apd.Decimal, x *float64) error { return SetFloat(d, *x) })
	}
	return eachNumber(field, (*Vector).Floats, intsOf(to), func(n *int64, x *float64) (err error) {
		switch to {
		case Boolean:
			*n = bit(math.Abs(*x) >= 1)
		case Integer:
			*n, err = FloatToInt(RoundHalfUp(*x))
		default:
			*n, err = FloatToInt(*x)
		}
		return err
	})
}

func fromDecimals(field string, to Type) Converter {
	switch to {
	case Number:
		return eachNumber(field, (*Vector).Decimals, Floats, decimalToFloat)
	case Boolean:
		return eachNumber(field, (*Vector).Decimals, intsOf(to), func(truth *int64, d *apd.Decimal) error { *truth = bit(!d.IsZero()); return nil })
	default:
		return eachNumber(field, (*Vector).Decimals, intsOf(to), decimalToInt)
	}
}

func intsOf(t Type) func([]int64, []bool) *Vector {
	return func(values []int64, nulls []bool) *Vector { return Ints(t, values, nulls) }
}

func eachNumber[From, To any](field string, valuesOf func(*Vector) []From, vector func([]To, []bool) *Vector, convert func(*To, *From) error) Converter {
	return func(v *Vector, bad *Faults) *Vector {
		from, to, nulls := valuesOf(v), make([]To, v.len), NullsOf(v)
		for i := range from {
			if v.IsNull(i) {
				continue
			}
			if err := convert(&to[i], &from[i]); err != nil {
				bad.Add(i, field, err)
				nulls.Set(i)
			}
		}
		return vector(to, nulls.Marks())
	}
}

// isShort reports whether the coefficient of d, and the power of ten that divides it, are exact as Numbers.
func isShort(d *apd.Decimal) bool {
	return d.Form == apd.Finite && d.Exponent <= 0 && d.Exponent >= -18 && d.Coeff.IsUint64() && d.Coeff.Uint64() < 1<<53
}

func decimalToFloat(x *float64, d *apd.Decimal) error {
	if isShort(d) {
		if *x = float64(d.Coeff.Uint64()) / math.Pow10(int(-d.Exponent)); d.Negative { // it rounds just once
			*x = -*x
		}
		return nil
	}
	converted, err := d.Float64()
	if err != nil {
		return fmt.Errorf("%s is too large for a Number", d)
	}
	*x = converted
	return nil
}

func decimalToInt(n *int64, d *apd.Decimal) error {
	if isShort(d) {
		if *n = int64(d.Coeff.Uint64()) / int64(math.Pow10(int(-d.Exponent))); d.Negative {
			*n = -*n
		}
		return nil
	}
	var whole apd.Decimal
	d.Modf(&whole, nil)
	converted, err := whole.Int64()
	if err != nil {
		return fmt.Errorf("%s does not fit an Integer", d)
	}
	*n = converted
	return nil
}

// RoundHalfUp rounds as Java's Math.round does: halves go towards plus infinity.
func RoundHalfUp(x float64) float64 {
	floor := math.Floor(x)
	if x-floor >= 0.5 {
		return floor + 1
	}
	return floor
}

// FloatToInt cuts off the fraction of x. It is an error if the rest does not fit an Integer.
func FloatToInt(x float64) (int64, error) {
	if x >= -0x1p63 && x < 0x1p63 {
		return int64(x), nil
	}
	return 0, fmt.Errorf("%s does not fit an Integer", mask.AppendJavaDouble(nil, x))
}

// FloatToDecimal gives the shortest decimal that reads back as x, with Java's scale: 2 becomes 2.0.
func FloatToDecimal(x float64) (*apd.Decimal, error) {
	d := new(apd.Decimal)
	if err := SetFloat(d, x); err != nil {
		return nil, err
	}
	return d, nil
}

// SetFloat is [FloatToDecimal] into a decimal of the caller's.
func SetFloat(d *apd.Decimal, x float64) error {
	if cents := math.RoundToEven(x * 100); math.Abs(x) < 1e7 && cents/100 == x { // as most amounts are
		coefficient, exponent := int64(cents), int32(-2)
		if coefficient%10 == 0 {
			coefficient, exponent = coefficient/10, -1
		}
		SetDecimal(d, coefficient, exponent)
		return nil
	}
	var buffer [64]byte
	text := mask.AppendJavaDouble(buffer[:0], math.Abs(x))
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return fmt.Errorf("%s is not a BigNumber", mask.AppendJavaDouble(nil, x))
	}
	digits, power, _ := bytes.Cut(text, []byte("E"))
	var coefficient int64 // of 18 digits at most
	var exponent int
	if len(power) > 0 {
		exponent, _ = strconv.Atoi(string(power))
	}
	for i, c := range digits {
		if c == '.' {
			exponent -= len(digits) - i - 1
		} else {
			coefficient = coefficient*10 + int64(c-'0')
		}
	}
	SetDecimal(d, coefficient, int32(exponent))
	d.Negative = x < 0
	return nil
}
