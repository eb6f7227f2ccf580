package row

// TextSize gives the bytes of text that the rows use, which is the room that a [Builder] needs for them.
func (v *Vector) TextSize() int { return v.textSize() }
