package aggregate

import (
	"slices"

	"github.com/gooseneck/gooseneck/internal/hashtable"
	"github.com/gooseneck/gooseneck/internal/partition"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// SuitHashing reports whether the aggregates convert no value, so that the order in which they meet bad ones cannot matter.
func SuitHashing(list []*Aggregate) bool {
	return !slices.ContainsFunc(list, func(a *Aggregate) bool { return a.convert != nil && !a.Subject.Type.IsNumeric() })
}

// aggregateUnsorted gives use the stretches that it would get if the rows were sorted, without their rows.
func (r *Runs) aggregateUnsorted(t *engine.Task, source partition.Source, set *Set, values func(row.Batch, *row.Faults) []Values, use Use) error {
	h := &Hashed{Keys: r.keys, Hasher: hashtable.NewOrderedHasher(r.rules, r.keys.Fields()), Firsts: r.keys}
	for _, l := range set.lanes {
		h.List = append(h.List, l.Aggregate)
	}
	own, lasts, width := len(h.List), r.lastColumns(), 0
	for _, c := range lasts {
		h.List = append(h.List, c.aggregates(r.rules)...)
	}
	for _, c := range slices.Concat(r.keys, r.Others) {
		width = max(width, c.Index+1)
	}
	h.Values = func(b row.Batch, bad *row.Faults) []Values {
		all := values(b, bad)
		for _, c := range lasts {
			all = append(all, c.values(b)...)
		}
		return all
	}
	return h.Sorted(t, r.rules, source, func(b row.Batch, out *engine.Output) error {
		results := b.Columns[len(r.keys):]
		last := row.Batch{Columns: slices.Repeat([]*row.Vector{row.Unused(b.Len)}, width), Len: b.Len}
		for n, key := range r.keys {
			last.Columns[key.Index] = b.Columns[n]
		}
		left := results[own:]
		for _, c := range lasts {
			last.Columns[c.Index], left = c.result(c.In(last), left)
		}
		return use(&Stretch{Ended: true, Results: results[:own], source: last}, out)
	})
}

// lastColumn finds a column of the last row of each group, by one aggregate or two.
type lastColumn struct {
	trans.Column
	spelt bool // it is a key, and the first aggregate is of its spellings
}

// lastColumns leaves out the keys that are the same in all the rows of a group.
func (r *Runs) lastColumns() (columns []lastColumn) {
	for _, key := range r.keys {
		if !isWord(key.Type) {
			columns = append(columns, lastColumn{key, key.Type == row.String && !key.Collate})
		}
	}
	for n, c := range r.Others {
		if !slices.ContainsFunc(r.keys, func(key trans.Column) bool { return key.Index == c.Index }) && (r.Unused == nil || !r.Unused[n]) {
			columns = append(columns, lastColumn{Column: c})
		}
	}
	return columns
}

func (c *lastColumn) aggregates(rules *row.Rules) []*Aggregate {
	last := func(t row.Type) *Aggregate {
		return &Aggregate{Spec: Spec{Kind: LastOrNull, Subject: c.Field}, Type: t, rules: rules}
	}
	switch {
	case !c.spelt:
		return []*Aggregate{last(c.Type)}
	case c.IsExactText():
		return []*Aggregate{last(row.Integer)}
	default:
		return []*Aggregate{last(row.Integer), last(row.String)}
	}
}

func (c *lastColumn) values(b row.Batch) []Values {
	switch v := c.In(b); {
	case !c.spelt:
		return []Values{{vector: v}}
	case c.IsExactText():
		return []Values{emptySpellings(v)}
	default:
		return spellingsOf(v, c.Trim)
	}
}

// result takes the results of its aggregates from those that are left.
func (c *lastColumn) result(first *row.Vector, left []*row.Vector) (last *row.Vector, rest []*row.Vector) {
	switch {
	case !c.spelt:
		return left[0], left[1:]
	case c.IsExactText():
		return respelt(first, c.Trim, left[0], nil), left[1:]
	default:
		return respelt(first, c.Trim, left[0], left[1]), left[2:]
	}
}
