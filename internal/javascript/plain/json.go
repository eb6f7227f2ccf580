package plain

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
	"github.com/gooseneck/gooseneck/internal/jsonpath"
)

// mostNesting also ends the writing of an object that holds itself.
const mostNesting = 50

func jsonFunction(name string) function {
	return map[string]function{"parse": parseJSON, "stringify": stringify}[name]
}

// jsonReader takes only strict JSON, where package jsonpath takes all that Kettle's JSON steps do.
type jsonReader struct {
	*Frame
	rest string
}

func parseJSON(f *Frame, args []value) value {
	text := argument(args, 0)
	if !text.IsText() || len(args) > 1 || !utf8.ValidString(text.Text) {
		return f.giveUp()
	}
	r := jsonReader{f, text.Text}
	v := r.value(0)
	return f.require(v, r.peek() == 0 && r.rest == "")
}

// peek passes white space and gives the next byte, or 0 at the end.
func (r *jsonReader) peek() byte {
	for ; r.rest != ""; r.rest = r.rest[1:] {
		if c := r.rest[0]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

func (r *jsonReader) accept(c byte) bool {
	found := r.peek() == c
	if found {
		r.rest = r.rest[1:]
	}
	return found
}

func (r *jsonReader) value(depth int) value {
	switch r.peek() {
	case '"':
		return r.text()
	case '{':
		return r.container(builtin.Table, '}', depth)
	case '[':
		return r.container(builtin.List, ']', depth)
	case 't':
		return r.word("true", builtin.Bool(true))
	case 'f':
		return r.word("false", builtin.Bool(false))
	case 'n':
		return r.word("null", value{Kind: builtin.Null})
	default:
		return r.number()
	}
}

func (r *jsonReader) word(word string, v value) value {
	var found bool
	r.rest, found = strings.CutPrefix(r.rest, word)
	return r.require(v, found)
}

func (r *jsonReader) number() value {
	end := jsonpath.ValueEnd(r.rest, 0)
	text := r.rest[:max(end, 0)]
	digits := strings.TrimPrefix(text, "-")
	x, ok := builtin.PlainDecimal(text)
	if !ok {
		var err error
		x, err = strconv.ParseFloat(text, 64)
		ok = err == nil
	}
	if !ok || digits[0] > '9' || len(digits) > 1 && digits[0] == '0' && digits[1]-'0' <= 9 {
		return r.giveUp()
	}
	r.rest = r.rest[end:]
	return builtin.Num(x)
}

func (r *jsonReader) text() value {
	escaped := false
	for i, s := 1, r.rest; i < len(s) && s[i] >= ' '; i++ {
		switch s[i] {
		case '\\':
			i, escaped = i+1, true
		case '"':
			quoted := s[:i+1]
			if r.rest = s[i+1:]; !escaped {
				return builtin.Text(s[1:i])
			} else if jsonpath.StringEnd(quoted, 0) < 0 || strings.Contains(quoted, `\'`) {
				return r.giveUp()
			}
			return r.Keep(jsonpath.Value(quoted).AppendText(r.Buffer()))
		}
	}
	return r.giveUp()
}

func (r *jsonReader) container(kind builtin.Kind, closing byte, depth int) value {
	made, _ := r.newList()
	if made.Kind, r.rest = kind, r.rest[1:]; r.accept(closing) {
		return made
	}
	for more := true; more && !r.failed && depth < mostNesting; more = r.accept(',') {
		if kind == builtin.Table {
			if r.peek() != '"' {
				return r.giveUp()
			}
			r.lists[made.Aux] = append(r.lists[made.Aux], r.text())
			r.require(made, r.accept(':') && len(r.lists[made.Aux]) < 2*mostMembers)
		}
		item := r.value(depth + 1)
		r.lists[made.Aux] = append(r.lists[made.Aux], item)
	}
	return r.require(made, r.accept(closing))
}

func stringify(f *Frame, args []value) value {
	if len(args) != 1 || args[0].Kind == builtin.Undefined {
		return f.giveUp()
	}
	return f.require(f.Keep(f.appendJSON(f.Buffer(), args[0], 0)), true)
}

func (f *Frame) appendJSON(dst []byte, v value, depth int) []byte {
	switch {
	case v.IsText():
		return f.appendQuoted(dst, v.Text)
	case v.IsNullish() || math.IsNaN(v.Num) || math.IsInf(v.Num, 0):
		return append(dst, "null"...)
	case v.Kind <= builtin.Number:
		return v.Append(dst)
	case f.failed || depth > mostNesting || len(dst) > mostText:
	case v.Kind == builtin.List:
		dst = append(dst, '[')
		for n, item := range f.lists[v.Aux] {
			dst = f.appendJSON(append(dst, ","[:min(n, 1)]...), item, depth+1)
		}
		return append(dst, ']')
	case v.Kind == builtin.Table:
		dst = append(dst, '{')
		for parts, comma := f.members(v), ""; len(parts) > 0; parts = parts[2:] {
			if parts[1].Kind != builtin.Undefined {
				dst = append(f.appendQuoted(append(dst, comma...), parts[0].Text), ':')
				dst, comma = f.appendJSON(dst, parts[1], depth+1), ","
			}
		}
		return append(dst, '}')
	}
	f.giveUp()
	return dst
}

func (f *Frame) appendQuoted(dst []byte, s string) []byte {
	if !utf8.ValidString(s) {
		f.giveUp()
	}
	dst = append(dst, '"')
	done := 0
	for i := range len(s) {
		if c := s[i]; c < ' ' || c == '"' || c == '\\' {
			dst, done = append(dst, s[done:i]...), i+1
			if n := strings.IndexByte("\"\\\b\f\n\r\t", c); n >= 0 {
				dst = append(dst, '\\', `"\bfnrt`[n])
			} else {
				dst = append(dst, '\\', 'u', '0', '0', '0'+c>>4, "0123456789abcdef"[c&15])
			}
		}
	}
	return append(append(dst, s[done:]...), '"')
}
