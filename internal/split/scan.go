package split

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// scan is what one pass over a text has found.
type scan struct {
	records []row.Span // without their line ends
	whole   int        // the length of the text up to the last record end
	// stop is the form of the value at which the records end, and stopAt is where that starts.
	stop   form
	stopAt int

	// ends has a bit for each byte that ends a value. It is nil when the grammar found the records.
	ends []byte
	// rewrites lists places inside the values that are not just the text between their enclosures.
	rewrites []uint32
	breaks   int // line breaks in the whole text
}

// scanByGrammar finds the records of any dialect.
func (d *Dialect) scanByGrammar(text []byte) scan {
	s := scan{breaks: row.CountLines(row.Freeze(text))}
	for s.whole < len(text) {
		end, f, last := d.record(text, s.whole)
		if end == len(text) || f == broken {
			if s.stop, s.stopAt = f, last; f == broken && end == len(text) {
				s.stop = unclosed // more text may mend it
			}
			break
		}
		if d.keeps(text[s.whole:end]) {
			s.records = append(s.records, row.Span{Start: uint32(s.whole), End: uint32(end)})
		}
		s.whole = afterBreak(text, end)
	}
	return s
}

// fitsMasks holds for the parts of a text that have no escape.
func (d *Dialect) fitsMasks() bool {
	return d.Enclosure == "" || len(d.Enclosure) == 1 && !strings.Contains(d.Separator, d.Enclosure)
}

// groupBlocks are worked on together, while they are in the nearest cache.
const groupBlocks = 64

// maskScan carries the state of a scan from one block to the next. Each carry is in the lowest bit.
type maskScan struct {
	scan
	*Dialect
	text                                 []byte
	found                                [groupBlocks*blockSize + 1]uint16 // room for findRecords
	inside                               uint64                            // all ones within an enclosure
	afterStop, afterClosing, afterReturn uint64
	separatorEnd                         int // of the last one, where it has several bytes
}

// scanByMasks finds the records of a dialect that fits masks. It gives up when text follows a closing enclosure.
func (d *Dialect) scanByMasks(text []byte, expectedRecords int) (scan, bool) {
	s := maskScan{Dialect: d, text: text, afterStop: 1}
	s.records = make([]row.Span, 0, expectedRecords)
	s.ends = make([]byte, (len(text)/blockSize+2)*8) // with a spare word, so that any bit can start a load
	var room [groupBlocks]block
	for at := 0; at < len(text); {
		part, padding := text[at:], 0
		if len(part) < blockSize {
			padding = blockSize - len(part)
			part = append(slices.Clip(part), strings.Repeat("\n", padding)...)
		}
		blocks := room[:min(len(part)/blockSize, len(room))]
		classify(blocks, part, firstByte(d.Separator), firstByte(d.Enclosure))
		if len(d.Separator) > 1 {
			s.widenSeparators(blocks, at)
		}
		// The padding may end a value, but no record.
		blocks[0].separators |= ^(^uint64(0) >> padding)
		blocks[0].feeds &= ^uint64(0) >> padding
		if d.Enclosure == "" {
			for n := range blocks {
				blocks[n].enclosures, blocks[n].odd = 0, 0
			}
		}
		if !s.findValues(blocks, at) {
			return scan{}, false
		}
		s.findRecords(blocks, at)
		at += len(blocks) * blockSize
	}
	if s.whole < len(text) {
		_, s.stop, s.stopAt = d.record(text, s.whole)
	}
	return s.scan, true
}

// widenSeparators turns the marks of a separator's first byte into marks of all the bytes of each whole one. They then
// count as so many separators, with empty values between them.
func (s *maskScan) widenSeparators(blocks []block, at int) {
	for n := range blocks {
		start := at + n*blockSize
		marks := uint64(1)<<max(s.separatorEnd-start, 0) - 1
		for firsts := blocks[n].separators &^ marks; firsts != 0; firsts &= (firsts - 1) &^ marks {
			if bit := bits.TrailingZeros64(firsts); has(s.text, start+bit, s.Separator) {
				s.separatorEnd = start + bit + len(s.Separator)
				marks |= (1<<len(s.Separator) - 1) << bit
			}
		}
		blocks[n].separators = marks
	}
}

