package mask

// PlainPoint reports whether the mask reads any short run of digits, with or without a minus before it, and gives the
// decimal symbol that may stand among them.
func (n *Number) PlainPoint() (point byte, ok bool) { return n.point, n.bare }

// SurelyParses is a quick test for the usual texts that [Date.Parse] reads. It is false for some that are fine.
func (d *Date) SurelyParses(s string) bool {
	l := d.layout
	if l == nil || len(s) != l.size {
		return false
	}
	if !l.hasTime && d.calendar.IsFixed() {
		// Most dates can be told to exist without counting their days.
		const daysOfMonth = "\x00\x1f\x1c\x1f\x1e\x1f\x1e\x1f\x1f\x1e\x1f\x1e\x1f"
		m, day := uint(pairAt(s, l.places[month], 1)), uint(pairAt(s, l.places[dayOfMonth], 1))
		if m <= 12 && day-1 < uint(daysOfMonth[m]) && pairAt(s, l.places[year], 19) >= 16 {
			return l.fits(s)
		}
	}
	wall, _, ok := l.parse(s)
	if ok {
		_, ok = d.calendar.Resolve(wall)
	}
	return ok
}

// Fits reports whether every part of the mask has a fixed width, and s has digits and text in just those places.
func (d *Date) Fits(s string) bool {
	return d.layout != nil && len(s) == d.layout.size && d.layout.fits(s)
}
