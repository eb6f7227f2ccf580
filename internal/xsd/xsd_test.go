package xsd

import (
	"cmp"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/fuzztest"
	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/pkg/files"
)

// load reads schemas, named 0.xsd and on. Each is given as the attributes of its root, a ">" and its content.
func load(folder string, schemas ...string) (*Validator, error) {
	for n, text := range schemas {
		text = `<schema xmlns="` + schemaSpace + `" xmlns:t="urn:t" ` + text + `</schema>`
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(n, ".xsd")), []byte(text), 0o600); err != nil {
			return nil, err
		}
	}
	system := files.System{WorkingDir: folder}
	path, err := system.Resolve("0.xsd")
	if err != nil {
		return nil, err
	}
	schema, err := Load(system, path)
	return &Validator{Schema: func([]string) (*Schema, error) { return schema, nil }}, err
}

// judge requires of each document, the content of <t:r>, a fault that has the given text, or none for no text.
func judge(t *testing.T, documents map[string]string, schemas ...string) {
	t.Helper()
	schemas[0] = `targetNamespace="urn:t">` + schemas[0]
	v, err := load(t.TempDir(), schemas...)
	if err != nil {
		t.Fatal(err)
	}
	for content, want := range documents {
		fault, err := v.Text(t.Context(), `<t:r xmlns:t="urn:t" xmlns:i="`+instanceSpace+`">`+content+`</t:r>`)
		if err != nil || (fault == nil) != (want == "") || fault != nil && !strings.Contains(fmt.Sprintf("line %d: %v", fault.Line, fault.Err), want) {
			t.Errorf("%s: got %v and %v, want %q", content, fault, err, want)
		}
	}
}

func TestValues(t *testing.T) {
	for _, c := range [][4]string{ // a base, facets, valid texts and invalid ones
		{"boolean", "", "true| 0 ", "TRUE|"},
		{"decimal", `<totalDigits value="4"/><fractionDigits value="2"/>`, "012.340|-.5|+1.", "1.234|12345|1e2|.|1,5"},
		{"unsignedByte", `<maxExclusive value="200"/>`, "0|+199", "-1|200|256|1.0"},
		{"double", `<minInclusive value="0"/>`, "1E3|INF|-0", "-1e-9|NaN|inf|0x1p2|1e"},
		{"date", `<minExclusive value="2024-01-01"/>`, "2024-02-29|2024-01-03Z|12024-01-01-14:00", "2025-02-29|2024-01-01|2024-01-01-05:00|2024-3-01|2024-03-01+14:01"},
		{"dateTime", `<enumeration value="2024-01-02T00:00:00Z"/>`, "2024-01-01T24:00:00Z|2024-01-02T01:00:00.0+01:00", "2024-01-02T00:00:00|2024-01-02 00:00:00Z"},
		{"gMonthDay", "", "--02-29", "--02-30|--00-01"},
		{"duration", `<maxInclusive value="P1D"/>`, "PT24H|-P1Y|PT0.5S", "P1DT1S|P|P1DT|PT1D"},
		{"token", `<length value="3"/>`, " a  é ", "ab|abcd"},
		{"base64Binary", `<maxLength value="2"/>`, "YW I=|", "YWJj|YWI"},
		{"NMTOKENS", `<maxLength value="2"/>`, "1 a-b", "|a b c|a,b"},
		{"QName", "", "t:a|a", "u:a|:a|"},
		{"language", "", "en-GB|de-1996", "1a|en-"},
		{"string", `<pattern value="[a-z-[aeiou]]+\$?"/><pattern value="^\d\i"/>`, "xyz$|^٣é", "xa|1a|^11| xyz"},
	} {
		documents := map[string]string{}
		for n, want := range []string{"", "<r>"} {
			for text := range strings.SplitSeq(c[2+n], "|") {
				documents[html.EscapeString(text)] = want
			}
		}
		judge(t, documents, `<element name="r"><simpleType><restriction base="`+c[0]+`">`+c[1]+`</restriction></simpleType></element>`)
	}
}

