package row

// Repeater fills the gaps of a column with the value above, as a reader's setting to repeat does. It must see the
// vectors in order.
type Repeater struct {
	On        bool // without it the gaps stay
	OverEmpty bool // an empty String is a gap too, and not only a null

	last *Vector // nil until there has been a value
}

// Fill gives v without gaps, but for those before the first value of the stream.
func (r *Repeater) Fill(v *Vector) *Vector {
	if !r.On || v.IsUnused() {
		return v
	}
	overEmpty := r.OverEmpty && v.typ == String
	if v.nulls != nil || overEmpty {
		rows, above := make([]int32, v.len), int32(-1)
		for i := range rows {
			if !v.IsNull(i) && (!overEmpty || v.Text(i) != "" || above < 0 && r.last == nil) {
				above = int32(i)
			}
			rows[i] = above
		}
		if v = v.Take(rows); r.last != nil {
			for i, source := range rows {
				rows[i] = -1 - source // 0 where the gap starts in an earlier vector
			}
			v = v.Overlay(r.last, rows)
		}
	}
	if v.len > 0 && !v.IsNull(v.len-1) {
		r.last = Repeat(v.typ, v.Value(v.len-1), 1)
	}
	return v
}

// Forget starts a new stream, to which no value is carried over.
func (r *Repeater) Forget() { r.last = nil }
