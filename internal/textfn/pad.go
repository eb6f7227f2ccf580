package textfn

import "github.com/gooseneck/gooseneck/pkg/row"

// MaxPad is the greatest length that a caller should let users pad to.
const MaxPad = 1 << 16

// PadLeft appends s after as much filler as brings it to a length. The last copy of the filler is whole.
// It never cuts s.
func PadLeft(dst []byte, s, filler string, length int) []byte {
	copies, part := padding(s, filler, length)
	if part > 0 {
		dst = append(dst, filler[row.Offset(filler, row.Length(filler)-part):]...)
	}
	return append(repeat(dst, filler, copies), s...)
}

// PadRight appends s and then as much filler as brings it to a length. It never cuts s.
func PadRight(dst []byte, s, filler string, length int) []byte {
	copies, part := padding(s, filler, length)
	return append(repeat(append(dst, s...), filler, copies), filler[:row.Offset(filler, part)]...)
}

// padding gives the whole copies of filler that s lacks, and the length of the part of one more.
func padding(s, filler string, length int) (copies, part int) {
	lacking := length - row.Length(s)
	switch {
	case lacking <= 0 || filler == "":
		return 0, 0
	case len(filler) == 1:
		return lacking, 0
	}
	each := row.Length(filler)
	return lacking / each, lacking % each
}

func repeat(dst []byte, s string, copies int) []byte {
	if len(s) == 1 {
		for range copies {
			dst = append(dst, s[0])
		}
		return dst
	}
	for range copies {
		dst = append(dst, s...)
	}
	return dst
}
