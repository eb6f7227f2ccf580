package workbook

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"
	"unicode/utf8"
)

type xlsxReader struct {
	parts
	epoch
	names, sheetParts []string
	stringsPart       string // empty once it has been read
	shared            sharedStrings
	dateStyles        []bool
	texts             arena
	value             []byte
}

func openXLSX(content parts) (*xlsxReader, error) {
	x := &xlsxReader{parts: content}
	root, err := x.relations("")
	if err != nil {
		return nil, err
	}
	book := cmp.Or(root["officeDocument"], "xl/workbook.xml")
	if path.Ext(book) == ".bin" {
		return nil, errors.New("it is a binary workbook (xlsb): save it as xlsx")
	}
	related, err := x.relations(book)
	if err != nil {
		return nil, err
	}
	err = x.each(book, func(s *scanner) {
		if s.is("sheet") {
			x.names, x.sheetParts = append(x.names, s.attribute("name")), append(x.sheetParts, related["#"+s.attribute("id")])
		} else if s.is("workbookPr") && (s.attribute("date1904") == "1" || s.attribute("date1904") == "true") {
			x.from1904 = true
		}
	})
	if err == nil && len(x.names) == 0 {
		err = errors.New("it has no sheet")
	}
	if x.stringsPart = related["sharedStrings"]; err == nil && x.find(related["styles"]) != nil {
		err = x.readStyles(related["styles"])
	}
	return x, err
}

// relations gives the parts that a part refers to, each under # and its id, and under the last word of its type.
func (x *xlsxReader) relations(from string) (map[string]string, error) {
	folder, name := path.Split(from)
	targets := map[string]string{}
	return targets, x.each(folder+"_rels/"+name+".rels", func(s *scanner) {
		target, absolute := strings.CutPrefix(s.attribute("Target"), "/")
		if !absolute {
			target = path.Join(folder, target)
		}
		targets["#"+s.attribute("Id")], targets[path.Base(s.attribute("Type"))] = target, target
	})
}

func (x *xlsxReader) readStyles(part string) error {
	custom, section := map[int]string{}, ""
	return x.each(part, func(s *scanner) {
		id, _ := strconv.Atoi(s.attribute("numFmtId")) // none means General
		switch {
		case s.depth == 2 && !s.closes:
			section = string(s.name)
		case section == "numFmts" && s.is("numFmt"):
			custom[id] = s.attribute("formatCode")
		case section == "cellXfs" && s.is("xf"):
			x.dateStyles = append(x.dateStyles, isDateFormat(id, custom))
		}
	})
}

func (x *xlsxReader) readStrings() error {
	part := x.stringsPart
	if x.stringsPart = ""; part == "" || x.find(part) == nil {
		return nil
	}
	return x.scan(part, func(s *scanner) error {
		for s.next() {
			if s.opens && s.is("si") {
				x.value = appendRichText(x.value[:0], s)
				if err := x.shared.add(x.value); err != nil {
					return err
				}
			}
		}
		return x.shared.finish()
	})
}

// appendRichText appends the runs of the string that has just started, without its phonetic hints.
func appendRichText(dst []byte, s *scanner) []byte {
	for depth, empty := s.depth, s.closes; !empty && s.inside(depth); {
		if s.opens && s.is("t") {
			dst = s.appendContent(dst)
		} else if s.opens && s.is("rPh") {
			s.skip()
		}
	}
	return decodeControls(dst)
}

const controlSize = len("_x000D_")

// decodeControls replaces, in place, the _xHHHH_ by which xlsx spells what XML cannot hold.
func decodeControls(text []byte) []byte {
	first := bytes.Index(text, []byte("_x"))
	if first < 0 {
		return text
	}
	out := text[:first]
	for rest := text[first:]; len(rest) > 0; {
		if code, ok := controlAt(rest); ok {
			out, rest = utf8.AppendRune(out, code), rest[controlSize:]
		} else {
			out, rest = append(out, rest[0]), rest[1:]
		}
	}
	return out
}

func controlAt(text []byte) (rune, bool) {
	if len(text) < controlSize || text[0] != '_' || text[1] != 'x' || text[controlSize-1] != '_' {
		return 0, false
	}
	code, err := strconv.ParseUint(string(text[2:controlSize-1]), 16, 16)
	return rune(code), err == nil
}

