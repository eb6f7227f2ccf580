package javascript

import (
	"fmt"
	"slices"
	"time"

	"github.com/gooseneck/gooseneck/internal/javascript/plain"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// wholeRows gathers the rows of scripts that may send any number for each, with any field changed. What they leave as
// it came is copied a column at a time.
type wholeRows struct {
	sources []int32        // for each row, the one of the input that it was made of
	given   []*row.Builder // by column
	givenAt [][]int32      // the rows that those values are for
	text    int
	since   time.Time
}

// Rows go on as a short batch when they hold this much text, or when those of a slow script have waited this long.
const (
	mostWaitingText = 1 << 20
	longestWait     = 100 * time.Millisecond
)

func newWholeRows(fields row.Fields) *wholeRows {
	w := &wholeRows{givenAt: make([][]int32, len(fields)), since: time.Now()}
	for _, f := range fields {
		w.given = append(w.given, row.NewBuilder(f.Type, 0))
	}
	return w
}

// batch gives the rows so far, and starts anew. Each row has a cell for every column that the input lacks.
func (w *wholeRows) batch(input row.Batch, fields row.Fields) row.Batch {
	b := row.Batch{Columns: make([]*row.Vector, len(fields)), Len: len(w.sources)}
	for n, at := range w.givenAt {
		switch {
		case len(at) == b.Len:
			b.Columns[n] = w.given[n].Vector()
		case len(at) == 0:
			b.Columns[n] = input.Columns[n].Take(w.sources)
		default:
			picks := slices.Repeat([]int32{-1}, b.Len)
			for pick, i := range at {
				picks[i] = int32(pick)
			}
			b.Columns[n] = input.Columns[n].Take(w.sources).Overlay(w.given[n].Vector(), picks)
		}
		w.given[n], w.givenAt[n] = row.NewBuilder(fields[n].Type, len(at)), at[:0]
	}
	w.sources, w.text, w.since = make([]int32, 0, b.Len), 0, time.Now()
	return b
}

// sendRow sends the current row with some cells in place of its own.
func (r *runner) sendRow(cells []plain.Cell) error {
	w := r.whole
	for n := range cells {
		cell := &cells[n]
		w.given[cell.Column].Append(cell.Value)
		w.givenAt[cell.Column] = append(w.givenAt[cell.Column], int32(len(w.sources)))
		w.text += len(cell.Value.Text)
	}
	w.sources = append(w.sources, int32(r.current))
	r.written++
	if len(w.sources) >= r.task.BatchSize() || w.text >= mostWaitingText || r.inGoja && time.Since(w.since) > longestWait {
		return r.flushRows()
	}
	return nil
}

func (r *runner) flushRows() error {
	if r.whole == nil || len(r.whole.sources) == 0 {
		return nil
	}
	return r.out.Send(r.whole.batch(r.rows, r.Output))
}

// sendResults sends the row that the script has just run on, after those that it gave to putRow.
func (r *runner) sendResults() error {
	cells := r.cells[:0]
	for column := range r.Output {
		if n := slices.IndexFunc(r.Results, func(result Result) bool { return result.Column == column }); n >= 0 {
			cells = append(cells, plain.Cell{Column: column, Value: r.results[n]})
		} else if r.inGoja {
			value, err := r.input(column)
			if err != nil {
				return &engine.BadRow{Err: fmt.Errorf("field %q: %w", r.Output[column].Name, err)}
			}
			cells = append(cells, plain.Cell{Column: column, Value: value})
		}
	}
	r.cells = cells
	return r.sendRow(cells)
}
