package row

import "unicode/utf8"

// Length gives the length of s as Kettle counts it, in UTF-16 code units.
func Length(s string) int {
	length := len(s)
	for i := 0; i < len(s); i++ {
		if s[i] >= utf8.RuneSelf {
			_, size := utf8.DecodeRuneInString(s[i:])
			length -= size - 1 - size/4
			i += size - 1
		}
	}
	return length
}

// Offset gives the byte at which UTF-16 code unit n of s starts, or len(s) past the end. It never splits a character.
func Offset(s string, n int) int {
	i := 0
	for n > 0 && i < len(s) {
		size := 1
		if s[i] >= utf8.RuneSelf {
			_, size = utf8.DecodeRuneInString(s[i:])
		}
		i, n = i+size, n-1-size/4
	}
	return i
}
