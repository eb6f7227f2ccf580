package row

import (
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/calendar"
)

var (
	errNoNumber = errors.New("write it as -1234.5, with no grouping")
	errNoTime   = errors.New("write it as 2024-02-29 or 2024-02-29 13:05:09")
)

// standardParser gives nil for a type that is read in the same way under any mask.
func standardParser(f Field) (Converter, error) {
	p := &textParser{field: f.Name, typ: f.Type, trim: TrimBoth}
	places := f.places()
	switch f.Type {
	case Integer:
		return func(v *Vector, bad *Faults) *Vector {
			values, nulls := parseEach(p, v, bad, parseStandardInt)
			return Ints(Integer, values, nulls)
		}, nil
	case Number:
		parse := func(s string) (float64, error) { return parseStandardFloat(s, places) }
		return func(v *Vector, bad *Faults) *Vector { return Floats(parseEach(p, v, bad, parse)) }, nil
	case BigNumber:
		parse := func(s string) (apd.Decimal, error) { return parseStandardDecimal(s, places) }
		return func(v *Vector, bad *Faults) *Vector { return Decimals(parseEach(p, v, bad, parse)) }, nil
	case Boolean:
		return func(v *Vector, bad *Faults) *Vector {
			values, nulls := parseEach(p, v, bad, parseStandardBool)
			return Ints(Boolean, values, nulls)
		}, nil
	case Date, Timestamp:
		zone, err := calendar.Zone(f.Zone)
		if f.Type == Date {
			return p.standardDates(calendar.In(zone), f.Precision == DayOnly), err
		}
		return p.standardTimestamps(calendar.In(zone), places), err
	case Binary:
		return func(v *Vector, _ *Faults) *Vector {
			v = MapText(v, appendStandardBytes)
			return Texts(Binary, v.text, v.spans, v.nulls)
		}, nil
	}
	return nil, nil
}

func appendStandardBytes(dst []byte, s string) []byte {
	if digits, isHex := strings.CutPrefix(s, `\x`); isHex {
		if decoded, err := hex.AppendDecode(dst, []byte(digits)); err == nil {
			return decoded
		}
	}
	return append(dst, s...)
}

// shortDecimal reads up to 15 digits with perhaps a minus and a point, which a float64 holds exactly.
func shortDecimal(s string) (digits int64, scale int, ok bool) {
	s, negative := strings.CutPrefix(s, "-")
	point := len(s)
	for i := range len(s) {
		if d := s[i] - '0'; d <= 9 {
			digits = digits*10 + int64(d)
		} else if s[i] == '.' && point == len(s) && i > 0 {
			point = i
		} else {
			return 0, 0, false
		}
	}
	if negative {
		digits = -digits
	}
	return digits, max(len(s)-point-1, 0), s != "" && len(s) <= 15 && (digits != 0 || !negative)
}

func parseStandardInt(s string) (int64, error) {
	if n, scale, ok := shortDecimal(s); ok && scale == 0 {
		return n, nil
	}
	d, err := parseStandardDecimal(s, 0)
	if err != nil {
		return 0, err
	}
	n, err := d.Int64()
	if err != nil {
		return 0, errors.New("it is too large")
	}
	return n, nil
}

func parseStandardFloat(s string, places int) (float64, error) {
	if n, scale, ok := shortDecimal(s); ok && (places < 0 || scale <= places) {
		return float64(n) / math.Pow10(scale), nil
	}
	if places >= 0 {
		if _, err := parseStandardDecimal(s, places); err != nil {
			return 0, err
		}
	}
	x, err := strconv.ParseFloat(s, 64)
	if err != nil || strings.ContainsAny(s, "xX_") {
		return 0, errNoNumber
	}
	return x, nil
}

