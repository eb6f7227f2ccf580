package database

import (
	"fmt"
	"path/filepath"
	"strings"
)

// mysqlMark spells a separator or the like. Users type these with MySQL's escapes, such as \t. It gives the bytes in
// hexadecimal, which stays one value under every sql_mode.
func mysqlMark(typed string) string {
	const letters, meanings = "0bnrtZ", "\x00\b\n\r\t\x1a"
	var mark []byte
	for i := 0; i < len(typed); i++ {
		c := typed[i]
		if c == '\\' && i+1 < len(typed) {
			i++
			if c = typed[i]; strings.IndexByte(letters, c) >= 0 {
				c = meanings[strings.IndexByte(letters, c)]
			}
		}
		mark = append(mark, c)
	}
	return fmt.Sprintf("X'%x'", mark)
}

// mysqlFileName spells the name of a file on the server, for which MySQL takes nothing but a plain string.
func mysqlFileName(name string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, "'", "''").Replace(filepath.ToSlash(name)) + "'"
}
