package partition

import (
	"math"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// Merge keeps series of results on disk, each in the order of its positions, for [Split.Solve] to make one of them.
// Close it when done.
type Merge struct{ shelf }

// NewMerge makes an empty merge.
func NewMerge(t *engine.Task) *Merge { return &Merge{shelf{task: t}} }

// NewSeries gives the sink for one more series.
func (m *Merge) NewSeries() Sink {
	series := len(m.series)
	m.series = append(m.series, nil)
	return func(rows Rows, out *engine.Output) error {
		if err := out.Turn(); err != nil {
			return err
		}
		return m.write(series, rows.Pack())
	}
}

// cursor is how far a series has been merged.
type cursor struct {
	packed    row.Batch
	positions []int64 // of the rows that are left in packed
	next      row.Ref // the first of those
}

const exhausted = math.MaxInt64

func (m *Merge) drain(sink Sink) error {
	cursors := make([]cursor, len(m.series))
	heads := make([]int64, len(cursors)) // apart from the cursors, so that finding the least reads little
	var batches []row.Batch
	var refs []row.Ref
	advance := func(n int) (err error) {
		c := &cursors[n]
		if blocks := m.series[n]; len(c.positions) == 0 && len(blocks) > 0 {
			if c.packed, err = m.file.Read(blocks[0]); err != nil {
				return err
			}
			m.series[n], c.positions, c.next = blocks[1:], Unpack(c.packed).Positions, row.Ref{Batch: int32(len(batches))}
			batches = append(batches, c.packed)
		}
		if heads[n] = exhausted; len(c.positions) > 0 {
			heads[n] = c.positions[0]
		}
		return nil
	}
	for n := range cursors {
		if err := advance(n); err != nil {
			return err
		}
	}
	for {
		for len(refs) < m.task.BatchSize() {
			n := least(heads)
			if n < 0 {
				break
			}
			c := &cursors[n]
			refs, c.positions = append(refs, c.next), c.positions[1:]
			c.next.Row++
			if err := advance(n); err != nil {
				return err
			}
		}
		if len(refs) == 0 {
			return nil
		}
		if err := sink(Unpack(row.Gather(batches, refs)), &m.task.Output); err != nil {
			return err
		}
		batches, refs = batches[:0], refs[:0]
		for n := range cursors {
			if c := &cursors[n]; len(c.positions) > 0 {
				c.next.Batch, batches = int32(len(batches)), append(batches, c.packed)
			}
		}
	}
}

// least gives the series whose row comes next, or -1 when all are exhausted.
func least(heads []int64) int {
	at, position := -1, int64(exhausted)
	for n, head := range heads {
		if head < position {
			at, position = n, head
		}
	}
	return at
}
