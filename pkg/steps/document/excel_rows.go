package document

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/internal/filelist"
	"github.com/gooseneck/gooseneck/internal/layout"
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
	names   []string // of those
	details row.Fields
	notes   *filelist.Notes
	sent    int64
	source  *layout.Source // nil reads by position
	aside   engine.Aside   // nil leaves a bad value to the step's own settings

	path        files.Path
	sheet       string
	firstColumn int
	order       []int   // the column of each field, after the first; -1 for none
	checked     bool    // against the source
	lines       []int64 // the number in the sheet of each pending row
	size        int
	failure     error // of sending, which is not about the sheet
}

func newSheetRows(s *ExcelInput, p *trans.Planner) *sheetRows {
	r := &sheetRows{ExcelInput: s, task: p.Task(), details: s.DetailFields(p.Rules)}
	var fields row.Fields
	for _, spec := range s.Fields {
		c := newSheetColumn(p, spec, s.StrictTypes)
		r.columns, r.names, fields = append(r.columns, c), append(r.names, c.field.Name), fields.With(c.field)
	}
	r.source, r.aside = layout.PlanSource(p, fields.Names(), s.Header), p.Aside(fields)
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
func (r *sheetRows) read(path files.Path, book workbook.Reader, sheet int, name string, start excelSheet) error {
	r.path, r.sheet, r.firstColumn = path, name, max(0, start.Column)
	r.order, r.checked = make([]int, len(r.columns)), r.source == nil || r.source.ByPosition()
	for n, c := range r.columns {
		c.repeater.Forget()
		r.order[n] = n
	}
	next := max(0, start.Row)
	if r.Header {
		next++
	}
	header, seeksNames := next-1, r.Header && r.source == nil && len(r.names) > 1
	err := book.Rows(sheet, func(index int, cells []workbook.Cell) error {
		if seeksNames && index >= header {
			if seeksNames, r.failure = r.seekNames(index, header, cells); r.failure != nil {
				return r.failure
			}
		}
		if !r.checked && index >= max(0, start.Row) {
			if r.failure = r.match(index, index < next, cells); r.failure != nil {
				return r.failure
			}
		}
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

// seekNames looks at the header, and then at the first rows, for signs that the fields would get other columns than
// those of their names. It reports whether to look further.
func (r *sheetRows) seekNames(index, header int, cells []workbook.Cell) (further bool, err error) {
	const titleRows = 10
	texts := r.texts(cells)
	if index == header {
		err = layout.CheckPositions(r.names, texts)
		further = !layout.Leads(r.names, texts) && !r.IgnoreErrors // which is a way to pass over a title
	} else if first := slices.IndexFunc(texts, func(text string) bool { return text != "" }); !r.IgnoreErrors {
		if further = index < header+titleRows; layout.Leads(r.names, texts[max(first, 0):]) {
			err = fmt.Errorf("it names the fields, but row %d was taken as the header: let the sheet start at row %d and column %d, counted from 0",
				header+1, index, r.firstColumn+first)
		}
	}
	if err != nil {
		return false, fmt.Errorf("%s: %w", r.placeOf(index), err)
	}
	return further, nil
}

func (r *sheetRows) placeOf(index int) string {
	return fmt.Sprintf("%s, sheet %q, row %d", r.path, r.sheet, index+1)
}

// texts gives the cells of a row from the first column on, as the names of columns.
func (r *sheetRows) texts(cells []workbook.Cell) (names []string) {
	for _, cell := range cells[min(r.firstColumn, len(cells)):] {
		if cell.Kind == workbook.Number {
			cell.Text = strconv.FormatFloat(cell.Number, 'f', -1, 64)
		} else if cell.Kind > workbook.Number && cell.Text == "" {
			cell.Text = "?"
		}
		names = append(names, strings.Clone(row.TrimBoth.Apply(cell.Text)))
	}
	for len(names) > 0 && names[len(names)-1] == "" {
		names = names[:len(names)-1]
	}
	return names
}

// match applies -sourcelayout to the first row of a sheet that has cells.
func (r *sheetRows) match(index int, isHeader bool, cells []workbook.Cell) (err error) {
	names, place := r.texts(cells), r.placeOf(index)
	switch r.checked = len(names) > 0; {
	case !r.checked:
	case isHeader:
		r.order, err = r.source.ByNames(place, names)
	case r.Header:
		err = fmt.Errorf("%s: the header row above it is empty, and -sourcelayout needs its names", place)
	default:
		// A sheet does not hold the empty cells at the end of a row.
		err = r.source.CheckCount(place, max(len(names), len(r.columns)))
	}
	return err
}

func (r *sheetRows) add(index int, cells []workbook.Cell) error {
	isEmpty := !slices.ContainsFunc(cells, func(c workbook.Cell) bool { return c.Kind > workbook.Text || c.Text != "" })
	if !isEmpty || !r.SkipEmpty {
		cells = cells[min(r.firstColumn, len(cells)):]
		for n, c := range r.columns {
			if k := r.order[n]; k >= 0 && k < len(cells) {
				c.add(&cells[k])
				r.size += len(cells[k].Text)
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
			cell := workbook.CellName(int(r.lines[fault.Row]-1), r.firstColumn+r.order[n])
			place := row.Place{File: fmt.Sprintf("%s, sheet %q, cell %s", r.path, r.sheet, cell)}
			bad = append(bad, row.Fault{Row: fault.Row, Field: c.field.Name, Place: place, Err: fault.Err})
		}
		b.Columns = append(b.Columns, vector)
	}
	b = b.With(row.Ints(row.Integer, r.lines, nil))
	bad = bad.FirstOfEachRow()
	if !r.IgnoreErrors {
		if err := r.task.SetAside(r.aside, b, bad); err != nil {
			return err
		}
		r.task.Counters.Input.Add(int64(len(bad)))
		b, bad = b.Without(bad), nil
	}
	for _, fault := range bad {
		r.task.Log.Basicf("Ignored: %v", engine.RowError(b, fault))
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
		b.Columns[n] = c.repeater.Fill(b.Columns[n])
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
