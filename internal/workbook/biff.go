package workbook

import (
	"encoding/binary"
	"errors"
	"unicode/utf16"
	"unicode/utf8"
)

// The records of an xls file that are read or written, by their names in [MS-XLS].
const (
	recFormula     = 0x0006
	recEOF         = 0x000A
	recProtect     = 0x0012
	recPassword    = 0x0013
	recDate1904    = 0x0022
	recFilePass    = 0x002F
	recFont        = 0x0031
	recContinue    = 0x003C
	recWindow1     = 0x003D
	recCodePage    = 0x0042
	recDefColWidth = 0x0055
	recColInfo     = 0x007D
	recBoundSheet  = 0x0085
	recMulRK       = 0x00BD
	recMulBlank    = 0x00BE
	recRString     = 0x00D6
	recDBCell      = 0x00D7
	recXF          = 0x00E0
	recDrawing     = 0x00EC
	recSST         = 0x00FC
	recLabelSST    = 0x00FD
	recExtSST      = 0x00FF
	recTabIDs      = 0x013D
	recSupBook     = 0x01AE
	recDimensions  = 0x0200
	recBlank       = 0x0201
	recNumber      = 0x0203
	recLabel       = 0x0204
	recBoolErr     = 0x0205
	recString      = 0x0207
	recRow         = 0x0208
	recIndex       = 0x020B
	recArray       = 0x0221
	recTable       = 0x0236
	recWindow2     = 0x023E
	recRK          = 0x027E
	recStyle       = 0x0293
	recFormat      = 0x041E
	recShrFmla     = 0x04BC
	recBOF         = 0x0809
	recXFCRC       = 0x087C
)

const (
	biff8      = 0x0600
	mostRecord = 8224
	xlsRows    = 1 << 16
	xlsColumns = 1 << 8
)

var (
	le          = binary.LittleEndian
	errBadBIFF  = errors.New("the file is damaged or cut short")
	errOldExcel = errors.New("it is from before Excel 97: save it as xlsx, or as xls in a later Excel")
)

// record is one record with the Continue records that follow it.
type record struct {
	id   uint16
	data []byte
	more [][]byte
}

// word gives the 16 bits at an offset, or 0 past the end.
func (r record) word(at int) int {
	if at+2 > len(r.data) {
		return 0
	}
	return int(le.Uint16(r.data[at:]))
}

// eachRecord calls use for the records of the substream at an offset, from its BOF to its EOF. depth is 1 but in
// the substreams of charts.
func eachRecord(stream []byte, offset int, use func(r record, depth int) error) error {
	rest := stream[min(offset, len(stream)):]
	take := func() (r record, ok bool) {
		if len(rest) < 4 || len(rest) < 4+int(le.Uint16(rest[2:])) {
			return r, false
		}
		end := 4 + int(le.Uint16(rest[2:]))
		r, rest = record{id: le.Uint16(rest), data: rest[4:end:end]}, rest[end:]
		return r, true
	}
	for depth := 0; ; {
		r, ok := take()
		for ok && len(rest) >= 4 && le.Uint16(rest) == recContinue {
			var next record
			next, ok = take()
			r.more = append(r.more, next.data)
		}
		if r.id == recBOF {
			depth++
		}
		if !ok || depth == 0 {
			return errBadBIFF
		}
		if err := use(r, depth); err != nil {
			return err
		}
		if r.id == recEOF {
			if depth--; depth == 0 {
				return nil
			}
		}
	}
}

// cursor reads through a record and its continuations. Past the end it gives zeros, and sets short.
type cursor struct {
	record
	short bool
}

func (c *cursor) advance() bool {
	for len(c.data) == 0 && len(c.more) > 0 {
		c.data, c.more = c.more[0], c.more[1:]
	}
	c.short = c.short || len(c.data) == 0
	return !c.short
}

func (c *cursor) number(size int) (n int) {
	for i := 0; i < size && c.advance(); i++ {
		n |= int(c.data[0]) << (8 * i)
		c.data = c.data[1:]
	}
	return n
}

func (c *cursor) skip(size int) {
	for size > 0 && c.advance() {
		n := min(size, len(c.data))
		c.data, size = c.data[n:], size-n
	}
}

// appendString appends a BIFF8 string whose length takes lengthSize bytes.
func (c *cursor) appendString(dst []byte, lengthSize int) []byte {
	const wide, phonetic, rich = 1, 4, 8
	length := c.number(lengthSize)
	if length == 0 && len(c.data) == 0 && len(c.more) == 0 {
		return dst // some writers leave out the flags
	}
	flags, extra := c.number(1), 0
	if flags&rich != 0 {
		extra = 4 * c.number(2)
	}
	if flags&phonetic != 0 {
		extra += c.number(4)
	}
	var high rune
	for ; length > 0 && !c.short; length-- {
		if len(c.data) == 0 {
			flags = c.number(1) // each continuation says again how wide the characters are
		}
		switch unit := rune(c.number(1 + flags&wide)); {
		case unit >= 0xD800 && unit < 0xDC00:
			high = unit
		case utf16.IsSurrogate(unit):
			dst = utf8.AppendRune(dst, utf16.DecodeRune(high, unit))
		default:
			dst = utf8.AppendRune(dst, unit)
		}
	}
	c.skip(extra)
	return dst
}

// newRecord makes a record of 16-bit words.
func newRecord(id uint16, words ...int) record {
	return record{id: id, data: appendWords(nil, words...)}
}

func appendWords(dst []byte, words ...int) []byte {
	for _, word := range words {
		dst = le.AppendUint16(dst, uint16(word))
	}
	return dst
}

// withString gives the record with a short string at its end, whose length takes lengthSize bytes.
func (r record) withString(text string, lengthSize int) record {
	units := utf16.Encode([]rune(text))
	r.data = append(append(r.data, appendWords(nil, len(units))[:lengthSize]...), 1)
	for _, unit := range units {
		r.data = le.AppendUint16(r.data, unit)
	}
	return r
}

func appendRecords(dst []byte, records ...record) []byte {
	for _, r := range records {
		dst = append(appendWords(dst, int(r.id), len(r.data)), r.data...)
		for _, data := range r.more {
			dst = append(appendWords(dst, recContinue, len(data)), data...)
		}
	}
	return dst
}