func (x *xlsxReader) Sheet(n int) (string, error) { return sheetAmong(x.names, n) }

func (x *xlsxReader) Close() { x.shared.close() }

func (x *xlsxReader) Rows(sheet int, use RowFunc) error {
	if err := x.readStrings(); err != nil {
		return err
	}
	return x.scan(x.sheetParts[sheet], func(s *scanner) (err error) {
		var cells []Cell
		for index := -1; s.next(); {
			if !s.opens || !s.is("row") {
				continue
			}
			previous := index
			index++
			for name, value := s.nextAttribute(); len(name) > 0; name, value = s.nextAttribute() {
				if string(name) == "r" {
					index = count(value) - 1
					break
				}
			}
			if index >= mostRows {
				return errTooManyRows
			} else if index <= previous {
				return fmt.Errorf("the file is damaged: row %d follows row %d", index+1, previous+1)
			}
			if cells, err = x.readRow(s, index, cells[:0]); err != nil || s.err != nil {
				return err
			}
			if err := use(index, cells); err != nil {
				return err
			}
		}
		return nil
	})
}

func (x *xlsxReader) readRow(s *scanner, index int, cells []Cell) ([]Cell, error) {
	column := -1
	for depth, empty := s.depth, s.closes; !empty && s.inside(depth); {
		if !s.opens || !s.is("c") {
			continue
		}
		column++
		stored, isDate := byte('n'), false
		for name, value := s.nextAttribute(); len(name) > 0; name, value = s.nextAttribute() {
			switch string(name) {
			case "r":
				column = columnOf(value)
			case "s":
				style := count(value)
				isDate = style >= 0 && style < len(x.dateStyles) && x.dateStyles[style]
			case "t":
				if len(value) == 1 {
					stored = value[0]
				} else if len(value) > 1 {
					stored = 't' // str and inlineStr
				}
			}
		}
		if column < 0 || column >= mostColumns {
			return nil, fmt.Errorf("the file is damaged: row %d has a cell outside columns A to XFD", index+1)
		}
		cell, err := x.readCell(s, stored, isDate)
		if err != nil {
			return nil, fmt.Errorf("cell %s: %w", CellName(index, column), err)
		}
		if cell.Kind != Empty {
			cells = place(cells, column, cell)
		}
	}
	return cells, nil
}

func columnOf(name []byte) (column int) {
	for _, c := range name[:min(len(name), 4)] {
		if c |= 'a' - 'A'; c < 'a' || c > 'z' {
			break
		}
		column = column*26 + int(c-'a') + 1
	}
	return column - 1
}

func (x *xlsxReader) readCell(s *scanner, stored byte, isDate bool) (Cell, error) {
	found := false
	for depth, empty := s.depth, s.closes; !empty && s.inside(depth); {
		if s.opens && s.is("v") {
			x.value, found = s.appendContent(x.value[:0]), true
			if stored == 't' {
				x.value = decodeControls(x.value)
			}
		} else if s.opens && s.is("is") && stored == 't' {
			x.value, found = appendRichText(x.value[:0], s), true
		}
	}
	switch {
	case found && stored == 't':
		return Cell{Kind: Text, Text: x.texts.keep(x.value)}, nil
	case !found || len(x.value) == 0 || stored == 'e':
		return Cell{}, nil
	case stored == 's':
		text, err := x.shared.get(count(x.value))
		return Cell{Kind: Text, Text: text}, err
	case stored == 'b':
		return booleanCell(string(x.value) == "1" || string(x.value) == "true"), nil
	case stored == 'd':
		return dateCell(string(x.value))
	}
	number, err := parseNumber(x.value)
	return x.cell(number, isDate), err
}

func booleanCell(value bool) Cell {
	if value {
		return Cell{Kind: Boolean, Number: 1}
	}
	return Cell{Kind: Boolean}
}

func dateCell(text string) (Cell, error) {
	cell, ok := isoDate(text)
	if !ok {
		return cell, fmt.Errorf("the file is damaged: %.40q is stored as a date", text)
	}
	return cell, nil
}
