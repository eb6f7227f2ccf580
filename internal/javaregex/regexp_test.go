package javaregex_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/javaregex"
)

func compile(t testing.TB, pattern string, flags javaregex.Flags) *javaregex.Regexp {
	re, err := javaregex.Compile(pattern, flags)
	if err != nil {
		t.Fatal(err)
	}
	return re
}

func TestReplaceAll(t *testing.T) {
	for _, c := range []struct {
		pattern                 string
		flags                   javaregex.Flags
		text, replacement, want string
	}{
		{`^SKU-0*`, javaregex.IgnoreCase, "sku-0070", "", "70"},
		{`é`, javaregex.IgnoreCase, "éÉ", "e", "eÉ"},
		{`é`, javaregex.IgnoreCase | javaregex.UnicodeCase, "éÉ", "e", "ee"},
		{`a.\E`, javaregex.Literal, `ab\Ea.\E`, "-", `ab\E-`},
		{`a*`, 0, "baaé", "-", "-b--é-"},
		{`(?<y>\d{4})-(\d\d)`, 0, "2024-02", `$2/${y}\$$10`, "02/2024$20240"},
		{`(a)|b`, 0, "ab", "[$1]", "[a][]"},
		{`$`, 0, "a\r\n", "!", "a!\r\n!"},
		{`^`, javaregex.Multiline, "a\r\nb\n", ">", ">a\r\n>b\n"},
		{`.`, 0, "a\rb", "x", "x\rx"},
		{`(?s).`, 0, "a\rb", "x", "xxx"},
		{`\w`, 0, "aé", "x", "xé"},
		{`\w`, javaregex.UnicodeClasses, "aé", "x", "xx"},
		{`\bcaf\b`, 0, "café caf", "x", "café x"},
		{`[a-z&&[^aeiou]]`, 0, "goose", "_", "_oo_e"},
		{`\p{InCombiningDiacriticalMarks}+|\h`, 0, "e\u0301\u00a0", "", "e"},
		{`\p{Punct}|\P{IsLatin}`, 0, "a!я", "", "a"},
		{"a b # comment\n c", javaregex.Comments, "abc", "x", "x"},
		{`\x41\u00e9\0101\uD83D\uDE00\cI`, 0, "AéA😀\t", "x", "x"},
		{`(?<=\d)(?=(\d{3})+$)`, 0, "1234567", ",", "1,234,567"},
		{`(é)\1`, 0, "aééb", "$1", "aéb"},
		{`a++a`, 0, "aaa", "x", "aaa"},
		{`(ab)+`, 0, "ababc", "$1", "abc"},
		{`\G0`, 0, "00100", " ", "  100"},
		{`x`, 0, "abc", "$", "abc"},
	} {
		got, err := compile(t, c.pattern, c.flags).ReplaceAll([]byte("="), c.text, c.replacement)
		if err != nil || string(got) != "="+c.want {
			t.Errorf("%s on %q gives %q, %v, want %q", c.pattern, c.text, got[1:], err, c.want)
		}
	}
}

func TestReplaceFirstWithQuotedTexts(t *testing.T) {
	got, err := compile(t, javaregex.Quote("(a)"), 0).ReplaceFirst(nil, "(a)(a)", javaregex.QuoteReplacement(`$1\`))
	if want := `$1\(a)`; err != nil || string(got) != want {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}

func TestWholeMatchAndSearchDiffer(t *testing.T) {
	re := compile(t, `(?<first>a|ab)(c)?`, 0)
	if got, _ := re.MatchGroups(nil, "ab"); !slices.Equal(got, []int{0, 2, 0, 2, -1, -1}) {
		t.Errorf("MatchGroups gives %v", got)
	}
	if got, _ := re.FindGroups(nil, "abac", -1); !slices.Equal(got, []int{0, 1, 0, 1, -1, -1, 2, 4, 2, 3, 3, 4}) {
		t.Errorf("FindGroups gives %v", got)
	}
	whole, _ := re.Matches("xa")
	part, _ := re.Contains("xa")
	if whole || !part || re.NumGroups() != 2 || re.GroupIndex("first") != 1 || re.GroupIndex("") != -1 {
		t.Errorf("Matches gives %v and Contains %v, with %d groups", whole, part, re.NumGroups())
	}
}

func TestSplit(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		limit         int
		want          []string
	}{
		{",", ",a,,b,,", 0, []string{"", "a", "", "b"}}, {",", "a,,", -1, []string{"a", "", ""}},
		{",", "a,b,c", 2, []string{"a", "b,c"}}, {",", "", 0, []string{""}}, {",", ",", 0, nil},
		{"", "aé", 0, []string{"a", "é"}},
	} {
		if got, err := compile(t, c.pattern, 0).Split(nil, c.text, c.limit); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%v gives %q, %v", c, got, err)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for pattern, want := range map[string]string{
		"*.csv": "nothing to repeat", "(a": "not closed", "a)": "closes nothing", "[a": "not closed",
		"${x}": "starts no count", `C:\Users`: `the escape \U`, "[z-a]": "backward range", `\p{Foo}`: `\p{Foo}`,
		"(?<a>)(?<a>)": "two groups", strings.Repeat("(", 1000): "nested more than",
	} {
		if _, err := javaregex.Compile(pattern, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", pattern, err, want)
		}
	}
	for replacement, want := range map[string]string{
		"$": "names no group", "$1": "group 1", "${x}": `group "x"`, `\`: "ends in a backslash",
	} {
		_, err := compile(t, "a", 0).ReplaceAll(nil, "a", replacement)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", replacement, err, want)
		}
	}
}

func TestSimplePatternsCostNoAllocation(t *testing.T) {
	re, buf := compile(t, `(\d+)-(\w+)$`, 0), make([]byte, 0, 64)
	if n := testing.AllocsPerRun(10, func() { _, _ = re.ReplaceAll(buf, "no 12-ab", "$2$1") }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkReplaceAll(b *testing.B) {
	for _, c := range []struct{ name, pattern, text, replacement string }{
		{"prefix", `^SKU-0*`, "SKU-0004711", ""},
		{"literal", `Street`, "221 Baker Street, London", "St"},
		{"blanks", `\s+`, "221  Baker Street,   London", " "},
		{"groups", `^(.+)@(.+)$`, "someone@example.com", "$2"},
		{"repeated group", `(\d+\.)+`, "host 10.20.30.40", ""},
	} {
		re, buf := compile(b, c.pattern, javaregex.IgnoreCase), make([]byte, 0, 64)
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				_, _ = re.ReplaceAll(buf, c.text, c.replacement)
			}
		})
	}
}
