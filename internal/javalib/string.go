package javalib

import (
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gooseneck/gooseneck/internal/textfn"
	"github.com/gooseneck/gooseneck/pkg/row"
)

const outsideText = "StringIndexOutOfBoundsException"

func charSequenceMembers() []Member {
	return []Member{
		{"int length()", func(a Args) Value { return Int(a.length(a.Text(0))) }},
		{"char charAt(int)", func(a Args) Value { return Char(a.charAt(a.Text(0), a.Int(1))) }},
		{"CharSequence subSequence(int, int)", substring},
	}
}

// textSearchMembers are those that String and StringBuilder share.
func textSearchMembers() []Member {
	return []Member{
		{"String substring(int, int?)", substring},
		{"int indexOf(String|int, int?)", func(a Args) Value { return Int(IndexOf(a.Text(0), sought(a.Values[1]), a.IntOr(2, 0))) }},
		{"int lastIndexOf(String|int, int?)", func(a Args) Value {
			return Int(LastIndexOf(a.Text(0), sought(a.Values[1]), a.IntOr(2, MaxLength)))
		}},
	}
}

func stringMembers() []Member {
	return append(textSearchMembers(), []Member{
		{"new(CharSequence?)", func(a Args) Value { return Text(a.TextOr(0, "")) }},
		{"new(char[], int?, int?)", textOfChars},
		{"new(byte[], String|Charset?)", func(a Args) Value { return decode(a.Bytes(0), a.TextOr(1, "")) }},
		{"new(byte[], int, int, String|Charset?)", func(a Args) Value { return decode(a.byteRange(0), a.TextOr(3, "")) }},
		{"static String valueOf(Object|boolean|char|int|long|float|double)", valueOf},
		{"static String valueOf/copyValueOf(char[], int?, int?)", textOfChars},
		{"static String format(String, Object...)", func(a Args) Value { return a.format("", a.Text(0), a.Values[1]) }},
		{"static String format(Locale, String, Object...)", func(a Args) Value { return a.format(a.Text(0), a.Text(1), a.Values[2]) }},
		{"static String join(CharSequence, Iterable)", func(a Args) Value { return join(Elements(a.Values[1]), a.Text(0), "null") }},
		{"static String join(CharSequence, CharSequence...)", func(a Args) Value { return join(Elements(a.Values[1]), a.Text(0), "null") }},
		{"boolean isEmpty()", func(a Args) Value { return Bool(a.Text(0) == "") }},
		{"boolean isBlank()", func(a Args) Value { return Bool(isBlank(a.Text(0))) }},
		{"int codePointAt(int)", func(a Args) Value {
			a.charAt(a.Text(0), a.Int(1))
			r, _ := utf8.DecodeRuneInString(a.Text(0)[row.Offset(a.Text(0), a.Int(1)):])
			return Int(r)
		}},
		{"boolean equalsIgnoreCase(String)", func(a Args) Value {
			return Bool(!a.Values[1].IsNull() && EqualsIgnoreCase(a.Text(0), a.Text(1)))
		}},
		{"boolean contentEquals(CharSequence)", func(a Args) Value { return Bool(a.Text(0) == a.Text(1)) }},
		{"int compareToIgnoreCase(String)", func(a Args) Value { return Int(compareTexts(a.Text(0), a.Text(1), true)) }},
		{"boolean contains(CharSequence)", func(a Args) Value { return Bool(strings.Contains(a.Text(0), a.Text(1))) }},
		{"boolean startsWith(String)", func(a Args) Value { return Bool(strings.HasPrefix(a.Text(0), a.Text(1))) }},
		{"boolean startsWith(String, int)", func(a Args) Value {
			s, from := a.Text(0), a.Int(2)
			return Bool(from >= 0 && from <= a.length(s) && strings.HasPrefix(s[row.Offset(s, from):], a.Text(1)))
		}},
		{"boolean endsWith(String)", func(a Args) Value { return Bool(strings.HasSuffix(a.Text(0), a.Text(1))) }},
		{"String concat(String)", func(a Args) Value { return a.Freeze(append(append(a.Buffer(), a.Text(0)...), a.Text(1)...)) }},
		{"String intern()", First},
		{"String trim()", func(a Args) Value { return Text(trim(a.Text(0))) }},
		{"String strip()", func(a Args) Value { return Text(strings.TrimFunc(a.Text(0), row.IsSpace)) }},
		{"String repeat(int)", func(a Args) Value { return repeat(a.Text(0), a.Int(1)) }},
		{"String toUpperCase(Locale?)", changeCase(textfn.Upper, strings.ToUpperSpecial)},
		{"String toLowerCase(Locale?)", changeCase(textfn.Lower, strings.ToLowerSpecial)},
		{"String replace(CharSequence, CharSequence)", replace},
		{"String replace(char, char)", replace},
		{"boolean matches(String)", func(a Args) Value { return Bool(must(a.regexp(a.Text(1), 0).Matches(a.Text(0)))) }},
		{"String replaceAll(String, String)", func(a Args) Value {
			return a.replaced(a.regexp(a.Text(1), 0).ReplaceAll(a.Buffer(), a.Text(0), a.Text(2)))
		}},
		{"String replaceFirst(String, String)", func(a Args) Value {
			return a.replaced(a.regexp(a.Text(1), 0).ReplaceFirst(a.Buffer(), a.Text(0), a.Text(2)))
		}},
		{"String[] split(String, int?)", func(a Args) Value { return a.split(a.regexp(a.Text(1), 0), a.Text(0), a.IntOr(2, 0)) }},
		{"byte[] getBytes(String|Charset?)", func(a Args) Value { return Bytes(encode(a.Text(0), a.TextOr(1, ""))) }},
		{"char[] toCharArray()", func(a Args) Value { return a.chars(a.Text(0)) }},
	}...)
}

