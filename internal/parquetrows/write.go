package parquetrows

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/cockroachdb/apd/v3"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/deprecated"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// Column is a column to write.
type Column struct {
	Name     string
	Nullable bool
	// Takes is the type that its vectors must have.
	Takes row.Type

	node  parquet.Node
	value func(v *row.Vector, i int) (parquet.Value, error)
}

// NewColumn makes a column of one of Kettle's Parquet types, given by its number or name, or by the name of a value
// type. The precision and scale are those of a decimal.
func NewColumn(kind string, precision, scale int) (Column, error) {
	switch strings.ToLower(kind) {
	case "1", "bytearray", "binary":
		return Column{Takes: row.Binary, node: parquet.Leaf(parquet.ByteArrayType), value: bytesValue}, nil
	case "12", "enum":
		return Column{Takes: row.String, node: parquet.Enum(), value: bytesValue}, nil
	case "21", "utf8", "string", "internet address":
		return Column{Takes: row.String, node: parquet.String(), value: bytesValue}, nil
	case "2", "boolean":
		return plainColumn(row.Boolean, parquet.Leaf(parquet.BooleanType), func(v *row.Vector, i int) parquet.Value {
			return parquet.BooleanValue(v.Ints()[i] != 0)
		}), nil
	case "3", "double", "number":
		return plainColumn(row.Number, parquet.Leaf(parquet.DoubleType), func(v *row.Vector, i int) parquet.Value {
			return parquet.DoubleValue(v.Floats()[i])
		}), nil
	case "4", "float":
		return Column{Takes: row.Number, node: parquet.Leaf(parquet.FloatType), value: floatValue}, nil
	case "5", "int32":
		return Column{Takes: row.Integer, node: parquet.Leaf(parquet.Int32Type), value: int32Value}, nil
	case "15", "int64", "integer":
		return plainColumn(row.Integer, parquet.Leaf(parquet.Int64Type), int64Value), nil
	case "23", "timestampmillis", "timestamp":
		return plainColumn(row.Timestamp, parquet.Timestamp(parquet.Millisecond), int64Value), nil
	case "16", "int96":
		return plainColumn(row.Timestamp, parquet.Leaf(parquet.Int96Type), int96Value), nil
	case "11", "date":
		local := calendar.In(time.Local)
		return plainColumn(row.Date, parquet.Date(), func(v *row.Vector, i int) parquet.Value {
			return parquet.Int32Value(int32(local.EpochDay(v.Ints()[i])))
		}), nil
	case "7", "8", "9", "10", "decimal", "bignumber":
		return decimalColumn(precision, scale)
	}
	return Column{}, fmt.Errorf("the Parquet type %q is not one that can be written", kind)
}

func plainColumn(takes row.Type, node parquet.Node, value func(*row.Vector, int) parquet.Value) Column {
	return Column{Takes: takes, node: node, value: func(v *row.Vector, i int) (parquet.Value, error) { return value(v, i), nil }}
}

func bytesValue(v *row.Vector, i int) (parquet.Value, error) {
	text := v.Text(i)
	return parquet.ByteArrayValue(unsafe.Slice(unsafe.StringData(text), len(text))), nil // the writer only copies it
}

func int64Value(v *row.Vector, i int) parquet.Value { return parquet.Int64Value(v.Ints()[i]) }

func int32Value(v *row.Vector, i int) (parquet.Value, error) {
	n := v.Ints()[i]
	if n != int64(int32(n)) {
		return parquet.Value{}, fmt.Errorf("%d does not fit an Int32", n)
	}
	return parquet.Int32Value(int32(n)), nil
}

func floatValue(v *row.Vector, i int) (parquet.Value, error) {
	x := v.Floats()[i]
	if math.Abs(x) > math.MaxFloat32 && !math.IsInf(x, 0) {
		return parquet.Value{}, fmt.Errorf("%g does not fit a Float", x)
	}
	return parquet.FloatValue(float32(x)), nil
}

func int96Value(v *row.Vector, i int) parquet.Value {
	day, millis := calendar.SplitDay(v.Ints()[i])
	nanos := uint64(millis)*1e6 + uint64(v.Nanos(i))
	return parquet.Int96Value(deprecated.Int96{uint32(nanos), uint32(nanos >> 32), uint32(day + julianOf1970)})
}

