package split

import (
	"encoding/binary"
	"math/bits"

	"github.com/gooseneck/gooseneck/internal/swar"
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
	separators, enclosures := swar.Ones*uint64(separator), swar.Ones*uint64(enclosure)
	for n := range blocks {
		var b block
		part := (*[blockSize]byte)(text[n*blockSize:])
		for at := 0; at < blockSize; at += 8 {
			word := binary.LittleEndian.Uint64(part[at:])
			b.separators |= zeroBytes(word^separators) << at
			b.enclosures |= zeroBytes(word^enclosures) << at
			b.feeds |= zeroBytes(word^swar.Ones*'\n') << at
			b.returns |= zeroBytes(word^swar.Ones*'\r') << at
		}
		b.odd = prefixXOR(b.enclosures)
		blocks[n] = b
	}
}

// zeroBytes gives a bit for each byte of word that is zero.
func zeroBytes(word uint64) uint64 {
	const low = 0x7f * swar.Ones
	return swar.Bits(^(word&low + low | word | low))
}

const tileRows = 128

// tile is how far the splitting of a few records has got. Their text stays in the nearest cache from one column to the
// next, and as no record depends on another, the processor works on several at once.
type tile struct {
	next   [tileRows]uint32 // where the next value starts; past the limit if there is none
	starts [tileRows]uint32 // the lesser of next and limits
	limits [tileRows]uint32 // where the record ends: a byte of the text, whose bit is set in the ends

	lengths [tileRows]uint32 //nolint:unused // room for the assembly
	firsts  [tileRows]byte   //nolint:unused // likewise
}

// takeByMasksPortable moves the tile's records, from the given one on, past one value each. It notes the span of that
// without its enclosures.
func takeByMasksPortable(t *tile, from int, spans []row.Span, nulls []bool, text, ends []byte, enclosure int) {
	for i := from; i < len(spans); i++ {
		start := t.starts[i]
		end := start
		window := binary.LittleEndian.Uint64(ends[end/8:]) >> (end % 8)
		for window == 0 {
			end = end&^7 + 64
			window = binary.LittleEndian.Uint64(ends[end/8:])
		}
		end += uint32(bits.TrailingZeros64(window))
		t.next[i], t.starts[i] = end+1, min(end+1, t.limits[i])
		var width uint32
		if int(text[start]) == enclosure {
			width = 1
		}
		start, end = start+width, end-width
		spans[i], nulls[i] = row.Span{Start: start, End: end}, start == end
	}
}
