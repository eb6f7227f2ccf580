package aggregate

import (
	"math"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/arith"
	"github.com/gooseneck/gooseneck/pkg/row"
)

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
	field
	rules *row.Rules
}

func (c *counter) add(groups []int32, v Values) error {
	words, stride, at := c.words, c.stride, c.at
	if v.vector == nil || v.vector.Nulls() == nil && v.vector.Type() != row.String {
		for _, g := range groups {
			words[int(g)*stride+at]++
		}
		return nil
	}
	for i, g := range groups {
		if !c.rules.IsNull(v.vector, i) {
			words[int(g)*stride+at]++
		}
	}
	return nil
}

func (c *counter) results(start, end int) (*row.Vector, error) {
	counts, _ := column(start, end, func(g int) (int64, bool) { return int64(c.word(g)), true })
	return row.Ints(row.Integer, counts, nil), nil
}

// wordSum adds Integers or Numbers.
type wordSum struct {
	field
	typ      row.Type
	hasValue flag
	count    *counter // nil unless it gives the average
}

func newWordSum(a *Aggregate, r *records) *wordSum {
	s := &wordSum{field: r.newField(), typ: a.Type, hasValue: r.newFlag()}
	if a.Kind == Average {
		s.count = &counter{r.newField(), a.rules}
	}
	return s
}

// addIntegers reports whether the sum fits.
func addIntegers(a, b int64) (sum int64, ok bool) {
	sum = a + b
	return sum, (sum^a)&(sum^b) >= 0
}

func (s *wordSum) add(groups []int32, v Values) error {
	words, stride, at, hasValue, nulls := s.words, s.stride, s.at, s.hasValue, v.vector.Nulls()
	for i, n := range v.vector.Ints() {
		if record := int(groups[i]) * stride; nulls == nil || !nulls[i] {
			sum, ok := addIntegers(int64(words[record+at]), n)
			if !ok {
				return overflow(i)
			}
			words[record+at] = uint64(sum)
			words[record+hasValue.at] |= hasValue.bit
		}
	}
	for i, x := range v.vector.Floats() {
		if record := int(groups[i]) * stride; nulls == nil || !nulls[i] {
			words[record+at] = math.Float64bits(math.Float64frombits(words[record+at]) + x)
			words[record+hasValue.at] |= hasValue.bit
		}
	}
	if s.count != nil {
		return s.count.add(groups, v)
	}
	return nil
}

func (s *wordSum) results(start, end int) (*row.Vector, error) {
	divisor := func(g int) int64 {
		if s.count == nil {
			return 1
		}
		return max(int64(s.count.word(g)), 1)
	}
	if s.typ == row.Number {
		return row.Floats(column(start, end, func(g int) (float64, bool) {
			return math.Float64frombits(s.word(g)) / float64(divisor(g)), s.has(g, s.hasValue)
		})), nil
	}
	values, nulls := column(start, end, func(g int) (int64, bool) { return int64(s.word(g)) / divisor(g), s.has(g, s.hasValue) })
	return row.Ints(row.Integer, values, nulls), nil
}

func (s *wordSum) size() int {
	if s.count != nil {
		return s.field.size() + s.count.size()
	}
	return s.field.size()
}

type total struct {
	sum   apd.Decimal
	count int64
}

type decimalSum struct {
	cells[total]
	average bool
}

func (s *decimalSum) add(groups []int32, v Values) error {
	s.fetch(groups)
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

func addDecimal(t *total, d *apd.Decimal) error {
	if t.count++; t.count == 1 {
		t.sum.Set(d)
		return nil
	}
	return arith.AddDecimals(&t.sum, &t.sum, d)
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
	d.fetch(groups)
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
	return row.Floats(column(start, end, func(g int) (float64, bool) {
		s := &d.of[g]
		if d.sample {
			return math.Sqrt(s.squares / (s.count - 1)), s.count > 0
		}
		return math.Sqrt(s.squares / s.count), s.count > 0
	})), nil
}
