package row

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/cockroachdb/apd/v3"
)

// Records is rows laid end to end, each with its key, so that moving a row touches one place in memory and not one for
// each column. Any record may be copied next to any other of the same stream. Lazy columns stay lazy.
//
// A record is its size, the size of its key, the key, and its cells. A cell is a tag, then a word if the tag says so,
// then text.
type Records []byte

// RecordHead is the bytes of a record before its key.
const RecordHead = 8

const (
	cellHead   = 1 + 8 + 4 // the most bytes that a cell has besides its text
	shortText  = 32        // the most bytes that are moved without a call
	cellWindow = cellHead + shortText
)

// The tag of a cell is 0 for a null. Otherwise its top bit is tagWord, and the rest is one of the others.
const (
	tagWord     = 0x80 // a value follows: eight bytes, if there is text too
	tagNoText   = 1    // plus the number of high bytes that the value does without, from 0 to 7
	tagText     = 9    // plus the length of the text
	tagLongText = 0x7f // four bytes of length follow
)

// Size gives the bytes of the record that starts at an offset.
func (r Records) Size(at int) int { return int(binary.LittleEndian.Uint32(r[at:])) }

// Key gives the key of the record that starts at an offset.
func (r Records) Key(at int) []byte {
	return r[at+RecordHead:][:binary.LittleEndian.Uint32(r[at+4:])]
}

// cells is one cell of every record. A column takes one, or two if its values do not fit a word.
type cells struct {
	nulls []bool
	words []int64
	text  string
	spans []Span
}

func (v *Vector) appendCells(all []cells) []cells {
	first := cells{nulls: v.nulls, words: v.ints}
	if v.floats != nil {
		first.words = recast[int64](v.floats)
	}
	if v.HasText() {
		first.text, first.spans = v.text, v.spans
	}
	all = append(all, first)
	second := cells{nulls: v.nulls}
	switch {
	case v.typ != Timestamp && v.typ != BigNumber:
		return all
	case v.nanos != nil:
		second.words = make([]int64, v.len)
		for i, nanos := range v.nanos {
			second.words[i] = int64(nanos)
		}
	case v.decimals != nil:
		digits := NewBuilder(String, v.len)
		digits.GrowText(8 * v.len)
		for i := range v.decimals {
			digits.EndText(packDecimal(digits.Buffer(), &v.decimals[i]))
		}
		second.text, second.spans = digits.Vector().Spans()
	}
	return append(all, second)
}

// packDecimal writes a short decimal as its sign (0 or 1), its exponent and its coefficient, and any other in digits.
func packDecimal(dst []byte, d *apd.Decimal) []byte {
	if d.Form != apd.Finite || d.Exponent != int32(int8(d.Exponent)) || !d.Coeff.IsUint64() {
		return d.Append(dst, 'G')
	}
	coefficient := d.Coeff.Uint64()
	dst = binary.LittleEndian.AppendUint64(append(dst, byte(bit(d.Negative)), byte(d.Exponent)), coefficient)
	return dst[:len(dst)-bits.LeadingZeros64(coefficient)/8]
}

func unpackDecimal(d *apd.Decimal, packed string) {
	if packed[0] > 1 {
		_, _, _ = d.SetString(packed) // Append wrote it
		return
	}
	var coefficient uint64
	for n := len(packed) - 1; n >= 2; n-- {
		coefficient = coefficient<<8 | uint64(packed[n])
	}
	d.Coeff.SetUint64(coefficient)
	d.Negative, d.Exponent = packed[0] == 1, int32(int8(packed[1]))
}

func recast[To, From int64 | float64](values []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}

// Pack gives the rows as records, under the keys that [Keys.Encode] gave for them. It uses buffer if that is
// large enough.
func (b Batch) Pack(keys *Vector, buffer []byte) Records {
	var all []cells
	for _, v := range b.Columns {
		all = v.appendCells(all)
	}
	most := len(keys.text) + b.Len*(RecordHead+len(all)*cellHead) + cellWindow
	for _, c := range all {
		most += (&Vector{spans: c.spans}).TextSize()
	}
	mustFitSpans(most)
	records := Records(slices.Grow(buffer[:0], most)[:most])
	at := 0
	for i, key := range keys.spans {
		end := records.putCells(putText(records, at+RecordHead, most, keys.text, key), all, i)
		binary.LittleEndian.PutUint64(records[at:], uint64(end-at)|uint64(key.End-key.Start)<<32)
		at = end
	}
	return records[:at]
}

