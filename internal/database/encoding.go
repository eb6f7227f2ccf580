package database

import (
	"strings"
	"unicode/utf8"
)

// InvalidLine gives the number of the first line of a script that is not UTF-8 outside its comments, or else 0.
func (d *Dialect) InvalidLine(script string) int {
	if utf8.ValidString(script) {
		return 0
	}
	for i := 0; i < len(script); {
		_, size := utf8.DecodeRuneInString(script[i:])
		end := max(d.skip(script, i), i+size)
		if !strings.ContainsRune("-/#", rune(script[i])) && !utf8.ValidString(script[i:end]) {
			return 1 + strings.Count(script[:i], "\n")
		}
		i = end
	}
	return 0
}
