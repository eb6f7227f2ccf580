package jsonpath

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
	"unsafe"

	fastutf8 "github.com/segmentio/asm/utf8"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// chunkSize is how much of a file one core takes at a time.
const chunkSize = 256 << 10

// ErrNotUTF8 is the fault of a text in another character set.
var ErrNotUTF8 = errors.New("the text is not UTF-8, which JSON has to be")

// Chunk is a part of a file, as the After of its place.
type Chunk struct {
	row.Place
	// Items says that it holds items of the array of [Query.ForItems], with commas, and not whole documents.
	Items bool
	// Last says that those items end the array.
	Last bool

	buffer []byte // that it lies in; nil for items, of which the checker keeps some text
}

// Chunks cuts a file between its documents.
type Chunks struct {
	from  io.Reader
	file  string
	line  int64
	rest  []byte
	size  int // of the last read, which starts small because most files are
	ended bool
	// buffer is that of the last read, and spare one that the next may take.
	buffer, spare []byte

	query   *Query  // if the first document may yet be cut between items
	head    []byte  // what came before the items
	checker *Finder // while the items are read
}

// NewChunks starts to read a text in UTF-8. Messages call it file.
func NewChunks(from io.Reader, file string) *Chunks { return &Chunks{from: from, file: file, line: 1} }

// CutItems lets a large first document be cut between the items of the array of [Query.ForItems].
func (c *Chunks) CutItems(q *Query) {
	if q.list != nil {
		c.query = q
	}
}

// Next gives the next chunk, or io.EOF.
func (c *Chunks) Next() (Chunk, error) {
	c.size = min(max(2*c.size, chunkSize/32), chunkSize)
	if c.checker != nil {
		return c.nextItems()
	}
	cut := len(c.rest)
	for size := c.size; !c.ended; size = len(c.rest) {
		if len(c.rest) >= MaxSize {
			return Chunk{}, c.fault(0, fmt.Errorf("a JSON document may have at most %d MiB: write one record a line", MaxSize>>20))
		}
		if c.query != nil && c.head == nil && len(c.rest) >= chunkSize {
			if start := c.query.list.start(row.Freeze(c.rest)); start != failed {
				c.head, c.checker = []byte(c.take(start).After), NewQuery(nil, false).NewFinder()
				return c.nextItems()
			}
		}
		if err := c.read(size); err != nil {
			return Chunk{}, err
		}
		if cut = len(c.rest); !c.ended {
			if cut = LastBoundary(row.Freeze(c.rest)); cut > 0 {
				break
			}
		}
	}
	if c.head != nil {
		end, err := c.checkAroundItems(row.Freeze(c.rest[:cut]))
		if err != nil {
			return Chunk{}, err
		}
		c.take(end)
		cut -= end
	}
	if c.query, c.head = nil, nil; cut == 0 && c.ended {
		return Chunk{}, io.EOF
	}
	return Chunk{Place: c.take(cut), buffer: c.buffer}, nil
}

func (c *Chunks) nextItems() (Chunk, error) {
	for size := chunkSize; ; size = len(c.rest) {
		if err := c.read(size); err != nil {
			return Chunk{}, err
		}
		end, closed, err := wholeItems(c.checker, row.Freeze(c.rest))
		if end > 0 || closed {
			chunk := Chunk{Place: c.take(end), Items: true, Last: closed}
			if closed { // what is left is the document with an empty array
				c.checker, c.rest = nil, append(c.head[:len(c.head):len(c.head)], c.rest...)
				c.line -= int64(row.CountLines(row.Freeze(c.head)))
			}
			return chunk, nil
		}
		if len(c.rest) >= MaxSize {
			err = fmt.Errorf("%w, or an item has more than %d MiB", err, MaxSize>>20)
		} else if !c.ended {
			continue
		}
		return Chunk{}, c.fault(0, err)
	}
}

