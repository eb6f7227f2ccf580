package row

import (
	"errors"
	"math"
	"slices"
	"unsafe"

	"github.com/cockroachdb/apd/v3"
)

// Span is where one value lies in the text of a vector.
type Span struct{ Start, End uint32 }

// ErrLongColumn is what the makers of vectors panic with when spans cannot reach the end of a text. The engine fails
// the step with it.
var ErrLongColumn = errors.New("one column of a batch holds more than the limit of 4 GiB of text (try a smaller -batchsize)")

func mustFitSpans(size int) {
	if uint64(size) > math.MaxUint32 {
		panic(ErrLongColumn)
	}
}

func newSpan(start, end int) Span {
	mustFitSpans(end)
	return Span{uint32(start), uint32(end)}
}

// Vector is one column of a batch. A null holds the zero of its type. The slices that its constructors take and its
// methods return belong to the vector, and must not be changed.
type Vector struct {
	typ Type
	// encoded marks a vector of a lazy field that has its text but no values yet.
	encoded  bool
	len      int
	nulls    []bool // nil when nothing is null
	ints     []int64
	nanos    []int32 // nil when a Timestamp has nothing below the millisecond
	floats   []float64
	decimals []apd.Decimal
	text     string
	spans    []Span
	place    *Place // where text starts in its file, if known
}

// Ints makes an Integer, Boolean, Date or Timestamp vector. Here and below, nulls may be nil.
func Ints(t Type, values []int64, nulls []bool) *Vector {
	return &Vector{typ: t, len: len(values), ints: values, nulls: nulls}
}

// Timestamps makes a Timestamp vector from milliseconds and the nanoseconds below them.
func Timestamps(millis []int64, nanos []int32, nulls []bool) *Vector {
	return &Vector{typ: Timestamp, len: len(millis), ints: millis, nanos: nanos, nulls: nulls}
}

// Floats makes a Number vector.
func Floats(values []float64, nulls []bool) *Vector {
	return &Vector{typ: Number, len: len(values), floats: values, nulls: nulls}
}

// Decimals makes a BigNumber vector.
func Decimals(values []apd.Decimal, nulls []bool) *Vector {
	return &Vector{typ: BigNumber, len: len(values), decimals: values, nulls: nulls}
}

// Texts makes a vector whose values are parts of text, which is not copied. Where t is not held as text (numbers,
// dates, Booleans), the vector is a lazy one, to be decoded by the step that uses it.
func Texts(t Type, text string, spans []Span, nulls []bool) *Vector {
	return &Vector{typ: t, encoded: t.storage() != inText, len: len(spans), text: text, spans: spans, nulls: nulls}
}

// Freeze gives buffer as a string without copying it. The buffer must never change again.
func Freeze(buffer []byte) string { return unsafe.String(unsafe.SliceData(buffer), len(buffer)) }

// Repeat makes a vector of n times one value.
func Repeat(t Type, value Value, n int) *Vector {
	one := NewBuilder(t, 1)
	one.Append(value)
	v := one.Vector()
	if !value.Valid {
		v.spans = []Span{{}} // so that it can stand beside the vectors of a lazy field
	}
	if n == 1 {
		return v
	}
	v.len = n
	v.nulls, v.ints, v.nanos = repeat(v.nulls, n), repeat(v.ints, n), repeat(v.nanos, n)
	v.floats, v.decimals, v.spans = repeat(v.floats, n), repeat(v.decimals, n), repeat(v.spans, n)
	return v
}

func repeat[T any](one []T, n int) []T {
	if one == nil {
		return nil
	}
	return slices.Repeat(one, n)
}

// At notes where the vector's text starts in its file, so that a value that later proves bad is reported by its line.
func (v *Vector) At(start *Place) *Vector {
	placed := *v
	placed.place = start
	return &placed
}

// Type gives the type of the values.
func (v *Vector) Type() Type { return v.typ }

// Len gives the number of rows.
func (v *Vector) Len() int { return v.len }

// Nulls marks the null rows, or is nil when there are none.
func (v *Vector) Nulls() []bool { return v.nulls }

// IsNull reports whether row i holds no value. Kettle also counts an empty String as null: see [Rules.IsNull].
func (v *Vector) IsNull(i int) bool { return v.nulls != nil && v.nulls[i] }

// Ints gives the values of an Integer, Boolean, Date or Timestamp vector.
func (v *Vector) Ints() []int64 { v.mustBeDecoded(); return v.ints }

// Floats gives the values of a Number vector.
func (v *Vector) Floats() []float64 { v.mustBeDecoded(); return v.floats }

// Words is [Vector.Ints] that also gives the bits of Numbers, for work that only moves them.
func (v *Vector) Words() []int64 {
	if v.typ == Number {
		return recast[int64](v.Floats())
	}
	return v.Ints()
}

