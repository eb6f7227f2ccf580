package row

import "slices"

// Overlay gives v with each row i replaced by row picks[i] of a small table of the same type, unless that is negative.
func (v *Vector) Overlay(table *Vector, picks []int32) *Vector {
	if !slices.ContainsFunc(picks, func(n int32) bool { return n >= 0 }) {
		return v
	}
	if !hasNegative(picks) {
		return table.Take(picks)
	}
	v.mustBeDecoded()
	out := &Vector{
		typ: v.typ, len: v.len,
		nulls: overlay(v.nulls, table.nulls, picks), ints: overlay(v.ints, table.ints, picks),
		nanos: overlay(v.nanos, table.nanos, picks), floats: overlay(v.floats, table.floats, picks),
		decimals: overlay(v.decimals, table.decimals, picks),
	}
	if !slices.Contains(out.nulls, true) {
		out.nulls = nil
	}
	if v.typ.storage() == inText {
		out.text, out.spans = v.overlayText(table, picks)
	}
	return out
}

// overlay takes a nil slice for one of zeros.
func overlay[T any](base, table []T, picks []int32) []T {
	if base == nil && table == nil {
		return nil
	}
	out := slices.Clone(base)
	if out == nil {
		out = make([]T, len(picks))
	}
	for i, n := range picks {
		if n >= 0 {
			var value T
			if table != nil {
				value = table[n]
			}
			out[i] = value
		}
	}
	return out
}

func (v *Vector) overlayText(table *Vector, picks []int32) (string, []Span) {
	size := v.TextSize()
	// Text that is mostly this column's own is quicker to copy in one piece.
	if len(v.text) <= 2*size {
		mustFitSpans(len(v.text) + len(table.text))
		spans, shift := slices.Clone(v.spans), uint32(len(v.text))
		for i, n := range picks {
			if n >= 0 {
				spans[i] = Span{shift + table.spans[n].Start, shift + table.spans[n].End}
			}
		}
		return v.text + table.text, spans
	}
	text := append(make([]byte, 0, len(table.text)+size), table.text...)
	spans := make([]Span, v.len)
	for i, n := range picks {
		if n >= 0 {
			spans[i] = table.spans[n]
			continue
		}
		start := len(text)
		text = append(text, v.Text(i)...)
		spans[i] = Span{uint32(start), uint32(len(text))}
	}
	mustFitSpans(len(text))
	return Freeze(text), spans
}
