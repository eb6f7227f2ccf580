// Package cube reads and writes the files in which Kettle serialises rows: the fields and then the values as Java's
// DataOutputStream writes them, all in gzip.
package cube

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"net/netip"
	"slices"
	"time"

	"github.com/cockroachdb/apd/v3"
	"github.com/klauspost/compress/gzip"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/pkg/row"
)

const (
	mostFields  = 1 << 16
	mostValue   = 256 << 20
	mostDigits  = 1000 // a number's length becomes a mask of that many zeros
	mostPending = 4 << 20
)

// The ways in which the values of a field are stored.
const (
	storedPlain = iota
	storedAsText
	storedAsIndex
)

// Reader reads the rows of a file.
type Reader struct {
	Fields row.Fields

	in      *bufio.Reader
	err     error // the first; after it all reads give zeros
	rules   *row.Rules
	columns []column
	scratch []byte
	rows    int64
	pending int
}

type column struct {
	storage int
	index   *row.Vector
	parse   row.Converter
}

// NewReader reads the fields of a file.
func NewReader(in io.Reader, rules *row.Rules) (*Reader, error) {
	plain, err := gzip.NewReader(in)
	if err != nil {
		return nil, errors.New("it is not a file of serialised rows, which starts as gzip does")
	}
	r := &Reader{in: bufio.NewReaderSize(plain, 64<<10), rules: rules}
	n := r.int()
	if n < 0 || n > mostFields {
		r.fail(fmt.Errorf("it claims %d fields", n))
	}
	for ; n > 0 && r.err == nil; n-- {
		f, c := r.field(true)
		r.Fields, r.columns = append(r.Fields, f), append(r.columns, c)
	}
	if r.err != nil {
		return nil, fmt.Errorf("its list of fields is damaged, or is in the form of a much older Kettle: %w", r.err)
	}
	return r, nil
}

func (r *Reader) fail(err error) {
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if r.err == nil {
		r.err = err
	}
}

func (r *Reader) number(size int) uint64 {
	data, err := r.in.Peek(size)
	if err != nil {
		r.fail(err)
		return 0
	}
	_, _ = r.in.Discard(size)
	switch size {
	case 1:
		return uint64(data[0])
	case 4:
		return uint64(binary.BigEndian.Uint32(data))
	}
	return binary.BigEndian.Uint64(data)
}

func (r *Reader) int() int   { return int(int32(r.number(4))) }
func (r *Reader) bool() bool { return r.number(1) != 0 }

func (r *Reader) appendBytes(dst []byte) []byte {
	size := r.int()
	if size > mostValue {
		r.fail(fmt.Errorf("a value is past the limit of %d MiB", mostValue>>20))
	}
	for size > 0 && r.err == nil { // in pieces, as the size may be false
		n := min(size, 1<<20)
		dst = slices.Grow(dst, n)[:len(dst)+n]
		if _, err := io.ReadFull(r.in, dst[len(dst)-n:]); err != nil {
			r.fail(err)
		}
		size, r.pending = size-n, r.pending+n
	}
	return dst
}

func (r *Reader) text() string {
	if r.scratch = r.appendBytes(r.scratch[:0]); r.err != nil {
		return ""
	}
	return string(r.scratch)
}

