package document

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/gooseneck/gooseneck/internal/filelist"
	"github.com/gooseneck/gooseneck/internal/workbook"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// mostPendingCellText is how much text is gathered before a short batch is sent.
const mostPendingCellText = 4 << 20

var errSheetEnded = errors.New("the rest of the sheet is not wanted")

// sheetRows turns the rows of sheets into the batches of Excel input.
type sheetRows struct {
	*ExcelInput
	task    *engine.Task
	columns []*sheetColumn
	details row.Fields
	notes   *filelist.Notes
	sent    int64

	path        files.Path
	sheet       string
	firstColumn int
	lines       []int64 // the number in the sheet of each pending row
	size        int
	failure     error // of sending, which is not about the sheet
}

func newSheetRows(s *ExcelInput, p *trans.Planner) *sheetRows {
	r := &sheetRows{ExcelInput: s, task: p.Task(), details: s.DetailFields(p.Rules)}
	var fields row.Fields
	for _, spec := range s.Fields {
		c := newSheetColumn(p, spec, s.StrictTypes)
		r.columns, fields = append(r.columns, c), fields.With(c.field)
	}
	fields = fields.With(row.Fields{
		row.NewTextField(s.FileField, 250), row.NewTextField(s.SheetField, 250),
		p.Rules.NewCountField(s.SheetRowField), p.Rules.NewCountField(s.RowField),
	}.Named()...)
	p.Output(fields.With(r.details...))
	if s.IgnoreErrors {
		r.notes = filelist.PlanNotes(p, s.LinesFolder, s.LinesExtension)
	}
	return r
}

// read sends the rows of one sheet. It gives io.EOF at the step's limit.
func (r *sheetRows) read(path files.Path, book workbook.Reader, sheet int, start excelSheet) error {
	r.path, r.sheet, r.firstColumn = path, book.Sheets()[sheet], max(0, start.Column)
	for _, c := range r.columns {
		c.last = row.Value{}
	}
	next := max(0, start.Row)
	if r.Header {
		next++
	}
	err := book.Rows(sheet, func(index int, cells []workbook.Cell) error {
		if r.SkipEmpty && !r.StopOnEmpty {
			next = max(next, index)
		}
		for ; next < index; next++ {
			if err := r.add(next, nil); err != nil {
				return err
			}
		}
		if index < next {
			return nil
		}
		next++
		return r.add(index, cells)
	})
	switch {
	case r.failure != nil:
		return r.failure
	case err != nil && !errors.Is(err, errSheetEnded):
		return fmt.Errorf("%s, sheet %q: %w", path, r.sheet, err)
	}
	return r.flush()
}

func (r *sheetRows) add(index int, cells []workbook.Cell) error {
	isEmpty := !slices.ContainsFunc(cells, func(c workbook.Cell) bool { return c.Kind > workbook.Text || c.Text != "" })
	if !isEmpty || !r.SkipEmpty {
		cells = cells[min(r.firstColumn, len(cells)):]
		for n, c := range r.columns {
			if n < len(cells) {
				c.add(&cells[n])
				r.size += len(cells[n].Text)
			} else {
				c.add(&workbook.Cell{})
			}
		}
		r.lines = append(r.lines, int64(index+1))
		if len(r.lines) >= r.task.BatchSize() || r.size >= mostPendingCellText || r.sent+int64(len(r.lines)) == r.Limit {
			if r.failure = r.flush(); r.failure != nil {
				return r.failure
			}
		}
	}
	if isEmpty && r.StopOnEmpty {
		return errSheetEnded
	}
	return nil
}

func (r *sheetRows) flush() error {
	if len(r.lines) == 0 {
		return nil
	}
	b := row.Batch{Len: len(r.lines)}
	var bad row.Faults
	for n, c := range r.columns {
		vector, faults := c.take()
		for _, fault := range faults {
			cell := workbook.CellName(int(r.lines[fault.Row]-1), r.firstColumn+n)
			bad.Add(fault.Row, c.field.Name, fmt.Errorf("%s, sheet %q, cell %s, field %q: %w", r.path, r.sheet, cell, c.field.Name, fault.Err))
		}
		b.Columns = append(b.Columns, vector)
	}
	b = b.With(row.Ints(row.Integer, r.lines, nil))
	bad = bad.FirstOfEachRow()
	for _, fault := range bad {
		if !r.IgnoreErrors {
			return fault.Err
		}
		r.task.Log.Basicf("Ignored: %v", fault.Err)
		if err := r.notes.Add(r.path, r.sheet, strconv.FormatInt(r.lines[fault.Row], 10)); err != nil {
			return err
		}
	}
	r.lines, r.size = nil, 0
	if r.SkipBadLines && len(bad) > 0 {
		b = b.Filter(bad.SoundRows(b.Len))
	}
	return r.send(b)
}

// send sends rows whose last column has their numbers in the sheet.
func (r *sheetRows) send(b row.Batch) error {
	lines := b.Columns[len(r.columns)]
	b.Columns = b.Columns[:len(r.columns)]
	for n, c := range r.columns {
		b.Columns[n] = c.repeat(b.Columns[n])
	}
	if r.FileField != "" {
		b = b.With(row.Repeat(row.String, row.Text(r.path.String()), b.Len))
	}
	if r.SheetField != "" {
		b = b.With(row.Repeat(row.String, row.Text(r.sheet), b.Len))
	}
	if r.SheetRowField != "" {
		b = b.With(lines)
	}
	if r.RowField != "" {
		b = b.With(countFrom(r.sent+1, b.Len))
	}
	values, err := r.DetailValues(r.path)
	if err != nil {
		return err
	}
	r.sent += int64(b.Len)
	r.task.Counters.Input.Add(int64(b.Len))
	if err := r.task.Send(b.With(filelist.Columns(r.details, values, b.Len)...)); err != nil {
		return err
	}
	if r.Limit > 0 && r.sent >= r.Limit {
		return io.EOF
	}
	return nil
}

func countFrom(first int64, n int) *row.Vector {
	numbers := make([]int64, n)
	for i := range numbers {
		numbers[i] = first + int64(i)
	}
	return row.Ints(row.Integer, numbers, nil)
}
