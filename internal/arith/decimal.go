package arith

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// Division says how BigNumbers are divided. The zero value gives the exact quotient where that ends, and else 34 digits.
type Division struct {
	Digits   uint32      // significant digits to round every quotient to
	Rounding apd.Rounder // how to round to Digits; empty is half to even
}

const endlessDigits = 34

// DecimalOperation sets result to what x and y give.
type DecimalOperation func(result, x, y *apd.Decimal) error

// eachDecimal applies an operation, by way of any quick form of it where that fits.
func eachDecimal(a, b *row.Vector, bad *row.Faults, quick func(a, b short) short, operate DecimalOperation) *row.Vector {
	x, y, nulls := a.Decimals(), b.Decimals(), row.NullsOf(a, b)
	results := make([]apd.Decimal, len(x))
	for i := range results {
		if result := &results[i]; !nulls.Has(i) && (quick == nil || !quick(shortOf(&x[i]), shortOf(&y[i])).store(result)) {
			if err := Settle(result, operate(result, &x[i], &y[i])); err != nil {
				refuse(&nulls, bad, i, err)
			}
		}
	}
	return row.Decimals(results, nulls.Marks())
}

// Settle takes the outcome of computing d, and gives that or the error of having too many digits. After an error d is 0.
func Settle(d *apd.Decimal, err error) error {
	// Three digits take ten bits.
	if err == nil && max(d.Coeff.BitLen()*3/10+int(d.Exponent), -int(d.Exponent)) > mask.MaxDecimalDigits {
		err = errTooManyDigits()
	}
	if err != nil {
		d.SetInt64(0)
	}
	d.Negative = d.Negative && d.Coeff.Sign() != 0 // Java has no minus zero
	return err
}

func errTooManyDigits() error {
	return fmt.Errorf("the number has digits more than %d places from its point", mask.MaxDecimalDigits)
}

// AddDecimals sets result, which may be x or y, to the exact sum.
func AddDecimals(result, x, y *apd.Decimal) (err error) {
	if !addShort(shortOf(x), shortOf(y)).store(result) {
		_, err = apd.BaseContext.Add(result, x, y)
	}
	return err
}

// SubtractDecimals is [AddDecimals] for the difference.
func SubtractDecimals(result, x, y *apd.Decimal) (err error) {
	if !subtractShort(shortOf(x), shortOf(y)).store(result) {
		_, err = apd.BaseContext.Sub(result, x, y)
	}
	return err
}

// MultiplyDecimals is [AddDecimals] for the product.
func MultiplyDecimals(result, x, y *apd.Decimal) (err error) {
	if !multiplyShort(shortOf(x), shortOf(y)).store(result) {
		_, err = apd.BaseContext.Mul(result, x, y)
	}
	return err
}

// RemainderOfDecimals sets result to what is left of x / y, with the sign of x.
func RemainderOfDecimals(result, x, y *apd.Decimal) error {
	if y.IsZero() {
		return ErrDivisionByZero
	}
	var divisor apd.Decimal
	exponent := min(x.Exponent, y.Exponent)
	Rescale(result.Set(x), exponent, Down)
	Rescale(divisor.Set(y), exponent, Down)
	result.Coeff.Rem(&result.Coeff, &divisor.Coeff)
	return nil
}

func (d Division) divideDecimals(result, x, y *apd.Decimal) error {
	if y.IsZero() {
		return ErrDivisionByZero
	}
	if d == (Division{}) && divideShort(result, x, y) {
		return nil
	}
	return d.divideLong(result, x, y)
}

func (d Division) divideLong(result, x, y *apd.Decimal) error {
	context := apd.BaseContext
	context.Precision, context.Rounding = cmp.Or(d.Digits, endlessDigits), cmp.Or(d.Rounding, apd.RoundHalfEven)
	condition, err := context.Quo(result, x, y)
	// Each factor 2 or 5 of the divisor adds at most one digit to a quotient that ends.
	if most := uint32(x.NumDigits()) + uint32(y.Coeff.BitLen()); condition.Inexact() && d.Digits == 0 && most > endlessDigits {
		var whole apd.Decimal
		context.Precision = most
		if longer, err := context.Quo(&whole, x, y); err == nil && !longer.Inexact() {
			result.Set(&whole)
			condition = longer
		}
	}
	if err != nil {
		return err
	}
	if !condition.Inexact() {
		result.Reduce(result)
		Rescale(result, min(result.Exponent, x.Exponent-y.Exponent), Down)
	}
	dropZeroFraction(result)
	return nil
}

// withoutZeroFraction gives an operation whose result goes through dropZeroFraction.
func withoutZeroFraction(operate DecimalOperation) DecimalOperation {
	return func(result, x, y *apd.Decimal) error {
		err := operate(result, x, y)
		dropZeroFraction(result)
		return err
	}
}

// dropZeroFraction turns 6.00 into 6 and leaves 6.50 alone, as Kettle does after multiplying and dividing.
func dropZeroFraction(d *apd.Decimal) {
	if d.Exponent == 0 || d.Exponent < 0 && d.Coeff.Bit(0) == 1 {
		return
	}
	var whole apd.Decimal
	if Rescale(whole.Set(d), 0, Down) {
		d.Set(&whole)
	}
}

// Rescale gives d an exponent, and reports whether that kept its value.
func Rescale(d *apd.Decimal, exponent int32, mode Rounding) (exact bool) {
	if d.Exponent == exponent {
		return true
	} else if exact, ok := roundShortDecimal(d, exponent, mode); ok {
		return exact
	}
	return rescaleLong(d, exponent, mode)
}

func rescaleLong(d *apd.Decimal, exponent int32, mode Rounding) (exact bool) {
	shift := int64(d.Exponent) - int64(exponent)
	d.Exponent = exponent
	var unit, rest apd.BigInt
	setPowerOfTen(&unit, max(shift, -shift))
	if shift >= 0 {
		d.Coeff.Mul(&d.Coeff, &unit)
		return true
	}
	d.Coeff.QuoRem(&d.Coeff, &unit, &rest)
	if rest.Sign() == 0 {
		return true
	}
	if mode.awayFromZero(d.Negative, rest.Add(&rest, &rest).Cmp(&unit), d.Coeff.Bit(0) == 1) {
		d.Coeff.Add(&d.Coeff, unit.SetInt64(1))
	}
	return false
}

func setPowerOfTen(z *apd.BigInt, n int64) {
	switch {
	case n < int64(len(powersOfTen)):
		z.SetInt64(powerOfTen(int32(n)))
	case n < int64(len(largePowersOfTen())):
		z.Set(&largePowersOfTen()[n])
	default:
		z.Exp(apd.NewBigInt(10), apd.NewBigInt(n), nil)
	}
}

// largePowersOfTen holds those that dividing needs for each row.
var largePowersOfTen = sync.OnceValue(func() []apd.BigInt {
	powers := make([]apd.BigInt, 100)
	powers[0].SetInt64(1)
	for n := 1; n < len(powers); n++ {
		powers[n].Mul(&powers[n-1], apd.NewBigInt(10))
	}
	return powers
})
