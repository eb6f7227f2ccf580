package faults_test

import (
	"fmt"
	"strings"
	"testing"
)

func matches(text, pattern string) string {
	return onText(text, "RegexEval", tags("matcher=s|resultfieldname=r"), in("script", "<![CDATA[", pattern, "]]>"))
}

// javaClass runs statements once, in a class with some more members.
func javaClass(statements, members string) string {
	return onText("x", "UserDefinedJavaClass", in("definitions", in("definition", in("class_source", "<![CDATA[",
		"public boolean processRow(StepMetaInterface m, StepDataInterface d) { "+statements+" return false; } "+members, "]]>"))))
}

func wrapped(times int, before, middle, after string) string {
	return strings.Repeat(before, times) + middle + strings.Repeat(after, times)
}

// TestEdgesOfScripts runs each case at the greatest size that it may have, and one past that.
func TestEdgesOfScripts(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		most int
		xml  func(n int) string
		want string
	}{
		"groups of a pattern":   {200, func(n int) string { return matches("x", wrapped(n, "(", "x", ")")) }, "nested more than 200"},
		"classes of a pattern":  {200, func(n int) string { return matches("x", wrapped(n, "[", "x", " ]")) }, "nested more than 200"},
		"brackets of a script":  {4_998, func(n int) string { return script("var v = " + wrapped(n, "[", "1", " ]")) }, "limit of 10000"},
		"operators of a script": {19_996, func(n int) string { return script("var v = s" + strings.Repeat("+1", n)) }, "limit of 20000"},
		"calls of a script": {
			9_999, func(n int) string { return script(fmt.Sprintf("function f(n) { return n && 1 + f(n - 1) } f(%d)", n)) }, "limit of 10000",
		},
		"rpad":              {65_536, func(n int) string { return script(fmt.Sprintf("rpad(s, ' ', %d)", n)) }, "limit of 65536"},
		"fillString":        {65_536, func(n int) string { return script(fmt.Sprintf("fillString(s, %d)", n)) }, "limit of 65536"},
		"brackets in Java":  {999, func(n int) string { return java(wrapped(n, "(", "s", ")")) }, "nested more than 1000"},
		"operators in Java": {999, func(n int) string { return java("s" + strings.Repeat("+s", n)) }, "nested more than 1000"},
		"calls in Java": {
			1_998, func(n int) string {
				return javaClass(fmt.Sprintf("f(%d);", n), "void f(int n) { if (n > 0) f(n - 1); }")
			}, "more than 2000 deep",
		},
		"bytes in Java":         {256 << 20, func(n int) string { return java(fmt.Sprintf(`"" + new byte[%d].length`, n)) }, "OutOfMemoryError"},
		"nesting of a formula":  {499, func(n int) string { return formula(wrapped(n, "UPPER(", "[s]", ")")) }, "more than 500 deep"},
		"chain of a formula":    {49_996, func(n int) string { return formula("LEN([s])" + strings.Repeat("+1", n)) }, "100000 bytes"},
		"operations of formula": {17, func(n int) string { return formula(wrapped(n, "IFNA(", "[s]", `;"a")`)) }, "too many operations"},
	} {
		t.Run(name, func(t *testing.T) {
			p := cappedProject(t, 3072, 60)
			p.run(c.xml(c.most)).succeeds()
			p.run(c.xml(c.most + 1)).fails(c.want)
		})
	}
}

func TestRefusedPatterns(t *testing.T) {
	p := cappedProject(t, 3072, 60)
	for _, pattern := range []string{`\X`, `\N{DIGIT ONE}`, `\b{g}`, `(?c)x`, `\p{InTibetan}`} {
		p.run(matches("x", pattern)).fails("regular expression")
	}
	p.run(matches(strings.Repeat("ab", 2<<20), `(?=a)(?:a|bb?)*c`)).fails("ran out of time or memory")
}