func (e *Env) length(s string) int {
	if len(s) <= 64 {
		return row.Length(s)
	}
	if wide := e.wide(s); wide != nil {
		return len(wide)
	}
	return len(s)
}

func (e *Env) charAt(s string, i int) rune {
	switch wide := e.wide(s); {
	case wide == nil && uint(i) < uint(len(s)):
		return rune(s[i])
	case uint(i) < uint(len(wide)):
		return rune(wide[i])
	}
	Throw(outsideText, "index %d, length %d", i, row.Length(s))
	return 0
}

func (e *Env) chars(s string) Value {
	chars := NewArray(e.Library().Char, e.length(s))
	for i := range chars.Values {
		chars.Values[i] = Char(e.charAt(s, i))
	}
	return Ref(chars)
}

func substring(a Args) Value {
	s := a.Text(0)
	length := a.length(s)
	start, end := a.Int(1), a.IntOr(2, length)
	checkRange(outsideText, start, end, length)
	if length == len(s) {
		return Text(s[start:end])
	}
	return Text(s[row.Offset(s, start):row.Offset(s, end)])
}

// sought reads a text, or a character's code, to search for.
func sought(v Value) string {
	if v.Kind().IsIntegral() {
		return string(rune(v.bits))
	}
	return NotNull(v).String()
}

// IndexOf gives where part first stands in s, at from or later, or -1. It counts UTF-16 code units.
func IndexOf(s, part string, from int) int {
	start := 0
	if from > 0 {
		start = row.Offset(s, from)
	}
	if at := strings.Index(s[start:], part); at >= 0 {
		return row.Length(s[:start+at])
	}
	return -1
}

// LastIndexOf is [IndexOf] for where part last stands, at from or before.
func LastIndexOf(s, part string, from int) int {
	if at := strings.LastIndex(s[:min(row.Offset(s, max(from, 0))+len(part), len(s))], part); at >= 0 && from >= 0 {
		return row.Length(s[:at])
	}
	return -1
}

// TrimBounds gives the part of s that String.trim leaves.
func TrimBounds(s string) (start, end int) {
	end = len(s)
	for start < end && s[start] <= ' ' {
		start++
	}
	for start < end && s[end-1] <= ' ' {
		end--
	}
	return start, end
}

func trim(s string) string {
	start, end := TrimBounds(s)
	return s[start:end]
}

func isBlank(s string) bool { return strings.TrimLeftFunc(s, row.IsSpace) == "" }

func repeat(s string, count int) Value {
	checkRange("IllegalArgumentException", 0, count, count)
	checkLength(len(s) * count)
	return Text(strings.Repeat(s, count))
}

func changeCase(image textfn.Func, special func(unicode.SpecialCase, string) string) func(Args) Value {
	return func(a Args) Value {
		if language, _, _ := strings.Cut(a.TextOr(1, ""), "_"); language == "tr" || language == "az" {
			return Text(special(unicode.TurkishCase, a.Text(0)))
		}
		return a.Freeze(image(a.Buffer(), a.Text(0)))
	}
}

func replace(a Args) Value {
	s, old, replacement := a.Text(0), a.Text(1), a.Text(2)
	if len(s)*len(replacement) > MaxLength {
		checkLength(strings.Count(s, old) * len(replacement))
	}
	if old == "" {
		return Text(strings.ReplaceAll(s, old, replacement))
	}
	return a.Freeze(textfn.Replace(a.Buffer(), s, old, replacement))
}

func join(values []Value, separator, null string) Value {
	var text []byte
	for n, v := range values {
		if n > 0 {
			text = append(text, separator...)
		}
		if v.IsNull() {
			v = Text(null)
		}
		text = v.Append(text)
		checkLength(len(text))
	}
	return Text(row.Freeze(text))
}

// EqualsIgnoreCase is that method of String.
func EqualsIgnoreCase(a, b string) bool { return compareTexts(a, b, true) == 0 }

// compareTexts gives the difference of the first chars that differ, or else of the lengths.
func compareTexts(a, b string, ignoreCase bool) int {
	for a != "" && b != "" {
		x, xSize := utf8.DecodeRuneInString(a)
		y, ySize := utf8.DecodeRuneInString(b)
		if x != y && ignoreCase {
			x, y = unicode.ToLower(unicode.ToUpper(x)), unicode.ToLower(unicode.ToUpper(y))
		}
		if x != y {
			var first, second [2]uint16
			utf16.AppendRune(first[:0], x)
			utf16.AppendRune(second[:0], y)
			if first[0] == second[0] {
				return int(first[1]) - int(second[1])
			}
			return int(first[0]) - int(second[0])
		}
		a, b = a[xSize:], b[ySize:]
	}
	return row.Length(a) - row.Length(b)
}

func textOfChars(a Args) Value {
	chars := a.Array(0).Values
	start := a.IntOr(1, 0)
	end := start + a.IntOr(2, len(chars))
	checkRange(outsideText, start, end, len(chars))
	return join(chars[start:end], "", "")
}
