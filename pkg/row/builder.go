package row

import (
	"math"

	"github.com/cockroachdb/apd/v3"
)

// Builder makes a vector a value at a time.
type Builder struct {
	v    Vector
	text []byte
}

// NewBuilder starts a vector with room for the given number of rows.
func NewBuilder(t Type, rows int) *Builder {
	b := &Builder{v: Vector{typ: t}}
	switch t.storage() {
	case inInts:
		b.v.ints = make([]int64, 0, rows)
	case inFloats:
		b.v.floats = make([]float64, 0, rows)
	case inDecimals:
		b.v.decimals = make([]apd.Decimal, 0, rows)
	case inText:
		b.v.spans = make([]Span, 0, rows)
	}
	return b
}

// GrowText makes room for size more bytes of text.
func (b *Builder) GrowText(size int) {
	b.text = append(make([]byte, 0, len(b.text)+size), b.text...)
}

// Len gives the number of rows so far.
func (b *Builder) Len() int {
	return len(b.v.ints) + len(b.v.floats) + len(b.v.decimals) + len(b.v.spans)
}

// Append adds a value of the builder's type, or a null.
func (b *Builder) Append(value Value) {
	if !value.Valid {
		b.AppendNull()
		return
	}
	if value.Nanos != 0 && b.v.typ == Timestamp {
		b.v.nanos = append(padTo(b.v.nanos, b.Len()), value.Nanos)
	}
	b.add(value)
}

// AppendNull adds a null.
func (b *Builder) AppendNull() {
	b.v.nulls = append(padTo(b.v.nulls, b.Len()), true)
	b.add(Value{})
}

func (b *Builder) add(value Value) {
	switch b.v.typ.storage() {
	case inInts:
		b.AppendInt(value.Int)
	case inFloats:
		b.AppendFloat(value.Float)
	case inDecimals:
		b.v.decimals = append(b.v.decimals, apd.Decimal{})
		if value.Valid {
			b.v.decimals[len(b.v.decimals)-1].Set(value.Decimal)
		}
	case inText:
		b.AppendText(value.Text)
	}
}

// AppendInt adds an Integer, or the milliseconds of a Date.
func (b *Builder) AppendInt(n int64) { b.v.ints = append(b.v.ints, n) }

// AppendFloat adds a Number.
func (b *Builder) AppendFloat(x float64) { b.v.floats = append(b.v.floats, x) }

// AppendText adds a copy of s.
func (b *Builder) AppendText(s string) { b.EndText(append(b.text, s...)) }

// Buffer gives the text so far. Append one value to it, and pass the result to [Builder.EndText].
func (b *Builder) Buffer() []byte { return b.text }

// EndText adds, as one value, what was appended to [Builder.Buffer].
func (b *Builder) EndText(buffer []byte) {
	b.v.spans = append(b.v.spans, Span{uint32(len(b.text)), uint32(len(buffer))})
	b.text = buffer
}

// Vector gives the finished vector. The builder must not be used again.
func (b *Builder) Vector() *Vector {
	mustFitSpans(len(b.text))
	v := &b.v
	v.len, v.text = b.Len(), Freeze(b.text)
	if v.nulls != nil {
		v.nulls = padTo(v.nulls, v.len)
	}
	if v.nanos != nil {
		v.nanos = padTo(v.nanos, v.len)
	}
	return v
}

func mustFitSpans(size int) {
	if uint64(size) > math.MaxUint32 {
		panic("one column of a batch holds more than 4 GiB of text")
	}
}

func padTo[T any](values []T, n int) []T { return append(values, make([]T, n-len(values))...) }

// MapText makes a String vector by appending the image of each value of v. Nulls stay null.
func MapText(v *Vector, appendImage func(dst []byte, s string) []byte) *Vector {
	size := v.textSize()
	text := make([]byte, 0, size+size/8)
	spans := make([]Span, v.len)
	for i := range spans {
		if !v.IsNull(i) {
			start := len(text)
			text = appendImage(text, v.Text(i))
			spans[i] = Span{uint32(start), uint32(len(text))}
		}
	}
	mustFitSpans(len(text))
	return Texts(String, Freeze(text), spans, v.nulls)
}

// CutText makes a String vector of a part of each value of v, without copying text. Nulls stay null, and a negative
// start gives a null.
func CutText(v *Vector, bounds func(s string) (start, end int)) *Vector {
	spans := make([]Span, v.len)
	nulls := NullsOf(v)
	for i, span := range v.spans {
		if v.IsNull(i) {
			continue
		}
		if start, end := bounds(v.text[span.Start:span.End]); start < 0 {
			nulls.Set(i)
		} else {
			spans[i] = Span{span.Start + uint32(start), span.Start + uint32(end)}
		}
	}
	return Texts(String, v.text, spans, nulls.Marks())
}

// NullSet collects the nulls of a vector that is being computed. It allocates only when it has to.
type NullSet struct {
	marks []bool
	rows  int
	owned bool
}

// NoNulls starts a set over the given number of rows.
func NoNulls(rows int) NullSet { return NullSet{rows: rows} }

// NullsOf starts a set with the rows in which any of the vectors is null.
func NullsOf(first *Vector, others ...*Vector) NullSet {
	set := NullSet{marks: first.nulls, rows: first.len}
	for _, v := range others {
		if set.marks == nil {
			set.marks = v.nulls
			continue
		}
		for i, null := range v.nulls {
			if null {
				set.Set(i)
			}
		}
	}
	return set
}

// Has reports whether row i is null.
func (s *NullSet) Has(i int) bool { return s.marks != nil && s.marks[i] }

// Set makes row i null.
func (s *NullSet) Set(i int) {
	if !s.owned {
		marks := make([]bool, s.rows)
		copy(marks, s.marks)
		s.marks, s.owned = marks, true
	}
	s.marks[i] = true
}

// Marks gives the set as the constructors of vectors take it.
func (s *NullSet) Marks() []bool { return s.marks }
