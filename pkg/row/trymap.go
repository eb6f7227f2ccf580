package row

// TryMapText is [MapText] for an image that can fail. Such a row becomes null, and is added to bad under a field's name.
func TryMapText(v *Vector, field string, bad *Faults, appendImage func(dst []byte, s string) ([]byte, error)) *Vector {
	size := v.textSize()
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
		spans[i], text = Span{uint32(len(text)), uint32(len(longer))}, longer
	}
	mustFitSpans(len(text))
	return Texts(String, Freeze(text), spans, nulls.Marks())
}