// checkAroundItems gives the end of the document from which the items were taken.
func (c *Chunks) checkAroundItems(text string) (end int, err error) {
	finder := c.query.NewFinder()
	switch end, err = finder.Find(text, SkipSpace(text, 0)); {
	case err != nil:
		return 0, c.fault(0, err)
	case !utf8.Valid(c.rest[:end]):
		return 0, fmt.Errorf("%s: %w", c.file, ErrNotUTF8)
	case finder.repeats:
		return 0, c.fault(end, errors.New("the object that ends here has a name twice, so it is unclear which list to read"))
	}
	return NextDocument(text, end), nil
}

// Reuse lets a later chunk take the memory of one that is not the latest, and of which no text is kept.
func (c *Chunks) Reuse(done Chunk) { c.spare = done.buffer }

// read adds to the rest in a new buffer, since chunks share the old one.
func (c *Chunks) read(size int) error {
	if c.ended {
		return nil
	}
	if size == chunkSize && len(c.rest) < chunkSize/2 { // so that all buffers have one size
		size -= len(c.rest)
	}
	size = min(len(c.rest)+size, MaxSize)
	if cap(c.spare) < size {
		c.spare = make([]byte, size)
	}
	grown := c.spare[:size]
	c.buffer, c.spare = grown, nil
	n, err := io.ReadFull(c.from, grown[copy(grown, c.rest):])
	c.rest = grown[:len(c.rest)+n]
	if c.ended = err == io.EOF || err == io.ErrUnexpectedEOF; err != nil && !c.ended {
		return fmt.Errorf("%s: %w", c.file, err)
	}
	return nil
}

func (c *Chunks) take(size int) row.Place {
	taken := row.Place{Line: c.line, After: row.Freeze(c.rest[:size])}
	c.rest, c.line = c.rest[size:], c.line+int64(row.CountLines(taken.After))
	return taken
}

// fault puts before an error the place of an offset in the rest, or its own if it has one.
func (c *Chunks) fault(offset int, err error) error {
	if syntax, ok := errors.AsType[*SyntaxError](err); ok {
		offset = syntax.Offset
	}
	return fmt.Errorf("%s: %w", row.Place{File: c.file, Line: c.line, After: row.Freeze(c.rest[:offset])}, err)
}

// NextDocument passes a comma too, which the lines of an array have when they are read one by one.
func NextDocument(text string, end int) int {
	if end = SkipSpace(text, end); end < len(text) && text[end] == ',' {
		return SkipSpace(text, end+1)
	}
	return end
}

// LastBoundary gives the start of the last line of text that must begin a new document, or 0: inside a document, a
// comma stands between a closing bracket and an opening one.
func LastBoundary(text string) int {
	for end := len(text); ; {
		lineEnd := strings.LastIndexByte(text[:end], '\n')
		if lineEnd < 0 {
			return 0
		}
		after := SkipSpace(text, lineEnd)
		for end = lineEnd; end > 0 && text[end-1] <= ' '; {
			end--
		}
		if end > 0 && after < len(text) && text[end-1]|0x20 == '}' && text[after]|0x20 == '{' {
			return lineEnd + 1
		}
	}
}

// NextBoundary gives the start of the first line after a position that begins with the bracket of an object and
// follows no comma, colon or opening bracket, or else the end of the text. Reading can go on there after an error.
func NextBoundary(text string, at int) int {
	for {
		n := strings.Index(text[at:], "\n{")
		if n < 0 {
			return len(text)
		}
		before := strings.TrimRight(text[at:at+n], " \t\r\n")
		if at += n + 1; before == "" || strings.IndexByte(",:[", before[len(before)-1]) < 0 {
			return at
		}
	}
}

// InvalidUTF8 gives the position of the first byte of a text that is not UTF-8, or -1.
func InvalidUTF8(text string) int {
	if fastutf8.Valid(unsafe.Slice(unsafe.StringData(text), len(text))) {
		return -1
	}
	for at, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[at:], "\ufffd") {
			return at
		}
	}
	return -1
}
