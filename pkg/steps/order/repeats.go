package order

import (
	"errors"
	"io"

	"github.com/gooseneck/gooseneck/internal/aggregate"
	"github.com/gooseneck/gooseneck/internal/hashtable"
	"github.com/gooseneck/gooseneck/internal/partition"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

const (
	sampledBatches = 16
	// One repeat in this many rows of a sample, in random order, means about a million keys. With more, a hash table is
	// no quicker than a sort.
	rowsPerRepeat = 20
)

// sampleKeys reads the start of an input into a list, and reports whether it is quicker to find the equal keys by a
// hash table than by sorting. Any keys that order the rows within a group must need no sorting either.
func sampleKeys(p *trans.Planner, keys, within trans.Columns, sample *spill.List) (bool, error) {
	for sample.Rows() < int64(sampledBatches*p.Task().BatchSize()) {
		b, err := p.Input().Next()
		if errors.Is(err, io.EOF) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		if err := sample.Append(b); err != nil {
			return false, err
		}
	}
	var seen hashtable.Table
	hasher := hashtable.NewOrderedHasher(p.Rules, keys.Fields())
	byKeys, byWithin := newOrderWatch(p.Rules, keys), newOrderWatch(p.Rules, within)
	err := partition.FromList(p.Task(), sample)(func(rows partition.Rows, out *engine.Output) error {
		hashed := hasher.Hash(keys.In(rows.Batch))
		if err := out.Turn(); err != nil {
			return err
		}
		seen.Insert(hashed)
		byKeys.see(rows.Batch)
		byWithin.see(rows.Batch)
		return nil
	})
	return !byKeys.holds && byWithin.holds && (sample.Rows()-int64(seen.Len()))*rowsPerRepeat >= sample.Rows(), err
}

// orderWatch tells whether rows come in the order of some keys.
type orderWatch struct {
	keys    trans.Columns
	encoder *row.Keys
	holds   bool
	last    string
}

func newOrderWatch(rules *row.Rules, keys trans.Columns) *orderWatch {
	return &orderWatch{keys: keys, encoder: rules.SortKeys(keys.Fields()), holds: true}
}

func (w *orderWatch) see(b row.Batch) {
	if !w.holds || len(w.keys) == 0 {
		return
	}
	encoded := w.encoder.Encode(w.keys.In(b))
	for i := 0; i < b.Len && w.holds; i++ {
		w.holds, w.last = w.last <= encoded.Text(i), encoded.Text(i)
	}
}

// sendFirsts sends the first row with each key, and any aggregates that count rows, in the order of the keys.
func sendFirsts(p *trans.Planner, source partition.Source, keys trans.Columns, counts ...*aggregate.Aggregate) error {
	h := aggregate.Hashed{
		Keys: keys, Hasher: hashtable.NewOrderedHasher(p.Rules, keys.Fields()), List: counts,
		Values: func(row.Batch, *row.Faults) []aggregate.Values { return make([]aggregate.Values, len(counts)) },
	}
	for c, f := range p.Input().Fields() {
		h.Firsts = append(h.Firsts, trans.Column{Field: f, Index: c})
	}
	return h.Sorted(p.Task(), p.Rules, source, func(b row.Batch, out *engine.Output) error { return out.Send(b) })
}
