package document_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
	_ "github.com/gooseneck/gooseneck/pkg/steps/document"
)

// picked lists fields that do not repeat unless they say so.
func picked(items ...string) string {
	for n := range items {
		items[n] += "|repeat=N"
	}
	return steptest.Fields(items...)
}

func fromFiles(names ...string) string {
	return "<file>" + "<name>" + strings.Join(names, "</name><name>") + "</name></file>"
}

func TestJSONInput(t *testing.T) {
	inField := steptest.Tags("IsInFields=Y|valueField=doc|removeSourceField=Y")
	lenient, idField := steptest.Tags("ignoreMissingPath=Y"), picked("name=id|path=$.id|type=Integer")
	manyLines := strings.Repeat(`{"id":1,"pad":"`+strings.Repeat("x", 999)+"\"}\r\n", 700)
	cases := []steptest.Case{{
		Name: "types, masks and repeat",
		Settings: inField + lenient + steptest.Tags("rownum=Y|rownum_field=nr") + picked(
			"name=n|path=$[*].n|type=Number|decimal=,|group=.", "name=s|path=$[*].${KEY}|trim_type=both|repeat=Y"),
		Vars:  map[string]string{"KEY": "s"},
		Input: "doc\n" + `[{"n":1.5,"s":" a "},{},{"n":"1.000,5"},{"n":2e+1,"s":"b\n/"}]` + "\nnull",
		Want:  "n:Number | s | nr:Integer\n1.5 | a | 1\n1000.5 | a | 2\n20 | b\\x | 3\nnull | b\\x | 4",
	}, {
		Name: "a list where an object is meant", Settings: fromFiles("a") + lenient + idField, Files: map[string]string{"a": `[{},{"id":1}]`},
		WantErr: "a line 1: the document is a list, and the path $.id is that of a value in one of its items: write $[*].id",
	}, {
		Name: "lists that lack the member anywhere", Settings: inField + lenient + idField, Input: "doc\n[]\n[{a:1}]", Want: "id:Integer\nnull\nnull",
	}, {
		Name:     "length, a limit, and kept nulls",
		Settings: inField + lenient + steptest.Tags("limit=3|includeNulls=Y") + picked("name=n|path=$[*].a.length()|type=Integer"),
		Input:    "doc\n" + `[{"a":[1,2]},{"a":5}],` + "\n" + `[{"a":[]},{"a":[1]}]` + "\n[",
		Want:     "n:Integer\n2\nnull\n0",
	}, {
		Name:     "bad rows",
		Settings: inField + idField,
		Input:    "doc\n" + `{"id":"x"}` + "\n" + `{"id":2}` + "\n{}\n{",
		Want:     "id:Integer\n2",
		Rejected: "doc | field | code\n" + `{"id":"x"} | id | JsonInput001` + "\n{} | doc | JsonInput001\n{ | doc | JsonInput001",
	}, {
		Name:     "files named by a field",
		Settings: inField + idField + steptest.Tags("IsAFile=Y|IsIgnoreEmptyFile=Y|shortFileFieldName=short|limit=3"),
		Files:    map[string]string{"a": "\ufeff{\"id\":1}\n\n{\n\"id\":2}", "empty": "", "b": `{"id":3} {"id":4}`},
		Input:    "doc\na\nempty\nb\nmissing",
		Want:     "id:Integer | short\n1 | a\n2 | a\n3 | b",
	}, {
		Name:     "a bad line of a file is rejected alone",
		Settings: fromFiles("a") + idField,
		Files:    map[string]string{"a": "{\"id\":1}\n{\"id\":\"x\n{\"id\":3}\n"},
		Want:     "id:Integer\n1\n3",
		Rejected: "field | code\nnull | JsonInput001",
	}}
	cases[0].Want = steptest.Table(strings.ReplaceAll(string(cases[0].Want), `b\x`, `"b\n/"`))
	for content, want := range map[string]string{
		manyLines + `{"id" 1}`:      "a line 701: this is not valid JSON",
		manyLines + "{\n'id': 'x'}": `a line 702, field "id": "x" is not an Integer`,
		"{\"id\":1}\n{\"\xe9\":1}":  "a line 2: the text is not UTF-8",
		`{"id":1e30}`:               "is not an Integer",
		"":                          "a is empty",
	} {
		cases = append(cases, steptest.Case{Name: want, Settings: fromFiles("a") + idField, Files: map[string]string{"a": content}, WantErr: want})
	}
	cases = append(cases,
		steptest.Case{Name: "no file", Settings: fromFiles("a") + idField, WantErr: "there is no file to read"},
		steptest.Case{Name: "no hop leads to it", Settings: inField + idField, Want: "id:Integer"},
		steptest.Case{Name: "bad path", Settings: picked("name=a|path=$[x]"), WantErr: `field "a": "$[x]" is not a JSON path`},
		steptest.Case{
			Name: "uneven lists", Settings: inField + picked("name=a|path=a[*]", "name=b|path=b[*]"), Input: "doc\n{a:[1],b:[1,2]}",
			WantErr: "a[*] finds 1 values and b[*] finds 2",
		})
	runAs(t, "JsonInput", cases...)
}

