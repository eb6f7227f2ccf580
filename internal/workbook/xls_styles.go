package workbook

import (
	"cmp"
	"errors"
	"slices"
)

// plainXF is the style of a cell that has none. Those before it are the styles of outlines.
const plainXF = 15

func blankGlobals() []record {
	records := []record{
		newRecord(recBOF, biff8, 0x0005, 0x0DBB, 0x07CC, 0, 0, 6, 0),
		newRecord(recCodePage, 1200),
		newRecord(recWindow1, 360, 270, 14940, 9150, 0x38, 0, 0, 1, 600),
		newRecord(recDate1904, 0),
	}
	for range 4 {
		records = append(records, fontRecord(&Font{Name: "Arial", Size: 10}))
	}
	records = append(records, newRecord(recFormat, 5).withString(`"$"#,##0_);\("$"#,##0\)`, 2))
	for range plainXF {
		records = append(records, newRecord(recXF, 0, 0, 0xFFF5, 0x20, 0, 0, 0, 0, 0, 0x20C0))
	}
	return append(records,
		newRecord(recXF, 0, 0, 1, 0x20, 0, 0, 0, 0, 0, 0x20C0),
		newRecord(recStyle, 0x8000, 0xFF00),
		newRecord(recBoundSheet), newRecord(recSST), newRecord(recEOF))
}

func fontRecord(f *Font) record {
	flags, weight := 0, 400
	if f.Italic {
		flags = 2
	}
	if f.Bold {
		flags, weight = flags|1, 700
	}
	underline := map[string]int{"single": 1, "double": 2, "singleAccounting": 0x21, "doubleAccounting": 0x22}[f.Underline]
	return newRecord(recFont, f.Size*20, flags, cmp.Or(f.Colour, 0x7FFF), weight, 0, underline, 0).withString(f.Name, 1)
}

// add puts a record after the last of its kind, unless there is its like, and gives its position among them.
func (x *xlsWriter) add(r record) int {
	n, end := 0, indexOfRecord(x.globals, recXF)
	for at, old := range x.globals {
		if old.id != r.id {
			continue
		}
		if slices.Equal(old.data, r.data) {
			return n
		}
		n, end = n+1, at+1
	}
	x.globals = slices.Insert(x.globals, end, r)
	return n
}

func (x *xlsWriter) formatNumber(code string) int {
	for _, old := range x.globals {
		if old.id == recFormat && slices.Equal(old.data, newRecord(recFormat, old.word(0)).withString(code, 2).data) {
			return old.word(0)
		}
	}
	x.lastFormat++
	x.add(newRecord(recFormat, x.lastFormat).withString(code, 2))
	return x.lastFormat
}

func (x *xlsWriter) styleAt(name string) (int, error) {
	if name == "" {
		return 0, nil
	}
	sheetName, rowIndex, column, err := ParseCell(name)
	n := IndexOf(x.Sheets(), cmp.Or(sheetName, x.Sheet))
	if err != nil || n < 0 {
		return 0, err
	}
	return x.sheets[n].styleAt(rowIndex, column), nil
}

func (x *xlsWriter) Style(wanted Style) (int, error) {
	base, err := x.styleAt(wanted.Like)
	if err != nil || wanted == (Style{Like: wanted.Like}) {
		return base, err
	}
	styles := slices.DeleteFunc(slices.Clone(x.globals), func(r record) bool { return r.id != recXF })
	if base = cmp.Or(base, plainXF); base >= len(styles) || len(styles[base].data) < 20 {
		return 0, errBadBIFF
	}
	xf := record{id: recXF, data: slices.Clone(styles[base].data)}
	wanted.Format = wanted.formatOver(xf.word(2), x.formats)
	if len(wanted.Format) > 255 {
		return 0, errors.New("a number format has at most 255 characters")
	}
	if wanted.Format != "" {
		le.PutUint16(xf.data[2:], uint16(x.formatNumber(wanted.Format)))
	}
	if wanted.Font != nil {
		font := x.add(fontRecord(wanted.Font))
		if font >= 4 { // no font has that number
			font++
		}
		le.PutUint16(xf.data, uint16(font))
	}
	if wanted.Alignment != "" || wanted.Rotation != 0 {
		xf.data[6] = xf.data[6]&^7 | byte(slices.Index([]string{"left", "center", "right", "fill", "justify"}, wanted.Alignment)+1)
		xf.data[7] = byte(wanted.Rotation)
	}
	if wanted.Background != 0 {
		xf.data[17] = xf.data[17]&3 | 1<<2 // a solid pattern
		xf.data[18] = xf.data[18]&0x80 | byte(wanted.Background)
	}
	xf.data[9] = 0xFC // nothing is taken from the parent style
	return x.add(xf), nil
}
