package mask

// General returns the same mask with its fast paths turned off.
func (n *Number) General() *Number {
	general := *n
	general.pointed = false
	general.fixed, general.bare, general.bareWhole, general.short, general.affixed = false, false, false, false, false
	return &general
}

// General returns the same mask with its fast paths turned off.
func (d *Date) General() *Date {
	general := *d
	general.layout, general.plain, general.simple = nil, false, false
	return &general
}
