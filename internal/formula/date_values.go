package formula

import (
	"strings"
	"sync"

	"github.com/gooseneck/gooseneck/internal/arith"
	"github.com/gooseneck/gooseneck/internal/mask"
)

func serialMillis(a *arguments, millis int64) int64 { return a.calendar.Wall(millis) - serialEpoch }

// serial gives an instant as a number of days.
func serial(e *expr) *expr {
	millis := givesInt(integer, takes(instant), func(a *arguments) (int64, error) {
		n := serialMillis(a, a.int(0))
		if e.isClock {
			n = (n%dayMillis + dayMillis) % dayMillis
		}
		return n, nil
	}).of(e)
	days := divide(millis, whole(dayMillis))
	days.isSerial, days.millis, days.quick = !e.isClock, millis, daysOf(millis, false)
	return days
}

// daysOf gives whole milliseconds as fractions of days. drifted is as in [fractions].
func daysOf(millis *expr, drifted bool) func(frame) *fractions {
	dividend, divisor := millis.fractions(), whole(dayMillis).fractions()
	return func(f frame) *fractions {
		x := dividend(f)
		if x == nil {
			return nil
		}
		wholeDays := make([]int64, f.Len)
		for i, n := range x.tops.values {
			if wholeDays[i] = n / dayMillis; n%dayMillis != 0 {
				if x = divideFractions(x, divisor(f)); x != nil {
					x.drifted = drifted
				}
				return x
			}
		}
		x.tops = integers{values: wholeDays, bound: x.tops.bound / dayMillis}
		return x
	}
}

// moved gives the milliseconds of a date that whole days are added to or taken from, and nil for anything else.
func moved(date, days *expr, operate func(x, y *expr) *expr) *expr {
	if !date.isDate() || !days.isWhole && days.kind != integer {
		return nil
	} else if millis := date.number().millis; millis != nil {
		return operate(millis, multiply(days, whole(dayMillis)))
	}
	return nil
}

func (e *expr) toInstant() *expr {
	if e.kind == text {
		written := givesInt(instant, takes(text), func(a *arguments) (int64, error) {
			if millis, ok := parseDate(strings.TrimSpace(a.text(0))); ok {
				return millis, nil
			}
			return 0, unreadable{a.text(0), "a date: PARSEDATE reads one by a mask"}
		}).of(e)
		isDays := givesLogical(takes(text), func(a *arguments) bool {
			return a.text(0) != "" && strings.Trim(strings.TrimPrefix(a.text(0), "-"), "0123456789.") == ""
		}).of(e)
		return choice(isDays, written, e.number().toInstant())
	}
	millis := e.millis
	if millis == nil {
		millis = rounded(add(multiply(e, whole(dayMillis)), divide(whole(1), whole(2))), arith.Floor)
	}
	return givesInt(instant, takes(integer), func(a *arguments) (int64, error) {
		if days := a.int(0) / dayMillis; days < -farthest || days > farthest {
			return 0, errDateRange
		}
		return a.calendar.Instant(a.int(0) + serialEpoch), nil
	}).of(millis)
}

// dateShapes gives the masks in which a text is taken for a date, by the shape of the text.
var dateShapes = sync.OnceValue(func() map[string]*mask.Date {
	days := map[string]string{"9-9-9": "yyyy-MM-dd", "9/9/9": "M/d/yy", "a 9, 9": "MMM d, yyyy", "a, a 9, 9": "EEEE, MMMM d, yyyy"}
	times := map[string]string{"9:9": "HH:mm", "9:9:9": "HH:mm:ss", "9:9 a": "h:mm a", "9:9:9 a": "h:mm:ss a"}
	masks := map[string]*mask.Date{}
	learn := func(shape, pattern string) { masks[shape], _ = mask.CompileDate(pattern, mask.DateOptions{}) }
	for day, dayMask := range days {
		learn(day, dayMask)
		for clock, clockMask := range times {
			learn(day+" "+clock, dayMask+" "+clockMask)
			learn(day+", "+clock, dayMask+", "+clockMask)
		}
	}
	for clock, clockMask := range times {
		learn(clock, clockMask)
	}
	learn("9-9-9a9:9:9.9+9", "yyyy-MM-dd'T'HH:mm:ss.SSSZ")
	learn("9-9-9a9:9:9.9-9", "yyyy-MM-dd'T'HH:mm:ss.SSSZ")
	return masks
})

// parseDate reads a date by its shape, in which 9 stands for digits and a for letters.
func parseDate(s string) (millis int64, ok bool) {
	shape := make([]byte, 0, 32)
	for _, c := range []byte(s) {
		if c >= '0' && c <= '9' {
			c = '9'
		} else if c|0x20 >= 'a' && c|0x20 <= 'z' {
			c = 'a'
		}
		if len(shape) == 0 || shape[len(shape)-1] != c {
			shape = append(shape, c)
		}
	}
	if m := dateShapes()[string(shape)]; m != nil {
		millis, _, err := m.Parse(s)
		return millis, err == nil
	}
	return 0, false
}
