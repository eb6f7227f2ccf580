// Package workbook reads the cells of xlsx, xls and ods files, and writes those of xlsx and xls files.
package workbook

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/klauspost/compress/zip"
	"github.com/richardlehane/mscfb"
	"github.com/xuri/excelize/v2"

	"github.com/gooseneck/gooseneck/internal/archive"
	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// The size of a sheet that is read. LibreOffice allows more rows than Excel does.
const (
	mostRows    = 1 << 24
	mostColumns = 1 << 14
)

var errTooManyRows = fmt.Errorf("it has more than the limit of %d rows", mostRows)

// Kind says what a cell holds.
type Kind uint8

// The kinds of cell. A formula that is read has the kind of its stored result, and an error is Empty.
const (
	Empty Kind = iota
	Text
	Number
	Date
	Boolean
	Formula
)

// Cell is the content of one cell.
type Cell struct {
	Text   string  // of Text and Formula
	Number float64 // of Number; 0 or 1 for Boolean; for Date, milliseconds since 1970 on the wall clock
	Kind   Kind
	Style  int // for writing: what Writer.Style gave, or 0
}

// RowFunc is given a row, counted from 0, and its cells from column A. The slice is used again.
type RowFunc func(index int, cells []Cell) error

// Reader is an open workbook. It is not safe for concurrent use.
type Reader interface {
	// Sheet names a sheet, counted from 0, or gives io.EOF after the last. An ods file is read as far as that sheet.
	Sheet(n int) (string, error)
	// Rows calls use for the rows that the file holds of one sheet, in rising order, until use gives an error.
	Rows(sheet int, use RowFunc) error
	// Close frees what the Reader holds, and leaves its file open.
	Close()
}

// Sheets names all the sheets in order.
func Sheets(r Reader) (names []string, err error) {
	for {
		name, err := r.Sheet(len(names))
		if err == io.EOF { //nolint:errorlint // as from a reader
			return names, nil
		} else if err != nil {
			return nil, err
		}
		names = append(names, name)
	}
}

func sheetAmong(names []string, n int) (string, error) {
	if n >= len(names) {
		return "", io.EOF
	}
	return names[n], nil
}

// Options say how a file is opened.
type Options struct {
	Password string           // of an encrypted xlsx file
	Charset  *charset.Charset // of an Excel 95 file; nil for the one that the file names
}

const (
	zipMagic      = "PK"
	compoundMagic = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
)

// Open reads a workbook of any of the formats, which it tells by the content.
func Open(in io.ReaderAt, size int64, options Options) (Reader, error) {
	head := make([]byte, len(compoundMagic))
	n, err := in.ReadAt(head, 0)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case n == 0:
		return nil, errors.New("it is empty")
	case bytes.HasPrefix(head, []byte(zipMagic)):
		return openZipped(in, size)
	case string(head) == compoundMagic:
		return openCompound(in, size, options)
	}
	return nil, fmt.Errorf("it is not an xlsx, xls or ods workbook, whatever its name: it starts with %q", head[:n])
}

func openZipped(in io.ReaderAt, size int64) (Reader, error) {
	content, err := openParts(in, size)
	if err != nil {
		return nil, err
	}
	if content.find(odsContent) != nil {
		return openODS(content)
	}
	return openXLSX(content)
}

func openParts(in io.ReaderAt, size int64) (parts, error) {
	content, err := zip.NewReader(in, size)
	if content == nil {
		return parts{}, fmt.Errorf("it is damaged or cut short: %w", err)
	}
	return parts{content}, archive.CheckExpansion(content, size)
}

func openCompound(in io.ReaderAt, size int64, options Options) (Reader, error) {
	file, err := readCompound(in, size)
	switch {
	case err != nil:
		return nil, err
	case !file.encrypted:
		return openXLS(file.stream, options.Charset)
	case options.Password == "":
		return nil, errors.New("it is encrypted: give its password")
	}
	raw, err := io.ReadAll(io.NewSectionReader(in, 0, size))
	if err != nil {
		return nil, err
	}
	plain := decrypt(raw, options.Password)
	if !bytes.HasPrefix(plain, []byte(zipMagic)) {
		return nil, errors.New("it is encrypted, and the password does not open it")
	}
	return openZipped(bytes.NewReader(plain), int64(len(plain)))
}

// decrypt gives nothing if it fails.
func decrypt(raw []byte, password string) []byte {
	defer func() { _ = recover() }() // excelize trusts the sizes in a file
	plain, _ := excelize.Decrypt(raw, &excelize.Options{Password: password})
	return plain
}

// compound is what matters of an OLE file.
type compound struct {
	stream            []byte
	encrypted, macros bool
}

func readCompound(in io.ReaderAt, size int64) (file compound, err error) {
	defer func() {
		if cause := recover(); cause != nil { // mscfb trusts some of the numbers in a file
			err = fmt.Errorf("%v", cause)
		}
		if err != nil {
			err = fmt.Errorf("it is damaged, or is not a workbook: %w", err)
		}
	}()
	if err := checkSectorCounts(in, size); err != nil {
		return file, err
	}
	document, err := mscfb.New(in)
	if err != nil {
		return file, err
	}
	for _, entry := range document.File {
		switch name := entry.Name; {
		case len(entry.Path) > 0:
		case name == "EncryptedPackage":
			file.encrypted = true
		case name == "_VBA_PROJECT_CUR":
			file.macros = true
		case name == "Workbook" || name == "WORKBOOK" || (name == "Book" || name == "BOOK") && file.stream == nil:
			file.stream = make([]byte, max(0, min(entry.Size, size)))
			for piece := range slices.Chunk(file.stream, 32<<10) { // mscfb takes quadratic time over one large read
				if _, err := io.ReadFull(entry, piece); err != nil {
					return file, err
				}
			}
		}
	}
	if file.stream == nil && !file.encrypted {
		return file, errors.New("it has no Workbook stream")
	}
	return file, nil
}

// checkSectorCounts refuses a header whose counts are past the size of the file, as mscfb allocates by them.
func checkSectorCounts(in io.ReaderAt, size int64) error {
	header := make([]byte, sectorSize)
	if _, err := in.ReadAt(header, 0); err != nil {
		return errors.New("it ends in its header")
	}
	for _, at := range []int{40, 44, 64, 72} {
		if int64(le.Uint32(header[at:])) > size/sectorSize {
			return errors.New("it counts more sectors than it has")
		}
	}
	return nil
}

// CellName gives a name such as B7 for a row and column that count from 0.
func CellName(rowIndex, column int) string { return string(appendCellName(nil, rowIndex, column)) }

func appendCellName(dst []byte, rowIndex, column int) []byte {
	return strconv.AppendInt(appendColumnName(dst, column), int64(rowIndex+1), 10)
}

func appendColumnName(dst []byte, column int) []byte {
	if column >= 26 {
		dst = appendColumnName(dst, column/26-1)
	}
	return append(dst, byte('A'+column%26))
}

// place puts a cell in its column of a row.
func place(cells []Cell, column int, cell Cell) []Cell {
	for len(cells) < column {
		cells = append(cells, Cell{})
	}
	if column < len(cells) {
		cells[column] = cell
		return cells
	}
	return append(cells, cell)
}

// arena makes many small strings with few allocations.
type arena []byte

func (a *arena) keep(text []byte) string {
	if len(text) > cap(*a)-len(*a) {
		*a = make([]byte, 0, max(32<<10, len(text)))
	}
	*a = append(*a, text...)
	return row.Freeze((*a)[len(*a)-len(text):])
}
