package split

import (
	"encoding/binary"
	"math/bits"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// The methods of this file reach some columns without splitting the others. They are for a chunk that can skim, and
// take the numbers of the columns in rising order.

// CanSkim reports whether the chunks of the dialect, once it is checked, usually can.
func (d *Dialect) CanSkim() bool { return d.fitsMasks() && !d.OneLine }

// CanSkim reports whether the scan has found where the chunk's values end.
func (c *Chunk) CanSkim() bool { return c.ends != nil }

// Pick is [Chunk.Columns] for some columns.
func (c *Chunk) Pick(wanted []int) []Column {
	columns := c.split(wanted)
	c.eachRewrite(columns, c.rewrite)
	return columns
}

// Peek is [Chunk.Pick] that leaves the text as it is, and so gives up on a value that has to be unescaped.
func (c *Chunk) Peek(wanted []int) (columns []Column, ok bool) {
	columns, ok = c.split(wanted), true
	c.eachRewrite(columns, func(*row.Span, uint32) { ok = false })
	return columns, ok
}

// All reports whether test accepts all the values of some columns. It gets a few of wanted[n] at a time, without their
// enclosures but not unescaped, and keeps none.
func (c *Chunk) All(wanted []int, test func(n int, values []row.Span) bool) bool {
	var spans [tileRows]row.Span
	var nulls [tileRows]bool
	column := Column{Spans: spans[:], Nulls: nulls[:]}
	return c.walk(wanted, func(t *tile, n, from, to int) bool {
		c.take(t, &column, 0, to-from)
		return test(n, spans[:to-from])
	})
}

func (c *Chunk) split(wanted []int) []Column {
	columns := newColumns(len(wanted), len(c.Records))
	if c.dialect.MarkMissing {
		for k := range columns {
			columns[k].Missing = make([]bool, len(c.Records))
		}
	}
	c.walk(wanted, func(t *tile, n, from, to int) bool {
		c.take(t, &columns[n], from, to)
		return true
	})
	return dropUnusedNulls(columns)
}

// walk brings each tile of records to each wanted column in turn, for take to take it, until that gives false.
func (c *Chunk) walk(wanted []int, take func(t *tile, n, from, to int) bool) bool {
	var t tile
	for from := 0; from < len(c.Records) && len(wanted) > 0; from += tileRows {
		records := c.Records[from:min(from+tileRows, len(c.Records))]
		for i, record := range records {
			t.next[i], t.starts[i], t.limits[i] = record.Start, record.Start, record.End
		}
		at := 0
		for n, k := range wanted {
			if c.ends != nil {
				k *= max(len(c.dialect.Separator), 1) // see widenSeparators
			}
			if k > at {
				c.skip(&t, len(records), k-at)
			}
			if at = k + 1; !take(&t, n, from, from+len(records)) {
				return false
			}
		}
	}
	return true
}

// skip moves the first records of a tile past some values.
func (c *Chunk) skip(t *tile, records, values int) {
	// Counting bits has a branch that cannot be predicted, and so pays only over many values.
	const many = 12
	if values < many {
		var spans [tileRows]row.Span
		var nulls [tileRows]bool
		for range values {
			takeByMasks(t, spans[:records], nulls[:records], c.text, c.ends, -1)
		}
		return
	}
	for i := range records {
		start, limit, left := t.starts[i], t.limits[i], values
		word := start / 64
		ends := binary.LittleEndian.Uint64(c.ends[word*8:]) >> (start % 64) << (start % 64)
		for count := bits.OnesCount64(ends); count < left && word < limit/64; count = bits.OnesCount64(ends) {
			left, word = left-count, word+1
			ends = binary.LittleEndian.Uint64(c.ends[word*8:])
		}
		end := min(word*64+nthBit(ends, left), limit)
		t.next[i], t.starts[i] = end+1, min(end+1, limit)
	}
}

// nthBit gives the place of the nth set bit, counting from 1, or 63 if there are fewer.
func nthBit(word uint64, n int) (at uint32) {
	for width := uint32(32); width > 0; width /= 2 {
		count := bits.OnesCount64(word >> (at & 63) << ((64 - width) & 63))
		further := (count - n) >> 63 // all ones if the bit is past these
		n, at = n-count&further, at+width&uint32(further)
	}
	return at
}

// Recycle lets the reader use the chunk's memory again. Nothing may still refer to its text.
func (c *Chunk) Recycle() {
	if c.buffer != nil {
		select {
		case c.spare <- c.buffer:
		default:
		}
	}
}
