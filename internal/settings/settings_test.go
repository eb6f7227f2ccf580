package settings_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

type item struct {
	Name string   `kettle:"name"`
	Type row.Type `kettle:"type" default:"String"`
}

type example struct {
	File   string `kettle:"file>name,vars"`
	Raw    string `kettle:"raw"`
	Limit  int    `kettle:"limit|rowlimit,vars" default:"-1"`
	Header bool   `kettle:"header" default:"Y"`
	Format string `kettle:"format" oneof:"DOS,UNIX" default:"DOS"`
	Items  []item `kettle:"fields>field"`
	Extra  *bool  `kettle:"extra"`
	_      bool   `kettle:"servlet,refused"`
	_      int    `kettle:"buffer,inert"`
}

func decode(t *testing.T, inner string) (*settings.Node, example, error) {
	t.Helper()
	node, err := settings.Parse(strings.NewReader("<step>" + inner + "</step>"))
	if err != nil {
		t.Fatal(err)
	}
	vars := variables.New()
	vars.Set("N", "7", variables.Param)
	var got example
	err = (&settings.Decoder{Vars: vars}).Decode(node, &got)
	return node, got, err
}

func TestDecode(t *testing.T) {
	node, got, err := decode(t, `<FILE><name>a${N}</name></FILE><raw> ${N} </raw><rowlimit>${N}</rowlimit><header/><format>unix</format>
		<fields><field><name>a</name></field><field><type>integer</type><odd>1</odd></field></fields><servlet>N</servlet><buffer>9</buffer>`)
	want := example{File: "a7", Raw: " ${N} ", Limit: 7, Header: true, Format: "UNIX", Items: []item{{"a", row.String}, {"", row.Integer}}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if odd := settings.Undeclared(node, reflect.TypeFor[example]()); len(odd) != 1 || odd[0].Name != "odd" {
		t.Errorf("the undeclared tags are %v", odd)
	}
}

func TestBadSettingsAreNamedWithTheirLine(t *testing.T) {
	for inner, want := range map[string]string{
		"\n<limit>ten</limit>":                   `<limit>: "ten" is not a whole number`,
		"\n<format>MAC</format>":                 `<format>: "MAC" is not one of DOS, UNIX`,
		"<limit>x</limit>\n<servlet>Y</servlet>": "the setting <servlet> is not supported",
	} {
		_, _, err := decode(t, inner)
		if at, ok := errors.AsType[*settings.Error](err); !ok || at.Line != 2 || err.Error() != want {
			t.Errorf("%q gives %v", inner, err)
		}
	}
}

func TestParseTakesFilesOfEveryEncoding(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?><a>é` + "\r\n</a>")
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{
		"\ufeff<?xml version=\"1.0\" encoding=\"UTF-8\"?>\r\n<a>é\r\n</a>",
		"<?xml version=\"1.0\" encoding=\"Cp1252\"?><a>\xe9&#xa;</a>",
		"<a><![CDATA[é]]>\n</a>",
		wide,
	} {
		if node, err := settings.Parse(strings.NewReader(text)); err != nil || node.Text != "é\n" {
			t.Errorf("%q gives %+v, %v", text, node, err)
		}
	}
}

func TestParseRefusesBrokenAndOversizedFiles(t *testing.T) {
	for text, want := range map[string]string{
		"":           "holds no element",
		"<a><b></a>": "broken XML: element <b> closed by </a>",
		`<!DOCTYPE a [<!ENTITY x SYSTEM "file:///etc/hostname">]><a>&x;</a>`: "broken XML",
		strings.Repeat("<a>", settings.MaxDepth+1):                           "deeper than the limit",
	} {
		if _, err := settings.Parse(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v", text, err)
		}
	}
	if _, err := settings.Parse(strings.NewReader("<a>" + strings.Repeat(" ", settings.MaxSize))); err == nil || !strings.Contains(err.Error(), "larger than the limit") {
		t.Errorf("a file past the limit gives %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("<step><limit>1</limit><fields><field><type>Date</type></field></fields></step>")
	f.Fuzz(func(t *testing.T, text string) {
		node, err := settings.Parse(strings.NewReader(text))
		if err == nil {
			err = new(settings.Decoder).Decode(node, &example{})
		}
		if at, ok := errors.AsType[*settings.Error](err); err != nil && (!ok || at.Line < 1) {
			t.Fatalf("the error %v has no line", err)
		}
	})
}
