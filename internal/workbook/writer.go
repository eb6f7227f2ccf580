package workbook

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// mostText is the most characters in a cell.
const mostText = 32767

// Format is a kind of file that can be written.
type Format uint8

// The formats.
const (
	XLS Format = iota
	XLSX
)

// FormatOf gives the format that an extension stands for. As in Kettle, an unknown one means xls.
func FormatOf(extension string) Format {
	if slices.Contains([]string{"xlsx", "xlsm", "xltx", "xltm"}, strings.ToLower(extension)) {
		return XLSX
	}
	return XLS
}

// Target says which sheet is written, and how.
type Target struct {
	Sheet        string
	Replace      bool   // start the sheet anew, in its old position
	Template     string // the sheet that a new one is a copy of
	HideTemplate bool
	Activate     bool
	Protect      bool
	Password     string
	KeepStyles   bool // cells that exist keep their styles
	Recalculate  bool // have the formulas worked out when the file is next opened
	Annotated    bool // Link or Comment will be called, so that the rows have to stay in memory
	TempFolder   string
}

// Style is the look of a cell. Colours are numbers in Excel's standard palette, or 0 for none.
type Style struct {
	Like       string // the cell to start from, such as B2 or 'My sheet'!B2
	Format     string // a number format of Excel's
	Fallback   string // the number format if there would be none, or none that shows a date
	Font       *Font
	Link       bool // blue and underlined
	Background int
	Alignment  string // left, center, right, fill or justify
	Rotation   int    // 1 to 90 degrees up, 91 to 180 for 1 to 90 down, or 255 for stacked letters
}

// formatOver gives the number format to set on a cell that has the format id, or nothing to leave that.
func (s Style) formatOver(id int, custom map[int]string) string {
	code, isCustom := custom[id]
	isGeneral := id == 0 && !isCustom || strings.EqualFold(code, "General")
	if s.Format == "" && (isGeneral || isDateFormat(0, map[int]string{0: s.Fallback}) && !isDateFormat(id, custom)) {
		return s.Fallback
	}
	return s.Format
}

// Font is the type of a cell.
type Font struct {
	Name         string
	Size         int // in points
	Bold, Italic bool
	Underline    string // single, double, singleAccounting or doubleAccounting
	Colour       int
}

// Writer changes one sheet of a workbook. Rows and columns count from 0.
type Writer interface {
	// Sheets names the sheets in order.
	Sheets() []string
	// Start picks or makes the sheet, and gives the number of rows that it has. It comes before the methods below.
	Start(target Target) (rows int, err error)
	// Style gives the number by which cells take a style, which is 0 if it would change nothing. It comes before Write.
	Style(style Style) (int, error)
	// Insert moves the rows from at down by n.
	Insert(at, n int) error
	// Write sets cells of a row, which must be below the last one written. A height is in twentieths of a point, or 0.
	Write(rowIndex, column int, cells []Cell, height int) error
	// SetWidth sets the width of a column in characters.
	SetWidth(column, width int) error
	// Save writes the whole file.
	Save(w io.Writer) error
	// Close frees what the Writer holds.
	Close()
}

// Annotator is what a Writer of the xlsx format can do besides.
type Annotator interface {
	Link(rowIndex, column int, address string) error
	Comment(rowIndex, column int, author, text string) error
	// Picture puts an image at the top left corner, and gives the number of rows that it covers.
	Picture(extension string, data []byte) (rows int, err error)
}

// NewWriter starts from the content of a workbook or, if that is empty, from one with no sheets.
func NewWriter(format Format, content []byte) (Writer, error) {
	switch {
	case format == XLSX && (len(content) == 0 || bytes.HasPrefix(content, []byte(zipMagic))):
		return newXLSXWriter(content)
	case format == XLS && (len(content) == 0 || bytes.HasPrefix(content, []byte(compoundMagic))):
		return newXLSWriter(content)
	}
	return nil, errors.New("it is encrypted, or is not in the format that the extension of the file to write stands for")
}

// IndexOf finds a sheet as Excel does, in any letter case, or gives -1.
func IndexOf(sheets []string, name string) int {
	return slices.IndexFunc(sheets, func(sheet string) bool { return strings.EqualFold(sheet, name) })
}

// CheckSheetName refuses a name that Excel does not allow.
func CheckSheetName(name string) error {
	if name == "" || row.Length(name) > 31 || strings.ContainsAny(name, `:\/?*[]`) || strings.Trim(name, "'") != name {
		return fmt.Errorf(`the name of a sheet has 1 to 31 characters, none of :\/?*[] and no ' at either end, unlike %q`, name)
	}
	return nil
}

// ParseCell reads a name such as B7 or 'My sheet'!$B$7.
func ParseCell(name string) (sheet string, rowIndex, column int, err error) {
	at := strings.LastIndexByte(name, '!')
	if at >= 0 {
		sheet = strings.ReplaceAll(strings.Trim(name[:at], "'"), "''", "'")
	}
	column, rowIndex, err = excelize.CellNameToCoordinates(strings.TrimSpace(name[at+1:]))
	if err != nil {
		return "", 0, 0, fmt.Errorf("%q is not the name of a cell, such as B7", name)
	}
	return sheet, rowIndex - 1, column - 1, nil
}

func errNoTemplateSheet(name string, sheets []string) error {
	return fmt.Errorf("there is no template sheet %q (the sheets are: %s)", name, strings.Join(sheets, ", "))
}

// storable checks that cells fit a sheet of some size, and changes those that a workbook has no form for.
func (e epoch) storable(rowIndex, column int, cells []Cell, rows, columns int) error {
	if rowIndex >= rows {
		return fmt.Errorf("a sheet of this format holds %d rows, and there are more: split the file every so many rows", rows)
	}
	if column+len(cells) > columns {
		return fmt.Errorf("a sheet of this format holds %d columns, and the fields need %d", columns, column+len(cells))
	}
	for n := range cells {
		switch c := &cells[n]; {
		case c.Kind == Date:
			*c = e.stored(*c)
		case c.Kind == Number && (math.IsNaN(c.Number) || math.IsInf(c.Number, 0)):
			c.Kind, c.Text = Text, strings.NewReplacer("+", "", "Inf", "Infinity").Replace(strconv.FormatFloat(c.Number, 'g', -1, 64))
		case len(c.Text) > mostText && row.Length(c.Text) > mostText:
			return fmt.Errorf("cell %s: a cell holds %d characters, and the text has %d", CellName(rowIndex, column+n), mostText, row.Length(c.Text))
		}
	}
	return nil
}
