package xmldoc_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/internal/charset"
	_ "github.com/gooseneck/gooseneck/internal/fuzztest"
	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/internal/xmldoc"
)

func parse(text string) (xmldoc.Item, error) {
	document, err := new(xmldoc.Builder).Parse(xmldoc.NewScanner(strings.NewReader(text)))
	return xmldoc.Item{Node: document}, err
}

func written(i xmldoc.Item) string { return string(xmldoc.Writer{}.Append(nil, i)) }

func TestWellFormed(t *testing.T) {
	long := strings.Repeat("<é\r\n", 50_000)
	for text, want := range map[string]string{
		"\n<?xml version='1.0'?><a b = 'x\ty&#10;'>1\r\n&lt;&#x20ac;<c></c ></a>\n":                  "<a b=\"x y&#10;\">1\n&lt;€<c/></a>",
		`<!DOCTYPE a SYSTEM "none.dtd"><a><?go on?><![CDATA[<]]><!-- c --></a>`:                      `<a><?go on?><![CDATA[<]]><!-- c --></a>`,
		`<!DOCTYPE a [<!ENTITY x "1"><!-- ' --><!ENTITY y "<b c='&x;'>&x;</b>2">]><a>0&y;3</a>`:      `<a>0<b c="1">1</b>23</a>`,
		`<!DOCTYPE a [<!ATTLIST a b CDATA #IMPLIED c (x | y) "x" d CDATA #FIXED "1">]><a d="1"></a>`: `<a d="1" c="x"/>`,
		"<a><![CDATA[" + long + "]]></a>":                                                            "<a><![CDATA[" + strings.ReplaceAll(long, "\r", "") + "]]></a>",
	} {
		if document, err := parse(text); err != nil || written(document) != want {
			t.Errorf("%.80s: got %v, %v", text, document, err)
		}
	}
}

func TestFaults(t *testing.T) {
	laughs := `<!DOCTYPE a [<!ENTITY e0 "">`
	for n := range 12 {
		laughs += fmt.Sprintf(`<!ENTITY e%d "%s">`, n+1, strings.Repeat(fmt.Sprintf("&e%d;", n), 10))
	}
	for text, want := range map[string]string{
		"":                          "1: this is not well-formed XML: it has no element",
		"<a>\n<b></a>":              "2: this is not well-formed XML: there is </a where </b> should be",
		"<a>\n\nR&D</a>":            "3: this is not well-formed XML: the & of \"&D\"",
		"<a>\n&nbsp;</a>":           "&nbsp; is not declared",
		"<a/><b/>":                  "second root",
		"title\n<a/>":               "outside the root",
		"<a b='1' b='2'/>":          "twice",
		"<a b=1/>":                  "not in quotes",
		"<a>\ncaf\xe9</a>":          "2: byte 0xE9 is not UTF-8",
		"<a/>\x01":                  "U+0001",
		"<a>&#1;</a>":               "not a character",
		"<a><b>":                    "ends inside <b>",
		laughs + "]><a>&e12;</a>":   "expand to more than",
		laughs + "]><a b='&e12;'/>": "expand to more than",
		`<!DOCTYPE a [<!ENTITY e "&e;">]><a>&e;</a>`:              "nested more than 32",
		`<!DOCTYPE a [<!ENTITY e SYSTEM "other.txt">]><a>&e;</a>`: "never loaded",
		`<!DOCTYPE a [<!ENTITY e "</a>">]><a>&e;`:                 "closes no element",
		strings.Repeat("<a>", 1001):                               "nested more than 1000",
		"<a>" + strings.Repeat("<b/>\n", 90_000) + "</c>":         "90001: ",
	} {
		_, err := parse(text)
		if fault, ok := errors.AsType[*xmldoc.Error](err); !ok || !strings.Contains(fmt.Sprintf("%d: %v", fault.Line, err), want) {
			t.Errorf("%.60s: got %v, want %s", text, err, want)
		}
	}
}

func TestDecode(t *testing.T) {
	latin, _ := charset.Lookup("ISO-8859-1")
	for _, file := range []string{
		"<a>\xe9</a>", "\xef\xbb\xbf<a>é</a>", "<?xml version='1.0'?><a>é</a>", "<?xml version='1.0' encoding = \"Cp1252\"?><a>\xe9</a>",
		"\xff\xfe<\x00a\x00>\x00\xe9\x00<\x00/\x00a\x00>\x00",
	} {
		reader, err := xmldoc.Decode(strings.NewReader(file), latin)
		if err != nil {
			t.Fatal(err)
		}
		if text, err := io.ReadAll(reader); err != nil || !strings.HasSuffix(string(text), "<a>é</a>") {
			t.Errorf("%q gives %q, %v", file, text, err)
		}
	}
}

func compile(t rapid.TB, source string) *xmldoc.XPath {
	path, err := xmldoc.CompileXPath(source)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return path
}

