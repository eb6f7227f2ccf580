package split

import (
	"encoding/binary"
	"math/bits"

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
		if end > s.whole || d.KeepBlank {
			s.records = append(s.records, row.Span{Start: uint32(s.whole), End: uint32(end)})
		}
		if s.whole = end + 1; has(text, end, "\r\n") {
			s.whole++
		}
	}
	return s
}

func (d *Dialect) fitsMasks() bool {
	return len(d.Separator) <= 1 && len(d.Enclosure) <= 1 && d.Escape == ""
}

// maskScan carries the state of a scan from one block to the next. Each carry is in the lowest bit.
type maskScan struct {
	scan
	*Dialect
	inside                              uint64 // all ones within an enclosure
	afterEnd, afterClosing, afterReturn uint64
}

// scanByMasks finds the records of a dialect that fits masks. It gives up when text follows a closing enclosure.
func (d *Dialect) scanByMasks(text []byte, expectedRecords int) (scan, bool) {
	s := maskScan{Dialect: d, afterEnd: 1}
	s.records = make([]row.Span, 0, expectedRecords)
	s.ends = make([]byte, (len(text)/blockSize+2)*8) // with a spare word, so that any bit can start a load
	separator, enclosure := (d.Separator + "\n")[0], (d.Enclosure + "\n")[0]
	var room [64]block
	for at := 0; at < len(text); {
		part := text[at:]
		if len(part) < blockSize {
			var padded [blockSize]byte
			for n := copy(padded[:], part); n < blockSize; n++ {
				padded[n] = '\n'
			}
			part = padded[:]
		}
		blocks := room[:min(len(part)/blockSize, len(room))]
		classify(blocks, part, separator, enclosure)
		if !s.resolve(blocks, at, len(text)) {
			return scan{}, false
		}
		at += len(blocks) * blockSize
	}
	if s.whole < len(text) {
		_, s.stop, s.stopAt = d.record(text, s.whole)
	}
	return s.scan, true
}

// resolve works out which bytes of the blocks are within enclosures, and notes the ends of values and records.
func (s *maskScan) resolve(blocks []block, at, size int) bool {
	var encloses, plainBreaks uint64
	if s.Enclosure != "" {
		encloses = ^uint64(0)
	}
	if s.PlainBreaks {
		plainBreaks = ^uint64(0)
	}
	for n := range blocks {
		b := &blocks[n]
		present := ^uint64(0)
		if size-at < blockSize {
			present = 1<<(size-at) - 1
		}
		enclosures := b.enclosures & encloses
		stops := b.separators | b.feeds | b.returns
		var inside, closing, afterClosing uint64
		for {
			inside = prefixXOR(enclosures) ^ s.inside
			closing = enclosures &^ inside
			afterClosing = closing<<1 | s.afterClosing
			stray := enclosures & inside &^ (stops<<1 | s.afterEnd | afterClosing)
			if stray == 0 {
				break
			}
			enclosures ^= stray & -stray // the first is data, and that changes what the others are
		}
		if afterClosing&^(stops|enclosures) != 0 {
			return false
		}
		for rewrite := afterClosing&enclosures | b.returns&inside&plainBreaks; rewrite != 0; rewrite &= rewrite - 1 {
			s.rewrites = append(s.rewrites, uint32(at+bits.TrailingZeros64(rewrite)))
		}
		binary.LittleEndian.PutUint64(s.ends[at/8:], stops&^inside)

		secondHalves := b.feeds & (b.returns<<1 | s.afterReturn)
		breaks := (b.feeds | b.returns) & present
		s.breaks += bits.OnesCount64(breaks &^ secondHalves)
		for breaks &^= inside; breaks != 0; breaks &= breaks - 1 {
			end := at + bits.TrailingZeros64(breaks)
			if end > s.whole || s.KeepBlank && breaks&-breaks&secondHalves == 0 {
				s.records = append(s.records, row.Span{Start: uint32(s.whole), End: uint32(end)})
			}
			s.whole = end + 1
		}
		s.inside = uint64(int64(inside) >> 63)
		s.afterEnd, s.afterClosing, s.afterReturn = stops>>63, closing>>63, b.returns>>63
		at += blockSize
	}
	return true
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
