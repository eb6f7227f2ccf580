package sorted

import "github.com/gooseneck/gooseneck/pkg/row"

// Weave collects the rows on which the cursors of streams with one layout stand. The zero value is ready for use.
type Weave struct {
	batches []row.Batch
	refs    []row.Ref
	latest  []source // for each stream
}

type source struct {
	batch *row.Batch
	index int32 // in batches
}

// Add adds the row of the cursor of stream n.
func (w *Weave) Add(n int, c *Cursor) {
	for n >= len(w.latest) {
		w.latest = append(w.latest, source{})
	}
	if w.latest[n].batch != c.Batch {
		w.latest[n] = source{c.Batch, int32(len(w.batches))}
		w.batches = append(w.batches, *c.Batch)
	}
	w.refs = append(w.refs, row.Ref{Batch: w.latest[n].index, Row: int32(c.Row)})
}

// Full reports whether it is time to take the batch: it has the given rows, or keeps several batches of each stream.
func (w *Weave) Full(rows int) bool { return len(w.refs) >= rows || len(w.batches) > 4*len(w.latest) }

// Batch gives the rows so far, and starts again.
func (w *Weave) Batch() (b row.Batch) {
	switch len(w.batches) {
	case 0:
	case 1:
		rows := make([]int32, len(w.refs))
		for n, ref := range w.refs {
			rows[n] = ref.Row
		}
		b = w.batches[0].Filter(rows)
	default:
		b = row.Gather(w.batches, w.refs)
	}
	clear(w.latest)
	clear(w.batches)
	w.batches, w.refs = w.batches[:0], w.refs[:0]
	return b
}
