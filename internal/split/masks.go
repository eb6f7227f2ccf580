package split

import (
	"encoding/binary"
	"math/bits"

	"github.com/gooseneck/gooseneck/pkg/row"
)

const blockSize = 64

// block has a bit for each of 64 bytes, set where the byte is of that kind.
type block struct {
	separators, enclosures, feeds, returns uint64
	odd                                    uint64 // the prefixXOR of enclosures
}

// classifyPortable fills blocks from text, which holds 64 bytes for each.
func classifyPortable(blocks []block, text []byte, separator, enclosure byte) {
	const ones = 0x0101010101010101
	separators, enclosures := ones*uint64(separator), ones*uint64(enclosure)
	for n := range blocks {
		var b block
		part := (*[blockSize]byte)(text[n*blockSize:])
		for at := 0; at < blockSize; at += 8 {
			word := binary.LittleEndian.Uint64(part[at:])
			b.separators |= zeroBytes(word^separators) << at
			b.enclosures |= zeroBytes(word^enclosures) << at
			b.feeds |= zeroBytes(word^ones*'\n') << at
			b.returns |= zeroBytes(word^ones*'\r') << at
		}
		b.odd = prefixXOR(b.enclosures)
		blocks[n] = b
	}
}

// zeroBytes gives a bit for each byte of word that is zero.
func zeroBytes(word uint64) uint64 {
	const low, gather = 0x7f7f7f7f7f7f7f7f, 0x0002040810204081
	return ^(word&low + low | word | low) * gather >> 56
}

// takeByMasksPortable moves the start of each cursor past one value, whose span it notes without its enclosures. The
// byte at the end of each cursor must be in text, with its bit set in ends. No row depends on another and hardly a
// branch on the data, so the processor works on several rows at once.
func takeByMasksPortable(spans []row.Span, nulls []bool, cursors []row.Span, text, ends []byte, enclosure int) {
	spans, nulls = spans[:len(cursors)], nulls[:len(cursors)]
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
