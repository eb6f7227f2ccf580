package mask

import (
	"strings"

	"github.com/gooseneck/gooseneck/internal/calendar"
)

// layout is the fast path for masks such as yyyy-MM-dd HH:mm:ss, where each digit has a fixed place. It handles the
// years 1600 to 9999 and leaves all else, errors too, to the general path.
type layout struct {
	template string // the text with every digit 0
	// headroom, added to a character's difference from the template, carries into the top bit unless that is a
	// digit where one belongs, or the template's own character elsewhere.
	headroom string

	// Where each field starts, or -1.
	year, month, day, hour, minute, second, fraction int
	fractionDigits                                   int
	hasTime                                          bool
}

func (d *Date) fixedLayout() *layout {
	l := layout{year: -1, month: -1, day: -1, hour: -1, minute: -1, second: -1, fraction: -1}
	template, headroom := make([]byte, 0, 40), make([]byte, 0, 40)
	for i := range d.parts {
		p := &d.parts[i]
		if p.letter == 0 {
			// Such text would be read as a part of the number before it.
			if _, size := digitAt(p.text, 0); size > 0 {
				return nil
			}
			template = append(template, p.text...)
			for range len(p.text) {
				headroom = append(headroom, 0x7f)
			}
			continue
		}
		place := l.placeOf(p, d.timestamp)
		if place == nil || *place >= 0 {
			return nil
		}
		*place = len(template)
		l.hasTime = l.hasTime || strings.IndexByte("HmsS", p.letter) >= 0
		for range p.count {
			template, headroom = append(template, '0'), append(headroom, 0x7f-9)
		}
	}
	l.template, l.headroom = string(template), string(headroom)
	return &l
}

// placeOf returns where the layout notes the start of p, or nil if it cannot hold p.
func (l *layout) placeOf(p *part, timestamp bool) *int {
	switch {
	case p.letter == 'y' && p.count == 4:
		return &l.year
	case p.letter == 'S' && (p.count == 3 || timestamp && p.count > 3 && p.count <= 9):
		l.fractionDigits = p.count
		return &l.fraction
	case p.count != 2:
		return nil
	}
	switch p.letter {
	case 'M':
		return &l.month
	case 'd':
		return &l.day
	case 'H':
		return &l.hour
	case 'm':
		return &l.minute
	case 's':
		return &l.second
	}
	return nil
}

// The wall-clock times that a layout handles.
const (
	year1600  = -135140 * calendar.Day
	year10000 = 2932897 * calendar.Day
)

func (l *layout) append(dst []byte, wall int64, nanos int32) ([]byte, bool) {
	if wall < year1600 || wall >= year10000 {
		return dst, false
	}
	days := uint64(wall-year1600) / calendar.Day
	year, month, day := calendar.EpochDay(int64(days) + year1600/calendar.Day).Date()
	out := append(dst, l.template...) //nolint:gocritic // dst's length marks where the text starts
	text := out[len(dst):]
	if l.year >= 0 {
		putPair(text, l.year, uint32(year)/100)
		putPair(text, l.year+2, uint32(year)%100)
	}
	putPair(text, l.month, uint32(month))
	putPair(text, l.day, uint32(day))
	if !l.hasTime {
		return out, true
	}
	ms := uint32(uint64(wall-year1600) - days*calendar.Day)
	seconds, minutes, hours := ms/calendar.Second, ms/calendar.Minute, ms/calendar.Hour
	putPair(text, l.hour, hours)
	putPair(text, l.minute, minutes-hours*60)
	putPair(text, l.second, seconds-minutes*60)
	if l.fraction >= 0 {
		ms -= seconds * calendar.Second
		text[l.fraction] = '0' + byte(ms/100)
		putPair(text, l.fraction+1, ms%100)
		if l.fractionDigits > 3 {
			w := spreadDigits(uint64(nanos))>>16 | zeroDigits
			for i := 3; i < l.fractionDigits; i, w = i+1, w>>8 {
				text[l.fraction+i] = byte(w)
			}
		}
	}
	return out, true
}

const digitPairs = "00010203040506070809101112131415161718192021222324252627282930313233343536373839" +
	"40414243444546474849505152535455565758596061626364656667686970717273747576777879" +
	"8081828384858687888990919293949596979899"

func putPair(text []byte, at int, v uint32) {
	if at >= 0 {
		copy(text[at:at+2], digitPairs[v*2:v*2+2])
	}
}

func pairAt(s string, at, absent int) int {
	if at < 0 {
		return absent
	}
	return int(s[at])*10 + int(s[at+1]) - '0'*11
}

// fits reports whether s has digits where the template has fields, and the template's text elsewhere.
func (l *layout) fits(s string) bool {
	if len(s) != len(l.template) {
		return false
	}
	var carries uint64
	if len(s) < 8 {
		for i := range len(s) {
			difference := s[i] ^ l.template[i]
			carries |= uint64(difference | (difference + l.headroom[i]))
		}
		return carries&0x80 == 0
	}
	for i := 0; i < len(s); i += 8 {
		at := min(i, len(s)-8)
		difference := loadWord(s[at:]) ^ loadWord(l.template[at:])
		carries |= difference | (difference + loadWord(l.headroom[at:]))
	}
	return carries&(0x80*eachByte) == 0
}

func (l *layout) parse(s string) (wall int64, nanos int32, ok bool) {
	if !l.fits(s) {
		return 0, 0, false
	}
	year, month, day := 1970, pairAt(s, l.month, 1), pairAt(s, l.day, 1)
	if l.year >= 0 {
		year = pairAt(s, l.year, 0)*100 + pairAt(s, l.year+2, 0)
	}
	if year < 1600 || month < 1 || month > 12 || day < 1 || day > 28 && day > calendar.LastDay(year, month) {
		return 0, 0, false
	}
	wall = int64(calendar.DayOf(year, month, day)) * calendar.Day
	if !l.hasTime {
		return wall, 0, true
	}
	hour, minute, second := pairAt(s, l.hour, 0), pairAt(s, l.minute, 0), pairAt(s, l.second, 0)
	wall += int64(hour*calendar.Hour + minute*calendar.Minute + second*calendar.Second)
	if l.fraction >= 0 {
		wall += int64(int(s[l.fraction]-'0')*100 + pairAt(s, l.fraction+1, 0))
		for i := 3; i < l.fractionDigits; i++ {
			nanos += int32(s[l.fraction+i]-'0') * int32(powersOfTen[8-i])
		}
	}
	return wall, nanos, hour < 24 && minute < 60 && second < 60
}
