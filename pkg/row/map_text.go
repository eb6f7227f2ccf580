package row

// MapText makes a String vector by appending the image of each value of v. Nulls stay null.
func MapText(v *Vector, appendImage func(dst []byte, s string) []byte) *Vector {
	size := v.TextSize()
	text := make([]byte, 0, size+size/8)
	spans := make([]Span, v.len)
	for i := range spans {
		if !v.IsNull(i) {
			start := len(text)
			text = appendImage(text, v.Text(i))
			spans[i] = newSpan(start, len(text))
		}
	}
	return Texts(String, Freeze(text), spans, v.nulls)
}

// TryMapText is [MapText] for an image that can fail. Such a row becomes null, and is added to bad under a field's name.
func TryMapText(v *Vector, field string, bad *Faults, appendImage func(dst []byte, s string) ([]byte, error)) *Vector {
	size := v.TextSize()
	text := make([]byte, 0, size+size/8)
	spans := make([]Span, v.len)
	nulls := NullsOf(v)
	for i := range spans {
		if v.IsNull(i) {
			continue
		}
		longer, err := appendImage(text, v.Text(i))
		if err != nil {
			nulls.Set(i)
			bad.Add(i, field, err)
			continue
		}
		spans[i], text = newSpan(len(text), len(longer)), longer
	}
	return Texts(String, Freeze(text), spans, nulls.Marks())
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
