package aggregate

import (
	"math"
	"slices"
	"unsafe"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/arith"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

// cells is a state of fixed size for each group, which starts as the zero T.
type cells[T any] struct{ of []T }

func (c *cells[T]) grow(groups int) {
	if groups > len(c.of) {
		c.of = spill.GrowScattered(c.of, groups-len(c.of))[:groups]
	}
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
	sums, counts := row.NewBuilder(row.BigNumber, end-start), make([]int64, end-start)
	for n := range counts {
		t := &s.of[start+n]
		sums.Append(row.Value{Decimal: &t.sum, Valid: t.count > 0})
		counts[n] = t.count
	}
	if !s.average {
		return sums.Vector(), nil
	}
	var bad row.Faults
	averages := decimalAverages(sums.Vector(), counts, &bad)
	if len(bad) > 0 {
		return nil, bad[0].Err
	}
	return averages, nil
}

func decimalAverages(sums *row.Vector, counts []int64, bad *row.Faults) *row.Vector {
	divisors := make([]apd.Decimal, len(counts))
	for n, count := range counts {
		divisors[n].SetInt64(count)
	}
	return arith.Division{}.Divide(sums, row.Decimals(divisors, sums.Nulls()), bad)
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
