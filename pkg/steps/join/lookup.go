package join

import (
	"math"
	"slices"

	"github.com/gooseneck/gooseneck/internal/hashtable"
	"github.com/gooseneck/gooseneck/internal/partition"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

// lookup gives each row the values of the last entry that has its keys. An entry has the keys and then the values.
// A row ends with the keys, and leaves with the values in their place.
type lookup struct {
	hasher *hashtable.Hasher
	keys   int
	// defaults is one row of values, for a row that has no entry.
	defaults row.Batch
}

func newLookup(rules *row.Rules, keys row.Fields, defaults row.Batch) *lookup {
	return &lookup{hashtable.NewHasher(rules, keys), len(keys), defaults}
}

// join gives sink the rows in their order. When the entries do not fit in memory, it splits both on disk.
func (l *lookup) join(t *engine.Task, entries, rows partition.Source, sink partition.Sink) error {
	x := &index{lookup: l, task: t, account: t.Memory().Account()}
	defer x.account.Release()
	entryParts := partition.NewSplit(t)
	defer entryParts.Close()
	if err := entries(func(b partition.Rows, out *engine.Output) error { return x.add(b.Batch, entryParts, out) }); err != nil {
		return err
	}
	if !x.spilled {
		values := x.finish()
		return rows(func(b partition.Rows, out *engine.Output) error {
			ids := x.table.Find(l.hashRows(b.Batch))
			for i, id := range ids {
				ids[i] = id - hashtable.Missing
			}
			b.Columns = b.Columns[:len(b.Columns)-l.keys]
			b.Batch = b.With(values.TakeScattered(ids).Columns...)
			return sink(b, out)
		})
	}

	rowParts, merge := entryParts.Twin(), partition.NewMerge(t)
	defer rowParts.Close()
	defer merge.Close()
	err := rows(func(b partition.Rows, out *engine.Output) error {
		keys := l.hashRows(b.Batch)
		if err := out.Turn(); err != nil {
			return err
		}
		return rowParts.Add(b, keys, nil)
	})
	if err != nil {
		return err
	}
	return rowParts.Solve(merge, func(part int, results partition.Sink) error {
		return l.join(t, entryParts.Part(part), rowParts.Part(part), results)
	}, sink)
}

func (l *lookup) hashRows(b row.Batch) hashtable.Keys {
	return l.hasher.Hash(row.Batch{Columns: b.Columns[len(b.Columns)-l.keys:], Len: b.Len})
}

func (l *lookup) hashEntries(b row.Batch) hashtable.Keys {
	return l.hasher.Hash(row.Batch{Columns: b.Columns[:l.keys], Len: b.Len})
}

// index is the entries that are in memory.
type index struct {
	*lookup
	task    *engine.Task
	account *spill.Account
	spilled bool

	table   hashtable.Table
	latest  []row.Ref // the entry of each id
	batches []row.Batch
	rows    int // of the batches, with those that later ones have replaced
	size    int
}

func (x *index) add(b row.Batch, parts *partition.Split, out *engine.Output) error {
	b = b.Compact()
	keys := x.hashEntries(b)
	if err := out.Turn(); err != nil {
		return err
	}
	if x.spilled {
		return parts.Add(partition.Rows{Batch: b}, keys, nil)
	}
	ids, added := x.table.Insert(keys)
	x.latest = append(x.latest, make([]row.Ref, len(added))...)
	for i, id := range ids {
		x.latest[id] = row.Ref{Batch: int32(len(x.batches)), Row: int32(i)}
	}
	x.keep(b)
	if x.rows > 2*len(x.latest)+x.task.BatchSize() {
		x.dropReplaced()
	}
	// The entries count twice, for the moment in which they are gathered into one batch, whose text has a limit.
	outgrown := x.table.Outgrows(x.account, 2*(x.size+8*len(x.latest))) || x.size > math.MaxInt32
	// Two keys may never part: a null whole number has the hash of 0.
	if outgrown && len(x.latest) > 2 {
		return x.spill(parts)
	}
	return nil
}

func (x *index) keep(b row.Batch) {
	x.batches, x.rows, x.size = append(x.batches, b), x.rows+b.Len, x.size+b.Size()
}

func (x *index) dropReplaced() {
	b := row.Gather(x.batches, x.latest)
	for id := range x.latest {
		x.latest[id] = row.Ref{Row: int32(id)}
	}
	x.batches, x.rows, x.size = nil, 0, 0
	x.keep(b)
}

func (x *index) spill(parts *partition.Split) error {
	for refs := range slices.Chunk(x.latest, x.task.BatchSize()) {
		b := row.Gather(x.batches, refs)
		if err := parts.Add(partition.Rows{Batch: b}, x.hashEntries(b), nil); err != nil {
			return err
		}
	}
	x.account.Release()
	x.spilled, x.table, x.latest, x.batches = true, hashtable.Table{}, nil, nil
	return nil
}

// finish gives the defaults, and then the values of each id.
func (x *index) finish() row.Batch {
	for n, b := range x.batches {
		x.batches[n].Columns = b.Columns[x.keys:]
	}
	values := row.Gather(append(x.batches, x.defaults), slices.Insert(x.latest, 0, row.Ref{Batch: int32(len(x.batches))}))
	x.latest, x.batches = nil, nil
	x.table.Outgrows(x.account, values.Size())
	return values
}
