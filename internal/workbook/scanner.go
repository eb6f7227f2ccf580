package workbook

import (
	"bytes"
	"errors"
	"fmt"
	"html"
	"io"
	"math/bits"
	"strconv"
	"unicode/utf8"

	"github.com/gooseneck/gooseneck/internal/swar"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// mostToken is the longest tag or text in the XML of a workbook.
const mostToken = 16 << 20

// scanner steps through the tags of machine-written XML without allocating, which encoding/xml cannot do. It knows
// no DTD and no namespace. What it shows holds until the next step.
type scanner struct {
	part   string
	in     io.ReadCloser
	buffer []byte
	rest   []byte
	err    error
	depth  int

	text          []byte // before the tag, still escaped
	literal       []byte // what a CDATA section holds, if the tag is one
	name          []byte // without its prefix
	attributes    []byte
	opens, closes bool
}

// outcome gives the scanner's own error, which explains any other, or else err.
func (s *scanner) outcome(err error) error {
	if s.err != nil {
		return fmt.Errorf("its part %s is damaged: %w", s.part, s.err)
	}
	return err
}

// next moves to the next tag. It gives false at the end, or after setting err.
func (s *scanner) next() bool {
	for s.err == nil {
		start := 0
		if len(s.rest) == 0 || s.rest[0] != '<' {
			start = bytes.IndexByte(s.rest, '<')
		}
		if start >= 0 {
			if size := s.readTag(s.rest[start:]); size > 0 {
				s.text, s.rest = s.rest[:start], s.rest[start+size:]
				return true
			}
		}
		if !s.fill() {
			break
		}
	}
	return false
}

func (s *scanner) fill() bool {
	if len(s.rest) == cap(s.buffer) {
		if len(s.rest) >= mostToken {
			s.err = fmt.Errorf("a tag or text is past the limit of %d MiB", mostToken>>20)
			return false
		}
		s.buffer = make([]byte, 0, 2*len(s.rest)+1)
	}
	kept := copy(s.buffer[:cap(s.buffer)], s.rest)
	n, err := io.ReadAtLeast(s.in, s.buffer[kept:cap(s.buffer)], min(kept+1, cap(s.buffer)-kept))
	s.rest = s.buffer[:kept+n]
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		s.err = err
	} else if n == 0 && s.depth != 0 {
		s.err = io.ErrUnexpectedEOF
	}
	return n > 0
}

// readTag gives the size of the tag that data starts with, or 0 if data does not hold all of it.
func (s *scanner) readTag(data []byte) int {
	if len(data) < 3 {
		return 0
	}
	s.name, s.literal, s.opens, s.closes = nil, nil, false, false
	if data[1] == '!' || data[1] == '?' {
		return s.readOther(data)
	}
	start := 1
	if data[1] == '/' {
		start = 2
	}
	text, end := row.Freeze(data), start
	for ; end < len(text); end++ {
		if end = skipLetters(text, end); end == len(text) || text[end] <= ' ' || text[end] == '>' || text[end] == '/' {
			break
		} else if text[end] == ':' {
			start = end + 1
		}
	}
	var quote byte
	for i := end; i < len(text); i++ {
		if text[i] != '>' {
			i = skipToQuoteOrEnd(text, i)
		}
		switch c := text[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '>':
			s.name, s.attributes = data[start:end], data[end:i]
			s.opens, s.closes = data[1] != '/', data[1] == '/' || data[i-1] == '/'
			if !s.closes {
				s.depth++
			} else if !s.opens {
				s.depth--
			}
			return i + 1
		}
	}
	return 0
}

