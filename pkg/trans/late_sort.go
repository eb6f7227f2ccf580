package trans

import (
	"slices"
	"sync/atomic"
)

// A sort that only brings equal keys together for the next step may leave that step to find them by a hash table, and
// to sort its results, which are fewer. The sort decides, once it has seen how often the keys repeat.

// LateSort is the agreement between those two steps.
type LateSort struct {
	// Keys is how many of the sort's keys, from the first, make a group. The others order the rows within it.
	Keys  int
	taken atomic.Bool
}

// Take is for the sort to call before it sends any row. It then has to send all in the order of just the keys within
// a group, and otherwise as they came.
func (s *LateSort) Take() { s.taken.Store(true) }

// Taken tells the next step, once it has had a batch, whether the rows are unsorted.
func (s *LateSort) Taken() bool { return s.taken.Load() }

// Sorts declares that the step does nothing but sort all its rows, by the fields of its output that have ranks.
func (p *Planner) Sorts() { p.sorts = true }

// LateSort gives what was agreed with the next step, or nil. It is for the operator of a step that sorts to call.
func (p *Planner) LateSort() *LateSort { return p.lateSort }

// GroupsBy declares that the step makes one row of each run of equal keys, and can do so on unsorted rows too,
// none of which can fail but in decoding a bound column.
func (in *Input) GroupsBy(keys Columns) { in.groupKeys = keys }

// LateSort gives what was agreed with the step before, or nil. It is for the operator to call.
func (in *Input) LateSort() *LateSort { return in.lateSort }

func (p *Planner) planLateSorts() {
	for _, in := range p.inputs {
		if sort := in.sortBefore(); sort != nil && len(in.groupKeys) > 0 && in.groupsByFirstSortKeys() {
			in.lateSort = &LateSort{Keys: len(in.groupKeys)}
			sort.lateSort = in.lateSort
			p.Explainf("sort late: if the keys repeat, the groups are sorted in place of the rows of %q", sort.Name)
		}
	}
}

// sortBefore gives the step that sorts for the input alone, or nil. It is nil too where the input may have bad rows,
// which would show differently if the sort did less.
func (in *Input) sortBefore() *Planner {
	w := in.onlyWire()
	if w == nil || !w.producer.sorts || !w.isOnlyWay() || in.planner.rejects() || len(in.usage.bound) > 0 {
		return nil
	}
	return w.producer
}

func (in *Input) groupsByFirstSortKeys() bool {
	var sorted []int
	for c, f := range in.stream.fields {
		if 0 < f.SortRank && f.SortRank <= len(in.groupKeys) {
			sorted = append(sorted, c)
		}
	}
	return slices.Equal(sorted, slices.Sorted(slices.Values(in.groupKeys.Positions())))
}