func (r *Reader) field(outermost bool) (f row.Field, c column) {
	kind := r.int()
	f.Type, c.storage = row.Type(kind), r.int()
	switch {
	case kind < 0 || kind > int(row.Inet) || c.storage < 0 || c.storage > storedAsIndex || c.storage != storedPlain && !outermost:
		r.fail(fmt.Errorf("a field has the type %d and the storage %d", kind, c.storage))
		return f, c
	case c.storage == storedAsIndex:
		values := row.NewBuilder(f.Type, 0)
		for n := r.int(); n > 0 && r.err == nil; n-- {
			r.addValue(values, f.Type)
		}
		c.index = values.Vector()
	case c.storage == storedAsText:
		text := row.NewField("", row.String)
		if r.bool() {
			text, _ = r.field(false)
		}
		text.Length, text.Precision = min(text.Length, mostDigits), min(text.Precision, mostDigits)
		var err error
		if c.parse, err = r.rules.Parser(text.As(f.Type)); err != nil {
			r.fail(err)
		}
	}
	f.Name, f.Length, f.Precision = r.text(), r.int(), r.int()
	if f.Type.IsNumeric() {
		f.Length, f.Precision = min(f.Length, mostDigits), min(f.Precision, mostDigits)
	}
	_, _ = r.text(), r.text() // its origin and comment
	f.Mask, f.Decimal, f.Grouping, f.Currency = r.text(), r.text(), r.text(), r.text()
	if len(f.Mask) > 4*mostDigits {
		f.Mask = ""
		r.fail(fmt.Errorf("a mask is past the limit of %d bytes", 4*mostDigits))
	}
	f.Trim, f.IgnoreCase = row.Trim(r.int()&3), r.bool()
	r.text() // the locale of its collator
	f.Collate, f.Strength, f.Descending = !r.bool(), r.int(), r.bool()
	r.bool() // whether it is padded
	f.LenientDate, f.Locale, f.Zone, f.LenientNumber = r.bool(), r.text(), r.text(), r.bool()
	if f.Zone == calendar.Name(time.Local) {
		f.Zone = ""
	}
	return f, c
}

func (r *Reader) addValue(to *row.Builder, t row.Type) {
	switch t {
	case row.String, row.Binary:
		to.EndText(r.appendBytes(to.Buffer()))
	case row.Number:
		to.AppendFloat(math.Float64frombits(r.number(8)))
	case row.Integer, row.Date:
		to.AppendInt(int64(r.number(8)))
	case row.Boolean:
		to.Append(row.Bool(r.bool()))
	case row.Timestamp:
		millis, nanos := int64(r.number(8)), r.int()
		to.Append(row.Time(time.Unix(time.UnixMilli(millis).Unix(), int64(nanos))))
	case row.BigNumber:
		d, _, err := apd.NewFromString(r.text())
		if err != nil || d.Form != apd.Finite {
			r.fail(errors.New("it is not a BigNumber"))
			return
		}
		to.Append(row.Decimal(d))
	case row.Inet:
		address, ok := netip.AddrFromSlice([]byte(r.text()))
		if !ok {
			r.fail(errors.New("it is not an Internet address"))
		}
		to.AppendText(address.String())
	default:
		r.fail(fmt.Errorf("a value of the type %s cannot be read", t))
	}
}

// Read gives up to n rows, or io.EOF after the last.
func (r *Reader) Read(n int) (b row.Batch, err error) {
	builders := make([]*row.Builder, len(r.columns))
	for i, c := range r.columns {
		if c.parse != nil {
			builders[i] = row.NewBuilder(row.String, n)
		} else {
			builders[i] = row.NewBuilder(r.Fields[i].Type, n)
		}
	}
	for r.pending = 0; b.Len < n && r.pending < mostPending; b.Len++ {
		if _, err := r.in.Peek(1); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return b, fmt.Errorf("after row %d: %w", r.rows+int64(b.Len), err)
		}
		if len(builders) == 0 {
			r.bool()
		}
		for i, to := range builders {
			if r.addCell(to, i); r.err != nil {
				return b, fmt.Errorf("row %d, field %q: %w", r.rows+int64(b.Len)+1, r.Fields[i].Name, r.err)
			}
		}
	}
	if b.Len == 0 {
		return b, io.EOF
	}
	for i, c := range r.columns {
		v := builders[i].Vector()
		var bad row.Faults
		if c.parse != nil {
			v = c.parse(v, &bad)
		}
		if len(bad) > 0 {
			return b, fmt.Errorf("row %d, field %q: %w", r.rows+int64(bad[0].Row)+1, r.Fields[i].Name, bad[0].Err)
		}
		b.Columns = append(b.Columns, v)
	}
	r.rows += int64(b.Len)
	return b, nil
}

func (r *Reader) addCell(to *row.Builder, i int) {
	switch c := &r.columns[i]; {
	case r.bool():
		to.AppendNull()
	case c.storage == storedAsText:
		r.addValue(to, row.String)
	case c.storage == storedAsIndex:
		if n := r.int(); n >= 0 && n < c.index.Len() {
			to.Append(c.index.Value(n))
		} else {
			r.fail(fmt.Errorf("its index has no value %d", n))
		}
	default:
		r.addValue(to, r.Fields[i].Type)
	}
}