// putCells writes the cells of row i at an offset, and gives the offset after them. It may spoil the bytes there.
func (r Records) putCells(at int, all []cells, i int) int {
	for n := range all {
		c, cell := &all[n], (*[cellWindow]byte)(r[at:])
		if i < len(c.nulls) && c.nulls[i] {
			cell[0] = 0
			at++
			continue
		}
		tag, head := byte(0), 1
		if i < len(c.words) {
			binary.LittleEndian.PutUint64(cell[1:], uint64(c.words[i]))
			tag, head = tagWord, 9
		}
		if at += head; i >= len(c.spans) {
			spared := 0
			if tag != 0 {
				word := c.words[i]
				spared = (bits.LeadingZeros64(uint64(word^word>>63)) - 1) / 8
			}
			cell[0], at = tag|byte(tagNoText+spared), at-spared
			continue
		}
		start, size := int(c.spans[i].Start), int(c.spans[i].End-c.spans[i].Start)
		cell[0] = tag | byte(size+tagText)
		if size <= shortText && start+shortText <= len(c.text) {
			from := unsafe.Add(unsafe.Pointer(unsafe.StringData(c.text)), start)
			low, high := *(*[16]byte)(from), *(*[16]byte)(unsafe.Add(from, 16))
			*(*[16]byte)(cell[head:]), *(*[16]byte)(cell[head+16:]) = low, high
			at += size
			continue
		}
		if size >= tagLongText-tagText {
			cell[0] = tag | tagLongText
			binary.LittleEndian.PutUint32(r[at:], uint32(size))
			at += 4
		}
		at += copy(r[at:], c.text[start:start+size])
	}
	return at
}

// Unpack gives the rows, of which there are n with columns of the given types. Their text stays in the records, which
// must never change again.
func (r Records) Unpack(types []Type, n int) Batch {
	cursors := make([]uint32, n)
	at := 0
	for i := range cursors {
		cursors[i] = uint32(at + RecordHead + len(r.Key(at)))
		at += r.Size(at)
	}
	b := Batch{Columns: make([]*Vector, len(types)), Len: n}
	for c, t := range types {
		b.Columns[c] = r.readVector(t, cursors)
	}
	return b
}

func (r Records) readVector(t Type, cursors []uint32) *Vector {
	first := r.readCells(cursors)
	v := &Vector{typ: t, len: len(cursors), nulls: first.nulls, text: first.text, spans: first.spans}
	switch t.storage() {
	case inInts:
		v.ints, v.encoded = first.words, first.words == nil
	case inFloats:
		v.floats, v.encoded = recast[float64](first.words), first.words == nil
	case inDecimals:
		digits := r.readCells(cursors)
		if v.encoded = digits.spans == nil; !v.encoded {
			v.decimals = make([]apd.Decimal, v.len)
		}
		for i, span := range digits.spans {
			if !v.IsNull(i) {
				unpackDecimal(&v.decimals[i], digits.text[span.Start:span.End])
			}
		}
	case inText:
	}
	if t == Timestamp {
		v.nanos = r.readNanos(cursors)
	}
	return v
}

func (r Records) readNanos(cursors []uint32) (nanos []int32) {
	for i, at := range cursors {
		if cursors[i]++; r[at]&tagWord != 0 {
			word, size := r.readWord(at+1, r[at]&^tagWord)
			if nanos == nil {
				nanos = make([]int32, len(cursors))
			}
			nanos[i], cursors[i] = int32(word), cursors[i]+size
		}
	}
	return nanos
}

// readWord loads the eight bytes that end with the word, which the head of the record leaves room for.
func (r Records) readWord(at uint32, tag byte) (word int64, size uint32) {
	spared := uint32(tag - tagNoText)
	if tag >= tagText {
		spared = 0
	}
	return int64(binary.LittleEndian.Uint64(r[at-spared:])) >> (8 * spared & 63), 8 - spared
}

// readCells reads the next cell of each record. It gives words, or text, only if all that are not null have them.
func (r Records) readCells(cursors []uint32) (c cells) {
	sample := byte(tagWord | tagText)
	for _, at := range cursors {
		if r[at] != 0 {
			sample = r[at]
			break
		}
	}
	var words []int64
	var spans []Span
	if sample&tagWord != 0 {
		words = make([]int64, len(cursors))
	}
	if sample&^tagWord >= tagText {
		spans = make([]Span, len(cursors))
	}
	nulls := NoNulls(len(cursors))
	for i, at := range cursors {
		tag := r[at]
		if at++; tag == 0 {
			nulls.Set(i)
			cursors[i] = at
			continue
		}
		if tag&tagWord == 0 {
			words = nil
		} else {
			word, size := r.readWord(at, tag&^tagWord)
			if at += size; words != nil {
				words[i] = word
			}
		}
		if tag &^= tagWord; tag < tagText {
			spans, cursors[i] = nil, at
			continue
		}
		size := uint32(tag - tagText)
		if tag == tagLongText {
			size = binary.LittleEndian.Uint32(r[at:])
			at += 4
		}
		if cursors[i] = at + size; spans != nil {
			spans[i] = Span{at, at + size}
		}
	}
	if spans != nil {
		c.text = Freeze(r)
	}
	c.nulls, c.words, c.spans = nulls.Marks(), words, spans
	return c
}
