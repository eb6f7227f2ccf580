package engine

import (
	"time"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// Extender sends rows of the input on with values that are added one row at a time. A row may be sent any number of
// times, and its own columns are not decoded.
type Extender struct {
	pending pendingRows
	source  row.Batch
	from    []int32 // the row of source for each pending row
	skips   bool    // from is no unbroken run
}

// NewExtender gives an extender that adds the given fields, and sends over the task's ordinary hops.
func (t *Task) NewExtender(added row.Fields) *Extender {
	return &Extender{pending: t.newPendingRows(added)}
}

// Begin starts on a batch. The rows of the one before must have been flushed.
func (e *Extender) Begin(source row.Batch) { e.source, e.pending.since = source, time.Now() }

// Add makes a row from row i of the batch. It keeps no part of values, and missing values at the end are null.
func (e *Extender) Add(i int, values ...row.Value) {
	e.skips = e.skips || len(e.from) > 0 && int(e.from[len(e.from)-1]) != i-1
	e.from = append(e.from, int32(i))
	e.pending.add(values)
}

// Full reports whether the rows so far are as many, or hold as much new text, as a batch should.
func (e *Extender) Full() bool { return e.pending.full() }

// Late reports whether the next steps have been waiting for rows too long. It reads the clock.
func (e *Extender) Late() bool { return e.pending.late() }

// Flush sends the rows so far.
func (e *Extender) Flush() error {
	var b row.Batch
	if e.skips || len(e.from) == 0 {
		b = e.source.Take(e.from)
	} else {
		b = e.source.Slice(int(e.from[0]), int(e.from[0])+len(e.from))
	}
	e.from, e.skips, e.pending.since = e.from[:0], false, time.Now()
	return e.pending.task.Send(b.With(e.pending.take().Columns...))
}
