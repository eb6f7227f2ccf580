package split

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"sort"
	"unsafe"

	"github.com/segmentio/asm/ascii"
	"github.com/segmentio/asm/utf8"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// Chunk is some whole records of a text.
type Chunk struct {
	// Records lists where each record lies, without its line end. The caller may drop some.
	Records []row.Span
	Start   *row.Place // of the chunk in its file
	Offset  int64      // likewise, in bytes of UTF-8

	dialect  *Dialect
	text     []byte
	ends     []byte
	rewrites []uint32
}

// Column is one value of each record. Those that are empty or missing are null.
type Column struct {
	Spans []row.Span
	Nulls []bool // nil when there are none
}

// Text gives the text in which records and values lie. Nothing of it may be kept across a call of [Chunk.Columns].
func (c *Chunk) Text() string { return row.Freeze(c.text) }

// Record gives record i as it is written.
func (c *Chunk) Record(i int) string { return c.Text()[c.Records[i].Start:c.Records[i].End] }

// Place gives where record i starts.
func (c *Chunk) Place(i int) row.Place {
	return row.Place{File: c.Start.File, Line: c.Start.Line, After: c.Text()[:c.Records[i].Start]}
}

// Lines gives the line on which each record starts.
func (c *Chunk) Lines() []int64 {
	lines, line, at := make([]int64, len(c.Records)), c.Start.Line, uint32(0)
	for i, record := range c.Records {
		line += int64(row.CountLines(c.Text()[at:record.Start]))
		lines[i], at = line, record.Start
	}
	return lines
}

// FirstFrom gives the first record that starts at or after an offset in the file, or the number of records.
func (c *Chunk) FirstFrom(offset int64) int {
	return sort.Search(len(c.Records), func(i int) bool { return c.Offset+int64(c.Records[i].Start) >= offset })
}

// IsASCII reports whether all of the chunk is ASCII.
func (c *Chunk) IsASCII() bool { return ascii.Valid(c.text) }

// IsUTF8 reports whether all of the chunk is valid UTF-8.
func (c *Chunk) IsUTF8() bool { return utf8.Valid(c.text) }

// Values gives a copy of each value of record i.
func (c *Chunk) Values(i int) []string {
	text := []byte(c.Record(i))
	var values []string
	for at := 0; at <= len(text); {
		var span row.Span
		span, at = c.dialect.take(text, at)
		values = append(values, string(text[span.Start:span.End]))
	}
	return values
}

// take decodes in place the value that starts at start, and gives it and the start of the next.
func (d *Dialect) take(record []byte, start int) (value row.Span, next int) {
	end, f := d.value(record, start)
	next = end + max(len(d.Separator), 1)
	if f == enclosed {
		start, end = d.inner(record, start, end)
	}
	if f == enclosed || d.Escape != "" && bytes.IndexByte(record[start:end], d.Escape[0]) >= 0 {
		end = start + d.unescape(record[start:end], f == enclosed)
	}
	return row.Span{Start: uint32(start), End: uint32(end)}, next
}

// Columns splits the records into their first n values. It rewrites the text in place, so it can be called only once.
func (c *Chunk) Columns(n int) []Column {
	columns := newColumns(n, len(c.Records))
	cursors := slices.Clone(c.Records)
	for _, column := range columns {
		if c.ends == nil {
			c.takeByGrammar(column, cursors)
		} else {
			c.takeByMasks(column, cursors)
		}
	}
	c.rewrite(columns)
	return dropUnusedNulls(columns)
}

func newColumns(n, rows int) []Column {
	spans, nulls := make([]row.Span, n*rows), make([]bool, n*rows)
	columns := make([]Column, n)
	for k := range columns {
		from, to := k*rows, (k+1)*rows
		columns[k] = Column{spans[from:to:to], nulls[from:to:to]}
	}
	return columns
}

func dropUnusedNulls(columns []Column) []Column {
	for k, column := range columns {
		// A bool is a byte, and searching bytes is many times as fast.
		if bytes.IndexByte(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(column.Nulls))), len(column.Nulls)), 1) < 0 {
			columns[k].Nulls = nil
		}
	}
	return columns
}

// takeByGrammar moves the start of each cursor past one value, which it puts in the column.
func (c *Chunk) takeByGrammar(column Column, cursors []row.Span) {
	for i, cursor := range cursors {
		span := row.Span{Start: cursor.End, End: cursor.End}
		if cursor.Start <= cursor.End {
			var next int
			span, next = c.dialect.take(c.text[:cursor.End], int(cursor.Start))
			cursors[i].Start = uint32(next)
		}
		column.Spans[i], column.Nulls[i] = span, span.Start == span.End
	}
}

// takeByMasks is takeByGrammar but for rewriting. No row depends on another and no branch on the data, so the
// processor works on several rows at once.
func (c *Chunk) takeByMasks(column Column, cursors []row.Span) {
	enclosure := -1
	if c.dialect.Enclosure != "" {
		enclosure = int(c.dialect.Enclosure[0])
	}
	text, ends := c.text, c.ends
	spans, nulls := column.Spans[:len(cursors)], column.Nulls[:len(cursors)]
	for i, cursor := range cursors {
		start := min(cursor.Start, cursor.End)
		end := start
		window := binary.LittleEndian.Uint64(ends[end/8:]) >> (end % 8)
		for window == 0 {
			end = end&^7 + 64
			window = binary.LittleEndian.Uint64(ends[end/8:])
		}
		end += uint32(bits.TrailingZeros64(window))
		cursors[i].Start = end + 1
		var width uint32
		if int(text[start]) == enclosure {
			width = 1
		}
		start, end = start+width, end-width
		spans[i], nulls[i] = row.Span{Start: start, End: end}, start == end
	}
}

// rewrite unescapes the values that the scan has marked.
func (c *Chunk) rewrite(columns []Column) {
	i, k, done := 0, 0, uint32(0)
	for _, at := range c.rewrites {
		for i < len(c.Records) && c.Records[i].End <= at {
			i, k = i+1, 0
		}
		if i == len(c.Records) {
			return
		}
		for k < len(columns) && columns[k].Spans[i].End <= at {
			k++
		}
		if at < done || k == len(columns) || at < columns[k].Spans[i].Start {
			continue
		}
		span := &columns[k].Spans[i]
		done = span.End
		span.End = span.Start + uint32(c.dialect.unescape(c.text[span.Start:span.End], true))
	}
}
