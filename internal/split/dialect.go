// Package split cuts text into records and values. A [Reader] gives chunks of whole records, one after another, and
// each [Chunk] can then be split into columns on a core of its own.
//
// The grammar is written out once, in this file. For the usual dialects, whose enclosure is one byte,
// the same result comes from bit masks of 64 bytes at a time.
package split

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
	"strings"

	"github.com/gooseneck/gooseneck/internal/swar"
)

// Dialect says how the records of a file are written. A record ends at an LF, a CRLF or a lone CR outside enclosures.
// The zero Dialect reads plain lines.
type Dialect struct {
	Separator string
	// Enclosure counts only at the start of a value. Inside an enclosed value, two stand for one.
	Enclosure string
	// Escape takes the meaning from a separator, an enclosure or an escape after it. With one, doubled enclosures
	// stay doubled.
	Escape string
	// KeepBlank makes an empty line a record.
	KeepBlank bool
	// SpacesAreBlank makes a line of spaces and tabs, with no separator, count as empty.
	SpacesAreBlank bool
	// PlainBreaks turns every line break inside a value into an LF.
	PlainBreaks bool
	// OneLine ends a record at every line break, even inside an enclosure.
	OneLine bool
	// MarkMissing tells the values that a short record lacks from empty ones.
	MarkMissing bool
}

// Check drops the parts of the dialect that can have no effect, and says why no file could be read in it.
func (d *Dialect) Check() error {
	switch {
	case strings.ContainsAny(d.Enclosure+d.Escape, "\r\n"):
		return errors.New("the enclosure and the escape cannot hold a line break")
	case strings.ContainsAny(d.Separator, "\r\n"):
		d.Separator = "" // the line ends there anyway
	}
	if d.Enclosure == d.Separator {
		d.Enclosure = ""
	}
	if d.Escape == d.Enclosure {
		d.Escape = "" // that is doubling
	}
	return nil
}

// form is how a value is written.
type form uint8

const (
	bare     form = iota
	enclosed      // its enclosures are to be dropped
	unclosed      // the text ends inside its enclosure
	broken        // its enclosures do not pair up
)

func has(text []byte, at int, token string) bool {
	if len(text)-at < len(token) {
		return false
	}
	for n := range len(token) {
		if text[at+n] != token[n] {
			return false
		}
	}
	return token != ""
}

// firstByte gives the byte with which a token starts, or for no token one that is looked for anyway.
func firstByte(token string) byte {
	if token == "" {
		return '\r'
	}
	return token[0]
}

func isBreak(c byte) bool { return c == '\n' || c == '\r' }

func (d *Dialect) endsValue(text []byte, at int) bool {
	return at == len(text) || isBreak(text[at]) || has(text, at, d.Separator)
}

// escaped gives the length of what an escape at this place protects, or 0.
func (d *Dialect) escaped(text []byte, at int, inside bool) int {
	if !has(text, at, d.Escape) {
		return 0
	}
	token := d.Separator
	if inside {
		token = d.Enclosure
	}
	switch at += len(d.Escape); {
	case has(text, at, d.Escape):
		return len(d.Escape)
	case has(text, at, token):
		return len(token)
	default:
		return 0
	}
}

// value finds the end of the value that starts at start.
func (d *Dialect) value(text []byte, start int) (end int, f form) {
	if !has(text, start, d.Enclosure) {
		separator, escape := firstByte(d.Separator), firstByte(d.Escape)
		for end = start; ; end++ {
			if end = nextMark(text, end, separator, escape); d.endsValue(text, end) {
				break
			}
			if n := d.escaped(text, end, false); n > 0 {
				end += len(d.Escape) + n - 1
			}
		}
		return end, bare
	}
	width, escape := len(d.Enclosure), firstByte(d.Escape)
	for at := start + width; at < len(text); {
		if c := text[at]; c != d.Enclosure[0] && c != escape {
			at++
			continue
		}
		switch n := d.escaped(text, at, true); {
		case n > 0:
			at += len(d.Escape) + n
		case !has(text, at, d.Enclosure):
			at++
		case has(text, at+width, d.Enclosure):
			at += 2 * width
		case d.endsValue(text, at+width):
			return at + width, enclosed
		default:
			return d.afterStray(text, start, at+width)
		}
	}
	return len(text), unclosed
}

