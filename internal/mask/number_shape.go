package mask

import "github.com/gooseneck/gooseneck/internal/swar"

// Shape is a quick test for the usual texts that [Number.Reprints] accepts: those of up to eight characters, with no
// sign and the fewest decimals of the mask. The zero Shape fits nothing.
type Shape struct {
	// For each of the last eight characters, what it is compared with, and what makes too great a difference carry.
	template, limits  uint64
	shortest, longest uint32
	zeroLed           uint32 // the one length at which the first digit may be 0
}

// Shape gives the quick test for Integers, or else for Numbers.
func (n *Number) Shape(integer bool) Shape {
	places := n.minFraction
	if !n.bare || n.alwaysPoint || places > 6 || places > n.maxFraction || n.minWhole > 8 || integer && places > 0 {
		return Shape{}
	}
	s := Shape{template: zeroDigits, limits: 0x76 * swar.Ones, longest: 8}
	fraction := 0
	if places > 0 {
		fraction = places + 1
		s.template ^= uint64(n.point^'0') << (8 * (7 - places))
		s.limits |= 0x7f << (8 * (7 - places))
	}
	s.shortest = uint32(max(n.minWhole, 1) + fraction)
	if n.minWhole > 0 || places == 0 {
		s.zeroLed = s.shortest
	}
	if n.groupSize > 0 {
		s.longest = uint32(min(8, n.groupSize+fraction))
	}
	return s
}

// Fits tests a text of the given length. tail is the eight bytes that end with it, in little-endian order.
func (s *Shape) Fits(tail uint64, length uint32) bool {
	shift := (64 - 8*length) & 63
	w := (tail ^ s.template) >> shift
	return length >= s.shortest && length <= s.longest && (w|(w+s.limits>>shift))&swar.Highs == 0 &&
		(byte(w) != 0 || length == s.zeroLed)
}
