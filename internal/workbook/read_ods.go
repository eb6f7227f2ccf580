package workbook

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
)

const odsContent = "content.xml"

// odsReader finds sheets as it goes, since one part holds them all.
type odsReader struct {
	parts
	names []string // of the sheets found so far
	texts arena
	value []byte

	scanner *scanner
	sheet   int  // the one that the scanner has reached
	depth   int  // of the scanner inside it; 0 if it is empty, or has been left
	atStart bool // its start tag was the last
}

func openODS(content parts) (Reader, error) {
	o := &odsReader{parts: content}
	err := o.seek(0)
	if err == nil {
		return o, nil
	}
	if o.Close(); errors.Is(err, io.EOF) {
		err = errors.New("it is an OpenDocument file that has no sheet, or is encrypted")
	}
	return nil, err
}

// seek moves to the start of a sheet, or gives io.EOF.
func (o *odsReader) seek(sheet int) (err error) {
	if o.scanner == nil || sheet < o.sheet || sheet == o.sheet && !o.atStart {
		o.Close()
		if o.scanner, err = o.open(odsContent); err != nil {
			return err
		}
		o.sheet, o.depth = -1, 0
		for before := true; before; {
			before = o.scanner.next() && !o.scanner.is("spreadsheet")
		}
	}
	for s := o.scanner; o.sheet < sheet; {
		if s.depth < o.depth {
			o.depth = 0
		}
		if o.atStart = false; !s.next() {
			return s.outcome(io.EOF)
		}
		if o.depth > 0 || !s.opens || !s.is("table") {
			continue
		}
		if o.sheet, o.atStart = o.sheet+1, true; !s.closes {
			o.depth = s.depth
		}
		if o.sheet == len(o.names) {
			o.names = append(o.names, s.attribute("name"))
		}
	}
	return nil
}

func (o *odsReader) Sheet(n int) (string, error) {
	if n >= len(o.names) {
		if err := o.seek(n); err != nil {
			return "", err
		}
	}
	return o.names[n], nil
}

func (o *odsReader) Close() {
	if o.scanner != nil {
		o.scanner.in.Close()
	}
}

func (o *odsReader) Rows(sheet int, use RowFunc) error {
	if err := o.seek(sheet); err != nil {
		return err
	}
	o.atStart = false
	return o.scanner.outcome(o.readTable(o.scanner, use))
}

func (o *odsReader) readTable(s *scanner, use RowFunc) (err error) {
	var cells []Cell
	index := 0
	for depth, empty := s.depth, s.closes; !empty && s.inside(depth); {
		if !s.opens || !s.is("table-row") {
			continue
		}
		end := index + max(1, count([]byte(s.attribute("number-rows-repeated"))))
		if cells, err = o.readRow(s, index, cells[:0]); err != nil || s.err != nil {
			return err
		}
		if len(cells) > 0 && end > mostRows {
			return errTooManyRows
		}
		// A sheet ends with about a million empty rows, which are not part of its content.
		for ; len(cells) > 0 && index < end; index++ {
			if err := use(index, cells); err != nil {
				return err
			}
		}
		index = end
	}
	return nil
}

func (o *odsReader) readRow(s *scanner, index int, cells []Cell) ([]Cell, error) {
	column := 0
	for depth, empty := s.depth, s.closes; !empty && s.inside(depth); {
		if !s.opens || !s.is("table-cell") && !s.is("covered-table-cell") {
			continue
		}
		cell, repeats, err := o.readCell(s)
		if err != nil {
			return nil, fmt.Errorf("cell %s: %w", CellName(index, column), err)
		}
		end := column + repeats
		if cell.Kind != Empty && end > mostColumns {
			return nil, fmt.Errorf("row %d has more than the limit of %d columns", index+1, mostColumns)
		}
		for ; cell.Kind != Empty && column < end; column++ {
			cells = place(cells, column, cell)
		}
		column = end
	}
	return cells, nil
}

func (o *odsReader) readCell(s *scanner) (cell Cell, repeats int, err error) {
	isError := false
	for name, value := s.nextAttribute(); len(name) > 0 && err == nil; name, value = s.nextAttribute() {
		switch string(name) {
		case "number-columns-repeated":
			repeats = count(value)
		case "value-type":
			isError = isError || string(value) == "error"
		case "value":
			cell.Kind = Number
			cell.Number, err = parseNumber(value)
		case "boolean-value":
			cell = booleanCell(string(value) == "true")
		case "date-value":
			cell, err = dateCell(string(value))
		case "time-value":
			cell, err = timeCell(string(value))
		case "string-value":
			cell = Cell{Kind: Text, Text: string(appendUnescaped(nil, value))}
		}
	}
	switch {
	case isError:
		cell = Cell{}
		s.skip()
	case cell.Kind != Empty:
		s.skip()
	default:
		if o.value = appendParagraphs(o.value[:0], s); len(o.value) > 0 {
			cell = Cell{Kind: Text, Text: o.texts.keep(o.value)}
		}
	}
	return cell, max(1, repeats), err
}

// timeCell reads a time such as PT13H05M09S as Excel would hold it.
func timeCell(text string) (Cell, error) {
	span, err := time.ParseDuration(strings.ToLower(strings.Replace(text, "PT", "", 1)))
	if err != nil {
		return Cell{}, fmt.Errorf("the file is damaged: %.40q is stored as a time", text)
	}
	return epoch{}.cell(span.Hours()/24, true), nil
}

// appendParagraphs appends the text of the cell that has just started, without its comment or drawings.
func appendParagraphs(dst []byte, s *scanner) []byte {
	paragraphs := 0
	for depth, empty := s.depth, s.closes; !empty && s.inside(depth); {
		if !s.opens {
			continue
		}
		if !s.is("p") && !s.is("h") {
			s.skip()
			continue
		}
		if paragraphs++; paragraphs > 1 {
			dst = append(dst, '\n')
		}
		for inner, more := s.depth, !s.closes; more; {
			more = s.inside(inner)
			switch dst = s.appendText(dst); {
			case !s.opens:
			case s.is("s"):
				dst = append(dst, bytes.Repeat([]byte{' '}, min(max(1, count([]byte(s.attribute("c")))), mostText))...)
			case s.is("tab"):
				dst = append(dst, '\t')
			case s.is("line-break"):
				dst = append(dst, '\n')
			}
		}
	}
	return dst
}
