package document

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/gooseneck/gooseneck/internal/faulttext"
	"github.com/gooseneck/gooseneck/internal/filelist"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// mostPickedText is how much text of one column is gathered before a short batch is sent.
const mostPickedText = 1 << 20

// treeRows gathers the rows that one goroutine picks from documents, and sends them.
type treeRows struct {
	reader     *treeReader
	out        *engine.Output
	source     row.Batch
	current    int    // the row of source whose document is being read
	file       string // empty for a document in a field
	fileValues []row.Value
	// counted, if set, makes the marks of cells offsets in its After. Otherwise they are lines.
	counted     *row.Place
	countedFrom int // where the document of a field starts in that text

	lent  string
	cells []treeCells
	from  []int32 // the row of source for each pending row
}

func (r *treeReader) newRows(out *engine.Output, source row.Batch, fileValues []row.Value) *treeRows {
	return &treeRows{reader: r, out: out, source: source, fileValues: fileValues, cells: make([]treeCells, len(r.columns))}
}

// lend says that about n rows will be picked from a text, and lets them stay in it unless that would keep much alive.
func (w *treeRows) lend(text string, n int) {
	if len(text) <= 4*mostPickedText {
		w.lent = text
	}
	w.from = slices.Grow(w.from, n)
	for i := range w.cells {
		c := &w.cells[i]
		c.borrowed, c.spans = w.lent, slices.Grow(c.spans, n)
		c.kinds, c.marks = slices.Grow(c.kinds, n), slices.Grow(c.marks, n)
	}
}

// stopped carries an error that ends the step through a format, whose own errors are only about one document.
type stopped struct{ error }

// endRow ends a row of which every cell has been ended. Its error is to be returned.
func (w *treeRows) endRow() error {
	w.from = append(w.from, int32(w.current))
	full := len(w.from) >= w.reader.planner.Task().BatchSize() || int64(len(w.from)) == w.reader.Limit
	for i := 0; i < len(w.cells) && w.lent == ""; i++ { // a lent text is small
		full = full || len(w.cells[i].text) >= mostPickedText
	}
	if !full {
		return nil
	}
	if err := w.flush(); err != nil {
		return stopped{err}
	}
	return nil
}

