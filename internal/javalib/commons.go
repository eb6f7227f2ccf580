package javalib

import (
	"cmp"
	"math/rand/v2"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gooseneck/gooseneck/internal/textfn"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// mapText makes the function of a static method that changes a text, and passes a null through.
func mapText(image func(s string, a Args) string) func(Args) Value {
	return nullFor(func(a Args) Value { return Text(image(a.Text(0), a)) })
}

func mapWith(image textfn.Func) func(Args) Value {
	return nullFor(func(a Args) Value { return a.Freeze(image(a.Buffer(), a.Text(0))) })
}

func testTexts(test func(s, other string) bool) func(Args) Value {
	return func(a Args) Value {
		return Bool(!a.Values[0].IsNull() && !a.Values[1].IsNull() && test(a.Text(0), a.Text(1)))
	}
}

func pad(with func(dst []byte, s, filler string, length int) []byte) func(Args) Value {
	return mapText(func(s string, a Args) string {
		filler, missing := cmp.Or(a.TextOr(2, ""), " "), checkLength(max(a.Int(1)-row.Length(s), 0))
		padding := strings.Repeat(filler, missing/row.Length(filler)+1)
		return string(with(nil, s, padding[:max(row.Offset(padding, missing), 1)], a.Int(1)))
	})
}

// textPart gives the chars from start up to end, as far as the text has them. Negative positions count from its end.
func textPart(s string, start, end int) string {
	length := row.Length(s)
	at := func(n int) int {
		if n < 0 {
			n = max(n+length, 0)
		}
		return row.Offset(s, n)
	}
	return s[min(at(start), at(end)):at(end)]
}

func changeFirst(s string, image func(rune) rune) string {
	if r, size := utf8.DecodeRuneInString(s); size > 0 {
		return string(image(r)) + s[size:]
	}
	return s
}

func isEmptyText(a Args) Value { return Bool(a.TextOr(0, "") == "") }

func stringUtilsMembers() []Member {
	all := func(test func(rune) bool) func(Args) Value {
		return func(a Args) Value {
			return Bool(!a.Values[0].IsNull() && !strings.ContainsFunc(a.Text(0), func(r rune) bool { return !test(r) }))
		}
	}
	orElse := func(missing func(string) bool) func(Args) Value {
		return func(a Args) Value { return a.Values[Bool(missing(a.TextOr(0, ""))).bits] }
	}
	around := func(find func(s, separator string) int, after bool) func(Args) Value {
		return mapText(func(s string, a Args) string {
			at := find(s, a.Text(1))
			switch {
			case at < 0 && after:
				return ""
			case at < 0:
				return s
			case after:
				return s[at+len(a.Text(1)):]
			}
			return s[:at]
		})
	}
	strip := func(cut func(string, func(rune) bool) string) func(Args) Value {
		return mapText(func(s string, a Args) string {
			if a.Has(1) && !a.Values[1].IsNull() {
				return cut(s, func(r rune) bool { return strings.ContainsRune(a.Text(1), r) })
			}
			return cut(s, row.IsSpace)
		})
	}
	return []Member{
		{"static String EMPTY", Constant(Text(""))},
		{"static boolean isEmpty(CharSequence)", isEmptyText},
		{"static boolean isNotEmpty(CharSequence)", func(a Args) Value { return Bool(a.TextOr(0, "") != "") }},
		{"static boolean isBlank(CharSequence)", func(a Args) Value { return Bool(isBlank(a.TextOr(0, ""))) }},
		{"static boolean isNotBlank(CharSequence)", func(a Args) Value { return Bool(!isBlank(a.TextOr(0, ""))) }},
		{"static boolean isNumeric(CharSequence)", all(unicode.IsDigit)}, {"static boolean isAlpha(CharSequence)", all(unicode.IsLetter)},
		{"static boolean isAlphanumeric(CharSequence)", all(isLetterOrDigit)},
		{"static int length(CharSequence)", func(a Args) Value { return Int(row.Length(a.TextOr(0, ""))) }},
		{"static boolean equals(String, String)", func(a Args) Value { return Bool(Same(a.Values[0], a.Values[1])) }},
		{"static boolean equalsIgnoreCase(String, String)", func(a Args) Value {
			return Bool(Same(a.Values[0], a.Values[1]) || testTexts(strings.EqualFold)(a).Bool())
		}},
		{"static boolean contains(String, String|char)", testTexts(strings.Contains)},
		{"static boolean containsIgnoreCase(String, String)", testTexts(func(s, part string) bool {
			return strings.Contains(strings.ToUpper(s), strings.ToUpper(part))
		})},
		{"static boolean startsWith(String, String)", testTexts(strings.HasPrefix)},
		{"static boolean endsWith(String, String)", testTexts(strings.HasSuffix)},
		{"static int countMatches(String, String)", func(a Args) Value {
			return Int(strings.Count(a.TextOr(0, ""), a.TextOr(1, "")) * min(len(a.TextOr(1, "")), 1))
		}},
		{"static String defaultString(String)", func(a Args) Value { return Text(a.TextOr(0, "")) }},
		{"static String defaultString(String, String)", func(a Args) Value { return a.Values[Bool(a.Values[0].IsNull()).bits] }},
		{"static String defaultIfEmpty(String, String)", orElse(func(s string) bool { return s == "" })},
		{"static String defaultIfBlank(String, String)", orElse(isBlank)},
		{"static String trim(String)", mapText(func(s string, _ Args) string { return trim(s) })},
		{"static String trimToEmpty(String)", func(a Args) Value { return Text(trim(a.TextOr(0, ""))) }},
		{"static String trimToNull(String)", func(a Args) Value { return TextIf(trim(a.TextOr(0, "")), trim(a.TextOr(0, "")) != "") }},
		{"static String strip(String, String?)", strip(strings.TrimFunc)},
		{"static String stripStart(String, String)", strip(strings.TrimLeftFunc)},
		{"static String stripEnd(String, String)", strip(strings.TrimRightFunc)},
		{"static String upperCase(String)", mapWith(textfn.Upper)}, {"static String lowerCase(String)", mapWith(textfn.Lower)},
		{"static String capitalize(String)", mapText(func(s string, _ Args) string { return changeFirst(s, unicode.ToTitle) })},
		{"static String uncapitalize(String)", mapText(func(s string, _ Args) string { return changeFirst(s, unicode.ToLower) })},
		{"static String reverse(String)", mapText(func(s string, _ Args) string { return reverse(s) })},
		{"static String repeat(String, int)", nullFor(func(a Args) Value { return repeat(a.Text(0), max(a.Int(1), 0)) })},
		{"static String leftPad(String, int, String|char?)", pad(textfn.PadLeft)},
		{"static String rightPad(String, int, String|char?)", pad(textfn.PadRight)},
		{"static String left(String, int)", mapText(func(s string, a Args) string { return textPart(s, 0, max(a.Int(1), 0)) })},
		{"static String right(String, int)", mapText(func(s string, a Args) string { return textPart(s, max(row.Length(s)-a.Int(1), 0), len(s)) })},
		{"static String substring(String, int, int?)", mapText(func(s string, a Args) string { return textPart(s, a.Int(1), a.IntOr(2, len(s))) })},
		{"static String substringBefore(String, String)", around(strings.Index, false)},
		{"static String substringAfter(String, String)", around(strings.Index, true)},
		{"static String substringBeforeLast(String, String)", around(strings.LastIndex, false)},
		{"static String substringAfterLast(String, String)", around(strings.LastIndex, true)},
		{"static String substringBetween(String, String, String?)", nullFor(func(a Args) Value {
			_, rest, opened := strings.Cut(a.Text(0), a.Text(1))
			inner, _, closed := strings.Cut(rest, a.TextOr(2, a.Text(1)))
			return TextIf(inner, opened && closed)
		})},
		{"static String replace(String, String, String)", replacePlain},
		{"static String remove(String, String|char)", mapText(func(s string, a Args) string { return strings.ReplaceAll(s, a.TextOr(1, ""), "") })},
		{"static String removeStart(String, String)", mapText(func(s string, a Args) string { return strings.TrimPrefix(s, a.TextOr(1, "")) })},
		{"static String removeEnd(String, String)", mapText(func(s string, a Args) string { return strings.TrimSuffix(s, a.TextOr(1, "")) })},
		{"static String deleteWhitespace(String)", mapText(func(s string, _ Args) string { return strings.Join(strings.FieldsFunc(s, row.IsSpace), "") })},
		{"static String normalizeSpace(String)", mapText(func(s string, _ Args) string { return strings.Join(strings.FieldsFunc(s, row.IsSpace), " ") })},
		{"static String[] split(String, String|char?)", nullFor(func(a Args) Value { return splitAtAny(a.Text(0), a.TextOr(1, " \t\n\v\f\r")) })},
		{"static String join(Object[]|Iterable, String|char?)", nullFor(func(a Args) Value { return join(Elements(a.Values[0]), a.TextOr(1, ""), "") })},
	}
}

// stringUtils3Members are where version 3 differs.
func stringUtils3Members() []Member {
	members := stringUtilsMembers()
	for n, m := range members {
		if strings.Contains(m.Signature, " isNumeric(") || strings.Contains(m.Signature, " isAlpha") {
			members[n].Call = func(a Args) Value { return Bool(a.TextOr(0, "") != "" && m.Call(a).Bool()) }
		}
	}
	return members
}

func replacePlain(a Args) Value {
	if a.Values[0].IsNull() || a.TextOr(1, "") == "" || a.Values[2].IsNull() {
		return a.Values[0]
	}
	return replace(a)
}

func escapeUtilsMembers() []Member {
	return []Member{
		{"static String escapeHtml(String)", mapWith(textfn.EscapeHTML)}, {"static String escapeXml(String)", mapWith(textfn.EscapeXML)},
		{"static String unescapeHtml(String)", mapWith(textfn.UnescapeHTML)}, {"static String unescapeXml(String)", mapWith(textfn.UnescapeXML)},
		{"static String escapeSql(String)", mapWith(textfn.EscapeSQL)},
	}
}

func wordUtilsMembers() []Member {
	capitalize := func(s string) string {
		previous := ' '
		return strings.Map(func(r rune) rune {
			startsWord := row.IsSpace(previous)
			if previous = r; startsWord {
				return unicode.ToTitle(r)
			}
			return r
		}, s)
	}
	return []Member{
		{"static String capitalize(String)", mapText(func(s string, _ Args) string { return capitalize(s) })},
		{"static String capitalizeFully(String)", mapText(func(s string, _ Args) string { return capitalize(strings.ToLower(s)) })},
	}
}

func randomTextMembers() []Member {
	const digits, letters = "0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	of := func(alphabet string) func(Args) Value {
		return func(a Args) Value {
			text := make([]byte, checkLength(max(a.Int(0), 0)))
			for i := range text {
				text[i] = alphabet[rand.IntN(len(alphabet))]
			}
			return Text(string(text))
		}
	}
	return []Member{
		{"static String randomNumeric(int)", of(digits)}, {"static String randomAlphabetic(int)", of(letters)},
		{"static String randomAlphanumeric(int)", of(digits + letters)},
	}
}
