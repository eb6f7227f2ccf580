package aggregate

import (
	"math"
	"slices"
	"unsafe"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// cells is a state of fixed size for each group, which starts as the zero T.
type cells[T any] struct{ of []T }

func (c *cells[T]) grow(groups int) {
	if groups > cap(c.of) {
		c.of = slices.Grow(c.of, max(groups, 2*cap(c.of))-len(c.of))
	}
	c.of = c.of[:max(groups, len(c.of))]
}

func (c *cells[T]) reset() {
	clear(c.of)
	c.of = c.of[:0]
}

func (c *cells[T]) size() int {
	var one T
	return cap(c.of) * int(unsafe.Sizeof(one))
}

// column makes the values of a vector, and its nulls, of the cells of some groups.
func column[T, V any](groups []T, result func(*T) (value V, ok bool)) ([]V, []bool) {
	values, nulls := make([]V, len(groups)), row.NoNulls(len(groups))
	for n := range groups {
		if value, ok := result(&groups[n]); ok {
			values[n] = value
		} else {
			nulls.Set(n)
		}
	}
	return values, nulls.Marks()
}

// nothing gives a null for every group.
type nothing struct {
	cells[struct{}]
	typ row.Type
}

func (*nothing) add([]int32, Values) error { return nil }

func (n *nothing) results(start, end int) (*row.Vector, error) {
	return row.Repeat(n.typ, row.Value{}, end-start), nil
}

// counter counts values or, when it is given none, rows.
type counter struct {
	cells[int64]
	rules *row.Rules
}

func (c *counter) add(groups []int32, v Values) error {
	counts := c.of
	if v.vector == nil || v.vector.Nulls() == nil && v.vector.Type() != row.String {
		for _, g := range groups {
			counts[g]++
		}
		return nil
	}
	for i, g := range groups {
		if !c.rules.IsNull(v.vector, i) {
			counts[g]++
		}
	}
	return nil
}

func (c *counter) results(start, end int) (*row.Vector, error) {
	return row.Ints(row.Integer, slices.Clone(c.of[start:end]), nil), nil
}

type total[T any] struct {
	sum   T
	count int64
}

type integerSum struct {
	cells[total[int64]]
	average bool
}

// addIntegers reports whether the sum fits.
func addIntegers(a, b int64) (sum int64, ok bool) {
	sum = a + b
	return sum, (sum^a)&(sum^b) >= 0
}

func (s *integerSum) add(groups []int32, v Values) error {
	totals, nulls := s.of, v.vector.Nulls()
	for i, n := range v.vector.Ints() {
		if nulls != nil && nulls[i] {
			continue
		}
		t := &totals[groups[i]]
		sum, ok := addIntegers(t.sum, n)
		if !ok {
			return overflow(i)
		}
		t.sum, t.count = sum, t.count+1
	}
	return nil
}

func (s *integerSum) results(start, end int) (*row.Vector, error) {
	values, nulls := column(s.of[start:end], func(t *total[int64]) (int64, bool) {
		if s.average && t.count > 0 {
			return t.sum / t.count, true
		}
		return t.sum, t.count > 0
	})
	return row.Ints(row.Integer, values, nulls), nil
}

type numberSum struct {
	cells[total[float64]]
	average bool
}

func (s *numberSum) add(groups []int32, v Values) error {
	totals, nulls := s.of, v.vector.Nulls()
	for i, x := range v.vector.Floats() {
		if nulls == nil || !nulls[i] {
			t := &totals[groups[i]]
			t.sum, t.count = t.sum+x, t.count+1
		}
	}
	return nil
}

func (s *numberSum) results(start, end int) (*row.Vector, error) {
	return row.Floats(column(s.of[start:end], func(t *total[float64]) (float64, bool) {
		if s.average {
			return t.sum / float64(t.count), t.count > 0
		}
		return t.sum, t.count > 0
	})), nil
}

type decimalSum struct {
	cells[total[apd.Decimal]]
	average bool
}

func (s *decimalSum) add(groups []int32, v Values) error {
	values := v.vector.Decimals()
	for i, g := range groups {
		if v.vector.IsNull(i) {
			continue
		}
		if err := addDecimal(&s.of[g], &values[i]); err != nil {
			return err
		}
	}
	return nil
}

func addDecimal(t *total[apd.Decimal], d *apd.Decimal) error {
	if t.count++; t.count == 1 {
		t.sum.Set(d)
		return nil
	}
	_, err := apd.BaseContext.Add(&t.sum, &t.sum, d)
	return err
}

func (s *decimalSum) results(start, end int) (*row.Vector, error) {
	out := row.NewBuilder(row.BigNumber, end-start)
	for g := start; g < end; g++ {
		value, err := decimalResult(&s.of[g], s.average)
		if err != nil {
			return nil, err
		}
		out.Append(value)
	}
	return out.Vector(), nil
}

func decimalResult(t *total[apd.Decimal], average bool) (row.Value, error) {
	switch {
	case t.count == 0:
		return row.Value{}, nil
	case !average:
		return row.Decimal(&t.sum), nil
	}
	mean, err := divide(&t.sum, t.count)
	return row.Decimal(mean), err
}

// divide divides as Kettle does: exactly where the quotient ends, and else to 34 digits.
func divide(sum *apd.Decimal, count int64) (*apd.Decimal, error) {
	quotient, divisor := new(apd.Decimal), apd.New(count, 0)
	const longestEnding = 64 // digits that dividing by an int64 can add to a quotient that ends
	context := apd.BaseContext.WithPrecision(uint32(sum.NumDigits()) + longestEnding)
	context.Rounding = apd.RoundHalfEven
	condition, err := context.Quo(quotient, sum, divisor)
	if condition.Inexact() {
		context.Precision = 34
		_, err = context.Quo(quotient, sum, divisor)
		return quotient, err
	}
	quotient.Reduce(quotient)
	if err == nil && (quotient.Exponent >= 0 || quotient.Exponent > sum.Exponent) {
		exponent := sum.Exponent
		if quotient.Exponent >= 0 {
			exponent = 0
		}
		_, err = apd.BaseContext.WithPrecision(context.Precision+uint32(max(quotient.Exponent, 0))).Quantize(quotient, quotient, exponent)
	}
	return quotient, err
}

// deviation follows Welford's method, which keeps its accuracy for values that are large and close together.
type deviation struct {
	cells[spread]
	sample bool
}

type spread struct{ count, mean, squares float64 }

func (d *deviation) add(groups []int32, v Values) error {
	for i, x := range v.vector.Floats() {
		if v.vector.IsNull(i) {
			continue
		}
		s := &d.of[groups[i]]
		s.count++
		delta := x - s.mean
		s.mean += delta / s.count
		s.squares += float64(delta * (x - s.mean)) // the conversion forbids a fused step, which would round otherwise
	}
	return nil
}

func (d *deviation) results(start, end int) (*row.Vector, error) {
	return row.Floats(column(d.of[start:end], func(s *spread) (float64, bool) {
		if d.sample {
			return math.Sqrt(s.squares / (s.count - 1)), s.count > 0
		}
		return math.Sqrt(s.squares / s.count), s.count > 0
	})), nil
}
