package order

import (
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// runFinder finds the runs of neighbouring rows that have equal keys.
type runFinder struct {
	columns trans.Columns
	keys    *row.Keys
	started bool
	lastKey string
}

// runs is those of one batch.
type runs struct {
	starts            []int32 // always with row 0
	firstKey, lastKey string
}

func newRunFinder(p *trans.Planner, columns trans.Columns) *runFinder {
	return &runFinder{columns: columns, keys: p.Rules.Keys(columns.Fields())}
}

// find looks at one batch alone, so any number of calls may overlap.
func (f *runFinder) find(b row.Batch) runs {
	keys := f.keys.Encode(f.columns.In(b))
	found := runs{starts: make([]int32, 1, b.Len), firstKey: keys.Text(0), lastKey: keys.Text(0)}
	for i := 1; i < b.Len; i++ {
		if key := keys.Text(i); key != found.lastKey {
			found.starts, found.lastKey = append(found.starts, int32(i)), key
		}
	}
	return found
}

// continues reports whether the first run goes on from the batch before. Call it once for each batch, in order.
func (f *runFinder) continues(r runs) bool {
	same := f.started && r.firstKey == f.lastKey
	f.started, f.lastKey = true, r.lastKey
	return same
}

// end gives the row after run n of a batch of the given length.
func (r runs) end(n, rows int) int {
	if n+1 < len(r.starts) {
		return int(r.starts[n+1])
	}
	return rows
}
