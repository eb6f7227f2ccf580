package row

import (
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
	b.v.spans = append(b.v.spans, newSpan(len(b.text), len(buffer)))
	b.text = buffer
}

// Vector gives the finished vector. The builder must not be used again.
func (b *Builder) Vector() *Vector {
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

func padTo[T any](values []T, n int) []T { return append(values, make([]T, n-len(values))...) }
