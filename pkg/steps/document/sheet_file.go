package document

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/workbook"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// sheetLayout says how rows are laid out on a sheet.
type sheetLayout struct {
	target      workbook.Target
	columns     []writtenColumn
	firstColumn int
	null        workbook.Kind // Empty, or Text for an empty one

	pushDown, footer, autoSize bool
	untitledIfEmpty            bool // there is no header or footer without rows
}

// writtenColumn is a field as a column of a sheet.
type writtenColumn struct {
	title             string
	kind              workbook.Kind
	values            trans.Kernel
	style, titleStyle workbook.Style

	link, comment, author trans.Kernel // nil for none
}

func newWrittenColumn(p *trans.Planner, c trans.Column, asText bool) writtenColumn {
	w := writtenColumn{title: c.Name, kind: workbook.Text, values: func(b row.Batch, _ *row.Faults) *row.Vector { return c.In(b) }}
	switch {
	case asText:
		w.values = p.As(c, row.String)
	case c.Type.IsNumeric():
		w.kind = workbook.Number
	case c.Type == row.Date:
		w.kind = workbook.Date
	case c.Type == row.Boolean:
		w.kind = workbook.Boolean
	default:
		w.values = p.As(c, row.String)
	}
	return w
}

// sheetFile is a workbook in which a sheet is being written.
type sheetFile struct {
	sheetLayout
	path             files.Path
	book             workbook.Writer
	existed, hasRows bool
	next             int // the row to write

	styles, titleStyles, linkStyles, widths []int
}

func (f *sheetFile) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s, sheet %q: %w", f.path, f.target.Sheet, err)
}

// begin makes the styles, and writes the header if there is one. A column with no cell to take its style from takes
// that of the first cell that it is written to.
func (f *sheetFile) begin(header bool, headerHeight int) (err error) {
	n := len(f.columns)
	f.styles, f.titleStyles, f.linkStyles, f.widths = make([]int, n), make([]int, n), make([]int, n), make([]int, n)
	firstRow := f.next
	if header {
		firstRow++
	}
	for n, c := range f.columns {
		if c.style.Like == "" && !f.pushDown {
			c.style.Like = workbook.CellName(firstRow, f.firstColumn+n)
		}
		if f.styles[n], err = f.book.Style(c.style); err == nil {
			f.titleStyles[n], err = f.book.Style(c.titleStyle)
		}
		if c.style.Link = true; err == nil && c.link != nil {
			f.linkStyles[n], err = f.book.Style(c.style)
		}
		if err != nil {
			return fmt.Errorf("the style of %q: %w", c.title, err)
		}
	}
	if !header {
		return nil
	}
	return f.writeTitles(headerHeight)
}

func (f *sheetFile) makeRoom(rows int) error {
	if !f.pushDown {
		return nil
	}
	return f.book.Insert(f.next, rows)
}

func (f *sheetFile) writeTitles(height int) error {
	if f.untitledIfEmpty && !f.hasRows {
		return nil
	}
	cells := make([]workbook.Cell, len(f.columns))
	for n, c := range f.columns {
		cells[n] = workbook.Cell{Kind: workbook.Text, Text: c.title, Style: f.titleStyles[n]}
	}
	if err := f.makeRoom(1); err != nil {
		return err
	}
	return f.writeCells(cells, height)
}

func (f *sheetFile) writeCells(cells []workbook.Cell, height int) error {
	for n := 0; f.autoSize && n < len(cells); n++ {
		f.widths[n] = max(f.widths[n], shownWidth(cells[n], f.columns[n].style.Format))
	}
	f.next++
	return f.book.Write(f.next-1, f.firstColumn, cells, height)
}

// shownWidth estimates the characters that a cell takes under a format.
func shownWidth(c workbook.Cell, format string) int {
	switch {
	case c.Kind == workbook.Text:
		return row.Length(c.Text)
	case c.Kind == workbook.Date && format == "":
		return len(time.DateTime)
	case c.Kind == workbook.Number && format == "":
		return min(len(strconv.FormatFloat(c.Number, 'f', -1, 64)), 12)
	case c.Kind == workbook.Number:
		_, decimals, _ := strings.Cut(format, ".")
		return max(len(format), int(math.Log10(math.Abs(c.Number)+1))*4/3+3+len(decimals))
	}
	return max(len("FALSE"), len(format))
}

