package database

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// What stands around the rows of a binary COPY, which spares the server the parsing of text.
const binaryHeader, binaryTrailer = "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00\x00\x00\x00\x00", "\xff\xff"

// copyColumn is one column of a COPY.
type copyColumn struct {
	*param
	form copyForm
	oid  int
}

// hasBinaryForm reports whether appendBinary knows the pair of types.
func (c copyColumn) hasBinaryForm() bool {
	switch c.oid {
	case oidText, oidVarchar, oidChar:
		return c.sent == row.String
	case oidBytea:
		return c.sent == row.Binary
	case oidBool:
		return c.sent == row.Boolean
	case oidInt2, oidInt4, oidInt8:
		return c.sent == row.Integer
	case oidFloat8:
		return c.sent == row.Number
	case oidNumeric:
		return c.sent.IsNumeric()
	case oidDate:
		return c.sent.IsTime()
	case oidTimestamp, oidTimestampTZ:
		return c.sent == row.Timestamp
	}
	return false
}

// appendBinaryRow gives nil for a row with a value that the server had better judge from its text.
func appendBinaryRow(dst []byte, columns []copyColumn, vectors []*row.Vector, i int) []byte {
	dst = binary.BigEndian.AppendUint16(dst, uint16(len(columns)))
	for n := range columns {
		if dst = append(dst, 0xff, 0xff, 0xff, 0xff); columns[n].isNull(vectors[n], i) {
			continue
		}
		start := len(dst)
		if dst = columns[n].appendBinary(dst, vectors[n], i); dst == nil {
			return nil
		}
		binary.BigEndian.PutUint32(dst[start-4:], uint32(len(dst)-start))
	}
	return dst
}

func (c *copyColumn) appendBinary(dst []byte, v *row.Vector, i int) []byte {
	switch c.oid {
	case oidBool:
		return append(dst, byte(v.Ints()[i]))
	case oidInt2:
		if n := v.Ints()[i]; n == int64(int16(n)) {
			return binary.BigEndian.AppendUint16(dst, uint16(n))
		}
	case oidInt4:
		if n := v.Ints()[i]; n == int64(int32(n)) {
			return binary.BigEndian.AppendUint32(dst, uint32(n))
		}
	case oidInt8:
		return binary.BigEndian.AppendUint64(dst, uint64(v.Ints()[i]))
	case oidFloat8:
		return binary.BigEndian.AppendUint64(dst, math.Float64bits(c.float(v, i)))
	case oidNumeric:
		var buffer [48]byte
		return appendNumeric(dst, c.appendDecimal(buffer[:0], v, i))
	case oidDate, oidTimestamp, oidTimestampTZ:
		return c.appendBinaryTime(dst, v.Ints()[i], v.Nanos(i))
	default:
		return append(dst, c.text(v, i)...)
	}
	return nil
}

// appendDecimal appends a number as its column is to have it, with no exponent.
func (c *copyColumn) appendDecimal(dst []byte, v *row.Vector, i int) []byte {
	if c.sent != row.Number {
		return c.appendText(dst, v, i, false)
	}
	digits := -1
	if c.form == asFifteenDigits {
		digits = 15
	}
	dst = appendFloat(dst, c.float(v, i), digits)
	if len(dst) > 4 && (dst[len(dst)-4] == 'e' || dst[len(dst)-5] == 'e') {
		x, _ := strconv.ParseFloat(string(dst), 64)
		return strconv.AppendFloat(dst[:0], x, 'f', -1, 64)
	}
	return dst
}

// appendNumeric appends a decimal in groups of four digits, or gives nil if text is none or is very long.
func appendNumeric(dst, text []byte) []byte {
	sign := uint16(0)
	if text[0] == '-' {
		sign, text = 0x4000, text[1:]
	}
	if !isDigit(text[0]) || len(text) > 1000 {
		return nil
	}
	whole, scale := len(text), 0
	for n, c := range text {
		if c == '.' {
			whole, scale = n, len(text)-n-1
		}
	}
	groups := (whole + 3) / 4
	for _, word := range [...]uint16{uint16(groups + (scale+3)/4), uint16(groups - 1), sign, uint16(scale)} {
		dst = binary.BigEndian.AppendUint16(dst, word)
	}
	group, filled := uint16(0), 4*groups-whole
	for _, c := range text {
		if c == '.' {
			continue
		}
		if group, filled = 10*group+uint16(c-'0'), filled+1; filled == 4 {
			dst, group, filled = binary.BigEndian.AppendUint16(dst, group), 0, 0
		}
	}
	if filled > 0 {
		dst = binary.BigEndian.AppendUint16(dst, group*[...]uint16{1: 1000, 2: 100, 3: 10}[filled])
	}
	return dst
}

func (c *copyColumn) appendBinaryTime(dst []byte, millis int64, nanos int32) []byte {
	// Before 1600 Java's calendar is not the server's.
	const year1600, year2000, year10001 = -11676096000000, 946684800000, 253433923200000
	if millis < year1600 || millis > year10001 {
		return nil
	}
	if c.oid != oidTimestampTZ {
		millis = c.zone.Wall(millis)
	}
	if c.oid == oidDate {
		day, _ := calendar.SplitDay(millis - year2000)
		return binary.BigEndian.AppendUint32(dst, uint32(day))
	}
	micros := 1000*(millis-year2000) + int64(math.RoundToEven(float64(nanos)/1000))
	return binary.BigEndian.AppendUint64(dst, uint64(micros))
}
