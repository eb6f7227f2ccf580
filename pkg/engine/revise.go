package engine

import (
	"slices"
	"time"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// Reviser sends rows of the input on with some cells changed, for a step in which a user's code decides which. A row
// may be sent any number of times. What stays as it came is copied a column at a time.
type Reviser struct {
	task   *Task
	outlet *Outlet
	fields row.Fields
	out    *Output
	source row.Batch

	from    []int32        // the row of source for each pending row
	given   []*row.Builder // by column
	givenAt [][]int32      // the pending rows that those values are for
	text    int
	since   time.Time
}

// NewReviser gives a reviser that sends rows of the given fields to an outlet.
func (t *Task) NewReviser(outlet *Outlet, fields row.Fields) *Reviser {
	r := &Reviser{task: t, outlet: outlet, fields: fields, out: &t.Output, givenAt: make([][]int32, len(fields))}
	for _, f := range fields {
		r.given = append(r.given, row.NewBuilder(f.Type, 0))
	}
	return r
}

// Begin starts on a batch, whose rows go to out. Those of the one before must have been flushed.
func (r *Reviser) Begin(source row.Batch, out *Output) { r.source, r.out = source, out }

// Add sends row i of the batch with some cells in place of its own, and keeps no part of them. There must be one for
// each field that the batch lacks, or has in another type.
func (r *Reviser) Add(i int, cells []row.Cell) error {
	for n := range cells {
		cell := &cells[n]
		r.given[cell.Column].Append(cell.Value)
		r.givenAt[cell.Column] = append(r.givenAt[cell.Column], int32(len(r.from)))
		r.text += len(cell.Value.Text)
	}
	r.from = append(r.from, int32(i))
	if r.task.isDue(len(r.from), r.text, &r.since) {
		return r.Flush()
	}
	return nil
}

// Flush sends the rows so far.
func (r *Reviser) Flush() error {
	if len(r.from) == 0 {
		return nil
	}
	b := row.Batch{Columns: make([]*row.Vector, len(r.fields)), Len: len(r.from)}
	for n, at := range r.givenAt {
		switch {
		case len(at) == b.Len:
			b.Columns[n] = r.given[n].Vector()
		case len(at) == 0:
			b.Columns[n] = r.source.Columns[n].Take(r.from)
		default:
			picks := slices.Repeat([]int32{-1}, b.Len)
			for pick, i := range at {
				picks[i] = int32(pick)
			}
			b.Columns[n] = r.source.Columns[n].Take(r.from).Overlay(r.given[n].Vector(), picks)
		}
		r.given[n], r.givenAt[n] = row.NewBuilder(r.fields[n].Type, len(at)), at[:0]
	}
	r.from, r.text = make([]int32, 0, b.Len), 0
	return r.out.SendTo(r.outlet, b)
}
