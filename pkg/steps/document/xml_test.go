package document_test

import (
	"archive/zip"
	"io/fs"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestGetXMLData(t *testing.T) {
	orders := map[string]string{"o.xml": `<all by="me"><head>h</head>
<o id="1"><n>7</n><t>a
b</t></o>
<o id="2"><n>x</n></o>
<o id="3"><t><![CDATA[<]]></t></o></all>`}
	read := fromFiles("o.xml") + steptest.Tags("loopxpath=all/o")
	runAs(t, "getXMLData", steptest.Case{
		Name: "attributes, nodes, repeat and whole text", Files: orders,
		Settings: read + picked("name=id|xpath=id|element_type=attribute|type=Integer", "name=by|xpath=../@by",
			"name=n|xpath=n|repeat=Y", "name=t|xpath=t/text()", "name=xml|xpath=n|result_type=singlenode"),
		Want: `id:Integer | by | n | t | xml
			1 | me | 7 | "a\nb" | <n>7</n>
			2 | me | x | ""     | <n>x</n>
			3 | me | x | <      | ""`,
	}, steptest.Case{
		Name: "pruned, with tokens and missing nodes as null", Files: orders,
		Vars: map[string]string{"KETTLE_XML_MISSING_TAG_YIELDS_NULL_VALUE": "Y"},
		Settings: read + steptest.Tags("prunePath=/all/o|usetoken=Y|limit=2") +
			picked("name=id|xpath=@id|type=Integer", "name=h|xpath=../head[@_id-='1']", "name=left|xpath=count(../o)"),
		Want: "id:Integer | h | left\n1 | h | 1\n2 | null | 1",
	}, steptest.Case{
		Name: "a bad value", Files: orders, Settings: read + picked("name=n|xpath=n|type=Integer"),
		WantErr: `o.xml line 4, field "n": "x" is not an Integer`,
	}, steptest.Case{
		Name: "an error row", Files: orders, Settings: read + picked("name=id|xpath=@id", "name=n|xpath=n|type=Integer"),
		Want: "id | n:Integer\n1 | 7\n3 | null", Rejected: "id | n:Integer | field | code\n2 | null | null | GetXMLData001",
	}, steptest.Case{
		Name:     "a field with a default namespace",
		Settings: steptest.Tags("IsInFields=Y|XmlField=d|loopxpath=//v|ignorecomments=Y") + picked("name=v|xpath=.|result_type=singlenode"),
		Input:    "d\n<r xmlns='u'><v>1<!--c--></v></r>\n<r/>",
		Want:     `d | v` + "\n" + `<r xmlns='u'><v>1<!--c--></v></r> | <v xmlns="u">1</v>`,
	}, steptest.Case{
		Name: "an outside entity", Settings: read + picked("name=v|xpath=."), WantErr: "o.xml line 2: the entity &e; stands for another file",
		Files: map[string]string{"other": "x", "o.xml": "<!DOCTYPE all [<!ENTITY e SYSTEM 'other'>]>\n<all><o>&e;</o></all>"},
	}, steptest.Case{Name: "validation", Settings: read + steptest.Tags("validating=Y"), WantErr: "validating"})
}

func TestXMLOutput(t *testing.T) {
	const head = "<?xml version='1.0' encoding='ISO-8859-1'?>\n<all xmlns=\"u&amp;\">\n"
	named := steptest.Tags("xml_main_element=all|xml_repeat_element=r")
	runAs(t, "XMLOutput", steptest.Case{
		Name: "split, with references for what the encoding lacks",
		Settings: named + steptest.Tags("encoding=ISO-8859-1|name_space=u&") + "<file>" + steptest.Tags("name=o|splitevery=2") + "</file>" +
			steptest.Fields("name=n|format=00|content_type=Attribute", "name=s|element=t"),
		Input: "n:Integer | s\n1 | é€]]><\nnull | null\n3 | \"\\r\"",
		WantFiles: map[string]string{
			"o_00001": head + "<r n=\"01\"> <t>\xe9&#x20ac;]]&gt;&lt;</t></r>\n<r> <t /></r>\n</all>\n",
			"o_00002": head + "<r n=\"03\"> <t>&#xd;</t></r>\n</all>\n",
		},
	}, steptest.Case{
		Name: "a character that XML lacks", Settings: named + fromFiles("o"), Input: "s\n\"\\x01\"", Files: map[string]string{"o": "old"},
		WantErr: `row 1, field "s": "\x01": XML cannot hold`, WantFiles: map[string]string{"o": "old"},
	}, steptest.Case{Name: "a bad name", Settings: named + fromFiles("o"), Input: "a><b", WantErr: "cannot name an XML element"})

	outcome := steptest.Case{
		Type: "XMLOutput", Input: "s\nx", Settings: named + "<file>" + steptest.Tags("name=o|extention=xml|zipped=Y") + "</file>",
	}.Outcome(steptest.Modes()[0])
	archive, err := zip.NewReader(strings.NewReader(outcome.Files["o.zip"]), int64(len(outcome.Files["o.zip"])))
	if err != nil {
		t.Fatal(err, outcome.Err)
	}
	if text, err := fs.ReadFile(archive, "o.xml"); err != nil || !strings.HasSuffix(string(text), "<r><s>x</s></r>\n</all>\n") {
		t.Errorf("the archive holds %q, %v", text, err)
	}
}

func TestAddXML(t *testing.T) {
	runAs(t, "AddXML", steptest.Case{
		Name: "numbers are not grouped or rounded, and an attribute follows its element",
		Settings: steptest.Tags("valueName=x|xml_repeat_element=r") + "<file>" + steptest.Tags("omitXMLheader=Y|omitNullValues=Y") + "</file>" +
			steptest.Fields("name=n", "name=s|attribute=Y|attributeParentName=n"),
		Input: "n:Number | s\n3000000000.1234 | a<\nnull | b",
		Want:  "n:Number | s | x\n3000000000.1234 | a< | <r><n s=\"a&lt;\">3000000000.1234</n></r>\nnull | b | <r s=\"b\"/>",
	}, steptest.Case{
		Name:     "header, text for null and text of the root",
		Settings: steptest.Tags("valueName=x|xml_repeat_element=s|encoding=US-ASCII") + steptest.Fields("name=s|nullif=é"),
		Input:    "s\nnull",
		Want:     "s | x\nnull | " + `<?xml version="1.0" encoding="US-ASCII"?><s>&#233;</s>`,
	})
}

func TestXMLInputStream(t *testing.T) {
	shown := steptest.Tags("includeDataTypeDescriptionField=Y|dataTypeDescriptionField=kind|includeXmlDataNameField=Y|" +
		"xmlDataNameField=name|includeXmlDataValueField=Y|xmlDataValueField=value|enableTrim=Y")
	runAs(t, "XMLInputStream", steptest.Case{
		Name: "the limit is kept in the middle of a tag", Files: map[string]string{"a": "\n <p:a xmlns:p='u' p:b=' 1 ' c='2'/>"},
		Settings: shown + steptest.Tags("filename=a|enableNamespaces=Y|nrRowsToSkip=1|rowLimit=4|"+
			"includeXmlLocationLineField=Y|includeXmlLocationColumnField=Y"),
		Want: `kind | xml_location_line:Integer | xml_location_column:Integer | name | value
			START_ELEMENT | 2 | 2 | p:a | null
			NAMESPACE     | 2 | 2 | p   | u
			ATTRIBUTE     | 2 | 2 | p:b | 1`,
	}, steptest.Case{
		Name: "from a field", Settings: shown + steptest.Tags("sourceFromInput=Y|sourceFieldName=d|nrRowsToSkip=2"), Input: "d\n<a>x</a>",
		Want: "d | kind | name | value\n<a>x</a> | CHARACTERS | a | x\n<a>x</a> | END_ELEMENT | a | null\n<a>x</a> | END_DOCUMENT | null | null",
	}, steptest.Case{
		Name: "a bad file named by a field", Settings: shown + steptest.Tags("filename=f"), Input: "f\na",
		Files: map[string]string{"a": "<a>\n<"}, WantErr: "a line 2: this is not well-formed",
	})
}

func TestXMLJoin(t *testing.T) {
	join := steptest.Tags("targetXMLstep=T|targetXMLfield=d|sourceXMLstep=S|sourceXMLfield=x|valueXMLfield=j|omitXMLHeader=Y|joinCompareField=k")
	const document = `<r><o k="it's"><l/></o><o k="2"><l/></o></r>`
	inputs := map[string]steptest.Table{"T": "d\n" + document + "\n<second/>", "S": "k | x\n2 | <a><e/></a>\nit's | <b z='' y=''/>\n2 | <c>1</c>"}
	byKey := steptest.Table("d | j\n" + document + ` | <r><o k="it's"><l><b y="" z=""/></l></o><o k="2"><l><a><e/></a><c>1</c></l></o></r>`)
	runAs(t, "XMLJoin",
		steptest.Case{Name: "by an index", Settings: join + steptest.Tags("complexJoin=Y|targetXPath=//o[@k='?']/l"), Inputs: inputs, Want: byKey},
		steptest.Case{Name: "by a search", Settings: join + steptest.Tags("complexJoin=Y|targetXPath=//l[../@k='?' and 1=1]"), Inputs: inputs, Want: byKey},
		steptest.Case{
			Name: "without empty elements", Settings: join + steptest.Tags("omitNullValues=Y|targetXPath=/r"), Inputs: inputs,
			Want: "d | j\n" + document + ` | <r><o k="it's"/><o k="2"/><b y="" z=""/><c>1</c></r>`,
		},
		steptest.Case{Name: "no such element", Settings: join + steptest.Tags("targetXPath=/x"), Inputs: inputs, WantErr: "/x finds no element"})
}

func TestEDIToXML(t *testing.T) {
	const xml = `"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<edifact>\n\t<FTX>\n\t\t<index>1</index>\n\t\t<element>\n` +
		`\t\t\t<value>a&apos;&amp;</value>\n\t\t\t<value></value>\n\t\t</element>\n\t</FTX>\n</edifact>"`
	runAs(t, "TypeExitEdi2XmlStep", steptest.Case{
		Name: "in place", Settings: steptest.Tags("inputfield=m"), Input: "m\nFTX:1+a?'&:'\nUNA;*.! ~FTX;1*a'&;~\nFTX+a\n<+'",
		Want: "m\n" + xml + "\n" + xml, Rejected: "m | field | code\nFTX+a | m | MALFORMED_EDI\n<+' | m | MALFORMED_EDI",
	})
}