// nextMark gives the first place from one on that has either of two bytes or a control character, or else the end.
func nextMark(text []byte, at int, a, b byte) int {
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at:])
		controls := (word - ('\r'+1)*swar.Ones) &^ word & swar.Highs
		if marks := swar.FirstZero(word^swar.Ones*uint64(a)) | swar.FirstZero(word^swar.Ones*uint64(b)) | controls; marks != 0 {
			return at + bits.TrailingZeros64(marks)/8
		}
	}
	for at < len(text) && text[at] > '\r' && text[at] != a && text[at] != b {
		at++
	}
	return at
}

// afterStray finds the end of a value in which text follows what looked like the closing enclosure. In `"5" disk"`
// the middle one is data, and in `"Big" Joe` both are. Neither reading may join lines.
func (d *Dialect) afterStray(text []byte, start, from int) (end int, f form) {
	open, closes, blank := false, false, true
	for end = from; ; {
		switch {
		case !d.endsValue(text, end):
		case blank:
			return end, enclosed
		case bytes.ContainsAny(text[start:from], "\r\n"):
			return end, broken
		case closes:
			return end, enclosed
		case !open:
			return end, bare
		case end == len(text) || isBreak(text[end]):
			return end, broken
		}
		blank = blank && (text[end] == ' ' || text[end] == '\t')
		if closes = has(text, end, d.Enclosure); closes {
			open = !open
			end += len(d.Enclosure)
		} else {
			end++
		}
	}
}

// inner gives the bounds of an enclosed value without its enclosures and any blanks after them.
func (d *Dialect) inner(text []byte, start, end int) (int, int) {
	start += len(d.Enclosure)
	return start, start + max(bytes.LastIndex(text[start:end], []byte(d.Enclosure)), 0)
}

// unescape rewrites a value in place, and gives its new length. It blanks the bytes that come free, so that the
// lines of the text can still be counted.
func (d *Dialect) unescape(value []byte, inside bool) int {
	n := 0
	enclosure, escape := firstByte(d.Enclosure), firstByte(d.Escape)
	onlyDoubles := inside && d.Escape == "" && len(d.Enclosure) == 1
	enclosures, escapes := swar.Ones*uint64(enclosure), swar.Ones*uint64(escape)
	for at := 0; at < len(value); {
		for ; at+8 <= len(value); n, at = n+8, at+8 {
			word := binary.LittleEndian.Uint64(value[at:])
			if swar.FirstZero(word^enclosures)|swar.FirstZero(word^escapes)|swar.FirstZero(word^swar.Ones*'\r') != 0 {
				break
			}
			binary.LittleEndian.PutUint64(value[n:], word)
		}
		for ; at < len(value) && value[at] != enclosure && value[at] != escape && value[at] != '\r'; n, at = n+1, at+1 {
			value[n] = value[at]
		}
		if at == len(value) {
			break
		}
		if onlyDoubles && at+1 < len(value) && value[at] == enclosure && value[at+1] == enclosure {
			value[n] = enclosure
			n, at = n+1, at+2
			continue
		}
		keep := d.escaped(value, at, inside)
		switch {
		case keep > 0:
			at += len(d.Escape)
		case inside && d.Escape == "" && has(value, at, d.Enclosure) && has(value, at+len(d.Enclosure), d.Enclosure):
			keep = len(d.Enclosure)
			at += keep
		case value[at] == '\r' && d.PlainBreaks:
			if has(value, at+1, "\n") {
				at++
			}
			value[at], keep = '\n', 1
		default:
			keep = 1
		}
		for ; keep > 0; keep-- {
			value[n] = value[at]
			n, at = n+1, at+1
		}
	}
	for at := n; at < len(value); at++ {
		value[at] = ' '
	}
	return n
}

// keeps reports whether a line is a record.
func (d *Dialect) keeps(line []byte) bool {
	return len(line) > 0 && line[0] > ' ' || d.keepsSpaced(line)
}

func (d *Dialect) keepsSpaced(line []byte) bool {
	return d.KeepBlank || len(line) > 0 &&
		(!d.SpacesAreBlank || len(bytes.TrimLeft(line, " \t")) > 0 || d.Separator != "" && bytes.Contains(line, []byte(d.Separator)))
}

// record finds the end of the record that starts at start, and the form and start of its last value.
func (d *Dialect) record(text []byte, start int) (end int, f form, last int) {
	for {
		end, f = d.value(text, start)
		if f == broken || end == len(text) || isBreak(text[end]) {
			return end, f, start
		}
		start = end + len(d.Separator)
	}
}
