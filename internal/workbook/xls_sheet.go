package workbook

import (
	"slices"
)

const (
	hiddenSheet = 1
	recUncalced = 0x005E
)

// xlsSheet is the records of a sheet: its cells, and those before and after them.
type xlsSheet struct {
	name          string
	state         int
	before, after []record
	rows          []xlsRow
	used, width   int // the rows and columns that have cells
}

// xlsRow holds records in their written form.
type xlsRow struct {
	head  []byte
	cells [][]byte
}

func blankSheet() *xlsSheet {
	return &xlsSheet{
		before: []record{newRecord(recBOF, biff8, 0x0010, 0x0DBB, 0x07CC, 0, 0, 6, 0), newRecord(recDefColWidth, 8)},
		after:  []record{newRecord(recWindow2, 0x00B6, 0, 0, 64, 0, 0, 0, 0, 0), newRecord(recEOF)},
	}
}

func loadSheet(stream []byte, offset int) (*xlsSheet, error) {
	s := &xlsSheet{}
	var formula *[]byte // the cell that the next record may belong to
	others := &s.before
	err := eachRecord(stream, offset, func(r record, depth int) error {
		isChart := depth > 1 || len(s.before) > 0 && s.before[0].word(2) == 0x0020
		switch id := r.id; {
		case isChart:
			*others = append(*others, r)
		case id == recIndex, id == recDBCell: // optional, and would be out of date
		case id == recDimensions:
			others = &s.after
		case id == recRow:
			s.row(r.word(0)).head = appendRecords(nil, r)
		case formula != nil && (id == recString || id == recShrFmla || id == recArray || id == recTable):
			*formula = appendRecords(*formula, r)
		case cellSize(id) == 0:
			*others = append(*others, r)
		case len(r.data) < cellSize(id) || r.word(2) >= xlsColumns:
			return errBadBIFF
		case id == recMulRK:
			s.split(r, recRK, 6)
		case id == recMulBlank:
			s.split(r, recBlank, 2)
		default:
			s.set(r.word(0), r.word(2), appendRecords(nil, r))
			formula = &s.rows[r.word(0)].cells[r.word(2)]
		}
		return nil
	})
	return s, err
}

// split sets the cells of a record that has several, each of some size.
func (s *xlsSheet) split(r record, id uint16, size int) {
	for at, column := 4, r.word(2); at+size+2 <= len(r.data) && column < xlsColumns; at, column = at+size, column+1 {
		s.set(r.word(0), column, append(appendWords(nil, int(id), 4+size, r.word(0), column), r.data[at:at+size]...))
	}
}

func (s *xlsSheet) row(index int) *xlsRow {
	for len(s.rows) <= index {
		s.rows = append(s.rows, xlsRow{})
	}
	return &s.rows[index]
}

func (s *xlsSheet) set(rowIndex, column int, cell []byte) {
	line := s.row(rowIndex)
	for len(line.cells) <= column {
		line.cells = append(line.cells, nil)
	}
	line.cells[column] = cell
	s.used, s.width = max(s.used, rowIndex+1), max(s.width, column+1)
}

func (r *xlsRow) styleAt(column int) int {
	if column >= len(r.cells) || r.cells[column] == nil {
		return 0
	}
	return int(le.Uint16(r.cells[column][8:]))
}

// styleAt gives the style of a cell or else of its column, or 0.
func (s *xlsSheet) styleAt(rowIndex, column int) int {
	if rowIndex < len(s.rows) && s.rows[rowIndex].styleAt(column) != 0 {
		return s.rows[rowIndex].styleAt(column)
	}
	for _, r := range s.before {
		if r.id == recColInfo && r.word(0) <= column && column <= r.word(2) {
			return r.word(6)
		}
	}
	return 0
}

func (s *xlsSheet) setActive(active bool) {
	const selectedAndShown = 0x06
	if n := indexOfRecord(s.after, recWindow2); n >= 0 && len(s.after[n].data) >= 2 {
		if s.after[n].data[1] &^= selectedAndShown; active {
			s.after[n].data[1] |= selectedAndShown
		}
	}
}

func (s *xlsSheet) protect(password string) {
	s.before = slices.DeleteFunc(s.before, func(r record) bool { return r.id == recProtect || r.id == recPassword })
	at := slices.IndexFunc(s.before, func(r record) bool { return r.id == recDefColWidth || r.id == recColInfo })
	if at < 0 {
		at = len(s.before)
	}
	s.before = slices.Insert(s.before, at, newRecord(recProtect, 1), newRecord(recPassword, passwordVerifier(password)))
}

// passwordVerifier is the 16-bit hash of [MS-OFFCRYPTO] 2.3.7.1.
func passwordVerifier(password string) (hash int) {
	letters := []rune(password)
	if len(letters) == 0 {
		return 0
	}
	for _, r := range slices.Backward(append([]rune{rune(len(letters))}, letters...)) {
		hash = (hash>>14&1 | hash<<1&0x7FFF) ^ int(r&0xFF)
	}
	return hash ^ 0xCE4B
}

func (s *xlsSheet) markUncalculated() {
	if len(s.after) > 0 && indexOfRecord(s.before, recUncalced) < 0 {
		s.before = slices.Insert(s.before, 1, newRecord(recUncalced, 0))
	}
}

// setWidth gives a column a record of its own, and leaves to its neighbours the one that it shared.
func (s *xlsSheet) setWidth(column, width int) {
	own := newRecord(recColInfo, column, column, width, plainXF, 2, 0)
	at := slices.IndexFunc(s.before, func(r record) bool { return r.id == recColInfo && r.word(2) >= column })
	if at < 0 {
		s.before = append(s.before, own)
		return
	}
	old := s.before[at]
	span := func(first, last, width int) record {
		return newRecord(recColInfo, first, last, width, old.word(6), old.word(8), 0)
	}
	if old.word(0) > column {
		s.before = slices.Insert(s.before, at, own)
		return
	}
	s.before[at] = span(column, column, width)
	if old.word(2) > column {
		s.before = slices.Insert(s.before, at+1, span(column+1, old.word(2), old.word(4)))
	}
	if old.word(0) < column {
		s.before = slices.Insert(s.before, at, span(old.word(0), column-1, old.word(4)))
	}
}

func (s *xlsSheet) appendTo(dst []byte) []byte {
	const blockRows = 32
	dst = appendRecords(dst, s.before...)
	if len(s.after) == 0 { // a chart
		return dst
	}
	dst = slices.Grow(dst, len(s.rows)*s.width*18)
	dst = appendRecords(dst, newRecord(recDimensions, 0, 0, s.used, s.used>>16, 0, s.width, 0))
	for block := range slices.Chunk(s.rows, blockRows) {
		for _, line := range block {
			dst = append(dst, line.head...)
		}
		for _, line := range block {
			for _, cell := range line.cells {
				dst = append(dst, cell...)
			}
		}
	}
	return appendRecords(dst, s.after...)
}