func decimalColumn(precision, scale int) (Column, error) {
	if precision < 1 || precision > 1000 || scale < 0 || scale > precision {
		return Column{}, fmt.Errorf("a decimal cannot have %d digits with %d after the point", precision, scale)
	}
	stored, pack := parquet.ByteArrayType, func(d *apd.Decimal) parquet.Value { return parquet.ByteArrayValue(twosComplement(d)) }
	if precision <= 18 {
		stored, pack = parquet.Int64Type, func(d *apd.Decimal) parquet.Value {
			if d.Negative {
				return parquet.Int64Value(-d.Coeff.Int64())
			}
			return parquet.Int64Value(d.Coeff.Int64())
		}
	}
	context := apd.BaseContext.WithPrecision(uint32(precision))
	value := func(v *row.Vector, i int) (parquet.Value, error) {
		var d apd.Decimal
		if _, err := context.Quantize(&d, &v.Decimals()[i], int32(-scale)); err != nil {
			return parquet.Value{}, fmt.Errorf("%s does not fit a decimal of %d digits with %d after the point", &v.Decimals()[i], precision, scale)
		}
		return pack(&d), nil
	}
	return Column{Takes: row.BigNumber, node: parquet.Decimal(scale, precision, stored), value: value}, nil
}

// Options say how a file is written. Sizes are in bytes, and 0 means the usual one.
type Options struct {
	Compression                         string // snappy, gzip or zstd; anything else means none
	Version2, Dictionary                bool
	GroupSize, PageSize, DictionarySize int
}

// Writer writes rows to a file.
type Writer struct {
	out                *parquet.GenericWriter[any]
	columns            []Column
	values             []parquet.Value
	groupSize, flushed int64
}

// orderedGroup keeps its columns in the order given, where a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

// NewWriter starts a file. The names of the columns must differ.
func NewWriter(out io.Writer, columns []Column, options Options) *Writer {
	group := orderedGroup{Group: parquet.Group{}}
	for _, c := range columns {
		node := parquet.Encoded(c.node, &parquet.Plain)
		if options.Dictionary && c.Takes != row.Boolean {
			node = parquet.Encoded(c.node, &parquet.RLEDictionary)
		}
		if c.Nullable {
			node = parquet.Optional(node)
		}
		group.Group[c.Name], group.fields = node, append(group.fields, parquet.Group{c.Name: node}.Fields()...)
	}
	codec := map[string]compress.Codec{"snappy": &parquet.Snappy, "gzip": &parquet.Gzip, "zstd": &parquet.Zstd}[options.Compression]
	if codec == nil {
		codec = &parquet.Uncompressed
	}
	version := 1
	if options.Version2 {
		version = 2
	}
	return &Writer{
		columns: columns, groupSize: int64(cmp.Or(options.GroupSize, 20<<20)),
		out: parquet.NewGenericWriter[any](out, parquet.NewSchema("rows", group), parquet.Compression(codec), parquet.DataPageVersion(version),
			parquet.PageBufferSize(cmp.Or(options.PageSize, 256<<10)), parquet.DictionaryMaxBytes(int64(cmp.Or(options.DictionarySize, 1<<20)))),
	}
}

// Check adds the rows of a vector that the column cannot hold to bad.
func (c *Column) Check(v *row.Vector, field string, bad *row.Faults) {
	mayNotFit := c.Takes == row.BigNumber || slices.Contains([]parquet.Kind{parquet.Int32, parquet.Float}, c.node.Type().Kind())
	for i := 0; i < v.Len() && (mayNotFit || !c.Nullable); i++ {
		if v.IsNull(i) && !c.Nullable {
			bad.Add(i, field, fmt.Errorf("it is null, and the column %q allows no null and has no default", c.Name))
		} else if mayNotFit && !v.IsNull(i) {
			if _, err := c.value(v, i); err != nil {
				bad.Add(i, field, err)
			}
		}
	}
}

// Write adds rows that have passed [Column.Check].
func (w *Writer) Write(b row.Batch) error {
	for n, out := range w.out.ColumnWriters() {
		c, v, present := &w.columns[n], b.Columns[n], 0
		if c.Nullable {
			present = 1
		}
		w.values = w.values[:0]
		for i := range b.Len {
			if v.IsNull(i) {
				w.values = append(w.values, parquet.NullValue().Level(0, 0, n))
				continue
			}
			value, err := c.value(v, i)
			if err != nil {
				return err
			}
			w.values = append(w.values, value.Level(0, present, n))
		}
		if _, err := out.WriteRowValues(w.values); err != nil {
			return err
		}
	}
	if w.out.Size()-w.flushed < w.groupSize {
		return nil
	}
	err := w.out.Flush()
	w.flushed = w.out.Size()
	return err
}

// Close ends the file, and leaves what it is written to open.
func (w *Writer) Close() error { return w.out.Close() }