// at puts the place of a mark before an error about a document.
func (w *treeRows) at(mark int, err error) error {
	if _, ok := errors.AsType[stopped](err); ok || err == nil {
		return err
	}
	if place := w.place(mark); w.file != "" {
		return fmt.Errorf("%s: %w", place, err)
	} else if line := place.Line + int64(row.CountLines(place.After)); line > 1 {
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
}

func (w *treeRows) place(mark int) row.Place {
	if w.counted == nil {
		return row.Place{File: w.file, Line: int64(mark)}
	}
	text := w.counted.After
	return row.Place{File: w.file, Line: w.counted.Line, After: text[w.countedFrom:min(max(mark, w.countedFrom), len(text))]}
}

// settle deals with the outcome of reading a document, and gives what is left to return.
func (w *treeRows) settle(outcome error) error {
	if outcome == nil {
		return nil
	}
	if stop, ok := errors.AsType[stopped](outcome); ok {
		return stop.error
	}
	if err := w.flush(); err != nil {
		return err
	}
	r, fault := w.reader, row.Fault{Row: w.current, Err: outcome}
	if r.FromField {
		fault.Field = r.sourceField
	}
	switch {
	case r.planner.HasErrorHop() && !r.rejectsOutput:
		return w.out.Reject(w.source, row.Faults{fault})
	case w.file == "" && r.FromField && !r.FieldIsFile && !r.fieldIsURL:
		return w.out.SetAside(r.planner.Input().Aside, w.source, row.Faults{fault})
	}
	return outcome
}

// flush converts the pending rows, waits for its turn, and sends them. It gives io.EOF at the step's limit.
func (w *treeRows) flush() error {
	r, cells := w.reader, w.cells
	b := row.Batch{Len: len(w.from)}
	var bad row.Faults
	if b.Len > 0 {
		if b = r.passed.In(w.source); !isEachRowOnce(w.from, b.Len) {
			b = b.Take(w.from)
		}
		for n := range cells {
			known := len(bad)
			b.Columns = append(b.Columns, r.columns[n].convert(&cells[n], &bad))
			for i := known; i < len(bad); i++ {
				bad[i].Place = w.place(int(cells[n].marks[bad[i].Row]))
			}
		}
	}
	if err := w.out.Turn(); err != nil {
		return err
	}
	start := 0
	for _, fault := range bad.FirstOfEachRow() {
		if err := w.send(b.Slice(start, fault.Row)); err != nil {
			return err
		}
		if err := w.reject(b, fault); err != nil {
			return err
		}
		start = fault.Row + 1
	}
	for n := range cells {
		// The vectors keep the text and the spans. The next rows are likely to need as much.
		c := &cells[n]
		*c = treeCells{
			borrowed: w.lent, kinds: c.kinds[:0], marks: c.marks[:0],
			text: sizedLike(c.text, w.more(b)), spans: sizedLike(c.spans, w.more(b)),
		}
	}
	w.from = w.from[:0]
	return w.send(b.Slice(start, b.Len))
}

// more reports whether a batch is full in the middle of a document or a file.
func (w *treeRows) more(b row.Batch) bool {
	return b.Len >= w.reader.planner.Task().BatchSize() && (w.file != "" || w.current < w.source.Len-1)
}

func sizedLike[T any](old []T, needed bool) []T {
	if !needed {
		return nil
	}
	return make([]T, 0, len(old)+len(old)/16)
}

func isEachRowOnce(rows []int32, n int) bool {
	for i, r := range rows {
		if int(r) != i {
			return false
		}
	}
	return len(rows) == n
}

// send completes sound rows with all that depends on the rows before them.
func (w *treeRows) send(b row.Batch) error {
	r := w.reader
	if r.Limit > 0 {
		b = b.Slice(0, int(min(int64(b.Len), r.Limit-r.count)))
	}
	if b.Len > 0 {
		b.Columns = slices.Clone(b.Columns)
		for n := range r.columns {
			b.Columns[len(r.passed)+n] = r.columns[n].repeater.Fill(b.Columns[len(r.passed)+n])
		}
		b = b.With(w.added(b.Len)...)
		r.count += int64(b.Len)
		r.planner.Task().Counters.Input.Add(int64(b.Len))
	}
	if err := w.out.Send(b); err != nil || !r.atLimit() {
		return err
	}
	return io.EOF
}

// added gives the columns that follow those of the document.
func (w *treeRows) added(n int) []*row.Vector {
	r := w.reader
	columns := filelist.Columns(r.fileFields, w.fileValues, n)
	if !r.Number {
		return columns
	}
	position := 0
	if r.AddPath {
		position = 1
	}
	return slices.Insert(columns, position, countFrom(r.count+1, n))
}

func (w *treeRows) reject(b row.Batch, fault row.Fault) error {
	r, i := w.reader, fault.Row
	if r.aside != nil && r.planner.Task().ErrorHop == nil {
		one := b.Slice(i, i+1).From(w.source.Number(int(w.from[i])) - 1)
		fault.Row = 0
		return w.out.SetAside(r.aside, one, row.Faults{fault})
	}
	if fault.Row = int(w.from[i]); !r.rejectsOutput || !r.planner.HasErrorHop() {
		return w.out.Reject(w.source, row.Faults{fault})
	}
	// As in Kettle, the row holds only the values before the bad one, and its description names the field.
	b = b.Slice(i, i+1).With(w.added(1)...)
	b.Start, fault.Row = r.count+r.planner.Task().Counters.Rejected.Load(), 0
	first := slices.IndexFunc(r.columns, func(c treeColumn) bool { return c.field.Name == fault.Field })
	f, cells := &r.columns[first].field, &w.cells[first]
	words := faulttext.Conversion(f, r.planner.Rules.Mask(*f), cells.all()[cells.spans[i].Start:cells.spans[i].End], fault.Err)
	fault.Field, fault.Err = "", errors.New("org.pentaho.di.core.exception.KettleValueException: "+words)
	for n := len(r.passed) + first; n < len(b.Columns); n++ {
		b.Columns[n] = b.Columns[n].Take([]int32{-1})
	}
	return w.out.Reject(b, row.Faults{fault})
}
