package javalib

import (
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// builder is a StringBuilder or a StringBuffer. Its strings share its bytes, so those are only ever appended to.
type builder struct {
	class string
	text  []byte
}

func (b *builder) JavaClass() string { return b.class }
func (b *builder) String() string    { return row.Freeze(b.text) }

func (b *builder) append(v Value) {
	if array, ok := v.ref.(*Array); ok && array.Class.Element == Standard().Char {
		v = join(array.Values, "", "")
	}
	if v.Kind() == KindChar && v.bits >= 0xDC00 && v.bits < 0xE000 {
		b.text = slices.Clone(b.text) // completing a pair rewrites its first half
	}
	b.text = v.Append(b.text)
	checkLength(len(b.text))
}

// splice puts a value in place of the chars from start up to end, which may lie past the last.
func (b *builder) splice(start, end int, v Value) {
	s := b.String()
	length := row.Length(s)
	checkRange(outsideText, start, min(end, length), length)
	b.text = []byte(s[:row.Offset(s, start)])
	b.append(v)
	b.text = append(b.text, s[row.Offset(s, end):]...)
}

func builderMembers(class string) func() []Member {
	const anything = "Object|String|char[]|boolean|char|int|long|float|double"
	change := func(do func(b *builder, a Args)) func(Args) Value {
		return func(a Args) Value {
			do(To[*builder](a.Values[0]), a)
			return a.Values[0]
		}
	}
	setChar := func(b *builder, a Args, v Value) {
		a.charAt(b.String(), a.Int(1))
		b.splice(a.Int(1), a.Int(1)+1, v)
	}
	return func() []Member {
		return append(textSearchMembers(), []Member{
			{"new(int?)", func(Args) Value { return Ref(&builder{class, make([]byte, 0, 32)}) }},
			{"new(CharSequence)", func(a Args) Value {
				return Ref(&builder{class, append(make([]byte, 0, len(a.Text(0))+32), a.Text(0)...)})
			}},
			{"This append(" + anything + ")", change(func(b *builder, a Args) { b.append(a.Values[1]) })},
			{"This append(CharSequence, int, int)", change(func(b *builder, a Args) { b.append(substring(a.From(1))) })},
			{"This appendCodePoint(int)", change(func(b *builder, a Args) { b.append(Text(sought(a.Values[1]))) })},
			{"This insert(int, " + anything + ")", change(func(b *builder, a Args) { b.splice(a.Int(1), a.Int(1), a.Values[2]) })},
			{"This delete(int, int)", change(func(b *builder, a Args) { b.splice(a.Int(1), a.Int(2), Text("")) })},
			{"This replace(int, int, String)", change(func(b *builder, a Args) { b.splice(a.Int(1), a.Int(2), a.Values[3]) })},
			{"This deleteCharAt(int)", change(func(b *builder, a Args) { setChar(b, a, Text("")) })},
			{"void setCharAt(int, char)", change(func(b *builder, a Args) { setChar(b, a, a.Values[2]) })},
			{"This reverse()", change(func(b *builder, _ Args) { b.text = []byte(reverse(b.String())) })},
			{"void setLength(int)", change(func(b *builder, a Args) {
				length := row.Length(b.String())
				b.splice(min(a.Int(1), length), length, Text(strings.Repeat("\x00", checkLength(max(a.Int(1)-length, 0)))))
			})},
		}...)
	}
}

func reverse(s string) string {
	runes := []rune(s)
	slices.Reverse(runes)
	return string(runes)
}
