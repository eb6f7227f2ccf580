package workbook

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	_ "image/gif" // excelize measures pictures with the decoders that are linked
	_ "image/jpeg"
	_ "image/png"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// xlsxWriter leaves the workbook to excelize, but for the rows below those that exist, which it streams.
type xlsxWriter struct {
	epoch
	Target
	file     *excelize.File
	original *xlsxReader // nil for a new file
	held     int         // the rows of the sheet that excelize has
	streamed spool
	line     []byte
	corner   [2]int // the last row and column written
}

func newXLSXWriter(content []byte) (Writer, error) {
	if len(content) == 0 {
		return &xlsxWriter{file: excelize.NewFile()}, nil
	}
	original, err := readPackage(content)
	if err != nil {
		return nil, err
	}
	file, err := excelize.OpenReader(bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	return &xlsxWriter{file: file, original: original, epoch: original.epoch}, nil
}

func readPackage(content []byte) (*xlsxReader, error) {
	all, err := openParts(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	return openXLSX(all)
}

func (x *xlsxWriter) Sheets() []string {
	if x.original == nil {
		return nil
	}
	return x.original.names
}

func (x *xlsxWriter) Close() {
	x.streamed.close()
	x.file.Close()
}

// rowsOf counts the rows that a sheet had.
func (x *xlsxWriter) rowsOf(sheet string) (rows int, err error) {
	n := IndexOf(x.Sheets(), sheet)
	if n < 0 {
		return 0, nil
	}
	err = x.original.each(x.original.sheetParts[n], func(s *scanner) {
		if s.is("row") {
			rows = max(rows+1, count([]byte(s.attribute("r"))))
			s.skip()
		}
	})
	return rows, err
}

func (x *xlsxWriter) Start(target Target) (rows int, err error) {
	x.Target, x.streamed.folder = target, target.TempFolder
	if n := IndexOf(x.Sheets(), x.Sheet); n >= 0 && !x.Replace {
		x.Sheet = x.Sheets()[n]
		x.held, err = x.rowsOf(x.Sheet)
	} else {
		err = x.makeSheet(n)
	}
	if err == nil && x.Activate {
		var index int
		index, err = x.file.GetSheetIndex(x.Sheet)
		x.file.SetActiveSheet(index)
	}
	if err == nil && x.Protect {
		err = x.file.ProtectSheet(x.Sheet, &excelize.SheetProtectionOptions{
			Password: x.Password, SelectLockedCells: true, SelectUnlockedCells: true,
		})
	}
	return x.held, err
}

// makeSheet makes the sheet anew at a position, or at the end for -1.
func (x *xlsxWriter) makeSheet(position int) (err error) {
	from := IndexOf(x.Sheets(), x.Template)
	switch {
	case x.Template != "" && from < 0:
		return errNoTemplateSheet(x.Template, x.Sheets())
	case x.original == nil:
		return x.file.SetSheetName(x.file.GetSheetName(0), x.Sheet)
	case position < 0:
		position, err = x.file.NewSheet(x.Sheet)
	case from < 0:
		return x.emptySheet(position)
	}
	if err != nil || from < 0 {
		return err
	}
	if x.held, err = x.rowsOf(x.Template); err != nil || from == position {
		return err
	}
	if err := x.file.CopySheet(from, position); err != nil || !x.HideTemplate {
		return err
	}
	if x.file.GetActiveSheetIndex() == from { // which cannot be hidden
		x.file.SetActiveSheet(position)
	}
	return x.file.SetSheetVisible(x.Template, false)
}

// emptySheet copies a blank sheet over one, so that it keeps its position and what refers to it.
func (x *xlsxWriter) emptySheet(position int) error {
	name := "blank"
	for IndexOf(x.Sheets(), name) >= 0 {
		name += "_"
	}
	active := x.file.GetActiveSheetIndex()
	blank, err := x.file.NewSheet(name)
	if err == nil {
		err = cmp.Or(x.file.CopySheet(blank, position), x.file.DeleteSheet(name))
	}
	x.file.SetActiveSheet(active)
	x.Sheet = x.Sheets()[position]
	return err
}

func (x *xlsxWriter) styleAt(name string) (int, error) {
	if name == "" {
		return 0, nil
	}
	sheet, rowIndex, column, err := ParseCell(name)
	rows := x.held
	if sheet = cmp.Or(sheet, x.Sheet); err == nil && !strings.EqualFold(sheet, x.Sheet) {
		rows, err = x.rowsOf(sheet)
	}
	if err != nil || rowIndex >= rows {
		return 0, err
	}
	return x.file.GetCellStyle(sheet, CellName(rowIndex, column))
}

func (x *xlsxWriter) Style(wanted Style) (int, error) {
	base, err := x.styleAt(wanted.Like)
	if err != nil || wanted == (Style{Like: wanted.Like}) {
		return base, err
	}
	style := &excelize.Style{}
	if base != 0 {
		if style, err = x.file.GetStyle(base); err != nil {
			return 0, err
		}
	}
	custom := map[int]string{}
	if style.CustomNumFmt != nil {
		custom[style.NumFmt] = *style.CustomNumFmt
	}
	if wanted.Format = wanted.formatOver(style.NumFmt, custom); wanted.Format != "" {
		style.NumFmt, style.DecimalPlaces, style.CustomNumFmt = 0, nil, &wanted.Format
	}
	if f := wanted.Font; f != nil {
		style.Font = &excelize.Font{
			Family: f.Name, Size: float64(f.Size), Bold: f.Bold, Italic: f.Italic, Underline: f.Underline,
			Color: excelize.IndexedColorMapping[f.Colour],
		}
	}
	if wanted.Link {
		style.Font = cmp.Or(style.Font, &excelize.Font{})
		style.Font.Underline, style.Font.Color, style.Font.ColorTheme = "single", "0000FF", nil
	}
	if wanted.Background != 0 {
		style.Fill = excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{excelize.IndexedColorMapping[wanted.Background]}}
	}
	if wanted.Alignment != "" || wanted.Rotation != 0 {
		style.Alignment = &excelize.Alignment{Horizontal: wanted.Alignment, TextRotation: wanted.Rotation}
	}
	return x.file.NewStyle(style)
}

func (x *xlsxWriter) Insert(at, n int) error {
	if at >= x.held {
		return nil
	}
	x.held += n
	return x.file.InsertRows(x.Sheet, at+1, n)
}

func (x *xlsxWriter) Write(rowIndex, column int, cells []Cell, height int) error {
	if err := x.storable(rowIndex, column, cells, excelize.TotalRows, excelize.MaxColumns); err != nil {
		return err
	}
	x.corner = [2]int{rowIndex, max(x.corner[1], column+len(cells)-1)}
	if rowIndex >= x.held && !x.Annotated {
		x.line = appendRow(x.line[:0], rowIndex, column, cells, height)
		return x.streamed.write(x.line)
	}
	for n, c := range cells {
		name := CellName(rowIndex, column+n)
		if err := x.setCell(name, c); err != nil {
			return fmt.Errorf("cell %s: %w", name, err)
		}
	}
	if height == 0 {
		return nil
	}
	return x.file.SetRowHeight(x.Sheet, rowIndex+1, float64(height)/20)
}

func (x *xlsxWriter) setCell(name string, c Cell) (err error) {
	switch c.Kind {
	case Text:
		err = x.file.SetCellStr(x.Sheet, name, strings.Clone(c.Text))
	case Number:
		err = x.file.SetCellFloat(x.Sheet, name, c.Number, -1, 64)
	case Boolean:
		err = x.file.SetCellBool(x.Sheet, name, c.Number != 0)
	case Formula:
		err = cmp.Or(x.file.SetCellValue(x.Sheet, name, nil), x.file.SetCellFormula(x.Sheet, name, strings.Clone(c.Text)))
	default:
		err = x.file.SetCellValue(x.Sheet, name, nil)
	}
	if err != nil || c.Style == 0 {
		return err
	}
	if x.KeepStyles {
		if old, err := x.file.GetCellStyle(x.Sheet, name); err != nil || old != 0 {
			return err
		}
	}
	return x.file.SetCellStyle(x.Sheet, name, name, c.Style)
}

func (x *xlsxWriter) SetWidth(column, width int) error {
	name := string(appendColumnName(nil, column))
	return x.file.SetColWidth(x.Sheet, name, name, float64(min(width, excelize.MaxColumnWidth)))
}

func (x *xlsxWriter) Link(rowIndex, column int, address string) error {
	kind := "External"
	if strings.HasPrefix(address, "'") {
		kind = "Location"
	}
	return x.file.SetCellHyperLink(x.Sheet, CellName(rowIndex, column), address, kind)
}

func (x *xlsxWriter) Comment(rowIndex, column int, author, text string) error {
	name := CellName(rowIndex, column)
	if rowIndex < x.held {
		old, err := x.file.GetComments(x.Sheet)
		if err == nil && slices.ContainsFunc(old, func(c excelize.Comment) bool { return c.Cell == name }) {
			err = x.file.DeleteComment(x.Sheet, name)
		}
		if err != nil {
			return err
		}
	}
	return x.file.AddComment(x.Sheet, excelize.Comment{Cell: name, Author: author, Text: text})
}

func (x *xlsxWriter) Picture(extension string, data []byte) (int, error) {
	const rowPixels = 16
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return 0, err
	}
	picture := &excelize.Picture{Extension: "." + extension, File: data}
	return (size.Height + rowPixels - 1) / rowPixels, x.file.AddPictureFromBytes(x.Sheet, "A1", picture)
}