func value(t rapid.TB, path *xmldoc.XPath, from xmldoc.Item) string {
	item, text, err := path.First(from)
	switch {
	case err != nil:
		t.Fatalf("%v", err)
	case text != nil:
		return *text
	case item.Node != nil:
		return written(item)
	}
	return "none"
}

func TestXPath(t *testing.T) {
	document, _ := parse(`<r xmlns:p="urn:p"><b n="1">x</b><b n="it's">y</b><p:c p:k="v"><p:d/></p:c></r>`)
	for source, want := range map[string]string{
		"/r/b[2]/@n": `n="it's"`, "r/*[local-name()='c']": `<p:c xmlns:p="urn:p" p:k="v"><p:d/></p:c>`, "r/c": "none",
		"//p:c/preceding-sibling::b/text()": "x", "count(r/@*) + 2": "2", "1 div 0": "Infinity", "r/b = 'y'": "true",
		"namespace-uri(//p:d)": "urn:p", "string(//b[@n=" + xmldoc.Literal("it's") + "])": "y", xmldoc.Literal(`'"`): `'"`,
	} {
		if got := value(t, compile(t, source), document); got != want {
			t.Errorf("%s gives %s, want %s", source, got, want)
		}
	}
}

func anyElement(t *rapid.T, depth int) string {
	name := rapid.SampledFrom([]string{"a", "b"}).Draw(t, "name")
	text := fmt.Sprintf("<%s n='%d'>", name, rapid.IntRange(1, 3).Draw(t, "n"))
	for range rapid.IntRange(0, min(depth, 1)*3).Draw(t, "children") {
		text += anyElement(t, depth-1) + rapid.SampledFrom([]string{"", " ", "t"}).Draw(t, "text")
	}
	return text + "</" + name + ">"
}

func TestRecordsGiveWhatTheWholeTreeDoes(t *testing.T) {
	steps := rapid.SliceOfN(rapid.SampledFrom(strings.Fields("/a /a /b /* //a /a[2] /b[@n='1'] /a[b] /*[name()='a'] /a[last()]")), 1, 3)
	fields := rapid.SampledFrom(strings.Fields(
		". @n a/@n b[2] ../@n ../../@n ../b .. count(../*) count(preceding::a) /a/b count(//b) .//b */a concat(../@n,a)"))
	rapid.Check(t, func(t *rapid.T) {
		text, source, field := anyElement(t, 3), strings.Join(steps.Draw(t, "loop"), ""), fields.Draw(t, "field")
		read := func(records xmldoc.Records, loop, field *xmldoc.XPath) (values []string) {
			visit := func(n *xmldoc.Node) error {
				items, err := loop.Select(nil, xmldoc.Item{Node: n})
				for _, item := range items {
					values = append(values, value(t, field, item))
				}
				return err
			}
			document, err := new(xmldoc.Builder).Stream(xmldoc.NewScanner(strings.NewReader(text)), records, visit)
			if err != nil || records.Names == nil && visit(document) != nil {
				t.Fatal(err)
			}
			return values
		}
		got := read(xmldoc.RecordsFor(source, []string{field}), compile(t, source), compile(t, field))
		// Brackets keep a path from being followed directly.
		if want := read(xmldoc.Records{}, compile(t, "("+source+")"), compile(t, "("+field+")")); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestUsualPathsStream(t *testing.T) {
	for _, c := range []struct{ loop, field, want string }{
		{"/a/b/c", "../../@id", "a/b/c"}, {"/a/b/c", "../d", "a/b"}, {"/a/b[@k='x/y']", "sum(c/d)", "a/b"},
		{"/*[name()='a']/*[name()='b']", "c[last()]", "a/b"}, {"//b/c", "d", "b"}, {"/a/b", "../c", ""},
	} {
		if got := strings.Join(xmldoc.RecordsFor(c.loop, []string{c.field}).Names, "/"); got != c.want {
			t.Errorf("%v: got %q", c, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e "<b>&#38;lt;</b>"><!ATTLIST b c CDATA "d">]><a x='&#9;'>&e;<![CDATA[&]]><!--c--><?p i?></a>`)
	f.Add("<a>\r\n<b c=\"&quot;\"/>]]&gt;é</a>")
	f.Fuzz(func(t *testing.T, text string) {
		document, err := parse(text)
		if err != nil {
			return
		}
		once := written(document)
		again, err := parse(once)
		if err != nil || string(again.AppendText(nil)) != string(document.AppendText(nil)) {
			t.Fatalf("%q does not read back: %v", once, err)
		}
		// encoding/xml knows fewer names, and no entities.
		var other struct {
			Text string `xml:",chardata"`
		}
		var own string
		for n := document.Node.Root().First; n != nil; n = n.Next {
			if n.Kind == xmldoc.Text || n.Kind == xmldoc.CData {
				own += n.Text
			}
		}
		if !strings.Contains(text, "<!DOCTYPE") && xml.Unmarshal([]byte(text), &other) == nil && other.Text != own {
			t.Fatalf("the text is %q, and %q to encoding/xml", own, other.Text)
		}
	})
}
