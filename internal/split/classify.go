package split

import "encoding/binary"

const blockSize = 64

// block has a bit for each of 64 bytes, set where the byte is of that kind.
type block struct{ separators, enclosures, feeds, returns uint64 }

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
		blocks[n] = b
	}
}

// zeroBytes gives a bit for each byte of word that is zero.
func zeroBytes(word uint64) uint64 {
	const low, gather = 0x7f7f7f7f7f7f7f7f, 0x0002040810204081
	return ^(word&low + low | word | low) * gather >> 56
}
