package xsd

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

var durationSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^-?P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?)?$`)
})

// readDuration ranks a month at its mean length, where the standard leaves some pairs of durations unordered.
func readDuration(v *value, _ namespaces) bool {
	parts := durationSyntax().FindStringSubmatch(v.text)
	if parts == nil || strings.HasSuffix(v.text, "P") || strings.HasSuffix(v.text, "T") {
		return false
	}
	const month = 2_629_746
	total := 0.0
	for n, seconds := range []float64{12 * month, month, 86400, 3600, 60, 1} {
		count, _ := strconv.ParseFloat(parts[n+1], 64) // 0 for a part that is left out
		total += count * seconds
	}
	_, err := v.rank.SetFloat64(total)
	v.rank.Negative = v.text[0] == '-'
	return err == nil
}

// readTime reads a layout in which Y, M and D are the parts of a date, and h is a time of day. A zone may follow.
func readTime(layout string) func(*value, namespaces) bool {
	return func(v *value, _ namespaces) bool {
		r := timeReader{rest: v.text, ok: true}
		year, month, day, seconds, fraction := 2000, 1, 1, 0, ""
		for _, part := range layout {
			switch part {
			case 'Y':
				year = r.year()
			case 'M':
				month = r.pair(12)
			case 'D':
				day = r.pair(31)
			case 'h':
				seconds, fraction = r.clock()
			default:
				r.expect(string(part))
			}
		}
		if v.zoned = r.rest != ""; v.zoned {
			seconds -= r.zone()
		}
		date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
		if !r.ok || r.rest != "" || month == 0 || date.Day() != day {
			return false
		}
		// Counting from before any year keeps the rank positive, so that the fraction adds to it.
		_, _, err := v.rank.SetString(strconv.FormatInt(date.Unix()+int64(seconds)+1<<55, 10) + "." + fraction)
		return err == nil
	}
}

// timeReader takes the parts of a time from the start of a text, and notes whether all were there.
type timeReader struct {
	rest string
	ok   bool
}

func (r *timeReader) skip(text string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, text)
	return found
}

func (r *timeReader) expect(text string) { r.ok = r.skip(text) && r.ok }

func (r *timeReader) digits() string {
	rest := strings.TrimLeft(r.rest, "0123456789")
	digits := r.rest[:len(r.rest)-len(rest)]
	r.rest = rest
	return digits
}

func (r *timeReader) pair(most int) int {
	digits := r.digits()
	n, _ := strconv.Atoi(digits)
	r.ok = r.ok && len(digits) == 2 && n <= most
	return n
}

func (r *timeReader) year() int {
	negative, digits := r.skip("-"), r.digits()
	n, _ := strconv.Atoi(digits)
	r.ok = r.ok && n > 0 && (len(digits) == 4 || len(digits) > 4 && len(digits) < 10 && digits[0] != '0')
	if negative {
		return -n
	}
	return n
}

func (r *timeReader) minutes(hours int) int {
	hours = r.pair(hours)
	r.expect(":")
	return hours*60 + r.pair(59)
}

func (r *timeReader) clock() (seconds int, fraction string) {
	seconds = r.minutes(24) * 60
	r.expect(":")
	seconds += r.pair(59)
	if r.skip(".") {
		fraction = r.digits()
		r.ok = r.ok && fraction != ""
	}
	r.ok = r.ok && (seconds < 86400 || seconds == 86400 && strings.Trim(fraction, "0") == "")
	return seconds, fraction
}

func (r *timeReader) zone() (seconds int) {
	if r.skip("Z") {
		return 0
	}
	sign := -1
	if !r.skip("-") {
		r.expect("+")
		sign = 1
	}
	seconds = r.minutes(14) * 60
	r.ok = r.ok && seconds <= zoneReach
	return sign * seconds
}
