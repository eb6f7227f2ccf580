package mask

import (
	"sync"
	"time"

	"github.com/gooseneck/gooseneck/internal/calendar"
)

// Append appends an instant under the mask. Nanos is its part below the millisecond.
func (d *Date) Append(dst []byte, millis int64, nanos int32) []byte {
	if wall := d.calendar.Wall(millis); wall >= year1600 && wall < year10000 {
		if d.layout != nil {
			return d.layout.append(dst, wall, nanos)
		}
		if d.plain {
			return d.appendPlain(dst, d.calendar.Split(millis))
		}
	}
	return d.appendParts(dst, millis, nanos)
}

func (d *Date) appendParts(dst []byte, millis int64, nanos int32) []byte {
	t := d.calendar.Split(millis)
	for i := range d.parts {
		switch p := &d.parts[i]; {
		case p.letter == 0 && len(p.text) == 1:
			dst = append(dst, p.text[0])
		case p.letter == 0:
			dst = append(dst, p.text...)
		case p.letter == 'S' && d.timestamp:
			dst = appendFraction(dst, uint64(t.Milli)*1e6+uint64(nanos), max(p.count, 3))
		case p.numeric:
			v := d.fieldValue(p.letter, &t)
			if p.count == 2 && (p.letter == 'y' || p.letter == 'Y') {
				v %= 100
			}
			dst = appendField(dst, v, p.count)
		default:
			dst = d.appendName(dst, p, &t, millis)
		}
	}
	return dst
}

func appendField(dst []byte, v, width int) []byte {
	switch {
	case v < 0: // only a week's year before the common era
		return appendPadded(append(dst, '-'), uint64(-v), width)
	case v >= 100 || width > 2:
		return appendPadded(dst, uint64(v), width)
	case v < 10 && width == 1:
		return append(dst, '0'+byte(v))
	}
	return append(dst, '0'+byte(v)/10, '0'+byte(v)%10)
}

// appendFraction appends the first width decimals of a count of nanoseconds.
func appendFraction(dst []byte, nanos uint64, width int) []byte {
	end := len(dst) + width
	return appendZeros(appendPadded(dst, nanos, 9), width-9)[:end]
}

// fieldValue returns the number that a pattern letter stands for.
func (d *Date) fieldValue(letter byte, t *calendar.Civil) int {
	switch letter {
	case 'G':
		return min(max(t.Year, 0), 1)
	case 'y':
		return max(t.Year, 1-t.Year)
	case 'M', 'L':
		return t.Month
	case 'd':
		return t.Day
	case 'a':
		return t.Hour / 12
	case 'H':
		return t.Hour
	case 'k':
		return (t.Hour+23)%24 + 1
	case 'K':
		return t.Hour % 12
	case 'h':
		return (t.Hour+11)%12 + 1
	case 'm':
		return t.Minute
	case 's':
		return t.Second
	case 'S':
		return t.Milli
	case 'F':
		return (t.Day + 6) / 7
	case 'D':
		return t.EpochDay().YearDay()
	case 'u':
		return (int(t.EpochDay().Weekday())+6)%7 + 1
	case 'W':
		return d.weeks.WeekOfMonth(t.EpochDay())
	}
	year, week := d.weeks.Week(t.EpochDay())
	if letter == 'Y' {
		return year
	}
	return week
}

func (d *Date) appendName(dst []byte, p *part, t *calendar.Civil, millis int64) []byte {
	long := p.count >= 4
	switch p.letter {
	case 'G':
		return append(dst, d.locale.eras[d.fieldValue('G', t)]...)
	case 'a':
		return append(dst, d.locale.halves[t.Hour/12]...)
	case 'M':
		return append(dst, d.locale.months.name(t.Month-1, long)...)
	case 'L':
		return append(dst, d.locale.loneMonths.name(t.Month-1, long)...)
	case 'E':
		return append(dst, d.locale.days.name(int(t.EpochDay().Weekday()), long)...)
	case 'z':
		return appendZoneName(dst, d.calendar, millis, long)
	case 'Z':
		return appendOffset(dst, d.calendar.Offset(millis), 2)
	}
	if offset := d.calendar.Offset(millis); offset != 0 {
		return appendOffset(dst, offset, p.count)
	}
	return append(dst, 'Z')
}

// appendOffset appends +01, +0100 or +01:00, for a style of 1, 2 or 3.
func appendOffset(dst []byte, offset int64, style int) []byte {
	sign, minutes := byte('+'), int(offset/calendar.Minute)
	if minutes < 0 {
		sign, minutes = '-', -minutes
	}
	dst = appendField(append(dst, sign), minutes/60, 2)
	if style == 1 {
		return dst
	}
	if style == 3 {
		dst = append(dst, ':')
	}
	return appendField(dst, minutes%60, 2)
}

var javaDate = sync.OnceValue(func() *Date {
	d, _ := CompileDate("EEE MMM dd HH:mm:ss zzz y", DateOptions{Zone: time.Local})
	return d
})

// AppendJavaDate appends an instant as Java's Date.toString writes it, in the local zone.
func AppendJavaDate(dst []byte, millis int64) []byte { return javaDate().Append(dst, millis, 0) }
