package sorted

import (
	"errors"
	"fmt"
	"io"

	"github.com/gooseneck/gooseneck/internal/sorter"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// Cursor stands on a row of a stream, or at its end.
type Cursor struct {
	// Batch holds the row. It is another pointer for each batch, and nil at the end.
	Batch *row.Batch
	Row   int
	Key   string

	stream *Stream
	sorter *sorter.Sorter // nil when the input is known to be in order
	text   string
	spans  []row.Span
}

// Read calls merge with a cursor on the first row of each stream. It then reads what is left, as Kettle does.
func Read(t *engine.Task, streams []*Stream, merge func([]*Cursor) error) error {
	cursors := make([]*Cursor, len(streams))
	defer func() {
		for _, c := range cursors {
			if c != nil && c.sorter != nil {
				c.sorter.Close()
			}
		}
	}()
	for n, s := range streams {
		if cursors[n] = (&Cursor{stream: s}); !s.proven {
			cursors[n].sorter = sorter.New(t, s.keys, s.columns)
			if err := s.in.Parallel(cursors[n].add); err != nil {
				return err
			}
		}
	}
	for _, c := range cursors {
		if err := c.nextBatch(); err != nil {
			return err
		}
	}
	if err := merge(cursors); err != nil {
		return err
	}
	for _, s := range streams {
		if err := s.in.Each(func(row.Batch) error { return nil }); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cursor) add(b row.Batch, out *engine.Output) error {
	var bad row.Faults
	for _, convert := range c.stream.convert {
		b = b.With(convert(b, &bad))
	}
	if len(bad) > 0 {
		return fmt.Errorf("the keys of %q must compare with those of the first input: %w",
			c.stream.in.FirstStep(), engine.RowError(b, bad.First()))
	}
	return c.sorter.AddInTurn(b, out)
}

// MoveTo moves to a later row of the batch or, from past its last, to the first row of the next.
func (c *Cursor) MoveTo(i int) error {
	if i == len(c.spans) {
		return c.nextBatch()
	}
	c.Row, c.Key = i, c.key(i)
	return nil
}

// Advance moves to the next row.
func (c *Cursor) Advance() error { return c.MoveTo(c.Row + 1) }

// RunEnd gives the first row of the batch with a later key, or the length of the batch.
func (c *Cursor) RunEnd() int {
	end := c.Row + 1
	for end < len(c.spans) && c.key(end) == c.Key {
		end++
	}
	return end
}

func (c *Cursor) key(i int) string { return c.text[c.spans[i].Start:c.spans[i].End] }

func (c *Cursor) nextBatch() error {
	next := c.stream.in.Next
	if c.sorter != nil {
		next = c.sorter.Next
	}
	b, err := next()
	if errors.Is(err, io.EOF) {
		c.Batch = nil
		return nil
	}
	if err != nil {
		return err
	}
	c.text, c.spans = c.stream.keys.Encode(b.Pick(c.stream.columns)).Spans()
	b.Columns = b.Columns[:c.stream.width]
	c.Batch, c.Row, c.Key = &b, 0, c.key(0)
	return nil
}
