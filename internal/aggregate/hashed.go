package aggregate

import (
	"cmp"
	"slices"

	"github.com/gooseneck/gooseneck/internal/hashtable"
	"github.com/gooseneck/gooseneck/internal/partition"
	"github.com/gooseneck/gooseneck/internal/sorter"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Hashed aggregates the rows that have equal keys, wherever they stand. The row of a group is some columns of its
// first row, then its results.
type Hashed struct {
	Keys   trans.Columns
	Hasher *hashtable.Hasher // of the keys
	Firsts trans.Columns
	List   []*Aggregate
	// Values prepares a batch for the list, on all cores.
	Values func(row.Batch, *row.Faults) []Values
}

// Sorted calls use with the rows of the groups in the order that the keys have by their ranks, several batches at once
// as in [engine.Parallel]. The keys must be among the Firsts.
func (h *Hashed) Sorted(t *engine.Task, rules *row.Rules, source partition.Source, use func(row.Batch, *engine.Output) error) error {
	keys := slices.Clone(h.Keys)
	slices.SortStableFunc(keys, func(a, b trans.Column) int { return cmp.Compare(a.SortRank, b.SortRank) })
	var columns []int
	for _, key := range keys {
		columns = append(columns, slices.IndexFunc(h.Firsts, func(c trans.Column) bool { return c.Index == key.Index }))
	}
	groups := sorter.New(t, rules.SortKeys(keys.Fields()), columns)
	defer groups.Close()
	_, err := h.Group(t, source, func(rows partition.Rows, out *engine.Output) error { return groups.AddInTurn(rows.Batch, out) })
	if err != nil {
		return err
	}
	return groups.Each(use)
}

// Group gives sink a row for each group, at the position of its first row. Once memory is full, the groups that are
// in it go on, and the rows of all others wait on disk. It gives the number of the former.
func (h *Hashed) Group(t *engine.Task, source partition.Source, sink partition.Sink) (int, error) {
	later, merge := partition.NewSplit(t), partition.NewMerge(t)
	defer later.Close()
	defer merge.Close()
	groups, err := h.groupWhatFits(t, source, later, sink)
	if err != nil {
		return 0, err
	}
	return groups, later.Solve(merge, func(part int, results partition.Sink) error {
		_, err := h.Group(t, later.Part(part), results)
		return err
	}, sink)
}

// heldGroups are the groups that are in memory.
type heldGroups struct {
	table   hashtable.Table
	set     *Set
	account *spill.Account
	full    bool
	// firsts has some columns and the position of the first row of each group, packed, in the order of their ids.
	firsts     []row.Batch
	firstsSize int
}

func (h *Hashed) groupWhatFits(t *engine.Task, source partition.Source, later *partition.Split, sink partition.Sink) (int, error) {
	held := &heldGroups{set: NewSet(t, h.List), account: t.Memory().Account()}
	held.set.Spread(t)
	defer held.account.Release()
	defer held.set.Close()
	err := source(func(rows partition.Rows, out *engine.Output) error {
		var bad row.Faults
		firsts := partition.Rows{Batch: h.Firsts.In(rows.Batch), Positions: rows.Positions}
		keys, values := h.Hasher.Hash(h.Keys.In(rows.Batch)), h.Values(rows.Batch, &bad)
		if err := FirstFault(rows.Batch, bad); err != nil {
			return err
		}
		if err := out.Turn(); err != nil {
			return err
		}
		if !held.full {
			return held.set.Add(rows, held.admit(firsts, keys), held.table.Len(), values)
		}
		ids := held.table.Find(keys)
		_, missing := hashtable.Separate(ids)
		for n := range values {
			values[n] = values[n].ofGroups(ids)
		}
		if err := held.set.Add(rows, ids, held.table.Len(), values); err != nil {
			return err
		}
		return later.Add(rows, keys, missing)
	})
	if err != nil {
		return 0, err
	}
	groups := held.table.Len()
	held.table = hashtable.Table{} // whoever gets the groups may need the memory
	held.table.Outgrows(held.account, held.firstsSize+held.set.Size())
	return groups, held.send(t, sink)
}

// admit gives the group of each row, and makes those that are new.
func (h *heldGroups) admit(rows partition.Rows, keys hashtable.Keys) []int32 {
	ids, added := h.table.Insert(keys)
	if len(added) > 0 {
		firsts := rows.Only(added).Pack().Compact()
		h.firsts, h.firstsSize = append(h.firsts, firsts), h.firstsSize+firsts.Size()
	}
	h.full = h.table.Outgrows(h.account, h.firstsSize+h.set.Size())
	return ids
}

func (h *heldGroups) send(t *engine.Task, sink partition.Sink) error {
	for start, firsts := 0, h.firsts; len(firsts) > 0; {
		n, end := 1, start+firsts[0].Len
		for ; n < len(firsts) && end+firsts[n].Len-start <= t.BatchSize(); n++ {
			end += firsts[n].Len
		}
		results, err := h.set.Results(start, end)
		if err != nil {
			return err
		}
		rows := partition.Unpack(row.Concat(firsts[:n]))
		clear(firsts[:n])
		rows.Batch = rows.With(results...)
		if err := sink(rows, &t.Output); err != nil {
			return err
		}
		start, firsts = end, firsts[n:]
	}
	return nil
}
