// Package arith is Kettle's arithmetic on whole columns of Integers, Numbers and BigNumbers.
//
// The operands of a kernel have one type and length, and so has its result. A null operand gives a null. A row that
// has no result, such as one that overflows, becomes null and is added to bad with no field's name.
package arith

import (
	"errors"
	"fmt"
	"math"
	"math/bits"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// Binary is a kernel with two operands.
type Binary func(a, b *row.Vector, bad *row.Faults) *row.Vector

// ErrDivisionByZero is the error of an Integer or a BigNumber that is divided by zero.
var ErrDivisionByZero = errors.New("division by zero")

// Add gives a + b.
func Add(a, b *row.Vector, bad *row.Faults) *row.Vector {
	switch a.Type() {
	case row.Number:
		x, y, sums := operands(a.Floats(), b.Floats())
		for i := range sums {
			sums[i] = x[i] + y[i]
		}
		return Floats(sums, row.NullsOf(a, b))
	case row.BigNumber:
		return eachDecimal(a, b, bad, addShort, AddDecimals)
	}
	x, y, sums := operands(a.Ints(), b.Ints())
	nulls := row.NullsOf(a, b)
	for i := range sums {
		sum := x[i] + y[i]
		if sums[i] = sum; (x[i]^sum)&(y[i]^sum) < 0 {
			refuse(&nulls, bad, i, overflow(x[i], '+', y[i]))
		}
	}
	return Ints(row.Integer, sums, nulls)
}

// Subtract gives a - b.
func Subtract(a, b *row.Vector, bad *row.Faults) *row.Vector {
	switch a.Type() {
	case row.Number:
		x, y, differences := operands(a.Floats(), b.Floats())
		for i := range differences {
			differences[i] = x[i] - y[i]
		}
		return Floats(differences, row.NullsOf(a, b))
	case row.BigNumber:
		return eachDecimal(a, b, bad, subtractShort, SubtractDecimals)
	}
	x, y, differences := operands(a.Ints(), b.Ints())
	nulls := row.NullsOf(a, b)
	for i := range differences {
		difference := x[i] - y[i]
		if differences[i] = difference; (x[i]^y[i])&(x[i]^difference) < 0 {
			refuse(&nulls, bad, i, overflow(x[i], '-', y[i]))
		}
	}
	return Ints(row.Integer, differences, nulls)
}

// Multiply gives a * b.
func Multiply(a, b *row.Vector, bad *row.Faults) *row.Vector {
	switch a.Type() {
	case row.Number:
		x, y, products := operands(a.Floats(), b.Floats())
		for i := range products {
			products[i] = x[i] * y[i]
		}
		return Floats(products, row.NullsOf(a, b))
	case row.BigNumber:
		quick := func(a, b short) short { return multiplyShort(a, b).withoutZeroFraction() }
		return eachDecimal(a, b, bad, quick, withoutZeroFraction(MultiplyDecimals))
	}
	x, y, products := operands(a.Ints(), b.Ints())
	nulls := row.NullsOf(a, b)
	for i := range products {
		high, low := bits.Mul64(uint64(x[i]), uint64(y[i]))
		// The signed product fits when its high word only extends the sign of the low one.
		if products[i] = int64(low); int64(high)-(x[i]>>63&y[i])-(y[i]>>63&x[i]) != int64(low)>>63 {
			refuse(&nulls, bad, i, overflow(x[i], '*', y[i]))
		}
	}
	return Ints(row.Integer, products, nulls)
}

// Divide gives a / b. Integers drop the fraction, and only Numbers may be divided by zero.
func (d Division) Divide(a, b *row.Vector, bad *row.Faults) *row.Vector {
	switch a.Type() {
	case row.Number:
		x, y, quotients := operands(a.Floats(), b.Floats())
		for i := range quotients {
			quotients[i] = x[i] / y[i]
		}
		return Floats(quotients, row.NullsOf(a, b))
	case row.BigNumber:
		return eachDecimal(a, b, bad, nil, d.divideDecimals)
	}
	x, y, quotients := operands(a.Ints(), b.Ints())
	nulls := row.NullsOf(a, b)
	for i := range quotients {
		switch {
		case y[i] == 0:
			refuse(&nulls, bad, i, ErrDivisionByZero)
		case x[i] == math.MinInt64 && y[i] == -1:
			refuse(&nulls, bad, i, overflow(x[i], '/', y[i]))
		default:
			quotients[i] = x[i] / y[i]
		}
	}
	return Ints(row.Integer, quotients, nulls)
}

// Remainder gives what is left of a / b, with the sign of a.
func Remainder(a, b *row.Vector, bad *row.Faults) *row.Vector {
	switch a.Type() {
	case row.Number:
		x, y, rests := operands(a.Floats(), b.Floats())
		for i := range rests {
			rests[i] = math.Mod(x[i], y[i])
		}
		return Floats(rests, row.NullsOf(a, b))
	case row.BigNumber:
		return eachDecimal(a, b, bad, nil, withoutZeroFraction(RemainderOfDecimals))
	}
	x, y, rests := operands(a.Ints(), b.Ints())
	nulls := row.NullsOf(a, b)
	for i := range rests {
		if y[i] == 0 {
			refuse(&nulls, bad, i, ErrDivisionByZero)
		} else {
			rests[i] = x[i] % y[i]
		}
	}
	return Ints(row.Integer, rests, nulls)
}

// Abs gives a without its sign.
func Abs(a *row.Vector, bad *row.Faults) *row.Vector {
	switch a.Type() {
	case row.Number:
		return MapFloats(a, math.Abs)
	case row.BigNumber:
		return eachDecimal(a, a, bad, nil, func(result, x, _ *apd.Decimal) error {
			result.Abs(x)
			return nil
		})
	}
	sizes, nulls := make([]int64, a.Len()), row.NullsOf(a)
	for i, x := range a.Ints() {
		if sizes[i] = max(x, -x); sizes[i] < 0 {
			refuse(&nulls, bad, i, fmt.Errorf("the absolute value of %d does not fit an Integer", x))
		}
	}
	return Ints(row.Integer, sizes, nulls)
}

// MapFloats gives the image of each Number.
func MapFloats(a *row.Vector, image func(float64) float64) *row.Vector {
	images := make([]float64, a.Len())
	for i, x := range a.Floats() {
		images[i] = image(x)
	}
	return Floats(images, row.NullsOf(a))
}

// Log10 is exact for the powers of ten, as Java's is.
func Log10(x float64) float64 {
	y := math.Log(x) / math.Ln10
	if nearest := math.Round(y); math.Abs(nearest) < 400 && math.Pow10(int(nearest)) == x && x > 0 {
		return nearest
	}
	return y
}

// Ints makes a vector of values that were computed without regard to nulls.
func Ints(t row.Type, values []int64, nulls row.NullSet) *row.Vector {
	return row.Ints(t, zeroAt(values, nulls.Marks()), nulls.Marks())
}

// Floats is [Ints] for Numbers.
func Floats(values []float64, nulls row.NullSet) *row.Vector {
	return row.Floats(zeroAt(values, nulls.Marks()), nulls.Marks())
}

func zeroAt[T int64 | float64](values []T, nulls []bool) []T {
	for i, null := range nulls {
		if null {
			values[i] = 0
		}
	}
	return values
}

// operands adds room for the results, and shows the compiler that all three have one length.
func operands[T int64 | float64](a, b []T) (x, y, results []T) {
	return a, b[:len(a)], make([]T, len(a))
}

// refuse notes that row i has no result, unless it is null anyway.
func refuse(nulls *row.NullSet, bad *row.Faults, i int, err error) {
	if !nulls.Has(i) {
		nulls.Set(i)
		bad.Add(i, "", err)
	}
}

func overflow(x int64, operator byte, y int64) error {
	return fmt.Errorf("%d %c %d does not fit an Integer; make the first operand a BigNumber", x, operator, y)
}
