// Package dbf reads the tables of dBase and FoxPro.
package dbf

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/pkg/row"
)

const (
	blockSize    = 32 // of the header, and of the description of a field
	endOfFields  = 0x0D
	deleted      = '*'
	julianOf1970 = 2440588
	mostPending  = 4 << 20
)

// Reader reads the records of a table.
type Reader struct {
	Fields row.Fields
	// Memo gives the text of a memo field by its block. Without it, a memo that is not empty is an error.
	Memo func(block int64) ([]byte, error)

	in          *bufio.Reader
	charset     charset.Charset
	calendar    *calendar.Calendar
	columns     []column
	record      []byte
	read, count int64
}

type column struct {
	kind       byte
	start, end int
}

// NewReader reads the header of a table whose text is in a character set.
func NewReader(in io.Reader, set charset.Charset) (*Reader, error) {
	r := &Reader{in: bufio.NewReaderSize(in, 64<<10), charset: set, calendar: calendar.In(time.Local)}
	header := make([]byte, blockSize)
	if _, err := io.ReadFull(r.in, header); err != nil || header[2] > 12 || header[3] > 31 {
		return nil, errors.New("it does not start as a dBase table does")
	}
	r.count, r.record = int64(binary.LittleEndian.Uint32(header[4:])), make([]byte, binary.LittleEndian.Uint16(header[10:]))
	list := make([]byte, max(0, int(binary.LittleEndian.Uint16(header[8:]))-blockSize))
	if _, err := io.ReadFull(r.in, list); err != nil {
		return nil, errors.New("it ends in its list of fields")
	}
	for at := 1; len(list) >= blockSize && list[0] != endOfFields; list = list[blockSize:] {
		c := column{kind: list[11], start: at, end: at + int(list[16])}
		if at = c.end; at > len(r.record) {
			return nil, errors.New("its fields are wider than its records")
		}
		if c.kind == '0' { // FoxPro's hidden flags
			continue
		}
		if err := r.addField(c, list); err != nil {
			return nil, err
		}
	}
	if len(r.columns) == 0 {
		return nil, errors.New("it has no fields")
	}
	return r, nil
}

func (r *Reader) addField(c column, description []byte) error {
	raw, _, _ := bytes.Cut(description[:11], []byte{0})
	name, err := r.charset.Decode(raw)
	f, size := row.NewField(name, row.String), c.end-c.start
	switch {
	case c.kind == 'C', c.kind == 'M':
		f.Length = size
	case c.kind == 'N', c.kind == 'F', c.kind == 'I' && size == 4, (c.kind == 'B' || c.kind == 'Y') && size == 8:
		f.Type, f.Length, f.Precision = row.Number, size, int(description[17])
	case c.kind == 'L' && size == 1:
		f.Type = row.Boolean
	case (c.kind == 'D' || c.kind == 'T') && size == 8:
		f.Type = row.Date
	default:
		return fmt.Errorf("its field %q is of the type %q with %d bytes, which is not supported", name, c.kind, size)
	}
	r.Fields, r.columns = r.Fields.With(f), append(r.columns, c)
	return err
}

// Read gives up to n rows, without those that were deleted, or io.EOF after the last.
func (r *Reader) Read(n int) (row.Batch, error) {
	n = min(n, 1+mostPending/len(r.record))
	builders := make([]*row.Builder, len(r.columns))
	for i, f := range r.Fields {
		builders[i] = row.NewBuilder(f.Type, n)
	}
	var b row.Batch
	for b.Len < n && r.read < r.count {
		if _, err := io.ReadFull(r.in, r.record); err != nil {
			return b, fmt.Errorf("it ends after %d of its %d records: %w", r.read, r.count, err)
		}
		if r.read++; r.record[0] == deleted {
			continue
		}
		for i, c := range r.columns {
			if err := r.add(builders[i], c.kind, r.record[c.start:c.end]); err != nil {
				return b, fmt.Errorf("record %d, field %q: %w", r.read, r.Fields[i].Name, err)
			}
		}
		b.Len++
	}
	if b.Len == 0 {
		return b, io.EOF
	}
	for _, builder := range builders {
		b.Columns = append(b.Columns, builder.Vector())
	}
	return b, nil
}

func (r *Reader) add(to *row.Builder, kind byte, data []byte) error {
	switch kind {
	case 'C':
		return r.addText(to, trimRight(data))
	case 'M':
		return r.addMemo(to, data)
	case 'N', 'F':
		return addNumber(to, bytes.TrimSpace(trimRight(data)))
	case 'D':
		return r.addDate(to, trimRight(data))
	case 'L':
		to.Append(row.Bool(strings.IndexByte("YyTt", data[0]) >= 0))
	case 'I':
		to.AppendFloat(float64(int32(binary.LittleEndian.Uint32(data))))
	case 'B':
		to.AppendFloat(math.Float64frombits(binary.LittleEndian.Uint64(data)))
	case 'Y':
		to.AppendFloat(float64(int64(binary.LittleEndian.Uint64(data))) / 10000)
	case 'T':
		if len(trimRight(data)) == 0 {
			to.AppendNull()
			break
		}
		day, millis := int64(binary.LittleEndian.Uint32(data)), int64(binary.LittleEndian.Uint32(data[4:]))
		to.AppendInt(r.calendar.Instant((day-julianOf1970)*calendar.Day + millis))
	}
	return nil
}

func trimRight(data []byte) []byte {
	for len(data) > 0 && (data[len(data)-1] == ' ' || data[len(data)-1] == 0) {
		data = data[:len(data)-1]
	}
	return data
}

func (r *Reader) addText(to *row.Builder, data []byte) error {
	for _, c := range data {
		if c >= utf8.RuneSelf {
			text, err := r.charset.Decode(data)
			to.AppendText(text)
			return err
		}
	}
	to.EndText(append(to.Buffer(), data...))
	return nil
}

func addNumber(to *row.Builder, text []byte) error {
	if len(text) == 0 || text[0] == '?' || text[0] == '*' || string(text) == "." { // the ways of spelling none
		to.AppendNull()
		return nil
	}
	if comma := bytes.IndexByte(text, ','); comma >= 0 { // numbers are never grouped
		text[comma] = '.'
	}
	x, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return fmt.Errorf("%q is not a number", string(text))
	}
	to.AppendFloat(x)
	return nil
}

func (r *Reader) addDate(to *row.Builder, text []byte) error {
	n, err := strconv.Atoi(string(text))
	if len(text) == 0 || err == nil && n == 0 {
		to.AppendNull()
		return nil
	}
	date := calendar.Civil{Year: n / 10000, Month: n / 100 % 100, Day: n % 100}
	if err != nil || date.Check() != nil {
		return fmt.Errorf("%q is not a date", string(text))
	}
	to.AppendInt(r.calendar.Join(date))
	return nil
}
