package charset

import (
	"encoding/binary"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/transform"

	"github.com/gooseneck/gooseneck/internal/swar"
)

// newDecoder gives the library's decoder. For a set of one byte a character that includes ASCII, it is spared the
// ASCII, which it would take several times as long to copy as a reader takes to split it.
func newDecoder(e encoding.Encoding) transform.Transformer {
	table, ok := e.(*charmap.Charmap)
	for c := byte(0); ok && c < utf8.RuneSelf; c++ {
		ok = table.DecodeByte(c) == rune(c)
	}
	if !ok {
		return e.NewDecoder()
	}
	return beyondASCII{e.NewDecoder()}
}

type beyondASCII struct{ transform.Transformer }

func (d beyondASCII) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) && err == nil {
		n := copy(dst[written:], src[read:read+asciiWords(src[read:])])
		written, read = written+n, read+n
		w, r, stop := d.Transformer.Transform(dst[written:], src[read:min(read+8, len(src))], atEOF)
		written, read, err = written+w, read+r, stop
	}
	return written, read, err
}

// asciiWords gives the length of the whole words of ASCII with which text starts.
func asciiWords(text []byte) int {
	rest := text
	for len(rest) >= 8 && binary.LittleEndian.Uint64(rest)&swar.Highs == 0 {
		rest = rest[8:]
	}
	return len(text) - len(rest)
}
