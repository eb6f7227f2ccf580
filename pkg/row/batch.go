package row

import (
	"slices"
	"unsafe"
)

// Batch is some consecutive rows of a stream, column by column.
type Batch struct {
	Columns []*Vector
	Len     int // rows; a stream may have rows but no fields
	// Start is the number of rows that the reading step received before these. The engine sets it.
	Start int64
	// offsets, if set, is how far after Start each row was received, since some have been taken out.
	offsets []int32
}

// Number gives the number of row i among those that the step received, from 1.
func (b Batch) Number(i int) int64 {
	if len(b.offsets) == b.Len && i < b.Len {
		i = int(b.offsets[i])
	}
	return b.Start + int64(i) + 1
}

// From gives the batch as received after so many other rows.
func (b Batch) From(start int64) Batch {
	b.Start, b.offsets = start, nil
	return b
}

// Without gives the rows that have no fault, each with the Number that it had. It sorts the faults.
func (b Batch) Without(bad Faults) Batch {
	if len(bad) == 0 {
		return b
	}
	bad.Sort()
	rows := bad.SoundRows(b.Len)
	sound := b.Take(rows)
	sound.Start, sound.offsets = b.Start, make([]int32, len(rows))
	for n, i := range rows {
		sound.offsets[n] = int32(b.Number(int(i)) - b.Start - 1)
	}
	return sound
}

// NullRows makes a batch of n rows of nulls.
func NullRows(fields Fields, n int) Batch {
	b := Batch{Columns: make([]*Vector, len(fields)), Len: n}
	for c := range fields {
		b.Columns[c] = Repeat(fields[c].Type, Value{}, n)
	}
	return b
}

// With gives the batch with more columns after its own.
func (b Batch) With(more ...*Vector) Batch {
	b.Columns = append(slices.Clip(b.Columns), more...)
	return b
}

// Pick gives the batch with only the listed columns.
func (b Batch) Pick(columns []int) Batch {
	picked := make([]*Vector, len(columns))
	for n, c := range columns {
		picked[n] = b.Columns[c]
	}
	b.Columns = picked
	return b
}

// Slice gives the rows from start up to end, sharing memory.
func (b Batch) Slice(start, end int) Batch {
	if start == 0 && end == b.Len {
		return b
	}
	part := Batch{Columns: make([]*Vector, len(b.Columns)), Len: end - start, Start: b.Start + int64(start)}
	for c, v := range b.Columns {
		part.Columns[c] = v.Slice(start, end)
	}
	if len(b.offsets) == b.Len {
		for _, offset := range b.offsets[start:end] {
			part.offsets = append(part.offsets, offset-int32(start))
		}
	}
	return part
}

// Take gives the listed rows in the order listed; a negative number gives a row of nulls.
func (b Batch) Take(rows []int32) Batch {
	taken := Batch{Columns: make([]*Vector, len(b.Columns)), Len: len(rows)}
	addsNulls := hasNegative(rows)
	for c, v := range b.Columns {
		taken.Columns[c] = v.take(rows, addsNulls)
	}
	return taken
}

// Filter gives the listed rows, which must be in rising order with none twice.
func (b Batch) Filter(rows []int32) Batch {
	if len(rows) == b.Len {
		return b
	}
	return b.Take(rows)
}

// AppendRow appends the values of row i to dst.
func (b Batch) AppendRow(dst []Value, i int) []Value {
	for _, v := range b.Columns {
		dst = append(dst, v.Value(i))
	}
	return dst
}

// Size estimates the bytes that keeping the batch keeps alive, which may be a whole read buffer for a few rows.
func (b Batch) Size() int {
	size := 0
	var seen []*byte
	for _, v := range b.Columns {
		size += v.fixedSize()
		if text := unsafe.StringData(v.text); v.text != "" && !slices.Contains(seen, text) {
			seen = append(seen, text)
			size += len(v.text)
		}
	}
	return size
}

// Compact gives the batch in a form fit for keeping: when it uses less than half of the memory that it keeps alive,
// its rows are copied.
func (b Batch) Compact() Batch {
	used := 0
	for _, v := range b.Columns {
		used += v.fixedSize() + v.TextSize()
	}
	if 2*used >= b.Size() {
		return b
	}
	compact := Batch{Columns: make([]*Vector, len(b.Columns)), Len: b.Len, Start: b.Start}
	for c, v := range b.Columns {
		compact.Columns[c] = v.clone()
	}
	return compact
}

// BatchBuilder makes batches a row at a time.
type BatchBuilder struct {
	fields  Fields
	columns []*Builder
	rows    int
}

// NewBatchBuilder starts an empty batch.
func NewBatchBuilder(fields Fields) *BatchBuilder {
	b := &BatchBuilder{fields: fields, columns: make([]*Builder, len(fields))}
	b.reset(0)
	return b
}

func (b *BatchBuilder) reset(rows int) {
	for c := range b.fields {
		b.columns[c] = NewBuilder(b.fields[c].Type, rows)
	}
	b.rows = 0
}

// Append adds a row. Missing values at its end are null, and those past the last field are left out.
func (b *BatchBuilder) Append(values ...Value) {
	for c, column := range b.columns {
		if c < len(values) {
			column.Append(values[c])
		} else {
			column.AppendNull()
		}
	}
	b.rows++
}

// Len gives the number of rows so far.
func (b *BatchBuilder) Len() int { return b.rows }

// Batch gives the rows so far, and starts again.
func (b *BatchBuilder) Batch() Batch {
	batch := Batch{Columns: make([]*Vector, len(b.columns)), Len: b.rows}
	for c, column := range b.columns {
		batch.Columns[c] = column.Vector()
	}
	b.reset(b.rows)
	return batch
}
