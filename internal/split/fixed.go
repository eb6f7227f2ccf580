package split

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/segmentio/asm/ascii"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// Ruler measures text in the units of a fixed layout. The zero Ruler counts bytes of UTF-8.
type Ruler struct {
	width func(r rune) int // nil for bytes of UTF-8
	wide  bool             // even ASCII takes more than one unit
}

// Characters gives the ruler that counts as Java does, in UTF-16 code units.
func Characters() Ruler {
	return Ruler{width: func(r rune) int { return 1 + min(int(r)>>16, 1) }}
}

// Bytes gives the ruler that counts the bytes that a text has in a character set.
func Bytes(set charset.Charset) Ruler {
	if set.IsUTF8() {
		return Ruler{}
	}
	measure := func(r rune) int {
		encoded, _ := set.Encode(string(r)) // what cannot be written stands for one byte that could not be read
		return max(len(encoded), 1)
	}
	var common [256]int
	for r := range common {
		common[r] = measure(rune(r))
	}
	return Ruler{wide: common['a'] > 1, width: func(r rune) int {
		if int(r) < len(common) {
			return common[r]
		}
		return measure(r)
	}}
}

// countsBytes reports whether each byte of s is one unit.
func (r Ruler) countsBytes(s string) bool { return r.width == nil || !r.wide && ascii.ValidString(s) }

// Advance gives the bytes and the units of the shortest start of s that has n units, or of all of s.
func (r Ruler) Advance(s string, n int) (size, units int) {
	if n = max(n, 0); r.countsBytes(s[:min(n, len(s))]) {
		return min(n, len(s)), min(n, len(s))
	}
	for size < len(s) && units < n {
		c, bytes := utf8.DecodeRuneInString(s[size:])
		size, units = size+bytes, units+r.width(c)
	}
	return size, units
}

// Extent is where a value stands in a fixed layout.
type Extent struct{ Position, Width int }

// Cut cuts the records into columns at fixed places, each record by the ruler that is given for it.
func (c *Chunk) Cut(layout []Extent, rulerOf func(record string) Ruler) []Column {
	columns := newColumns(len(layout), len(c.Records))
	for i, whole := range c.Records {
		record := c.Record(i)
		ruler := rulerOf(record)
		plain := ruler.countsBytes(record)
		at, units := 0, 0
		for k, e := range layout {
			start, end := min(e.Position, len(record)), min(e.Position+e.Width, len(record))
			if !plain {
				if e.Position < units {
					at, units = 0, 0
				}
				skipped, before := ruler.Advance(record[at:], e.Position-units)
				size, within := ruler.Advance(record[at+skipped:], e.Position+e.Width-units-before)
				start, end = at+skipped, at+skipped+size
				at, units = end, units+before+within
			}
			columns[k].Spans[i] = row.Span{Start: whole.Start + uint32(start), End: whole.Start + uint32(end)}
			columns[k].Nulls[i] = start == end
		}
	}
	return dropUnusedNulls(columns)
}

// FixedReader cuts a text into records of one width, which need no line ends. Messages call each record a line.
type FixedReader struct {
	source  Source
	text    *bufio.Reader
	ruler   Ruler
	width   int
	builder Builder
	records int64
}

// NewFixedReader starts to read records of a width from 1 to [MaxRecord].
func NewFixedReader(source Source, ruler Ruler, width int) *FixedReader {
	text := bufio.NewReaderSize(source, max(utf8.UTFMax*width, 32<<10))
	return &FixedReader{source, text, ruler, width, Builder{Dialect: &Dialect{}, File: source.Name}, 0}
}

// Next is like [Reader.Next].
func (r *FixedReader) Next() (*Chunk, error) {
	for size := 0; size < chunkSize && (size == 0 || r.source.Size >= 0 || r.text.Buffered() >= r.width); {
		record, err := r.record()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.source.Name, err)
		}
		if len(record) == 0 {
			break
		}
		r.records++
		r.builder.Add(record, r.records)
		size += len(record)
	}
	if c := r.builder.Chunk(); c != nil {
		return c, nil
	}
	return nil, io.EOF
}

// record gives the next record, which is short or empty only at the end. Line ends between records are passed over.
func (r *FixedReader) record() ([]byte, error) {
	for want := r.width; ; {
		text, err := r.text.Peek(want)
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		if len(text) > 0 && isBreak(text[0]) {
			_, _ = r.text.Discard(1) // it is buffered
			continue
		}
		if r.ruler.countsBytes(row.Freeze(text)) || want > r.width {
			size, _ := r.ruler.Advance(row.Freeze(text), r.width)
			_, _ = r.text.Discard(size) // likewise
			return text[:size], nil
		}
		want = utf8.UTFMax * r.width
	}
}
