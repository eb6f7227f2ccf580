// Package swar has what it takes to work on eight characters at once, in a word with the first in its lowest byte.
package swar

import "math/bits"

const (
	// Ones has 1 in each byte, so that its product with a character has that character in each.
	Ones = 0x0101010101010101
	// Highs has the highest bit of each byte.
	Highs = 0x80 * Ones
)

// Load gives the first eight bytes of s. It compiles to one load.
func Load(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// LoadUpTo8 is [Load] for a text of any length, with zeros past its end.
func LoadUpTo8(s string) (word uint64) {
	if len(s) >= 8 {
		return Load(s)
	}
	for n := range len(s) {
		word |= uint64(s[n]) << (8 * n)
	}
	return word
}

// Bits gives a bit for each byte of a word in which only highest bits are set.
func Bits(highs uint64) uint64 { return highs * 0x0002040810204081 >> 56 }

// FirstZero sets the highest bit of the first byte that is zero, and of none before it.
func FirstZero(word uint64) uint64 { return (word - Ones) &^ word & Highs }

// HasPrefix is [strings.HasPrefix], and quicker for a prefix of up to 16 bytes.
func HasPrefix(s, prefix string) bool {
	if last := len(prefix) - 8; uint(last) <= 8 && len(s) >= len(prefix) {
		return Load(s) == Load(prefix) && Load(s[last:]) == Load(prefix[last:])
	}
	return len(s) >= len(prefix) && s[:len(prefix)] == prefix
}

// Digits counts the ASCII digits at the start of a word.
func Digits(word uint64) int { return bits.TrailingZeros64(OverNine(word^Ones*'0')) / 8 }

// OverNine sets the highest bit of each byte that is more than 9, and perhaps of some after one that is not ASCII.
func OverNine(word uint64) uint64 { return (word | (word + 0x76*Ones)) & Highs }

// Letters sets the highest bit of each of the 26 letters from first on, up to a byte that is not ASCII.
func Letters(word uint64, first byte) uint64 {
	return (word + Ones*uint64(0x80-first)) &^ (word + Ones*uint64(0x80-first-26)) & Highs
}