// skipLetters passes, eight at a time, bytes that have the bit which all letters have and no delimiter has.
func skipLetters(text string, at int) int {
	for ; at+8 <= len(text); at += 8 {
		if found := ^swar.Load(text[at:at+8]) & (swar.Ones * 0x40); found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	return at
}

// skipToQuoteOrEnd passes, eight at a time, what is neither a quote nor a >. It stays within the text.
func skipToQuoteOrEnd(text string, at int) int {
	for ; at+8 < len(text); at += 8 {
		word := swar.Load(text[at : at+8])
		a, b, c := word^(swar.Ones*'"'), word^(swar.Ones*'\''), word^(swar.Ones*'>')
		if found := ((a-swar.Ones)&^a | (b-swar.Ones)&^b | (c-swar.Ones)&^c) & swar.Highs; found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	return at
}

func (s *scanner) readOther(data []byte) int {
	const cdata = "<![CDATA["
	ending := ">"
	if bytes.HasPrefix(data, []byte(cdata)) {
		ending = "]]>"
	} else if bytes.HasPrefix(data, []byte("<!--")) {
		ending = "-->"
	}
	end := bytes.Index(data, []byte(ending))
	if end < 0 {
		return 0
	}
	if ending == "]]>" {
		s.literal = data[len(cdata):end]
	}
	return end + len(ending)
}

func (s *scanner) is(name string) bool { return string(s.name) == name }

// inside moves to the next tag within the element that was open at depth, and gives false at that element's end tag.
func (s *scanner) inside(depth int) bool { return s.next() && s.depth >= depth }

// skip moves to the end of the element that has just started.
func (s *scanner) skip() {
	for depth, more := s.depth, !s.closes; more; {
		more = s.inside(depth)
	}
}

// nextAttribute takes the first attribute off the tag, and gives its name, without a prefix, and its escaped value.
// The name is empty when there is none.
func (s *scanner) nextAttribute() (name, value []byte) {
	data, start, end := s.attributes, 0, 0
	for i := 0; i < len(data); i++ {
		if after := skipLetters(row.Freeze(data), i); after > i {
			i, end = after-1, after
			continue
		}
		switch c := data[i]; {
		case c == '"' || c == '\'':
			j := i + 1
			for j < len(data) && data[j] != c {
				j++
			}
			s.attributes = data[min(j+1, len(data)):]
			return data[start:max(start, end)], data[i+1 : j]
		case c == ':' || c <= ' ' && end == 0:
			start = i + 1
		case c > ' ' && c != '=':
			end = i + 1
		}
	}
	return nil, nil
}

// attribute gives the value of an attribute, or the empty text.
func (s *scanner) attribute(wanted string) string {
	defer func(all []byte) { s.attributes = all }(s.attributes)
	for name, value := s.nextAttribute(); len(name) > 0; name, value = s.nextAttribute() {
		if string(name) == wanted {
			return string(appendUnescaped(nil, value))
		}
	}
	return ""
}

// appendText appends the text that the last step passed.
func (s *scanner) appendText(dst []byte) []byte {
	if dst = append(appendUnescaped(dst, s.text), s.literal...); len(dst) > mostToken {
		s.err = fmt.Errorf("a text is past the limit of %d MiB", mostToken>>20)
	}
	return dst
}

// appendContent appends all the text of the element that has just started.
func (s *scanner) appendContent(dst []byte) []byte {
	for depth, more := s.depth, !s.closes; more; {
		more = s.inside(depth)
		dst = s.appendText(dst)
	}
	return dst
}

func appendUnescaped(dst, text []byte) []byte {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '&':
			size := bytes.IndexByte(text[i:min(len(text), i+12)], ';') + 1
			if size == 0 {
				dst = append(dst, c)
				continue
			}
			dst = appendEntity(dst, text[i:i+size])
			i += size - 1
		case '\r':
			if i+1 == len(text) || text[i+1] != '\n' {
				dst = append(dst, '\n')
			}
		default:
			dst = append(dst, c)
		}
	}
	return dst
}

func appendEntity(dst, entity []byte) []byte {
	if entity[1] != '#' {
		return append(dst, html.UnescapeString(string(entity))...)
	}
	digits, base := entity[2:len(entity)-1], 10
	if len(digits) > 0 && digits[0] == 'x' {
		digits, base = digits[1:], 16
	}
	code, err := strconv.ParseInt(string(digits), base, 32)
	if err != nil {
		return append(dst, entity...)
	}
	return utf8.AppendRune(dst, rune(code))
}

// count reads digits, and gives -1 for anything else.
func count(digits []byte) (n int) {
	if len(digits) == 0 || len(digits) > 9 {
		return -1
	}
	for _, c := range digits {
		if c < '0' || c > '9' {
			return -1
		}
		n = n*10 + int(c-'0')
	}
	return n
}

func parseNumber(text []byte) (float64, error) {
	if n := count(text); n >= 0 {
		return float64(n), nil
	}
	x, err := strconv.ParseFloat(string(bytes.TrimSpace(text)), 64)
	if err != nil {
		return 0, fmt.Errorf("the file is damaged: %.40q is stored as a number", string(text))
	}
	return x, nil
}
