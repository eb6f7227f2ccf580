package charset

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Charset is a character set. The zero value is UTF-8.
type Charset struct {
	name     string
	encoding encoding.Encoding // nil for UTF-8
	mark     string            // the byte-order mark that Java writes in this character set
	utf32    encoding.Encoding // set for UTF-32, to read its mark, which starts like that of UTF-16
}

// String returns the name by which the character set was looked up.
func (c Charset) String() string { return cmp.Or(c.name, "UTF-8") }

// IsUTF8 reports whether text needs no conversion.
func (c Charset) IsUTF8() bool { return c.encoding == nil }

// Mark returns the bytes with which a file starts: a byte-order mark for "UTF-16", and nothing for most.
// Encode and Writer leave it out, so that a file can be written in pieces and appended to.
func (c Charset) Mark() []byte { return []byte(c.mark) }

// decoder drops a byte-order mark, and lets it overrule the character set.
func (c Charset) decoder() transform.Transformer {
	switch {
	case c.utf32 != nil:
		return c.utf32.NewDecoder()
	case c.IsUTF8():
		return unicode.BOMOverride(transform.Nop)
	default:
		return unicode.BOMOverride(newDecoder(c.encoding))
	}
}

// Reader returns the text of r as UTF-8, without a byte-order mark. UTF-8 is passed through unchecked.
func (c Charset) Reader(r io.Reader) io.Reader {
	if c.IsUTF8() {
		return &utf8Reader{source: r}
	}
	return transform.NewReader(r, c.decoder())
}

// utf8Reader takes the place of the library's decoder, which would copy every byte twice.
type utf8Reader struct {
	source  io.Reader
	started bool
}

func (r *utf8Reader) Read(p []byte) (int, error) {
	if !r.started {
		r.started = true
		start := make([]byte, 3)
		n, err := io.ReadFull(r.source, start)
		if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
			return 0, err
		}
		if text := string(start[:n]); text != "\ufeff" {
			r.source = io.MultiReader(strings.NewReader(text), r.source)
			if bytes.HasPrefix(start, []byte("\xff\xfe")) || bytes.HasPrefix(start, []byte("\xfe\xff")) {
				r.source = transform.NewReader(r.source, Charset{}.decoder())
			}
		}
	}
	return r.source.Read(p)
}

// Decode returns data as UTF-8, without a byte-order mark.
func (c Charset) Decode(data []byte) (string, error) {
	text, _, err := transform.Bytes(c.decoder(), data)
	if err != nil {
		return "", fmt.Errorf("the text is not %s: %w", c, err)
	}
	return string(text), nil
}

// Encode returns text in the character set. A character that it cannot hold is an error.
func (c Charset) Encode(text string) ([]byte, error) { return c.AppendEncoded(nil, []byte(text)) }

// AppendEncoded adds UTF-8 text, made of whole characters, to dst in the character set.
func (c Charset) AppendEncoded(dst, text []byte) ([]byte, error) {
	if c.IsUTF8() {
		return append(dst, text...), nil
	}
	dst, _, err := transform.Append(encoder{c.encoding.NewEncoder(), c}, dst, text)
	return dst, err
}

// Writer returns a writer that takes UTF-8 and writes it to w in the character set. A character that
// the set cannot hold is an error. Close ends the text, and leaves w open.
func (c Charset) Writer(w io.Writer) io.WriteCloser {
	if c.IsUTF8() {
		return unclosed{w}
	}
	return transform.NewWriter(w, encoder{c.encoding.NewEncoder(), c})
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// encoder adds to the library's error the character that caused it.
type encoder struct {
	transform.Transformer
	charset Charset
}

func (e encoder) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	written, read, err = e.Transformer.Transform(dst, src, atEOF)
	if err == nil || errors.Is(err, transform.ErrShortDst) || errors.Is(err, transform.ErrShortSrc) {
		return written, read, err
	}
	r, size := utf8.DecodeRune(src[read:])
	if r == utf8.RuneError && size == 1 {
		return written, read, fmt.Errorf("the byte 0x%02X is not UTF-8, so it cannot be written as %s "+
			"(is the input's encoding right?)", src[read], e.charset)
	}
	return written, read, fmt.Errorf("the character %q (%U) cannot be written as %s: "+
		"choose an encoding that has it, such as UTF-8", r, r, e.charset)
}
