package steptest

import (
	"encoding/xml"
	"strings"
)

// Tags spells settings shortly: "a=1|b=x<y" gives <a>1</a><b>x&lt;y</b>.
func Tags(pairs string) string {
	var out strings.Builder
	for pair := range strings.SplitSeq(pairs, "|") {
		name, value, _ := strings.Cut(pair, "=")
		out.WriteString("<" + name + ">")
		_ = xml.EscapeText(&out, []byte(value)) // a strings.Builder never fails
		out.WriteString("</" + name + ">")
	}
	return out.String()
}

// Items gives one element of a name for each item, which is spelt as for [Tags].
func Items(name string, items ...string) string {
	var out strings.Builder
	for _, item := range items {
		out.WriteString("<" + name + ">" + Tags(item) + "</" + name + ">")
	}
	return out.String()
}

// Fields gives the usual list, <fields> with a <field> for each item.
func Fields(items ...string) string { return "<fields>" + Items("field", items...) + "</fields>" }
