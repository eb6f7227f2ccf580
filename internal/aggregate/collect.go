package aggregate

import (
	"errors"
	"io"
	"math"

	"github.com/gooseneck/gooseneck/internal/hashtable"
	"github.com/gooseneck/gooseneck/internal/sorter"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

// ordered collects values, on disk if need be, and gives them back group by group. Its batches are pairs: the group,
// then the value.
type ordered struct {
	*sorter.Sorter
	rest row.Batch // read from the sorter, and not yet visited
	used bool
}

// newOrdered keeps the values of a group in their order, or sorts them too when it is given their field.
func newOrdered(t *engine.Task, rules *row.Rules, by ...row.Field) *ordered {
	keys := append(row.Fields{row.NewField("", row.Integer)}, by...)
	return &ordered{Sorter: sorter.New(t, rules.Keys(keys), []int{0, 1}[:len(keys)])}
}

// pairs puts the values that are not null beside their groups.
func pairs(groups []int32, v *row.Vector, isNull func(*row.Vector, int) bool) row.Batch {
	rows, numbers := make([]int32, 0, len(groups)), make([]int64, 0, len(groups))
	for i, g := range groups {
		if !isNull(v, i) {
			rows, numbers = append(rows, int32(i)), append(numbers, int64(g))
		}
	}
	if len(rows) < len(groups) {
		v = v.Take(rows)
	}
	return row.Batch{Columns: []*row.Vector{row.Ints(row.Integer, numbers, nil), v}, Len: len(rows)}
}

func (o *ordered) add(pairs row.Batch) error {
	o.used = true
	return o.Add(pairs)
}

// visit calls use with each value of the groups before end that it has not visited yet.
func (o *ordered) visit(end int, use func(group int, v *row.Vector, i int)) error {
	for o.used {
		if o.rest.Len == 0 {
			var err error
			if o.rest, err = o.Next(); errors.Is(err, io.EOF) {
				o.reset()
				return nil
			} else if err != nil {
				return err
			}
		}
		for i, group := range o.rest.Columns[0].Ints() {
			if int(group) >= end {
				o.rest = o.rest.Slice(i, o.rest.Len)
				return nil
			}
			use(int(group), o.rest.Columns[1], i)
		}
		o.rest = row.Batch{}
	}
	return nil
}

func (o *ordered) reset() {
	o.Close()
	o.rest, o.used = row.Batch{}, false
}

type concatenation struct {
	cells[struct{}]
	*Aggregate
	values *ordered
}

func (c *concatenation) add(groups []int32, v Values) error {
	return c.values.add(pairs(groups, v.vector, (*row.Vector).IsNull))
}

func (c *concatenation) results(start, end int) (*row.Vector, error) {
	var text []byte
	spans, nulls := make([]row.Span, end-start), make([]bool, end-start)
	for n := range nulls {
		nulls[n] = c.NullForNone
	}
	tooLong := false
	err := c.values.visit(end, func(group int, v *row.Vector, i int) {
		if tooLong = tooLong || len(text)+len(c.Separator)+len(v.Text(i)) > math.MaxInt32; tooLong {
			return
		}
		span := &spans[group-start]
		if span.End > span.Start {
			text = append(text, c.Separator...)
		} else {
			span.Start = uint32(len(text))
		}
		text = append(text, v.Text(i)...)
		span.End, nulls[group-start] = uint32(len(text)), false
	})
	if tooLong {
		return nil, errors.New("the concatenations of field " + row.Quote(c.Subject.Name) + " are longer than the limit of 2 GiB")
	}
	return row.Texts(row.String, row.Freeze(text), spans, nulls), err
}

func (c *concatenation) reset() { c.values.reset() }

// percentile counts the values of each group, so that it knows which two to take when they pass in order.
type percentile struct {
	cells[int64]
	*Aggregate
	values *ordered
}

func (p *percentile) add(groups []int32, v Values) error {
	b := pairs(groups, v.vector, (*row.Vector).IsNull)
	for _, g := range b.Columns[0].Ints() {
		p.of[g]++
	}
	return p.values.add(b)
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
	for n, count := range p.of[start:end] {
		if count == 0 && p.Kind == NearestRank {
			nulls.Set(n)
		} else if count == 0 {
			values[n] = math.NaN()
		}
	}
	current := -1
	var ahead int64 // values up to the one at the rank
	var weight float64
	err := p.values.visit(end, func(group int, v *row.Vector, i int) {
		if group != current {
			current = group
			ahead, weight = p.place(float64(p.of[group]))
		}
		result := &values[group-start]
		if ahead--; ahead == 0 {
			*result = v.Floats()[i]
		} else if ahead == -1 && weight > 0 {
			*result += float64(weight * (v.Floats()[i] - *result))
		}
	})
	return row.Floats(values, nulls.Marks()), err
}

func (p *percentile) reset() {
	p.cells.reset()
	p.values.reset()
}

// distinctCounter knows the pairs of group and value by a hash table while there is room for it. Pairs that the table
// then lacks are sorted, and counted at the end.
type distinctCounter struct {
	cells[int64]
	*Aggregate
	hasher  *hashtable.Hasher
	seen    hashtable.Table
	account *spill.Account
	full    bool
	others  *ordered
	compare row.Comparer
}

func newDistinctCounter(t *engine.Task, a *Aggregate) *distinctCounter {
	exact := row.NewField("", a.Subject.Type)
	return &distinctCounter{
		Aggregate: a, hasher: hashtable.NewHasher(a.rules, row.Fields{row.NewField("", row.Integer), exact}),
		account: t.Memory().Account(), others: newOrdered(t, a.rules, exact), compare: a.rules.Comparer(exact),
	}
}

func (d *distinctCounter) add(groups []int32, v Values) error {
	b := pairs(groups, v.vector, d.rules.IsNull)
	keys := d.hasher.Hash(b)
	if d.full {
		_, missing := hashtable.Separate(d.seen.Find(keys))
		return d.others.add(b.Filter(missing))
	}
	_, added := d.seen.Insert(keys)
	for _, i := range added {
		d.of[b.Columns[0].Ints()[i]]++
	}
	d.full = d.seen.Outgrows(d.account, 0)
	return nil
}

func (d *distinctCounter) results(start, end int) (*row.Vector, error) {
	var before *row.Vector
	current, at := -1, 0
	err := d.others.visit(end, func(group int, v *row.Vector, i int) {
		if group != current || d.compare(before, at, v, i) != 0 {
			d.of[group]++
		}
		current, before, at = group, v, i
	})
	values, nulls := column(start, end, func(g int) (int64, bool) { return d.of[g], d.of[g] > 0 || !d.NullForNone })
	return row.Ints(row.Integer, values, nulls), err
}

func (d *distinctCounter) reset() {
	d.cells.reset()
	if d.seen.Reset(); d.seen.Size() > 1<<20 {
		d.seen = hashtable.Table{}
	}
	d.account.Release()
	d.others.reset()
	d.full = false
}
