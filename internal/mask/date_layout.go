package mask

import (
	"encoding/binary"
	"slices"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/swar"
)

// A layout's text has at most layoutSize characters. The two bytes after those take the fields that it lacks.
const (
	layoutSize = 30
	absent     = layoutSize
)

// layout is the fast path for masks such as yyyy-MM-dd HH:mm:ss, where each digit has a fixed place. It handles the
// years 1600 to 9999 and leaves all else, errors too, to the general path.
type layout struct {
	template [layoutSize + 2]byte // the text with every digit 0
	// headroom, added to a character's difference from the template, carries into the top bit unless that is a
	// digit where one belongs, or the template's own character elsewhere.
	headroom [layoutSize + 2]byte
	size     int

	places         [milli + 1]uint8 // where each field starts
	fractionDigits int
	hasTime        bool
}

func (d *Date) fixedLayout() *layout {
	l := layout{places: [...]uint8{absent, absent, absent, absent, absent, absent, absent}}
	for i := range d.parts {
		p := &d.parts[i]
		start := l.size
		if l.size += p.count + len(p.text); l.size > layoutSize {
			return nil
		}
		headroom := byte(0x7f)
		if p.letter == 0 {
			copy(l.template[start:], p.text)
		} else {
			if !p.fixedWidth(d.timestamp) {
				return nil
			}
			copy(l.template[start:l.size], "000000000")
			l.places[p.field], l.hasTime, headroom = uint8(start), l.hasTime || p.field >= hourOfDay, 0x7f-9
			if p.field == milli {
				l.fractionDigits = p.count
			}
		}
		for at := start; at < l.size; at++ {
			l.headroom[at] = headroom
		}
	}
	return &l
}

func (p *part) fixedWidth(timestamp bool) bool {
	switch p.field {
	case year:
		return p.count == 4
	case milli:
		return p.count == 3 || timestamp && p.count > 3 && p.count <= 9
	default:
		return p.count == 2
	}
}

// The wall-clock times that the fast paths handle.
const (
	year1600  = -135140 * calendar.Day
	year10000 = 2932897 * calendar.Day
)

// append takes a wall-clock time from year1600 to year10000.
func (l *layout) append(dst []byte, wall int64, nanos int32) []byte {
	days := uint64(wall-year1600) / calendar.Day
	y, m, d := calendar.EpochDay(int64(days) + year1600/calendar.Day).Date()
	dst = slices.Grow(dst, len(l.template))
	text := (*[layoutSize + 2]byte)(dst[len(dst):cap(dst)])
	for at := 0; at < len(text); at += 16 {
		*(*[16]byte)(text[at:]) = [16]byte(l.template[at:])
	}
	if at := l.places[year]; at != absent {
		putPair(text, at, uint32(y)/100)
		putPair(text, at+2, uint32(y)%100)
	}
	putPair(text, l.places[month], uint32(m))
	putPair(text, l.places[dayOfMonth], uint32(d))
	if l.hasTime {
		ms := uint32(uint64(wall-year1600) - days*calendar.Day)
		seconds, minutes, hours := ms/calendar.Second, ms/calendar.Minute, ms/calendar.Hour
		putPair(text, l.places[hourOfDay], hours)
		putPair(text, l.places[minute], minutes-hours*60)
		putPair(text, l.places[second], seconds-minutes*60)
		if at := l.places[milli]; at != absent {
			ms -= seconds * calendar.Second
			text[at] = '0' + byte(ms/100)
			putPair(text, at+1, ms%100)
			if l.fractionDigits > 3 {
				var below [8]byte
				binary.LittleEndian.PutUint64(below[:], spreadDigits(uint64(nanos))|zeroDigits)
				copy(text[at+3:int(at)+l.fractionDigits], below[2:])
			}
		}
	}
	return dst[:len(dst)+l.size]
}

func putPair(text *[layoutSize + 2]byte, at uint8, v uint32) {
	i, pair := uint(at), twoDigits(v)
	_ = text[i+1]
	text[i], text[i+1] = byte(pair), byte(pair>>8)
}

// pairAt returns the two digits at s[at:], or missing if s is too short.
func pairAt(s string, at uint8, missing int) int {
	if i := uint(at); i+1 < uint(len(s)) {
		return int(s[i])*10 + int(s[i+1]) - '0'*11
	}
	return missing
}

// fits reports whether s, which has the layout's size, has digits where the template has fields, and the template's
// text elsewhere.
func (l *layout) fits(s string) bool {
	var carries uint64
	if len(s) < 8 {
		for i := range len(s) {
			difference := s[i] ^ l.template[i]
			carries |= uint64(difference | (difference + l.headroom[i]))
		}
		return carries&0x80 == 0
	}
	carriesAt := func(at int) uint64 {
		difference := swar.Load(s[at:at+8]) ^ binary.LittleEndian.Uint64(l.template[at:at+8])
		return difference | (difference + binary.LittleEndian.Uint64(l.headroom[at:at+8]))
	}
	carries = carriesAt(0) | carriesAt(len(s)-8)
	for at := 8; at < len(s)-8; at += 8 {
		carries |= carriesAt(at)
	}
	return carries&swar.Highs == 0
}

func (l *layout) parse(s string) (wall int64, nanos int32, ok bool) {
	if len(s) != l.size || !l.fits(s) {
		return 0, 0, false
	}
	y := pairAt(s, l.places[year], 19)*100 + pairAt(s, l.places[year]+2, 70)
	wall, ok = midnight(y, pairAt(s, l.places[month], 1), pairAt(s, l.places[dayOfMonth], 1))
	if !l.hasTime {
		return wall, 0, ok
	}
	h, m, sec := pairAt(s, l.places[hourOfDay], 0), pairAt(s, l.places[minute], 0), pairAt(s, l.places[second], 0)
	wall += int64(h*calendar.Hour + m*calendar.Minute + sec*calendar.Second)
	if at := l.places[milli]; at != absent {
		wall += int64(int(s[at]-'0')*100 + pairAt(s, at+1, 0))
		for i := 3; i < l.fractionDigits; i++ {
			nanos += int32(s[int(at)+i]-'0') * int32(powersOfTen[8-i])
		}
	}
	return wall, nanos, ok && h < 24 && m < 60 && sec < 60
}

// midnight returns the wall-clock time at which a date starts, if it exists and is in or after 1600.
func midnight(y, m, d int) (wall int64, ok bool) {
	return int64(calendar.DayOf(y, m, d)) * calendar.Day,
		y >= 1600 && uint(m-1) < 12 && (uint(d-1) < 28 || d > 0 && d <= calendar.LastDay(y, m))
}
