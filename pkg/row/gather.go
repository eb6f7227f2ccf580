package row

import (
	"unsafe"

	"github.com/cockroachdb/apd/v3"
)

// Ref names one row of a list of batches. A negative Batch stands for a row of nulls.
type Ref struct{ Batch, Row int32 }

// Concat copies batches of one stream, at least one, into a single batch.
func Concat(batches []Batch) Batch {
	rows := 0
	for _, b := range batches {
		rows += b.Len
	}
	refs := make([]Ref, 0, rows)
	for n, b := range batches {
		for i := range b.Len {
			refs = append(refs, Ref{int32(n), int32(i)})
		}
	}
	return Gather(batches, refs)
}

// Gather copies the listed rows out of batches of one stream, at least one. Lazy columns stay lazy.
func Gather(batches []Batch, refs []Ref) Batch {
	gathered := Batch{Columns: make([]*Vector, len(batches[0].Columns)), Len: len(refs)}
	sources := make([]*Vector, len(batches))
	for c := range gathered.Columns {
		for n := range batches {
			sources[n] = batches[n].Columns[c]
		}
		gathered.Columns[c] = gatherVector(sources, refs)
	}
	return gathered
}

func gatherVector(sources []*Vector, refs []Ref) *Vector {
	out := &Vector{typ: sources[0].typ, len: len(refs)}
	hasText, hasNanos, anyNulls := true, false, false
	for _, v := range sources {
		out.encoded = out.encoded || v.encoded
		hasText = hasText && v.HasText()
		hasNanos = hasNanos || v.nanos != nil
		anyNulls = anyNulls || v.nulls != nil
	}
	nulls := NoNulls(len(refs))
	for n, ref := range refs {
		if ref.Batch < 0 || anyNulls && sources[ref.Batch].IsNull(int(ref.Row)) {
			nulls.Set(n)
		}
	}
	out.nulls = nulls.Marks()
	if hasText || out.encoded {
		out.spans = gather(sources, refs, func(v *Vector) []Span { return v.spans })
		out.text = gatherText(sources, refs, out.spans)
	}
	if out.encoded {
		return out
	}
	switch out.typ.storage() {
	case inInts:
		out.ints = gather(sources, refs, func(v *Vector) []int64 { return v.ints })
	case inFloats:
		out.floats = gather(sources, refs, func(v *Vector) []float64 { return v.floats })
	case inDecimals:
		out.decimals = gather(sources, refs, func(v *Vector) []apd.Decimal { return v.decimals })
	case inText:
	}
	if hasNanos {
		out.nanos = gather(sources, refs, func(v *Vector) []int32 { return padTo(v.nanos, v.len) })
	}
	return out
}

func gather[T any](sources []*Vector, refs []Ref, valuesOf func(*Vector) []T) []T {
	values := make([][]T, len(sources))
	for n, v := range sources {
		values[n] = valuesOf(v)
	}
	out := make([]T, len(refs))
	for n, ref := range refs {
		if ref.Batch >= 0 {
			out[n] = values[ref.Batch][ref.Row]
		}
	}
	return out
}

// gatherText copies the text that spans point to in the sources, and points them at the copy.
func gatherText(sources []*Vector, refs []Ref, spans []Span) string {
	size := 0
	for _, span := range spans {
		size += int(span.End - span.Start)
	}
	mustFitSpans(size)
	text := make([]byte, size)
	at := 0
	for n, span := range spans {
		start := at
		if span.End > span.Start {
			at = putText(text, at, size, sources[refs[n].Batch].text, span)
		}
		spans[n] = Span{uint32(start), uint32(at)}
	}
	return Freeze(text)
}

// putText copies a part of text to an offset of dst, and gives the offset after it. It may spoil the bytes from there
// up to limit, because one wide move is much quicker than a call.
func putText(dst []byte, at, limit int, text string, span Span) int {
	const wide = 16
	start, size := int(span.Start), int(span.End-span.Start)
	if size <= wide && at+wide <= limit && start+wide <= len(text) {
		*(*[wide]byte)(dst[at:]) = *(*[wide]byte)(unsafe.Pointer(unsafe.StringData(text[start:])))
	} else {
		copy(dst[at:], text[start:start+size])
	}
	return at + size
}
