package script_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
	_ "github.com/gooseneck/gooseneck/pkg/steps/script"
)

func regexSettings(pattern, tags string, groups ...string) string {
	return "<script><![CDATA[" + pattern + "]]></script>" + steptest.Tags("matcher=s|"+tags) + steptest.Fields(groups...)
}

func TestRegexEvalFlags(t *testing.T) {
	for _, c := range []struct{ flag, pattern, text string }{
		{"caseinsensitive", "abc", "aBc"},
		{"unicode", "(?i)été", "ÉTÉ"},
		{"comment", "a b # two", "ab"},
		{"dotall", "a.b", `"a\nb"`},
		{"multiline", `a$\s^b`, `"a\nb"`},
		{"unix", "a.b", `"a\rb"`},
		{"canoneq", "é", `"e\u0301"`},
		{"usevar", "a|${B}", "b"},
	} {
		for _, set := range []string{"Y", "N"} {
			if c.flag == "usevar" && set == "N" {
				c.pattern = `\Q${B}\E`
			}
			steptest.Run(t, steptest.Case{
				Name: c.flag + set, Type: "RegexEval", Vars: map[string]string{"B": "b"},
				Settings: regexSettings(c.pattern, "resultfieldname=ok|"+c.flag+"="+set),
				Input:    steptest.Table("s\n" + c.text),
				Want:     steptest.Table("s | ok:Boolean\n" + c.text + " | " + set),
			})
		}
	}
}

func TestRegexEval(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "typed groups, defaults and nulls", Type: "RegexEval",
		Settings: regexSettings(`(.*):(\d+)?(x)?(y)?`, "resultfieldname=ok|allowcapturegroups=Y",
			"name=key|nullif=none|trimtype=both", "name=n|type=Integer|ifnull=7", "name=", "name=y"),
		Input: "s\n\" a :12xy\"\nNONE:\nother\nnull",
		Want: `s | ok:Boolean | key | n:Integer | y
			" a :12xy" | Y | a    | 12   | y
			NONE:      | Y | ""   | 7    | null
			other      | N | null | 7    | null
			null       | N | null | null | null`,
	}, steptest.Case{
		Name: "a replaced field stays where nothing matches", Type: "RegexEval",
		Settings: regexSettings(`#(\w+)`, "resultfieldname=ok|allowcapturegroups=Y|replacefields=Y", "name=s"),
		Input:    "s | ok\n#a | x\nb | x",
		Want:     "s | ok:Boolean\na | Y\nb | N",
	}, steptest.Case{
		Name: "a group that does not convert", Type: "RegexEval",
		Settings: regexSettings(`(.*)`, "allowcapturegroups=Y", "name=n|type=Integer"),
		Input:    "s\n1\nx",
		Want:     "s | n:Integer\n1 | 1",
		Rejected: "s | field | code\nx | n | REGEX001",
	}, steptest.Case{
		Name: "too few fields", Type: "RegexEval", Input: "s",
		Settings: regexSettings(`(a)(b)`, "allowcapturegroups=Y", "name=a"),
		WantErr:  "the expression has 2 groups, and 1 fields are listed",
	}, steptest.Case{
		Name: "bad expression", Type: "RegexEval", Input: "s",
		Settings: regexSettings(`(a`, "resultfieldname=ok"),
		WantErr:  `regular expression "(a"`,
	})
}