// Decimals gives the values of a BigNumber vector.
func (v *Vector) Decimals() []apd.Decimal { v.mustBeDecoded(); return v.decimals }

// Nanos gives the part of a Timestamp below the millisecond.
func (v *Vector) Nanos(i int) int32 {
	if v.nanos == nil {
		return 0
	}
	return v.nanos[i]
}

// Text gives row i of a vector that is held as text, or the text that a lazy value was read from.
// It shares the memory of the whole vector: clone it to keep it for long.
func (v *Vector) Text(i int) string {
	span := v.spans[i]
	return v.text[span.Start:span.End]
}

// Spans gives the text behind [Vector.Text] and each row's part of it.
func (v *Vector) Spans() (string, []Span) { return v.text, v.spans }

// HasText reports whether [Vector.Text] may be called.
func (v *Vector) HasText() bool { return len(v.spans) == v.len }

// Decoded reports whether the vector has values, which that of a lazy field lacks until a step uses it.
func (v *Vector) Decoded() bool { return !v.encoded }

func (v *Vector) mustBeDecoded() {
	if v.encoded {
		panic("a lazily read column was used without being bound when the step was planned")
	}
}

// ValuesOnly gives a decoded vector without the text that it was read from, for a field that stops being lazy.
func (v *Vector) ValuesOnly() *Vector {
	v.mustBeDecoded()
	if v.typ.storage() == inText || v.spans == nil {
		return v
	}
	plain := *v
	plain.text, plain.spans, plain.place = "", nil, nil
	return &plain
}

// Value gives row i.
func (v *Vector) Value(i int) Value {
	v.mustBeDecoded()
	if v.IsNull(i) {
		return Value{}
	}
	switch v.typ.storage() {
	case inInts:
		return Value{Int: v.ints[i], Nanos: v.Nanos(i), Valid: true}
	case inFloats:
		return Float(v.floats[i])
	case inDecimals:
		return Decimal(&v.decimals[i])
	default:
		return Text(v.Text(i))
	}
}

// Slice gives the rows from start up to end, sharing memory.
func (v *Vector) Slice(start, end int) *Vector {
	part := *v
	part.len = end - start
	part.nulls, part.ints = cut(v.nulls, start, end), cut(v.ints, start, end)
	part.nanos, part.floats = cut(v.nanos, start, end), cut(v.floats, start, end)
	part.decimals, part.spans = cut(v.decimals, start, end), cut(v.spans, start, end)
	return &part
}

func cut[T any](values []T, start, end int) []T {
	if values == nil {
		return nil
	}
	return values[start:end:end]
}

// clone gives the rows in memory of their own.
func (v *Vector) clone() *Vector {
	own := *v
	own.nulls, own.ints, own.nanos = slices.Clone(v.nulls), slices.Clone(v.ints), slices.Clone(v.nanos)
	own.floats, own.decimals, own.spans = slices.Clone(v.floats), slices.Clone(v.decimals), slices.Clone(v.spans)
	own.copyText()
	return &own
}

// Take gives the listed rows in the order listed; a negative number gives a null. Text is shared, not copied.
func (v *Vector) Take(rows []int32) *Vector {
	return v.take(rows, hasNegative(rows))
}

func hasNegative(rows []int32) bool {
	var all int32
	for _, i := range rows {
		all |= i
	}
	return all < 0
}

func (v *Vector) take(rows []int32, addsNulls bool) *Vector {
	taken := *v
	taken.len = len(rows)
	taken.nulls, taken.ints, taken.nanos = take(v.nulls, rows), take(v.ints, rows), take(v.nanos, rows)
	taken.floats, taken.decimals, taken.spans = take(v.floats, rows), take(v.decimals, rows), take(v.spans, rows)
	if addsNulls {
		if taken.nulls == nil {
			taken.nulls = make([]bool, len(rows))
		}
		for n, i := range rows {
			taken.nulls[n] = taken.nulls[n] || i < 0
		}
	}
	return &taken
}

func take[T any](values []T, rows []int32) []T {
	if values == nil {
		return nil
	}
	taken := make([]T, len(rows))
	for n, i := range rows {
		if i >= 0 {
			taken[n] = values[i]
		}
	}
	return taken
}

// fixedSize gives the bytes of the vector without its text.
func (v *Vector) fixedSize() int {
	return int(unsafe.Sizeof(*v)) + len(v.nulls) + 4*len(v.nanos) + 8*(len(v.ints)+len(v.floats)+len(v.spans)) +
		int(unsafe.Sizeof(apd.Decimal{}))*len(v.decimals)
}

// TextSize gives the bytes of text that the rows use, which is the room that a [Builder] needs for them.
func (v *Vector) TextSize() int {
	size := 0
	for _, span := range v.spans {
		size += int(span.End - span.Start)
	}
	return size
}
