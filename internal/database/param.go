package database

import (
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/internal/arith"
	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// param is how the values of one field go to a database.
type param struct {
	sent        row.Type // a Date is sent as a Timestamp, unless only its day counts
	letters     bool     // a Boolean is sent as the String Y or N
	stored      bool     // a String is a value of SQLite's with its storage class
	emptyIsNull bool
	places      int // to which a Number is rounded, unless negative
	zone        *calendar.Calendar
}

func (d *Definition) params(fields row.Fields) ([]param, error) {
	params := make([]param, len(fields))
	for n, f := range fields {
		p := param{sent: f.Type, places: f.Precision}
		switch f.Type {
		case row.Boolean:
			if p.letters = !d.Booleans; p.letters {
				p.sent = row.String
			}
		case row.Date, row.Timestamp:
			if f.Precision != 1 {
				p.sent = row.Timestamp
			}
			if d.ignoresZones {
				f.Zone = ""
			}
			zone, err := calendar.Zone(f.Zone)
			if err != nil {
				return params, fmt.Errorf("field %q: %w", f.Name, err)
			}
			if p.zone = calendar.In(zone); f.Zone == "" && d.serverZone != nil {
				p.zone = d.serverZone
			}
		case row.String, row.Inet, row.None, row.Serializable:
			p.sent, p.emptyIsNull = row.String, !d.rules.EmptyIsValue
			p.stored = d.exact && f.Type == row.Serializable
		}
		params[n] = p
	}
	return params, nil
}

func (p *param) isNull(v *row.Vector, i int) bool {
	return v.IsNull(i) || p.emptyIsNull && v.Text(i) == ""
}

// text gives a value that is sent as a String or a Binary.
func (p *param) text(v *row.Vector, i int) string {
	switch {
	case !p.letters:
		return v.Text(i)
	case v.Ints()[i] != 0:
		return "Y"
	}
	return "N"
}

func (p *param) float(v *row.Vector, i int) float64 {
	if p.places < 0 {
		return v.Floats()[i]
	}
	return arith.RoundFloat(v.Floats()[i], p.places, arith.HalfEven)
}

// time gives a Date or Timestamp in its zone.
func (p *param) time(v *row.Vector, i int) time.Time {
	millis := v.Ints()[i]
	t := p.zone.Split(millis)
	nanos := t.Milli*1e6 + int(v.Nanos(i))
	if p.sent == row.Date {
		t.Hour, t.Minute, t.Second, nanos = 0, 0, 0, 0
	}
	zone := time.FixedZone("", int(p.zone.Offset(millis)/calendar.Second))
	return time.Date(t.Year, time.Month(t.Month), t.Day, t.Hour, t.Minute, t.Second, nanos, zone)
}

// appendText appends a value that is not null as PostgreSQL reads it, with no quotes or escapes. Without withOffset,
// numbers, dates and Booleans are as other databases read them too.
func (p *param) appendText(dst []byte, v *row.Vector, i int, withOffset bool) []byte {
	switch p.sent {
	case row.Integer, row.Boolean:
		return strconv.AppendInt(dst, v.Ints()[i], 10)
	case row.Number:
		return appendFloat(dst, p.float(v, i), -1)
	case row.BigNumber:
		return v.Decimals()[i].Append(dst, 'f')
	case row.Date, row.Timestamp:
		return p.appendTime(dst, v.Ints()[i], v.Nanos(i), withOffset)
	case row.Binary:
		return hex.AppendEncode(append(dst, `\x`...), []byte(v.Text(i)))
	}
	return append(dst, p.text(v, i)...)
}

// appendFloat appends x with so many significant digits, or as many as it needs if that is -1.
func appendFloat(dst []byte, x float64, digits int) []byte {
	// Most numbers in tables are amounts, which need no search for their digits.
	if cents := math.Round(x * 100); math.Abs(cents) < 1e14 && cents/100 == x && x != 0 {
		if x < 0 {
			dst = append(dst, '-')
		}
		n := uint64(math.Abs(cents))
		dst = strconv.AppendUint(dst, n/100, 10)
		switch n %= 100; {
		case n == 0:
			return dst
		case n%10 == 0:
			return append(dst, '.', byte('0'+n/10))
		}
		return appendPair(append(dst, '.'), int(n))
	}
	if math.IsInf(x, 0) {
		return append(strconv.AppendFloat(dst, x, 'g', -1, 64), "inity"...)
	}
	return strconv.AppendFloat(dst, x, 'g', digits, 64)
}

func appendPair(dst []byte, n int) []byte { return append(dst, byte('0'+n/10), byte('0'+n%10)) }

func (p *param) appendTime(dst []byte, millis int64, nanos int32, withOffset bool) []byte {
	if withOffset && (millis >= endOfTime || millis <= startOfTime) {
		if millis < 0 {
			dst = append(dst, '-')
		}
		return append(dst, "infinity"...)
	}
	t := p.zone.Split(millis)
	year := t.Year
	if year <= 0 {
		year = 1 - year
	}
	if year > 9999 {
		dst = strconv.AppendInt(dst, int64(year/10000), 10)
	}
	dst = appendPair(appendPair(dst, year/100%100), year%100)
	dst = appendPair(append(appendPair(append(dst, '-'), t.Month), '-'), t.Day)
	if p.sent != row.Date {
		dst = appendPair(append(dst, ' '), t.Hour)
		dst = appendPair(append(appendPair(append(dst, ':'), t.Minute), ':'), t.Second)
		if fraction := t.Milli*1e6 + int(nanos); fraction != 0 {
			point := len(dst)
			dst = strconv.AppendInt(dst, int64(1e9+fraction), 10)
			for dst[point] = '.'; dst[len(dst)-1] == '0'; {
				dst = dst[:len(dst)-1]
			}
		}
		if withOffset {
			dst = appendOffset(dst, int(p.zone.Offset(millis)/calendar.Second))
		}
	}
	if t.Year <= 0 {
		dst = append(dst, " BC"...)
	}
	return dst
}

func appendOffset(dst []byte, seconds int) []byte {
	sign := byte('+')
	if seconds < 0 {
		sign, seconds = '-', -seconds
	}
	if dst = appendPair(append(dst, sign), seconds/3600); seconds%3600 != 0 {
		dst = appendPair(append(dst, ':'), seconds/60%60)
	}
	if seconds%60 != 0 {
		dst = appendPair(append(dst, ':'), seconds%60)
	}
	return dst
}

// Storable replaces what a database refuses in a text, for one that may quote any bytes.
func Storable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
}
