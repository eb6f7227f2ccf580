package textline

import (
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/swar"
)

// quoting knows which values need enclosing, and encloses them.
type quoting struct {
	enclosure string
	// active says that a value is enclosed when it holds one of triggers.
	active     bool
	triggers   []string
	firstBytes [256]bool // of the triggers
	// separator is set where it has several bytes, and lines must read back.
	separator string
	// The first bytes of the separator and of the enclosure, in every byte of a word.
	separatorWord, enclosureWord uint64
}

func newQuoting(s *Settings, target Target) quoting {
	q := quoting{enclosure: s.Enclosure, active: s.Enclosure != "" && !s.NeverNeeded}
	if !q.active {
		return q
	}
	q.triggers = append(make([]string, 0, 4), s.Enclosure)
	q.enclosureWord = swar.Ones * uint64(s.Enclosure[0])
	q.separatorWord = q.enclosureWord
	if s.Separator != "" {
		q.triggers, q.separatorWord = append(q.triggers, s.Separator), swar.Ones*uint64(s.Separator[0])
	}
	if target.File {
		q.triggers = append(q.triggers, "\n", "\r")
	}
	for _, trigger := range q.triggers {
		q.firstBytes[trigger[0]] = true
	}
	if target.File && len(s.Separator) > 1 {
		q.separator = s.Separator
	}
	return q
}

// needed reports whether a value has to be enclosed.
func (q *quoting) needed(value string) bool {
	if len(value) <= 32 && q.separator == "" && !q.startsTrigger(value) {
		return false
	}
	for _, trigger := range q.triggers {
		if strings.Contains(value, trigger) {
			return true
		}
	}
	return q.runsIntoSeparator(value)
}

// startsTrigger is one pass over a short value in place of a search for each trigger.
func (q *quoting) startsTrigger(value string) bool {
	for i := range len(value) {
		if q.firstBytes[value[i]] {
			return true
		}
	}
	return false
}

// runsIntoSeparator reports whether a reader would find the separator too early, as with "a|" before "||".
func (q *quoting) runsIntoSeparator(value string) bool {
	for n := 1; n < len(q.separator); n++ {
		if strings.HasSuffix(value, q.separator[:n]) && strings.HasPrefix(q.separator, q.separator[n:]) {
			return true
		}
	}
	return false
}

// mayBeIn reports whether some part of text could need enclosing.
func (q *quoting) mayBeIn(text string) bool {
	for _, trigger := range q.triggers {
		if strings.IndexByte(text, trigger[0]) >= 0 {
			return true
		}
	}
	return false
}

// appendEnclosed appends a value between enclosures, with those in it doubled.
func (q *quoting) appendEnclosed(dst []byte, value string) []byte {
	return append(q.appendDoubled(append(dst, q.enclosure...), value), q.enclosure...)
}

func (q *quoting) appendDoubled(dst []byte, value string) []byte {
	for q.enclosure != "" {
		at := strings.Index(value, q.enclosure)
		if at < 0 {
			break
		}
		at += len(q.enclosure)
		dst, value = append(append(dst, value[:at]...), q.enclosure...), value[at:]
		if len(q.enclosure) == 1 && at <= 16 { // they come thick and fast, as in JSON
			near := min(len(value), 48)
			dst, value = appendDoubledByte(dst, value[:near], q.enclosure[0]), value[near:]
		}
	}
	return append(dst, value...)
}

// appendDoubledByte takes the same time for each byte, with no search and no branch.
func appendDoubledByte(dst []byte, value string, doubled byte) []byte {
	n := len(dst)
	dst = slices.Grow(dst, 2*len(value))[:n+2*len(value)]
	for i := range len(value) {
		c, step := value[i], 1
		if c == doubled {
			step = 2
		}
		dst[n], dst[n+1] = c, c
		n += step
	}
	return dst[:n]
}
