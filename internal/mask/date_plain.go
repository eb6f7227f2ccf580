package mask

import (
	"strings"

	"github.com/gooseneck/gooseneck/internal/calendar"
)

// isPlain reports whether the mask has only text and the numbers y, M, d, H, m, s and S, each at most once. Such a
// mask has fast paths: a layout if its widths are fixed, and the functions here for others, such as M/d/yy H:mm.
func (d *Date) isPlain() bool {
	var seen [fieldCount]bool
	for i := range d.parts {
		p := &d.parts[i]
		if p.letter == 0 {
			if _, size := digitAt(p.text, 0); size > 0 { // it would be read as a part of the number before it
				return false
			}
			continue
		}
		if !p.numeric || p.field > milli || p.letter == 'k' || seen[p.field] {
			return false
		}
		seen[p.field] = true
	}
	return true
}

func (d *Date) appendPlain(dst []byte, t calendar.Civil) []byte {
	values := [...]int{t.Year, t.Month, t.Day, t.Hour, t.Minute, t.Second, t.Milli}
	for i := range d.parts {
		p := &d.parts[i]
		switch v := values[p.field]; {
		case len(p.text) == 1:
			dst = append(dst, p.text[0])
		case p.letter == 0:
			dst = append(dst, p.text...)
		case p.count > 2 || v >= 100 && (p.field != year || p.count != 2):
			dst = appendPadded(dst, uint64(v), p.count)
		default:
			dropped := 0
			if v < 10 {
				dropped = 2 - p.count
			}
			dst = appendWord(dst, uint64(twoDigits(uint32(v)%100))>>(uint(dropped)*8&63), 2-dropped)
		}
	}
	return dst
}

// parsePlain leaves all that is unusual, errors too, to the general path.
func (d *Date) parsePlain(s string) (wall int64, ok bool) {
	values := [milli + 1]int{year: 1970, month: 1, dayOfMonth: 1}
	at := 0
	for i := range d.parts {
		p := &d.parts[i]
		if p.letter == 0 {
			if !p.textAt(s, at) {
				return 0, false
			}
			at += len(p.text)
			continue
		}
		start, end, v := at, len(s), 0
		if p.abuts {
			end = min(at+p.count, end)
		}
		for ; at < end && isDigit(s[at]); at++ {
			v = v*10 + int(s[at]-'0')
		}
		if at == start || at-start > 4 || p.abuts && at-start < p.count {
			return 0, false
		}
		if p.field == year && p.count <= 2 && at-start == 2 {
			if v = d.fullYear(v); v == d.centuryYear {
				return 0, false
			}
		}
		values[p.field] = v
	}
	h, m, sec, ms := values[hourOfDay], values[minute], values[second], values[milli]
	wall, ok = midnight(values[year], values[month], values[dayOfMonth])
	return wall + int64(h)*calendar.Hour + int64(m*calendar.Minute+sec*calendar.Second+ms),
		ok && at == len(s) && h < 24 && m < 60 && sec < 60 && ms < 1000
}

// textAt reports whether a part's text stands at s[at:].
func (p *part) textAt(s string, at int) bool {
	return at < len(s) && s[at] == p.text[0] && (len(p.text) == 1 || strings.HasPrefix(s[at:], p.text))
}

// fullYear returns the year that two digits stand for, or the earlier if they can stand for two.
func (d *Date) fullYear(twoDigits int) int {
	return d.centuryYear + int(uint(twoDigits+10000-d.centuryYear)%100)
}