func parseStandardDecimal(s string, places int) (d apd.Decimal, err error) {
	const longest = 2000 // the work grows with the square of the digits
	if len(s) > longest {
		return d, fmt.Errorf("it has more than %d digits", longest)
	}
	if _, _, err := d.SetString(s); err != nil || d.Form != apd.Finite || d.Exponent > longest || d.Exponent < -longest {
		return d, errNoNumber
	}
	if places >= 0 && int(-d.Exponent) > places {
		var reduced apd.Decimal
		if reduced.Reduce(&d); int(-reduced.Exponent) > places {
			return d, fmt.Errorf("it would be rounded to %d decimals", places)
		}
	}
	return d, nil
}

func parseStandardBool(s string) (int64, error) {
	switch strings.ToLower(s) {
	case "true", "t", "yes", "y", "1":
		return 1, nil
	case "false", "f", "no", "n", "0":
		return 0, nil
	}
	return 0, errors.New("write true or false")
}

func (p *textParser) standardDates(local *calendar.Calendar, dayOnly bool) Converter {
	parse := func(s string) (int64, error) {
		at, err := parseStandardTime(local, s)
		if err == nil && (at.Nanos != 0 || dayOnly && len(s) > len(time.DateOnly) && local.Wall(at.Millis)%calendar.Day != 0) {
			err = errors.New("its time of day would be cut")
		}
		return at.Millis, err
	}
	return func(v *Vector, bad *Faults) *Vector {
		values, nulls := parseEach(p, v, bad, parse)
		return Ints(Date, values, nulls)
	}
}

func (p *textParser) standardTimestamps(local *calendar.Calendar, places int) Converter {
	unit := int64(1) // in nanoseconds
	if places >= 0 && places < 9 {
		unit = int64(math.Pow10(9 - places))
	}
	return p.instants(func(s string) (Instant, error) {
		at, err := parseStandardTime(local, s)
		if fraction := at.Millis%1000*1e6 + int64(at.Nanos); err == nil && fraction != 0 && fraction%unit != 0 {
			err = fmt.Errorf("its seconds would be rounded to %d decimals", places)
		}
		return at, err
	})
}

// parseStandardTime reads a date with perhaps a time, with perhaps seconds, a fraction and an offset.
func parseStandardTime(local *calendar.Calendar, s string) (at Instant, err error) {
	sound := len(s) >= len(time.DateOnly) && s[4] == '-' && s[7] == '-'
	if !sound {
		return at, errNoTime
	}
	pair := func(from int) int {
		tens, ones := s[from]-'0', s[from+1]-'0'
		sound = sound && tens <= 9 && ones <= 9
		return int(tens)*10 + int(ones)
	}
	t, rest := calendar.Civil{Year: pair(0)*100 + pair(2), Month: pair(5), Day: pair(8)}, s[10:]
	if len(rest) >= len(" 13:05") && (rest[0] == ' ' || rest[0] == 'T') && rest[3] == ':' {
		t.Hour, t.Minute, rest = pair(11), pair(14), rest[6:]
		if len(rest) >= len(":09") && rest[0] == ':' {
			t.Second, rest = pair(17), rest[3:]
			nanos := 0
			if fraction, found := strings.CutPrefix(rest, "."); found {
				rest = fraction
				for unit := int(1e8); unit > 0 && rest != "" && rest[0]-'0' <= 9; unit /= 10 {
					nanos, rest = nanos+unit*int(rest[0]-'0'), rest[1:]
				}
			}
			t.Milli, at.Nanos = nanos/1e6, int32(nanos%1e6)
		}
	}
	if !sound {
		return at, errNoTime
	}
	if err = t.Check(); err != nil {
		return at, err
	}
	switch {
	case len(s) == len(time.DateOnly): // some days have no midnight
		at.Millis = local.Instant(t.Wall())
	case rest == "":
		at.Millis, err = local.InstantStrict(t.Wall())
	default:
		at.Millis, err = atOffset(t.Wall(), strings.TrimPrefix(rest, " "))
	}
	return at, err
}

func atOffset(wall int64, offset string) (int64, error) {
	for _, layout := range []string{"Z07:00", "Z0700", "Z07"} {
		if t, err := time.Parse(layout, offset); err == nil {
			_, seconds := t.Zone()
			return wall - int64(seconds)*calendar.Second, nil
		}
	}
	return 0, errNoTime
}