func (f *sheetFile) write(b row.Batch) error {
	if err := f.makeRoom(b.Len); err != nil {
		return f.wrap(err)
	}
	var bad row.Faults // every value has a text
	compute := func(kernel trans.Kernel) *row.Vector {
		if kernel == nil {
			return nil
		}
		return kernel(b, &bad)
	}
	type vectors struct{ values, links, comments, authors *row.Vector }
	columns := make([]vectors, len(f.columns))
	for n, c := range f.columns {
		columns[n] = vectors{compute(c.values), compute(c.link), compute(c.comment), compute(c.author)}
	}
	cells, local := make([]workbook.Cell, len(columns)), calendar.In(time.Local)
	for i := range b.Len {
		for n, v := range columns {
			if v.values.IsNull(i) {
				cells[n] = workbook.Cell{Kind: f.null}
			} else {
				cells[n] = cellOf(f.columns[n].kind, v.values, i, local)
			}
			if cells[n].Style = f.styles[n]; v.links != nil && v.links.Text(i) != "" {
				cells[n].Style = f.linkStyles[n]
			}
		}
		err := f.writeCells(cells, 0)
		for n := 0; err == nil && f.target.Annotated && n < len(columns); n++ {
			err = f.annotate(n, textAt(columns[n].links, i, ""), textAt(columns[n].comments, i, ""), textAt(columns[n].authors, i, "Kettle PDI"))
		}
		if err != nil {
			return f.wrap(err)
		}
	}
	return nil
}

func textAt(v *row.Vector, i int, absent string) string {
	if v == nil {
		return absent
	}
	return strings.Clone(v.Text(i))
}

func (f *sheetFile) annotate(column int, link, comment, author string) (err error) {
	book := f.book.(workbook.Annotator) //nolint:forcetypeassert // planning has refused the other format
	if column += f.firstColumn; link != "" {
		err = book.Link(f.next-1, column, link)
	}
	if err == nil && comment != "" {
		err = book.Comment(f.next-1, column, author, comment)
	}
	if err != nil {
		return fmt.Errorf("cell %s: %w", workbook.CellName(f.next-1, column), err)
	}
	return nil
}

func cellOf(kind workbook.Kind, v *row.Vector, i int, local *calendar.Calendar) workbook.Cell {
	const mostExact = 1 << 53 // a cell would change the last digits of a larger whole number, so it is kept as text
	c := workbook.Cell{Kind: kind}
	switch v.Type() {
	case row.Number:
		c.Number = v.Floats()[i]
	case row.Date:
		c.Number = float64(local.Wall(v.Ints()[i]))
	case row.Integer, row.Boolean:
		n := v.Ints()[i]
		if c.Number = float64(n); n > mostExact || n < -mostExact {
			return workbook.Cell{Kind: workbook.Text, Text: strconv.FormatInt(n, 10)}
		}
	case row.BigNumber:
		var err error
		if c.Number, err = v.Decimals()[i].Float64(); err != nil || math.Abs(c.Number) >= mostExact {
			return workbook.Cell{Kind: workbook.Text, Text: v.Decimals()[i].Text('f')}
		}
	default:
		if c.Text = v.Text(i); kind == workbook.Formula {
			if c.Text = strings.TrimPrefix(c.Text, "="); c.Text == "" {
				c.Kind = workbook.Empty
			}
		}
	}
	return c
}

func (f *sheetFile) save(w io.Writer) (err error) {
	if f.footer {
		err = f.writeTitles(0)
	}
	for n := 0; err == nil && f.autoSize && n < len(f.widths); n++ {
		if f.widths[n] > 0 {
			err = f.book.SetWidth(f.firstColumn+n, f.widths[n]+2)
		}
	}
	if err == nil {
		err = f.book.Save(w)
	}
	return f.wrap(err)
}