// findValues notes where values end, and leaves in each block's odd the bytes that are within enclosures.
func (s *maskScan) findValues(blocks []block, at int) bool {
	ends := s.ends[at/8:]
	carry, afterStop, closedLast := s.inside, s.afterStop, s.afterClosing
	for n := 0; n < len(blocks); n++ {
		b := &blocks[n]
		stops, inside := b.separators|b.feeds|b.returns, b.odd^carry
		closing := b.enclosures &^ inside
		afterClosing := closing<<1 | closedLast
		// Anything but an enclosure that opens a value or closes one is rare.
		opening := b.enclosures & inside &^ (stops<<1 | afterStop)
		if opening|afterClosing&^stops != 0 {
			if stray := opening &^ afterClosing; stray != 0 {
				b.enclosures ^= stray & -stray // the first is data, and that changes what the others are
				b.odd = prefixXOR(b.enclosures)
				n--
				continue
			}
			if afterClosing&^(stops|b.enclosures) != 0 {
				return false
			}
		}
		if rewrite := afterClosing&b.enclosures | b.returns&inside; rewrite != 0 {
			if !s.PlainBreaks {
				rewrite &^= b.returns
			}
			for ; rewrite != 0; rewrite &= rewrite - 1 {
				s.rewrites = append(s.rewrites, uint32(at+n*blockSize+bits.TrailingZeros64(rewrite)))
			}
		}
		binary.LittleEndian.PutUint64(ends[n*8:], stops&^inside)
		b.odd = inside
		carry, afterStop, closedLast = uint64(int64(inside)>>63), stops>>63, closing>>63
	}
	s.inside, s.afterStop, s.afterClosing = carry, afterStop, closedLast
	return true
}

// findRecords follows findValues.
func (s *maskScan) findRecords(blocks []block, at int) {
	// Lines end too irregularly for a loop over those of a block to be predicted. So the first of each block is
	// written whether it exists or not.
	found := &s.found
	count, lines, afterReturn := 0, 0, s.afterReturn
	for n := range blocks {
		b := &blocks[n]
		breaks := b.returns | b.feeds&^(b.returns<<1|afterReturn) // the first byte of each
		afterReturn = b.returns >> 63
		lines += bits.OnesCount64(breaks)
		breaks &^= b.odd
		found[count] = uint16(n*blockSize + bits.TrailingZeros64(breaks|1<<63))
		count += int((breaks | -breaks) >> 63)
		for breaks &= breaks - 1; breaks != 0; breaks &= breaks - 1 {
			found[count] = uint16(n*blockSize + bits.TrailingZeros64(breaks))
			count++
		}
	}
	s.afterReturn, s.breaks = afterReturn, s.breaks+lines
	s.addRecords(found[:count], at)
}

func (s *maskScan) addRecords(ends []uint16, at int) {
	records, start := s.records, s.whole
	for _, offset := range ends {
		end := at + int(offset)
		if s.keeps(s.text[start:end]) {
			records = append(records, row.Span{Start: uint32(start), End: uint32(end)})
		}
		start = afterBreak(s.text, end)
	}
	s.records, s.whole = records, start
}

// afterBreak gives the start of the line that follows the line break at end.
func afterBreak(text []byte, end int) int {
	if text[end] == '\r' && end+1 < len(text) && text[end+1] == '\n' {
		return end + 2
	}
	return end + 1
}

// prefixXOR sets each bit at or below which an odd number of bits are set.
func prefixXOR(x uint64) uint64 {
	x ^= x << 1
	x ^= x << 2
	x ^= x << 4
	x ^= x << 8
	x ^= x << 16
	return x ^ x<<32
}
