package workbook

import (
	"math"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/internal/calendar"
)

// epoch is the way in which a workbook counts days.
type epoch struct{ from1904 bool }

const (
	serialOf1970     = 25569
	serialOf1970Mac  = 24107
	serialOfMarch1st = 61 // of 1900, which Excel takes for a leap year
	serialOf10000    = 2958466
)

// cell gives the cell for a number, which is a date if it is formatted as one and can be one.
func (e epoch) cell(x float64, formattedAsDate bool) Cell {
	if !formattedAsDate || !(x >= 0 && x < serialOf10000) {
		return Cell{Kind: Number, Number: x}
	}
	days, fraction := math.Modf(x)
	switch {
	case e.from1904:
		days -= serialOf1970Mac
	case days < serialOfMarch1st:
		days -= serialOf1970 - 1
	default:
		days -= serialOf1970
	}
	return Cell{Kind: Date, Number: days*calendar.Day + math.Round(fraction*calendar.Day)}
}

// stored gives a Date as the Number that stands for it or, where Excel has none, as Text.
func (e epoch) stored(c Cell) Cell {
	x := c.Number/calendar.Day + serialOf1970
	if e.from1904 {
		x -= serialOf1970 - serialOf1970Mac
	} else if x < serialOfMarch1st {
		x--
	}
	if x < 0 || x >= serialOf10000 {
		return Cell{Kind: Text, Text: time.UnixMilli(int64(c.Number)).UTC().Format("2006/01/02 15:04:05.000"), Style: c.Style}
	}
	return Cell{Kind: Number, Number: x, Style: c.Style}
}

// isDateFormat reports whether a number format shows a date or a time. custom has the workbook's own formats.
func isDateFormat(id int, custom map[int]string) bool {
	code, found := custom[id]
	if !found {
		return id >= 14 && id <= 22 || id >= 27 && id <= 36 || id >= 45 && id <= 47 || id >= 50 && id <= 58
	}
	isDate := false
	code = strings.ToLower(code)
	for i := 0; i < len(code) && code[i] != ';'; i++ {
		switch code[i] {
		case '\\', '_', '*':
			i++
		case '"':
			i += strings.IndexByte(code[i+1:], '"') + 1
		case '[':
			inside, _, _ := strings.Cut(code[i+1:], "]")
			isDate = isDate || inside != "" && strings.Trim(inside, "hms") == ""
			i += len(inside) + 1
		case 'y', 'm', 'd', 'h', 's':
			isDate = true
		case '#', '?':
			return false
		case '0':
			if !isDate {
				return false
			}
		}
	}
	return isDate
}

// isoDate reads the dates of ods files and of strict xlsx files.
func isoDate(text string) (Cell, bool) {
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04:05", time.RFC3339, "2006-01-02T15:04", time.TimeOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			if layout == time.TimeOnly {
				t = t.AddDate(1899, 11, 30)
			}
			_, offset := t.Zone()
			return Cell{Kind: Date, Number: float64(t.UnixMilli() + int64(offset)*calendar.Second)}, true
		}
	}
	return Cell{}, false
}