func runAs(t *testing.T, kind string, cases ...steptest.Case) {
	t.Helper()
	for n := range cases {
		cases[n].Type = kind
	}
	steptest.Run(t, cases...)
}

func TestJSONOutput(t *testing.T) {
	const input = "z:Integer | a\n1 | x/€\n2 | null\n3 | y"
	fields := steptest.Fields("name=z", "name=a|element=b\"")
	block := func(objects ...string) string { return `{"d":[` + strings.Join(objects, ",") + "]}" }
	one, two, three := `{"z":1,"b\"":"x\/\u20AC"}`, `{"z":2,"b\"":null}`, `{"z":3,"b\"":"y"}`
	runAs(t, "JsonOutput", steptest.Case{
		Name: "blocks to a field and to files, with keys in the order of the fields",
		Settings: fields + steptest.Tags("operation_type=both|outputValue=j|jsonBloc=d|nrRowsInBloc=2") +
			"<file>" + steptest.Tags("name=new/o|extention=js|create_parent_folder=Y") + "</file>",
		Input:     input,
		Want:      steptest.Table(fmt.Sprintf("z:Integer | a | j\n2 | null | %q\nnull | null | %q", block(one, two), block(three))),
		WantFiles: map[string]string{"new/o_0.js": block(one, two), "new/o_1.js": block(three)},
	}, steptest.Case{
		Name: "appended, one object for each field",
		Settings: steptest.Fields("name=n", "name=ok") + "<file>" + steptest.Tags("name=o|append=Y") + "</file>" +
			steptest.Tags("operation_type=writetofile|jsonBloc=é|nrRowsInBloc=0|compatibility_mode=Y|encoding=ISO-8859-1"),
		Files:     map[string]string{"o": "old"},
		Input:     "n:Number | ok:Boolean\n1000 | Y",
		Want:      "n:Number | ok:Boolean\n1000 | Y",
		WantFiles: map[string]string{"o": "old{\"\xe9\":[{\"n\":1000.0},{\"ok\":true}]}"},
	}, steptest.Case{
		Name: "two fields of one name", Settings: steptest.Fields("name=z", "name=a|element=z") + steptest.Tags("outputValue=j"),
		Input: input, WantErr: "one would be lost",
	})
}

func TestJSONInputStreamsALargeList(t *testing.T) {
	const n = 700
	items := strings.Repeat(`{"id":1,"c":{"k":"a"},"pad":"`+strings.Repeat("x", 999)+"\"},\n", n)
	list := func(name, last, want, wantErr string) steptest.Case {
		c := steptest.Case{
			Name: name, Files: map[string]string{"a": "{\"about\":[1],\n\"data\":[" + items + last}, WantErr: wantErr,
			Settings: fromFiles("a") + picked("name=id|path=$.data[*].id|type=Integer", "name=k|path=$.data[*].c.k"),
		}
		if wantErr == "" {
			c.Want = steptest.Table("id:Integer | k" + strings.Repeat("\n1 | a", n) + want)
		}
		return c
	}
	spread := list("an object for each field", "", "", "")
	spread.Settings += steptest.Tags("defaultPathLeafToNull=N")
	spread.Files["a"] = `{"data":[` + strings.ReplaceAll(items, `1,"c"`, `1},{"c"`) + "]}"
	missing := list("a missing path", "]}", "", "the path $.data[*].z finds no value")
	missing.Settings = fromFiles("a") + picked("name=z|path=$.data[*].z")
	deep := list("paths with .. in a list at the top", "", "", "")
	deep.Settings = fromFiles("a") + steptest.Tags("defaultPathLeafToNull=N") + picked("name=id|path=$..id|type=Integer", "name=k|path=$..k")
	deep.Files["a"] = "[" + items + "7]"
	runAs(t, "JsonInput", spread, missing, deep,
		list("nulls, and another document", `{"c":{}},{"c":{"k":"b"}}],"end":1}`+"\n"+`{"data":[{"id":3,"c":{"k":"c"}}]}`, "\nnull | b\n3 | c", ""),
		list("unequal lists", `{"id":2}]}`, "", "finds 701 values and $.data[*].c.k finds 700"),
		list("a bad value", `{"id":"x","c":{}}]}`, "", `a line 702, field "id"`),
		list("a bad item", `{"id":2} {}]}`, "", "a line 702: this is not valid JSON"),
		list("cut short", `{"id":2`, "", "a line 702: this is not valid JSON"),
		list("a bad end", "],\n7}", "", "a line 703: this is not valid JSON"),
		list("not UTF-8", "{\"id\":\"\xe9\"}]}", "", "a line 702: the text is not UTF-8"),
		list("two lists", `],"data":[]}`, "", "has a name twice"),
	)
}
