package row

import (
	"encoding/binary"
	"unsafe"

	"github.com/cockroachdb/apd/v3"
)

// Records is rows laid end to end, each with its key, so that moving a row touches one place in memory and not one for
// each column. Any record may be copied next to any other of the same stream. Lazy columns stay lazy.
//
// A record is its size, the size of its key, the key, and its cells. A cell is a tag, then a word if the tag says so,
// then text.
type Records []byte

const recordHead = 8

// The tag of a cell is 0 for a null. Otherwise its top bit is tagWord, and the rest is one of the others.
const (
	tagWord     = 0x80 // eight bytes of value follow
	tagNoText   = 1
	tagText     = 2    // plus the length of the text
	tagLongText = 0x7f // four bytes of length follow
)

// Size gives the bytes of the record that starts at an offset.
func (r Records) Size(at int) int { return int(binary.LittleEndian.Uint32(r[at:])) }

// Key gives the key of the record that starts at an offset.
func (r Records) Key(at int) []byte {
	return r[at+recordHead:][:binary.LittleEndian.Uint32(r[at+4:])]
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
		for i := range v.decimals {
			digits.EndText(v.decimals[i].Append(digits.Buffer(), 'G'))
		}
		second.text, second.spans = digits.Vector().Spans()
	}
	return append(all, second)
}

func recast[To, From int64 | float64](values []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}

// Pack gives the rows as records, under the keys that [Keys.Encode] gave for them.
func (b Batch) Pack(keys *Vector) Records {
	var all []cells
	for _, v := range b.Columns {
		all = v.appendCells(all)
	}
	places := make([]int, 2*b.Len)
	cursors, ends := places[:b.Len], places[b.Len:]
	for _, c := range all {
		c.addSizes(ends)
	}
	total := 0
	for i, key := range keys.spans {
		cursors[i] = total
		total += recordHead + int(key.End-key.Start) + len(all) + ends[i]
		ends[i] = total
	}
	mustFitSpans(total)
	records := make(Records, total)
	for from := 0; from < b.Len; from += tileRows {
		to := min(from+tileRows, b.Len)
		for i := from; i < to; i++ {
			at, key := cursors[i], keys.spans[i]
			binary.LittleEndian.PutUint64(records[at:], uint64(ends[i]-at)|uint64(key.End-key.Start)<<32)
			cursors[i] = putText(records, at+recordHead, ends[i], keys.text, key)
		}
		for n := range all {
			all[n].write(records, cursors[:to], ends, from)
		}
	}
	return records
}

// tileRows is how many records are visited column by column at a time, so that they stay in the nearest cache.
const tileRows = 128

// addSizes adds what each cell takes after its tag.
func (c *cells) addSizes(sizes []int) {
	word := 8 * int(bit(c.words != nil))
	for i := range sizes {
		if c.nulls != nil && c.nulls[i] {
			continue
		}
		size := 0
		if c.spans != nil {
			if size = int(c.spans[i].End - c.spans[i].Start); size >= tagLongText-tagText {
				size += 4
			}
		}
		sizes[i] += word + size
	}
}

func (c *cells) write(records Records, cursors, ends []int, from int) {
	for i := from; i < len(cursors); i++ {
		start := cursors[i]
		at, tag := start+1, byte(0)
		if c.nulls != nil && c.nulls[i] {
			records[start], cursors[i] = 0, at
			continue
		}
		if c.words != nil {
			binary.LittleEndian.PutUint64(records[at:], uint64(c.words[i]))
			at, tag = at+8, tagWord
		}
		if c.spans == nil {
			records[start], cursors[i] = tag|tagNoText, at
			continue
		}
		span := c.spans[i]
		size := span.End - span.Start
		if size >= tagLongText-tagText {
			binary.LittleEndian.PutUint32(records[at:], size)
			at, size = at+4, tagLongText-tagText
		}
		records[start], cursors[i] = tag|byte(size+tagText), putText(records, at, ends[i], c.text, span)
	}
}

// Unpack gives the rows, of which there are n with columns of the given types. Their text stays in the records, which
// must never change again.
func (r Records) Unpack(types []Type, n int) Batch {
	cursors := make([]uint32, n)
	at := 0
	for i := range cursors {
		cursors[i] = uint32(at + recordHead + len(r.Key(at)))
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
				_, _, _ = v.decimals[i].SetString(digits.text[span.Start:span.End]) // Append wrote it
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
			if nanos == nil {
				nanos = make([]int32, len(cursors))
			}
			nanos[i] = int32(binary.LittleEndian.Uint32(r[at+1:]))
			cursors[i] += 8
		}
	}
	return nanos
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
	if sample&^tagWord != tagNoText {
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
		} else if at += 8; words != nil {
			words[i] = int64(binary.LittleEndian.Uint64(r[at-8:]))
		}
		if tag &^= tagWord; tag == tagNoText {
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
