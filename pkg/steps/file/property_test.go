package file_test

import (
	"fmt"
	"maps"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

const keyAndValue = `<file><name>a</name></file>
	<fields><field><name>k</name><column>key</column></field><field><name>v</name><column>value</column></field></fields>`

const ini = keyAndValue + `<file_type>ini</file_type>`

func TestPropertyInput(t *testing.T) {
	read := func(name, settings, content string, want steptest.Table, wantErr string) steptest.Case {
		return steptest.Case{
			Name: name, Type: "PropertyInput", Settings: settings, Files: map[string]string{"a": content},
			Vars: map[string]string{"X": "x"}, Want: want, WantErr: wantErr,
		}
	}
	steptest.Run(t,
		read("the last of two keys", keyAndValue+`<resolvevaluevariable>Y</resolvevaluevariable><limit>2</limit>`,
			"b=1\r\na : ${X}\r\nb=caf\xe9\r\nc=3", "k | v\nb | café\na | x", ""),
		read("typed and repeated", `<file><name>a</name></file><rownum>Y</rownum><rownum_field>nr</rownum_field>
			<fields><field><name>v</name><column>value</column><type>Integer</type><repeat>Y</repeat><trim_type>both</trim_type></field></fields>`,
			"a=1 \nb=\nc=3", "v:Integer | nr:Integer\n1 | 1\n1 | 2\n3 | 3", ""),
		read("sections", ini+`<ini_section>Y</ini_section><ini_section_field>s</ini_section_field>`,
			"\ufefftop=1\n; note\n[a]\nx = `p#;w`\n[empty]\n[b]\ny: ${a/x}${z}${no}\nz=2\n",
			"k | v | s\ntop | 1 | ?\nx | `p#;w` | a\ny | `p#;w`2${no} | b\nz | 2 | b", ""),
		read("one section", ini+`<section>b</section>`, "[a]\nx=1\n[b]\ny=2", "k | v\ny | 2", ""),
		read("no such section", ini+`<section>limit</section>`, "[limits]", "", `did you mean "limits"`),
		read("open section", ini, "a=1\n[b", "", "line 2"),
		read("cycle", ini, "a=${b}\nb=${a}", "", "form a cycle"),
	)
}

func FuzzINI(f *testing.F) {
	f.Add("[a]\nx=${a/y}\ny=${x\n")
	f.Fuzz(func(t *testing.T, content string) {
		c := steptest.Case{Type: "PropertyInput", Settings: ini, Files: map[string]string{"a": content}}
		if err := c.Outcome(steptest.Modes()[0]).Err; err != nil && strings.Contains(err.Error(), "internal error") {
			t.Fatal(err)
		}
	})
}

const writeProperties = `<keyfield>k</keyfield><valuefield>v</valuefield><comment>two&#10;lines</comment>`

func properties(t steptest.TB, text string) map[string]string {
	list, err := variables.ReadProperties(strings.NewReader(text))
	if err != nil {
		t.Fatalf("%v", err)
	}
	found := map[string]string{}
	for _, property := range list {
		found[property.Key] = property.Value
	}
	return found
}

func TestPropertyOutputKeepsEveryFileThatRowsName(t *testing.T) {
	outcome := steptest.Case{
		Type: "PropertyOutput", Files: map[string]string{"b": "old=1\nx=0"},
		Settings: writeProperties + `<fileNameInField>Y</fileNameInField><fileNameField>at</fileNameField><file><append>Y</append></file>`,
		Input:    "at | k | v\na | x | 1\nb | x | 2\na | y | null\na | x | 3",
	}.Outcome(steptest.Modes()[0])
	got := fmt.Sprint(outcome.Err, properties(t, outcome.Files["a"]), properties(t, outcome.Files["b"]), " "+column(t, outcome, "at"))
	if want := "<nil> map[x:1 y:] map[old:1 x:2] a b a"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPropertiesReadBack(t *testing.T) {
	text := rapid.StringOfN(rapid.SampledFrom([]rune("a =:#!\\\t\n\r\fué東😀")), 1, 6, -1)
	rapid.Check(t, func(t *rapid.T) {
		want, input := rapid.MapOfN(text, text, 1, 4).Draw(t, "properties"), "k | v"
		for key, value := range want {
			input += "\n" + strconv.Quote(key) + " | " + strconv.Quote(value)
		}
		c := steptest.Case{Type: "PropertyOutput", Settings: writeProperties + `<file><name>a</name></file>`, Input: steptest.Table(input)}
		outcome := c.Outcome(steptest.Modes()[0])
		if got := properties(t, outcome.Files["a"]); !maps.Equal(got, want) {
			t.Fatalf("got %q (error %v) from\n%s", got, outcome.Err, outcome.Files["a"])
		}
	})
}
