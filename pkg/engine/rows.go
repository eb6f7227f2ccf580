package engine

import (
	"errors"
	"time"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// Rows that are made one at a time go on as a short batch when they hold this much text, or have waited this long.
const (
	mostPendingText = 1 << 20
	longestDelay    = 100 * time.Millisecond
)

func (t *Task) isFull(rows, text int) bool { return rows >= t.BatchSize() || text >= mostPendingText }

// isDue is asked after each row whether those that wait are to go on. It notes when the first came.
func (t *Task) isDue(rows, text int, since *time.Time) bool {
	if rows == 1 {
		*since = time.Now()
	}
	// Rows that come quickly need not each read the clock.
	return t.isFull(rows, text) || (rows < 64 || rows%64 == 0) && time.Since(*since) > longestDelay
}

// pendingRows are the rows that were made one at a time and are still to be sent.
type pendingRows struct {
	task    *Task
	builder *row.BatchBuilder
	text    int
	since   time.Time
}

func (t *Task) newPendingRows(fields row.Fields) pendingRows {
	return pendingRows{task: t, builder: row.NewBatchBuilder(fields)}
}

func (p *pendingRows) add(values []row.Value) {
	p.builder.Append(values...)
	for i := range values {
		p.text += len(values[i].Text)
	}
}

func (p *pendingRows) full() bool { return p.task.isFull(p.builder.Len(), p.text) }

func (p *pendingRows) late() bool { return time.Since(p.since) > longestDelay }

func (p *pendingRows) take() row.Batch {
	p.text = 0
	return p.builder.Batch()
}

// RowWriter gathers single rows into batches, for steps whose cost lies elsewhere. The engine flushes it before the
// task waits for input, and when the task ends.
type RowWriter struct {
	outlet  *Outlet
	pending pendingRows
}

// NewRowWriter gives a writer to the task's ordinary hops.
func (t *Task) NewRowWriter(fields row.Fields) *RowWriter { return t.NewRowWriterTo(&t.Main, fields) }

// NewRowWriterTo gives a writer to one outlet.
func (t *Task) NewRowWriterTo(outlet *Outlet, fields row.Fields) *RowWriter {
	w := &RowWriter{outlet: outlet, pending: t.newPendingRows(fields)}
	t.writers = append(t.writers, w)
	return w
}

// Write adds a row. It keeps no part of values, and missing values at the end are null.
func (w *RowWriter) Write(values ...row.Value) error {
	w.pending.add(values)
	if w.pending.task.isDue(w.pending.builder.Len(), w.pending.text, &w.pending.since) {
		return w.Flush()
	}
	return nil
}

// Flush sends the rows so far.
func (w *RowWriter) Flush() error {
	if w.pending.builder.Len() == 0 {
		return nil
	}
	return w.pending.task.SendTo(w.outlet, w.pending.take())
}

func (t *Task) flushWriters() error {
	for _, w := range t.writers {
		if err := w.Flush(); err != nil {
			return err
		}
	}
	return nil
}

// BadRow is the error by which the function given to [Input.EachRow] rejects its row.
type BadRow struct {
	Field, Code string
	Err         error
}

func (e *BadRow) Error() string { return e.Err.Error() }
func (e *BadRow) Unwrap() error { return e.Err }

// EachRow calls use with the values of every row in turn, so every column must have been bound. The slice is used
// again for the next row. A *[BadRow] rejects the row, and any other error fails the run with the row's number.
func (in *Input) EachRow(use func(values []row.Value) error) error {
	var values []row.Value
	return in.Each(func(b row.Batch) error {
		for i := range b.Len {
			values = b.AppendRow(values[:0], i)
			if err := in.task.Settle(b, i, use(values)); err != nil {
				return err
			}
		}
		return nil
	})
}

// Settle deals with the outcome of the work on row i of b as [Input.EachRow] does, and gives what is left to return.
func (o *Output) Settle(b row.Batch, i int, outcome error) error {
	if outcome == nil || o.task.ctx.Err() != nil {
		return o.task.ctx.Err()
	}
	if bad, ok := errors.AsType[*BadRow](outcome); ok {
		return o.Reject(b, row.Faults{{Row: i, Field: bad.Field, Code: bad.Code, Err: bad.Err}})
	}
	if isEnd(outcome) {
		return outcome
	}
	return RowError(b, row.Fault{Row: i, Err: outcome})
}
