package workbook

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"time"
)

const odsContent = "content.xml"

type odsReader struct {
	parts
	names []string
	texts arena
	value []byte
}

func openODS(content parts) (*odsReader, error) {
	o := &odsReader{parts: content}
	isSpreadsheet := false
	err := o.each(odsContent, func(s *scanner) {
		if isSpreadsheet = isSpreadsheet || s.is("spreadsheet"); isSpreadsheet && s.is("table") {
			o.names = append(o.names, s.attribute("name"))
			s.skip()
		}
	})
	if err == nil && len(o.names) == 0 {
		err = errors.New("it is an OpenDocument file that has no sheet, or is encrypted")
	}
	return o, err
}

func (o *odsReader) Sheets() []string { return o.names }

func (o *odsReader) Close() {}

func (o *odsReader) Rows(sheet int, use RowFunc) error {
	return o.scan(odsContent, func(s *scanner) error {
		for s.next() {
			if !s.opens || !s.is("table") {
				continue
			}
			if sheet--; sheet < 0 {
				return o.readTable(s, use)
			}
			s.skip()
		}
		return nil
	})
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
			return fmt.Errorf("it has more than the limit of %d rows", mostRows)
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
