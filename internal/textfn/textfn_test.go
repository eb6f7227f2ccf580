package textfn_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/internal/textfn"
)

func TestFunctions(t *testing.T) {
	left := func(filler string, n int) textfn.Func {
		return func(dst []byte, s string) []byte { return textfn.PadLeft(dst, s, filler, n) }
	}
	right := func(filler string, n int) textfn.Func {
		return func(dst []byte, s string) []byte { return textfn.PadRight(dst, s, filler, n) }
	}
	for _, c := range []struct {
		f        textfn.Func
		in, want string
	}{
		{textfn.Upper, "`az{ große ﬁrma 東京\xff", "`AZ{ GROSSE FIRMA 東京\xff"},
		{textfn.Lower, "@AZ[ ABCDÉ\xff", "@az[ abcdé\xff"},
		{textfn.Lower, "A ΟΔΟΣ", "a οδος"},
		{textfn.InitCap, "o'NEIL-éRIC a_B 1ST", "O'Neil-Éric A_b 1st"},
		{textfn.DigitsOnly, "a1é٣-2", "1٣2"},
		{textfn.RemoveDigits, "a1é٣-2", "aé-"},
		{textfn.RemoveCR, "a\r\nb", "a\nb"},
		{textfn.RemoveLF, "a\r\nb", "a\rb"},
		{textfn.RemoveCRLF, "\na\r\nb\r", "ab"},
		{textfn.RemoveTab, "a\t b", "a b"},
		{textfn.RemoveSpace, "a\t b", "a\tb"},
		{left("0", 3), "é", "00é"},
		{left("äbc", 6), "x", "bcäbcx"},
		{right("äbc", 6), "x", "xäbcäb"},
		{right("-", 2), "long", "long"},
		{left("", 9), "x", "x"},
		{textfn.EscapeSQL, "it's", "it''s"},
		{textfn.CDATA, "a]]>b", "<![CDATA[a]]]]><![CDATA[>b]]>"},
		{textfn.EscapeXML, `<a b="c">'é😀&`, "&lt;a b=&quot;c&quot;&gt;&apos;&#233;&#128512;&amp;"},
		{textfn.EscapeHTML, "'é€ő<", "'&eacute;&euro;&#337;&lt;"},
		{textfn.UnescapeXML, "&&apos;&eacute;&#x41;&#55357;&#56832;&#55357;&#;&", "&'&eacute;A😀&#55357;&#;&"},
		{textfn.UnescapeHTML, "&apos;&eacute;&amp;amp;", "&apos;é&amp;"},
	} {
		if got := string(c.f([]byte("Kept "), c.in)); got != "Kept "+c.want {
			t.Errorf("%q gave %q, want %q", c.in, got, c.want)
		}
	}
}

func TestCaseOfEveryLetter(t *testing.T) {
	upper, lower := cases.Upper(language.Und), cases.Lower(language.Und)
	for r := range rune(0x20000) {
		if s := strings.Repeat(string(r), 9); unicode.IsGraphic(r) {
			if string(textfn.Upper(nil, s)) != upper.String(s) || string(textfn.Lower(nil, s)) != lower.String(s) {
				t.Errorf("%U gave %q and %q", r, textfn.Upper(nil, s), textfn.Lower(nil, s))
			}
		}
	}
}

func TestEscapesReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.String().Draw(t, "text")
		xml, html := textfn.EscapeXML(nil, s), textfn.EscapeHTML(nil, s)
		if string(textfn.UnescapeXML(nil, string(xml))) != s || string(textfn.UnescapeHTML(nil, string(html))) != s {
			t.Fatalf("%q or %q does not read back", xml, html)
		}
	})
}

func FuzzUnescape(f *testing.F) {
	f.Add("&#55357;&#x1F600;&eacute;&")
	f.Fuzz(func(t *testing.T, s string) {
		if got := textfn.UnescapeHTML(nil, s); len(got) > len(s) || utf8.ValidString(s) && !utf8.Valid(got) {
			t.Fatalf("%q gave %q", s, got)
		}
	})
}
