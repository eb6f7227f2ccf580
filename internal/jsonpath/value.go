package jsonpath

import (
	"cmp"
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/internal/mask"
)

// Value is the text of one valid JSON value. The empty Value is null.
type Value string

// Kind is the type of a value.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Boolean
	Number
	String
	Object
	Array
)

// Kind gives the type of the value.
func (v Value) Kind() Kind {
	if v == "" {
		return Null
	}
	switch v[0] {
	case '"', '\'':
		return String
	case '{':
		return Object
	case '[':
		return Array
	case 't', 'f':
		return Boolean
	case 'n':
		return Null
	}
	return Number
}

// AppendText appends the value as Kettle reads it into a String: a string without its quotes, a number as Java
// writes it, and anything else as compact JSON.
func (v Value) AppendText(dst []byte) []byte {
	if v.Kind() == String {
		return appendUnescaped(dst, string(v[1:len(v)-1]))
	}
	return v.appendCompact(dst)
}

// Items yields the members of an object, or the items of an array with no names.
func (v Value) Items() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for name, item := range (found{Value: v}).items() {
			if !yield(name, item.Value) {
				return
			}
		}
	}
}

func (v Value) text() string { return string(v.AppendText(nil)) }

func (v Value) float() float64 {
	x, _ := strconv.ParseFloat(string(v), 64) // a checked number fails only by becoming infinite
	return x
}

// appendCompact copies the runs of the text that are already as Kettle writes them, and respells what is between.
func (v Value) appendCompact(dst []byte) []byte {
	text, start := cmp.Or(string(v), "null"), 0
	for at := 0; at < len(text); {
		c, end := text[at], at+1
		switch c {
		case '"':
			if end = plainEnd(text, end); text[end] == '"' {
				at = end + 1
				continue
			}
			fallthrough
		case '\'':
			end = StringEnd(text, at)
			dst = AppendQuoted(append(dst, text[start:at]...), Value(text[at:end]).text())
		case ',':
			if end = SkipSpace(text, end); text[end]|0x20 == '}' {
				dst = append(dst, text[start:at]...)
				break
			}
			fallthrough
		case '{', '}', '[', ']', ':':
			at++
			continue
		default:
			for end = at; end < len(text) && text[end]-'0' < 10; {
				end++
			}
			if end > at && end < len(text) && (text[end] == ',' || text[end]|0x20 == '}') {
				at = end
				continue
			}
			dst, end = appendBare(append(dst, text[start:at]...), text, at)
		}
		at, start = end, end
	}
	return append(dst, text[start:]...)
}

// appendBare respells the white space, the name without quotes or the scalar at a position, and gives its end.
func appendBare(dst []byte, text string, at int) (_ []byte, end int) {
	if text[at] <= ' ' {
		return dst, SkipSpace(text, at)
	}
	end = bareEnd(text, at)
	if next := SkipSpace(text, end); next < len(text) && text[next] == ':' {
		return AppendQuoted(dst, strings.TrimSpace(text[at:end])), end
	}
	if end = ValueEnd(text, at); Value(text[at:end]).Kind() == Number {
		return Value(text[at:end]).appendNumber(dst), end
	}
	return append(dst, text[at:end]...), end
}

// longestDouble is the length past which Kettle's parser keeps all the digits of a fraction.
const longestDouble = 18

func (v Value) appendNumber(dst []byte) []byte {
	whole := true
	for i := range len(v) {
		whole = whole && v[i] != '.' && v[i] <= '9'
	}
	if whole {
		return append(dst, v...)
	}
	if x := v.float(); len(v) <= longestDouble && !math.IsInf(x, 0) {
		return mask.AppendJavaDouble(dst, x)
	}
	return v.AppendDigits(dst)
}

// AppendDigits appends a number as it was written, but with its exponent in the form that a number mask reads.
func (v Value) AppendDigits(dst []byte) []byte {
	if !v.HasExponent() {
		return append(dst, v...)
	}
	return append(dst, strings.Replace(strings.ToUpper(string(v)), "+", "", 1)...)
}

// HasExponent reports whether a number is written with one.
func (v Value) HasExponent() bool {
	for i := range len(v) {
		if v[i]|0x20 == 'e' {
			return true
		}
	}
	return false
}

// found is a value, and where it starts in its document.
type found struct {
	Value
	at int // made for a value that is not a part of the document
}

const made = -1

// items yields the members of an object, or the items of an array with no names. The value must have been checked.
func (f found) items() iter.Seq2[string, found] {
	return func(yield func(string, found) bool) {
		kind := f.Kind()
		if kind != Object && kind != Array {
			return
		}
		s := scanner{text: string(f.Value)}
		for at, more := s.enter(0); more; at, more = s.next(at, s.text[0]) {
			name := ""
			if kind == Object {
				name, at = s.name(at)
			}
			end := s.value(at)
			item := found{f.Value[at:end], f.at + at}
			if f.at == made {
				item.at = made
			}
			if at = end; !yield(name, item) {
				return
			}
		}
	}
}

// member gives the last member of a name.
func (f found) member(name string) (member found, ok bool) {
	for key, item := range f.items() {
		if key == name {
			member, ok = item, true
		}
	}
	return member, ok
}

func (f found) list() (items []found) {
	for _, item := range f.items() {
		items = append(items, item)
	}
	return items
}
