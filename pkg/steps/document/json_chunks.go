package document

import (
	"fmt"
	"io"

	"github.com/gooseneck/gooseneck/internal/jsonpath"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// jsonChunk is how much of a file of many documents one core takes at a time.
const jsonChunk = 256 << 10

// jsonChunks cuts a file between its documents.
type jsonChunks struct {
	from  io.Reader
	file  string
	line  int64
	rest  []byte
	size  int // of the last read, which starts small because most files are
	ended bool
}

// next gives some whole documents as the After of their place.
func (c *jsonChunks) next() (row.Place, error) {
	buffer, cut := c.rest, 0
	c.size = min(max(2*c.size, jsonChunk/32), jsonChunk)
	for size := c.size; cut == 0 && !c.ended; size = len(buffer) {
		if len(buffer) >= jsonpath.MaxSize {
			return row.Place{}, fmt.Errorf("%s line %d: a JSON document may have at most %d MiB: write one record a line",
				c.file, c.line, jsonpath.MaxSize>>20)
		}
		grown := make([]byte, min(len(buffer)+size, jsonpath.MaxSize))
		n, err := io.ReadFull(c.from, grown[copy(grown, buffer):])
		buffer = grown[:len(buffer)+n]
		if c.ended = err == io.EOF || err == io.ErrUnexpectedEOF; c.ended {
			cut = len(buffer)
		} else if err != nil {
			return row.Place{}, fmt.Errorf("%s: %w", c.file, err)
		} else {
			cut = jsonpath.LastBoundary(row.Freeze(buffer))
		}
	}
	if cut == 0 {
		return row.Place{}, io.EOF
	}
	chunk := row.Place{Line: c.line, After: row.Freeze(buffer[:cut])}
	c.rest, c.line = buffer[cut:], c.line+int64(row.CountLines(chunk.After))
	return chunk, nil
}
