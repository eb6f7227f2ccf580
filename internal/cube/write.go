package cube

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"net/netip"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// Writer writes rows to a file.
type Writer struct {
	out    *gzip.Writer
	fields row.Fields
	data   encoder
}

type encoder []byte

func (e encoder) int(n int) encoder     { return binary.BigEndian.AppendUint32(e, uint32(n)) }
func (e encoder) long(n int64) encoder  { return binary.BigEndian.AppendUint64(e, uint64(n)) }
func (e encoder) text(s string) encoder { return append(e.int(len(s)), s...) }

func (e encoder) bool(b bool) encoder {
	if b {
		return append(e, 1)
	}
	return append(e, 0)
}

// optional writes an empty text as Java's null.
func (e encoder) optional(s string) encoder {
	if s == "" {
		return e.int(-1)
	}
	return e.text(s)
}

// NewWriter starts a file of rows with the given fields.
func NewWriter(out io.Writer, fields row.Fields) (*Writer, error) {
	data := encoder(nil).int(len(fields))
	for _, f := range fields {
		data = data.int(int(f.Type)).int(storedPlain).text(f.Name).int(f.Length).int(f.Precision).optional(f.Origin).optional("").
			optional(f.Mask).text(cmp.Or(f.Decimal, ".")).text(cmp.Or(f.Grouping, ",")).optional(f.Currency).int(int(f.Trim)).
			bool(f.IgnoreCase).text("en-US").bool(!f.Collate).int(f.Strength).bool(f.Descending).bool(false).
			bool(f.LenientDate).text(cmp.Or(f.Locale, "en_US")).text(cmp.Or(f.Zone, calendar.Name(time.Local))).bool(f.LenientNumber)
	}
	packed, err := gzip.NewWriterLevel(out, gzip.BestSpeed)
	if err == nil {
		_, err = packed.Write(data)
	}
	return &Writer{out: packed, fields: fields}, err
}

// Write adds decoded rows.
func (w *Writer) Write(b row.Batch) error {
	data := w.data[:0]
	for i := range b.Len {
		if len(b.Columns) == 0 {
			data = data.bool(true)
		}
		for n, v := range b.Columns {
			if data = data.bool(v.IsNull(i)); v.IsNull(i) {
				continue
			}
			switch v.Type() {
			case row.String, row.Binary:
				data = data.text(v.Text(i))
			case row.Number:
				data = data.long(int64(math.Float64bits(v.Floats()[i])))
			case row.Integer, row.Date:
				data = data.long(v.Ints()[i])
			case row.Boolean:
				data = data.bool(v.Ints()[i] != 0)
			case row.Timestamp:
				data = data.long(v.Ints()[i]).int(v.Value(i).Time().Nanosecond())
			case row.BigNumber:
				data = data.text(v.Decimals()[i].String())
			default:
				address, err := netip.ParseAddr(v.Text(i))
				if err != nil || v.Type() != row.Inet {
					return fmt.Errorf("field %q: the %s %s cannot be serialised", w.fields[n].Name, v.Type(), row.Quote(v.Text(i)))
				}
				data = data.text(string(address.AsSlice()))
			}
		}
	}
	w.data = data
	_, err := w.out.Write(data)
	return err
}

// Close ends the file, and leaves what it is written to open.
func (w *Writer) Close() error { return w.out.Close() }