const shop = `<element name="r"><complexType><choice minOccurs="0" maxOccurs="unbounded">
		<element name="item" type="t:item" nillable="true"/>
		<element ref="t:note"/>
		<element name="set"><complexType><all><element name="a"/><element name="b" minOccurs="0"/></all></complexType></element>
		<element name="price"><complexType><simpleContent><extension base="t:amount">
			<attribute name="unit" type="int" fixed="1"/><attribute name="of" type="int"/><attribute name="id" type="ID"/><attribute name="see" type="IDREFS"/>
		</extension></simpleContent></complexType></element>
		<any namespace="urn:other" processContents="skip"/>
	</choice></complexType>
	<unique name="code"><selector xpath=".//item"/><field xpath="@code"/></unique>
	<keyref name="priced" refer="t:code"><selector xpath="price"/><field xpath="@of"/></keyref></element>
	<simpleType name="amount"><union memberTypes="decimal"><simpleType><restriction base="token"><enumeration value="free"/></restriction></simpleType></union></simpleType>
	<complexType name="item"><sequence><element name="n" type="int" default="1"/></sequence><attribute name="code" type="int" use="required"/></complexType>
	<complexType name="gift"><complexContent><extension base="t:item"><sequence><element name="to"/></sequence></extension></complexContent></complexType>
	<element name="note" type="string" abstract="true"/><element name="remark" substitutionGroup="t:note"/>`

func TestStructures(t *testing.T) {
	judge(t, map[string]string{
		`<item code="1"><n/></item> <price of="01" unit="+1">free</price>`: "",
		`<item code="1"/>`:                                      "<item>: it ends too soon: it expects <n>",
		"\n" + `<item code="1"><n/><to/></item>`:                "line 2: <to>: it is out of place: <item> expects no more elements",
		`<item code="1" i:type="t:gift"><n/><to/></item>`:       "",
		`<item code="1" i:type="t:amount">1</item>`:             "may not stand for",
		`<item code="1" i:nil="true"/>`:                         "",
		`<item code="1" i:nil="true"><n/></item>`:               "which is nil",
		`<item><n/></item>`:                                     "the attribute code is missing",
		`<item code="1" colour="red"><n/></item>`:               "attribute colour: it is not allowed",
		`<item code="1"><n/></item><item code="01"><n/></item>`: `the unique code has the value "01" twice`,
		"<price of='2'>1</price>\n":                             `line 1: the key code has no value "2"`,
		`<price unit="2">1</price>`:                             "not the fixed value",
		`<price>dear</price>`:                                   "none of the types in its union",
		`<price see="a">1</price><price id="a">1</price>`:       "",
		`<price id="a" see="a b">1</price>`:                     `no element has the ID "b"`,
		`<price id="a">1</price><price id="a">1</price>`:        "used twice",
		`<t:remark>x</t:remark>`:                                "",
		`<t:note/>`:                                             "abstract",
		`<set><b/><a/></set>`:                                   "",
		`<set><b/></set>`:                                       "it expects <a>",
		`<set><a/><a/></set>`:                                   "out of place",
		`<x xmlns="urn:other" y="1"><z/>text</x>`:               "",
		`text`:  "may hold no text",
		`<set>`: "line 1",
	}, shop)
}

func TestSchemasInSeveralFiles(t *testing.T) {
	judge(t, map[string]string{`<a>1</a><b/><o:c xmlns:o="urn:o" xml:lang="en"/>`: "", `<a>x</a>`: "no valid decimal", `<a>1</a>`: "expects <b>"},
		`<import namespace="urn:o" schemaLocation="2.xsd"/><import namespace="urn:unused" schemaLocation="none.xsd"/>
		<redefine schemaLocation="1.xsd"><complexType name="r"><complexContent><extension base="t:r">
			<sequence><element name="b"/><element xmlns:o="urn:o" ref="o:c"/></sequence>
		</extension></complexContent></complexType></redefine><element name="r" type="t:r"/>`,
		`><complexType name="r"><sequence><element name="a" type="int"/></sequence></complexType>`,
		`targetNamespace="urn:o"><import namespace="urn:t" schemaLocation="0.xsd"/>
		<element name="c"><complexType><attribute ref="xml:lang"/></complexType></element>`)
}

