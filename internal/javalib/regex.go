package javalib

import (
	"strings"

	"github.com/gooseneck/gooseneck/internal/javaregex"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// regexp compiles a pattern with the flags as Java numbers them.
func (e *Env) regexp(pattern string, javaFlags int) *javaregex.Regexp {
	var flags javaregex.Flags
	for bit := 0; javaFlags>>bit > 0 && bit < 9; bit++ {
		flags |= javaregex.Flags(javaFlags>>bit&1) * [...]javaregex.Flags{
			javaregex.UnixLines, javaregex.IgnoreCase, javaregex.Comments, javaregex.Multiline, javaregex.Literal,
			javaregex.DotAll, javaregex.UnicodeCase, 0, javaregex.UnicodeClasses,
		}[bit]
	}
	re, err := e.compiled.Regexp(pattern, flags)
	throwAs("PatternSyntaxException", err)
	return re
}

func (e *Env) replaced(buffer []byte, err error) Value {
	throwAs("IllegalArgumentException", err)
	return e.Freeze(buffer)
}

func (e *Env) split(re *javaregex.Regexp, s string, limit int) Value {
	e.parts = must(re.Split(e.parts[:0], s, limit))
	return Texts(e.parts)
}

type pattern struct{ *javaregex.Regexp }

func (*pattern) JavaClass() string { return "Pattern" }

func patternMembers() []Member {
	self := func(a Args) *javaregex.Regexp { return To[*pattern](a.Values[0]).Regexp }
	members := []Member{
		{"static This compile(String, int?)", func(a Args) Value { return Ref(&pattern{a.regexp(a.Text(0), a.IntOr(1, 0))}) }},
		{"static boolean matches(String, CharSequence)", func(a Args) Value { return Bool(must(a.regexp(a.Text(0), 0).Matches(a.Text(1)))) }},
		{"static String quote(String)", func(a Args) Value { return Text(javaregex.Quote(a.Text(0))) }},
		{"Matcher matcher(CharSequence)", func(a Args) Value { return Ref(&matcher{re: self(a), text: a.Text(1)}) }},
		{"String[] split(CharSequence, int?)", func(a Args) Value { return a.split(self(a), a.Text(1), a.IntOr(2, 0)) }},
		{"String pattern()", valueOf},
		{"static int UNICODE_CHARACTER_CLASS", Constant(Int(256))},
	}
	for bit, name := range strings.Fields("UNIX_LINES CASE_INSENSITIVE COMMENTS MULTILINE LITERAL DOTALL UNICODE_CASE") {
		members = append(members, Member{"static int " + name, Constant(Int(1 << bit))})
	}
	return members
}

type matcher struct {
	re       *javaregex.Regexp
	text     string
	groups   []int // of the current match; empty when there is none
	found    []int // the groups of the first matches, in a number that doubles
	next     int   // where the next match starts in found
	appended int   // the byte up to which appendReplacement has copied
}

func (*matcher) JavaClass() string { return "Matcher" }

func (m *matcher) find() bool {
	width := 2 * (m.re.NumGroups() + 1)
	if m.next == len(m.found) {
		m.found = must(m.re.FindGroups(nil, m.text, 2*len(m.found)/width+1))
	}
	m.groups = m.found[m.next:min(m.next+width, len(m.found))]
	m.next += len(m.groups)
	return len(m.groups) > 0
}

// span gives the bytes of a group, by its number or name.
func (m *matcher) span(group Value) (start, end int) {
	n := int(group.bits)
	if group.Kind() == KindString {
		n = m.re.GroupIndex(group.Text())
	}
	if len(m.groups) == 0 {
		Throw("IllegalStateException", "No match found")
	}
	if n < 0 || n > m.re.NumGroups() {
		Throw("IndexOutOfBoundsException", "No group %s", group)
	}
	return m.groups[2*n], m.groups[2*n+1]
}

func (m *matcher) group(group Value) Value {
	if start, end := m.span(group); start >= 0 {
		return Text(m.text[start:end])
	}
	return Value{}
}

func (m *matcher) appendReplacement(to *builder, replacement string) {
	start, end := m.span(Int(0))
	to.append(Text(m.text[min(m.appended, start):start]))
	m.appended = end
	text, err := m.re.Expand(nil, m.text, replacement, m.groups)
	throwAs("IllegalArgumentException", err)
	to.append(Text(row.Freeze(text)))
}

func matcherMembers() []Member {
	self := func(a Args) *matcher { return To[*matcher](a.Values[0]) }
	group := func(a Args) Value {
		if a.Has(1) {
			return a.Values[1]
		}
		return Int(0)
	}
	position := func(a Args, at int) Value {
		if at < 0 {
			return Int(-1)
		}
		return Int(row.Length(self(a).text[:at]))
	}
	reset := func(a Args) Value {
		*self(a) = matcher{re: self(a).re, text: a.TextOr(1, self(a).text)}
		return a.Values[0]
	}
	return []Member{
		{"static String quoteReplacement(String)", func(a Args) Value { return Text(javaregex.QuoteReplacement(a.Text(0))) }},
		{"boolean find()", func(a Args) Value { return Bool(self(a).find()) }},
		{"boolean matches()", func(a Args) Value {
			self(a).groups = must(self(a).re.MatchGroups(nil, self(a).text))
			return Bool(len(self(a).groups) > 0)
		}},
		{"boolean lookingAt()", func(a Args) Value { return Bool(To[*matcher](reset(a)).find() && self(a).groups[0] == 0) }},
		{"This reset(CharSequence?)", reset},
		{"int groupCount()", func(a Args) Value { return Int(self(a).re.NumGroups()) }},
		{"String group(int|String?)", func(a Args) Value { return self(a).group(group(a)) }},
		{"int start(int|String?)", func(a Args) Value { return position(a, min(self(a).span(group(a)))) }},
		{"int end(int|String?)", func(a Args) Value { return position(a, max(self(a).span(group(a)))) }},
		{"String replaceAll(String)", func(a Args) Value { return a.replaced(self(a).re.ReplaceAll(a.Buffer(), self(a).text, a.Text(1))) }},
		{"String replaceFirst(String)", func(a Args) Value { return a.replaced(self(a).re.ReplaceFirst(a.Buffer(), self(a).text, a.Text(1))) }},
		{"This appendReplacement(StringBuffer|StringBuilder, String)", func(a Args) Value {
			self(a).appendReplacement(To[*builder](a.Values[1]), a.Text(2))
			return a.Values[0]
		}},
		{"StringBuffer appendTail(StringBuffer)", func(a Args) Value {
			To[*builder](a.Values[1]).append(Text(self(a).text[self(a).appended:]))
			return a.Values[1]
		}},
	}
}
