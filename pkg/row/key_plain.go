package row

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/gooseneck/gooseneck/internal/swar"
)

// plainColumn is a key column whose values need little more than copying. It encodes as [Keys.Append] would.
type plainColumn struct {
	nulls []bool
	words []int64 // in the order of the values; nil for a text
	text  string
	spans []Span

	flip         uint64 // all ones for a descending key
	folds        bool
	emptyIsValue bool
}

type plainColumns []plainColumn

const (
	// wordKeySize is the bytes of the key of a word: whether it is null, and its value.
	wordKeySize = 9
	// keySlack is how far past its end a text is read and written, so that it can be moved in whole blocks.
	keySlack = 16
)

func (k *Keys) plainColumns(b Batch) (columns plainColumns, ok bool) {
	columns = make(plainColumns, len(k.parts))
	for n, v := range b.Columns {
		f := &k.parts[n].field
		c := plainColumn{nulls: v.nulls, flip: -uint64(bit(f.Descending)), folds: f.IgnoreCase}
		switch {
		case k.parts[n].shape == otherKey:
			return nil, false
		case k.parts[n].shape == textKey:
			if c.emptyIsValue = k.rules.EmptyIsValue; f.Trim != TrimNone {
				v, c.emptyIsValue = CutText(v, f.Trim.Bounds), true // blanks are no null
			}
			c.text, c.spans = v.text, v.spans
		case f.Type == Number:
			c.words = make([]int64, v.len)
			for i, x := range v.Floats() {
				c.words[i] = int64(FloatKey(x) ^ 1<<63)
			}
		default:
			c.words = v.Ints()
		}
		columns[n] = c
	}
	return columns, true
}

func (columns plainColumns) haveOneWidth() bool {
	return !slices.ContainsFunc(columns, func(c plainColumn) bool { return c.words == nil || c.nulls != nil })
}

// encodeWords writes keys of one width, a column at a time.
func (columns plainColumns) encodeWords(text []byte, spans []Span) {
	width := wordKeySize * len(columns)
	for i := range spans {
		spans[i] = Span{uint32(i * width), uint32(i*width + width)}
	}
	for n, c := range columns {
		for i, word := range c.words {
			putWordKey(text[i*width+n*wordKeySize:], word, c.flip)
		}
	}
}

func putWordKey(dst []byte, word int64, flip uint64) {
	key := (*[wordKeySize]byte)(dst)
	key[0] = 1 ^ byte(flip)
	binary.BigEndian.PutUint64(key[1:], uint64(word)^1<<63^flip)
}

// encode appends the keys from row i on for as long as it can, and gives the first row that it left.
func (columns plainColumns) encode(text []byte, spans []Span, i int) ([]byte, int) {
	room, at := text[:cap(text)], len(text)
	for ; i < len(spans); i++ {
		start := at
		for n := range columns {
			c := &columns[n]
			if at+keySlack > len(room) {
				return room[:start], i
			}
			if i < len(c.nulls) && c.nulls[i] {
				room[at] = byte(c.flip)
				at++
				continue
			}
			if i < len(c.words) {
				putWordKey(room[at:], c.words[i], c.flip)
				at += wordKeySize
				continue
			}
			from, size := int(c.spans[i].Start), int(c.spans[i].End-c.spans[i].Start)
			if size == 0 && !c.emptyIsValue {
				room[at] = byte(c.flip)
				at++
				continue
			}
			if size == 0 || from+size+keySlack > len(c.text) || at+size+keySlack >= len(room) {
				return room[:start], i
			}
			if !c.copyText(unsafe.Pointer(&room[at+1]), unsafe.Add(unsafe.Pointer(unsafe.StringData(c.text)), from), size) {
				return room[:start], i
			}
			room[at], room[at+1+size] = 1^byte(c.flip), byte(c.flip)
			at += size + 2
		}
		spans[i] = Span{uint32(start), uint32(at)}
	}
	return room[:at], i
}

// copyText copies a text with slack after it, and after its copy, and reports whether that is its key.
func (c *plainColumn) copyText(dst, src unsafe.Pointer, size int) bool {
	var odd uint64
	for at := 0; at < size; at += keySlack {
		from, to := (*[keySlack]byte)(unsafe.Add(src, at)), (*[keySlack]byte)(unsafe.Add(dst, at))
		low, high := binary.LittleEndian.Uint64(from[:]), binary.LittleEndian.Uint64(from[8:])
		kept := &firstBytes[min(uint(size-at), keySlack)]
		if c.folds {
			odd |= notPlainASCII(low)&kept[0] | notPlainASCII(high)&kept[1]
			low, high = low|swar.Letters(low, 'A')>>2, high|swar.Letters(high, 'A')>>2
		} else {
			odd |= oddKeyBytes(low)&kept[0] | oddKeyBytes(high)&kept[1]
		}
		binary.LittleEndian.PutUint64(to[:], low^c.flip)
		binary.LittleEndian.PutUint64(to[8:], high^c.flip)
	}
	return odd == 0
}

// firstBytes has the mask of the first so many bytes of two words.
var firstBytes = func() (masks [keySlack + 1][2]uint64) {
	for n := range masks {
		masks[n] = [2]uint64{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

// oddKeyBytes marks the first byte that a key does not hold as it is: one below 2 or from 0xee. It may mark later ones.
func oddKeyBytes(word uint64) uint64 {
	return ((word-2*swar.Ones)&^word | (word&^swar.Highs+(0x100-0xee)*swar.Ones)&word) & swar.Highs
}

// notPlainASCII marks the first byte that is below 2 or not ASCII. It may mark later ones.
func notPlainASCII(word uint64) uint64 { return (word | (word - 2*swar.Ones)) & swar.Highs }
