package aggregate

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// percentile counts the values of each group, so that it knows which two to take. While they fit in memory it picks
// those out. Otherwise it has all sorted on disk, and takes the two as they pass.
type percentile struct {
	cells[int64]
	*Aggregate
	values collection
	// byGroup has the keys of the held values, from those of the next group whose result is due.
	byGroup []uint64
}

func newPercentile(t *engine.Task, a *Aggregate) *percentile {
	return &percentile{Aggregate: a, values: newCollection(t, a.rules, row.NewField("", row.Number))}
}

func (p *percentile) add(groups []int32, v Values) error {
	p.fetch(groups)
	b := pairs(groups, v.vector.ValuesOnly(), (*row.Vector).IsNull)
	for _, g := range b.Columns[0].Ints() {
		p.of[g]++
	}
	return p.values.add(b, 8*b.Len)
}

// place gives the rank, from 1, of the value at or below the percentile of n values, and the weight of the next one.
func (p *percentile) place(n float64) (rank int64, weight float64) {
	var position float64
	switch exact := p.Fraction * n; {
	case p.Kind == Median:
		position = (n + 1) / 2
	case p.Kind == Percentile:
		position = p.Fraction * (n + 1)
	case p.Kind == AveragedRank && exact == math.Floor(exact):
		position = exact + 0.5
	default:
		position = math.Ceil(exact)
	}
	whole, weight := math.Modf(min(max(position, 1), n))
	return int64(whole), weight
}

func (p *percentile) results(start, end int) (*row.Vector, error) {
	values, nulls := make([]float64, end-start), row.NoNulls(end-start)
	if p.values.held != nil {
		p.arrange()
	}
	for n, count := range p.of[start:end] {
		switch {
		case count == 0 && p.Kind == NearestRank:
			nulls.Set(n)
		case count == 0:
			values[n] = math.NaN()
		case p.byGroup != nil:
			values[n], p.byGroup = p.pick(p.byGroup[:count]), p.byGroup[count:]
		}
	}
	current := -1
	var ahead int64 // values up to the one at the rank
	var weight float64
	err := p.values.spilled.visit(end, func(group int, v *row.Vector, i int) {
		if group != current {
			current = group
			ahead, weight = p.place(float64(p.of[group]))
		}
		result := &values[group-start]
		if ahead--; ahead == 0 {
			*result = v.Floats()[i]
		} else if ahead == -1 && weight > 0 {
			*result = between(*result, v.Floats()[i], weight)
		}
	})
	return row.Floats(values, nulls.Marks()), err
}

// between has a conversion to forbid a fused step, which would round otherwise.
func between(low, high, weight float64) float64 { return low + float64(weight*(high-low)) }

// arrange moves the held values to byGroup.
func (p *percentile) arrange() {
	next, total := make([]int64, len(p.of)), int64(0)
	for g, count := range p.of {
		next[g], total = total, total+count
	}
	p.byGroup = make([]uint64, total)
	for _, b := range p.values.held {
		values := b.Columns[1].Floats()
		for i, g := range b.Columns[0].Ints() {
			p.byGroup[next[g]] = row.FloatKey(values[i])
			next[g]++
		}
	}
	p.values.held = nil
}

func (p *percentile) pick(keys []uint64) float64 {
	rank, weight := p.place(float64(len(keys)))
	selectNth(keys, int(rank-1))
	if weight == 0 {
		return row.FloatOfKey(keys[rank-1])
	}
	return between(row.FloatOfKey(keys[rank-1]), row.FloatOfKey(slices.Min(keys[rank:])), weight)
}

// selectNth puts the key at n where a sort would, with none greater before it and none less after it.
func selectNth(keys []uint64, n int) {
	for len(keys) > 16 {
		pivot := keys[rand.IntN(len(keys))] // at random, so that no input is slow on every run
		less := moveAhead(keys, func(key uint64) bool { return key < pivot })
		if n < less {
			keys = keys[:less]
			continue
		}
		if less == 0 { // without this, equal keys would never leave
			if less = moveAhead(keys, func(key uint64) bool { return key == pivot }); n < less {
				return
			}
		}
		keys, n = keys[less:], n-less
	}
	slices.Sort(keys)
}

// moveAhead moves the keys that pass a test before the others, with no branch to mispredict, and gives their number.
func moveAhead(keys []uint64, passes func(uint64) bool) (passed int) {
	for i, key := range keys {
		keys[i], keys[passed] = keys[passed], key
		step := 0
		if passes(key) {
			step = 1
		}
		passed += step
	}
	return passed
}

func (p *percentile) reset() {
	p.cells.reset()
	p.values.reset()
	p.byGroup = nil
}
