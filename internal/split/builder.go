package split

import (
	"slices"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// Builder makes chunks of records that do not stand in a file as lines of their own.
type Builder struct {
	Dialect *Dialect
	File    string

	chunk  *Chunk
	line   int64 // on which the chunk's text ends
	offset int64
}

// Add appends a copy of a record that starts on the given line.
func (b *Builder) Add(record []byte, line int64) {
	if b.chunk == nil {
		b.chunk, b.line = &Chunk{Start: &row.Place{File: b.File, Line: line}, Offset: b.offset, dialect: b.Dialect}, line
	}
	c := b.chunk
	for ; b.line < line; b.line++ {
		c.text = append(c.text, '\n') // so that places can be told from the text
	}
	start := len(c.text)
	c.text = append(c.text, record...)
	c.Records = append(c.Records, row.Span{Start: uint32(start), End: uint32(len(c.text))})
	b.line += int64(row.CountLines(row.Freeze(record)))
}

// Chunk gives the records that were added since the last call, or nil if there are none.
func (b *Builder) Chunk() *Chunk {
	c := b.chunk
	if b.chunk = nil; c != nil {
		c.text = slices.Clip(c.text)
		b.offset += int64(len(c.text))
	}
	return c
}