func TestBrokenSchemas(t *testing.T) {
	for schema, want := range map[string]string{
		`<include schemaLocation="none.xsd"/><element name="r" type="t:x"/>`:                                                "is not defined, perhaps because",
		`<simpleType name="x"><restriction base="t:x"/></simpleType>`:                                                       "defined by itself",
		`<group name="g"><choice><group ref="t:g"/></choice></group><complexType name="x"><group ref="t:g"/></complexType>`: "defined by itself",
		`<complexType name="x"><assert test="1"/></complexType>`:                                                            "1.0 has no <assert>",
		`<element name="r"/><element name="r"/>`:                                                                            "defined twice",
		`<simpleType name="x"><restriction base="string"><pattern value="("/></restriction></simpleType>`:                   `the pattern "("`,
	} {
		if _, err := load(t.TempDir(), `targetNamespace="urn:t">`+schema); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", schema, err, want)
		}
	}
}

// drawModel gives a content model, and the regular expression that means the same.
func drawModel(t *rapid.T, depth int) (model, pattern string) {
	least := rapid.IntRange(0, 2).Draw(t, "least")
	most := rapid.SampledFrom([]string{fmt.Sprint(least + 1), fmt.Sprint(max(least, 1)), ""}).Draw(t, "most")
	occurs, times := fmt.Sprintf(` minOccurs="%d" maxOccurs="%s"`, least, cmp.Or(most, "unbounded")), fmt.Sprintf("{%d,%s}", least, most)
	kind := rapid.SampledFrom([]string{"sequence", "choice", "a", "b"}[2*(depth/3):2+2*min(depth, 1)]).Draw(t, "kind")
	if len(kind) == 1 {
		return `<element name="` + kind + `"` + occurs + "/>", kind + times
	}
	var patterns []string
	for range rapid.IntRange(1, 2).Draw(t, "parts") {
		part, pattern := drawModel(t, depth+1)
		model, patterns = model+part, append(patterns, pattern)
	}
	return "<" + kind + occurs + ">" + model + "</" + kind + ">", "(" + strings.Join(patterns, map[string]string{"choice": "|"}[kind]) + ")" + times
}

func TestModelsMatchAsRegularExpressionsDo(t *testing.T) {
	folder := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		model, pattern := drawModel(t, 0)
		v, err := load(folder, `><element name="r"><complexType>`+model+`</complexType></element>`)
		if err != nil {
			t.Fatal(err)
		}
		for _, names := range rapid.SliceOfN(rapid.StringMatching("a{0,4}[ab]{0,6}"), 10, 10).Draw(t, "documents") {
			fault, _ := v.Text(t.Context(), "<r>"+strings.NewReplacer("a", "<a/>", "b", "<b/>").Replace(names)+"</r>")
			if regexp.MustCompile("^"+pattern+"$").MatchString(names) != (fault == nil) {
				t.Fatalf("%s on %q: got %v", pattern, names, fault)
			}
		}
	})
}

func FuzzSchemaAndDocument(f *testing.F) {
	f.Add(shop, `<item code="1" i:type="t:gift"><n/><to/></item><price of="1" id="a">2</price><set><a/></set><t:remark/>`)
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, schema, content string) {
		if strings.Contains(schema, "schemaLocation") {
			t.Skip("it could name any file")
		}
		if v, err := load(folder, `targetNamespace="urn:t">`+schema); err == nil {
			if _, err := v.Text(t.Context(), `<t:r xmlns:t="urn:t" xmlns:i="`+instanceSpace+`">`+content+`</t:r>`); err != nil {
				t.Errorf("a document in memory is valid or not, and got %v", err)
			}
		}
	})
}
