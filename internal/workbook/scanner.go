package workbook

import (
	"bytes"
	"errors"
	"fmt"
	"html"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/zip"
)

// mostToken is the longest tag or text in the XML of a workbook.
const mostToken = 16 << 20

// parts is the files inside an xlsx or ods file.
type parts struct{ *zip.Reader }

func (p parts) find(name string) *zip.File {
	for _, file := range p.File {
		if strings.EqualFold(strings.ReplaceAll(file.Name, `\`, "/"), name) {
			return file
		}
	}
	return nil
}

// scan has a part read by a function.
func (p parts) scan(name string, read func(*scanner) error) error {
	file := p.find(name)
	if file == nil {
		return fmt.Errorf("it is a zip archive with no %s, so it is not a whole xlsx or ods workbook", name)
	}
	in, err := file.Open()
	if err != nil {
		return fmt.Errorf("its part %s: %w", name, err)
	}
	defer in.Close()
	s := &scanner{in: in, buffer: make([]byte, 0, min(file.UncompressedSize64+1, 128<<10))}
	if err = read(s); s.err != nil {
		return fmt.Errorf("its part %s is damaged: %w", name, s.err)
	}
	return err
}

// each calls use for every start tag of a part.
func (p parts) each(name string, use func(*scanner)) error {
	return p.scan(name, func(s *scanner) error {
		for s.next() {
			if s.opens {
				use(s)
			}
		}
		return nil
	})
}

// scanner steps through the tags of machine-written XML without allocating, which encoding/xml cannot do. It knows
// no DTD and no namespace. What it shows holds until the next step.
type scanner struct {
	in     io.Reader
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

// next moves to the next tag. It gives false at the end, or after setting err.
func (s *scanner) next() bool {
	for s.err == nil {
		if start := bytes.IndexByte(s.rest, '<'); start >= 0 {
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
	n, err := io.ReadFull(s.in, s.buffer[kept:cap(s.buffer)])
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
	end := start
	for ; end < len(data) && data[end] > ' ' && data[end] != '>' && data[end] != '/'; end++ {
		if data[end] == ':' {
			start = end + 1
		}
	}
	var quote byte
	for i := end; i < len(data); i++ {
		switch c := data[i]; {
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
	for i, c := range data {
		switch {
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
	if len(dst) > mostToken {
		s.err = fmt.Errorf("a text is past the limit of %d MiB", mostToken>>20)
	}
	return append(appendUnescaped(dst, s.text), s.literal...)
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
