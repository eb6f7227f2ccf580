package workbook

import (
	"bytes"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf16"
)

// xlsWriter changes the records of an xls file. Those that it has no need to change stay as they are, and so do the
// formulas, charts and print settings in them.
type xlsWriter struct {
	epoch
	Target
	globals    []record
	sheets     []*xlsSheet
	sheet      *xlsSheet
	shared     map[string]int // the texts that were added
	nextShared int
	table      [][]byte       // of texts: its first record, then its Continue records
	formats    map[int]string // those that the file had
	lastFormat int
	units      []uint16
}

func newXLSWriter(content []byte) (Writer, error) {
	x := &xlsWriter{shared: map[string]int{}, lastFormat: 163, table: [][]byte{make([]byte, 8)}}
	if len(content) == 0 {
		x.globals = blankGlobals()
		return x, nil
	}
	file, err := readCompound(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	if file.macros || file.encrypted {
		return nil, errors.New("an xls file that is encrypted or has macros cannot be changed: save it as xlsm or xlsx")
	}
	return x, x.load(file.stream)
}

func (x *xlsWriter) load(stream []byte) error {
	book, err := openXLS(stream, nil)
	if err != nil {
		return err
	}
	if !book.isBIFF8 {
		return errOldExcel
	}
	x.epoch, x.nextShared, x.formats = book.epoch, len(book.shared), book.formats
	return eachRecord(stream, 0, func(r record, _ int) error {
		switch r.id {
		case recExtSST, recTabIDs, recXFCRC: // optional, and would be out of date
			return nil
		case recSST:
			if len(r.data) < 8 {
				return errBadBIFF
			}
			x.table = append([][]byte{r.data}, r.more...)
		case recFormat:
			x.lastFormat = max(x.lastFormat, r.word(0))
		case recBoundSheet:
			n := len(x.sheets)
			sheet, err := loadSheet(stream, book.offsets[n])
			if err != nil {
				return err
			}
			sheet.name, sheet.state = book.names[n], r.word(4)
			if x.sheets = append(x.sheets, sheet); n > 0 {
				return nil // the first stands for all
			}
		}
		x.globals = append(x.globals, r)
		return nil
	})
}

func (x *xlsWriter) Sheets() (names []string) {
	for _, sheet := range x.sheets {
		names = append(names, sheet.name)
	}
	return names
}

func (x *xlsWriter) Close() {}

func (x *xlsWriter) Start(target Target) (int, error) {
	x.Target = target
	position := IndexOf(x.Sheets(), x.Sheet)
	if position < 0 || x.Replace {
		sheet, err := x.makeSheet()
		if err != nil {
			return 0, err
		}
		if position < 0 {
			position, x.sheets = len(x.sheets), append(x.sheets, nil)
		}
		sheet.name, x.sheets[position] = x.Sheet, sheet
	}
	x.sheet = x.sheets[position]
	if window := indexOfRecord(x.globals, recWindow1); window >= 0 && len(x.globals[window].data) >= 16 {
		active := x.globals[window].word(10)
		if x.Activate || active >= len(x.sheets) || x.sheets[active].state&hiddenSheet != 0 {
			active = position
		}
		copy(x.globals[window].data[10:], appendWords(nil, active, 0, 1))
		for n, sheet := range x.sheets {
			sheet.setActive(n == active)
		}
	}
	if x.Protect {
		x.sheet.protect(x.Password)
	}
	return x.sheet.used, nil
}

func (x *xlsWriter) makeSheet() (*xlsSheet, error) {
	if x.Template == "" {
		return blankSheet(), nil
	}
	from := IndexOf(x.Sheets(), x.Template)
	if from < 0 {
		return nil, errNoTemplateSheet(x.Template, x.Sheets())
	}
	template := x.sheets[from]
	if indexOfRecord(template.after, recDrawing) >= 0 {
		return nil, errors.New("a sheet of an xls file that has pictures, charts or comments cannot be copied: use xlsx")
	}
	if x.HideTemplate {
		template.state |= hiddenSheet
	}
	return loadSheet(template.appendTo(nil), 0)
}

func (x *xlsWriter) Insert(at, _ int) error {
	if at < x.sheet.used {
		return errors.New("the rows of an xls file cannot be pushed down: write over them or after them, or use xlsx")
	}
	return nil
}

func (x *xlsWriter) Write(rowIndex, column int, cells []Cell, height int) error {
	if err := x.storable(rowIndex, column, cells, xlsRows, xlsColumns); err != nil {
		return err
	}
	line := x.sheet.row(rowIndex)
	if height != 0 {
		line.head = appendRecords(nil, newRecord(recRow, rowIndex, 0, xlsColumns, height, 0, 0, 0x140, plainXF))
	}
	line.cells = slices.Grow(line.cells, max(0, column+len(cells)-len(line.cells)))
	data := make([]byte, 0, 18*len(cells))
	for n, c := range cells {
		style := line.styleAt(column + n)
		if c.Style != 0 && (style == 0 || !x.KeepStyles) {
			style = c.Style
		} else if style == 0 {
			style = plainXF
		}
		start := len(data)
		switch c.Kind {
		case Text:
			data = le.AppendUint32(appendWords(data, recLabelSST, 10, rowIndex, column+n, style), uint32(x.share(c.Text)))
		case Number:
			data = le.AppendUint64(appendWords(data, recNumber, 14, rowIndex, column+n, style), math.Float64bits(c.Number))
		case Boolean:
			data = appendWords(data, recBoolErr, 8, rowIndex, column+n, style, int(c.Number))
		case Formula:
			return errors.New("a formula cannot be written to an xls file: use xlsx")
		default:
			data = appendWords(data, recBlank, 6, rowIndex, column+n, style)
		}
		x.sheet.set(rowIndex, column+n, data[start:len(data):len(data)])
	}
	return nil
}

// share gives the number of a text in the table, to which it adds a new one.
func (x *xlsWriter) share(text string) int {
	if n, found := x.shared[text]; found {
		return n
	}
	x.shared[strings.Clone(text)] = x.nextShared
	x.nextShared++
	x.units = x.units[:0]
	var wide byte
	for _, r := range text {
		if x.units = utf16.AppendRune(x.units, r); r > 0xFF {
			wide = 1
		}
	}
	var data []byte
	if last := len(x.table) - 1; len(x.table[last])+8 <= mostRecord {
		data, x.table = x.table[last], x.table[:last]
	}
	data = append(appendWords(data, len(x.units)), wide)
	for _, unit := range x.units {
		// A record does not end between the halves of a pair.
		if isLow := unit&0xFC00 == 0xDC00; len(data)+4 > mostRecord && !isLow {
			x.table, data = append(x.table, data), []byte{wide}
		}
		if data = append(data, byte(unit)); wide == 1 {
			data = append(data, byte(unit>>8))
		}
	}
	x.table = append(x.table, data)
	return x.nextShared - 1
}

func (x *xlsWriter) SetWidth(column, width int) error {
	x.sheet.setWidth(column, min(width, 255)*256)
	return nil
}

func (x *xlsWriter) Save(w io.Writer) error {
	if indexOfRecord(x.globals, recSST) < 0 {
		x.globals = slices.Insert(x.globals, len(x.globals)-1, newRecord(recSST))
	}
	var stream []byte
	var offsets []int // of where the position of each sheet goes
	for _, r := range x.globals {
		switch {
		case r.id == recBoundSheet:
			for _, sheet := range x.sheets {
				offsets = append(offsets, len(stream)+4)
				stream = appendRecords(stream, newRecord(recBoundSheet, 0, 0, sheet.state).withString(sheet.name, 1))
			}
			continue
		case r.id == recSST:
			r.data, r.more = x.table[0], x.table[1:]
			le.PutUint32(r.data, max(le.Uint32(r.data), uint32(x.nextShared)))
			le.PutUint32(r.data[4:], uint32(x.nextShared))
		case r.id == recSupBook && r.word(2) == 0x0401: // the workbook itself
			le.PutUint16(r.data, uint16(len(x.sheets)))
		}
		stream = appendRecords(stream, r)
	}
	for n, sheet := range x.sheets {
		le.PutUint32(stream[offsets[n]:], uint32(len(stream)))
		if x.Recalculate {
			sheet.markUncalculated()
		}
		stream = sheet.appendTo(stream)
	}
	return writeCompound(w, stream)
}

func indexOfRecord(records []record, id uint16) int {
	return slices.IndexFunc(records, func(r record) bool { return r.id == id })
}
