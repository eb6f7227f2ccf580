package text_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/compress"
	"github.com/gooseneck/gooseneck/internal/steptest"
	_ "github.com/gooseneck/gooseneck/pkg/steps/text"
)

// readFields gives the XML of a reader's fields, each written as its name and type and then any more XML.
func readFields(specs ...string) string {
	xml := "<fields>"
	for _, spec := range specs {
		parts := strings.SplitN(spec+" ", " ", 3)
		xml += "<field><name>" + parts[0] + "</name><type>" + parts[1] + "</type>" + parts[2] + "</field>"
	}
	return xml + "</fields>"
}

const commaSeparated = `<separator>,</separator><enclosure>"</enclosure><header>Y</header>`

func idAndName() string { return readFields("id Integer", "name String") }

func csvCase(name, settings, content string, want steptest.Table, wantErr string) steptest.Case {
	return steptest.Case{
		Name: name, Type: "CsvInput", Settings: settings + "<filename>in.csv</filename>" + commaSeparated + idAndName(),
		Files: map[string]string{"in.csv": content}, Want: want, WantErr: wantErr,
	}
}

// manyLines gives a header and n records, of which every seventh takes two lines.
func manyLines(n int) string {
	var text strings.Builder
	text.WriteString("id,name\n")
	for i := 1; i <= n; i++ {
		if i%7 == 0 {
			fmt.Fprintf(&text, "%d,\"a\n%s\"\n", i, strings.Repeat("b", 200))
		} else {
			fmt.Fprintf(&text, "%d,%s\n", i, strings.Repeat("c", 200))
		}
	}
	return text.String()
}

// TestReadersAgree covers what CSV input and both Text file inputs must do alike.
func TestReadersAgree(t *testing.T) {
	const two = "id:Integer | name \n 1 | a \n 2 | b"
	for _, c := range []steptest.Case{
		csvCase("marks and blank lines", "", "\ufeff\r\nid,name\r\n\r\n\r\n1,a\r  \n\n\n2,b", two, ""),
		csvCase("stray enclosure", "", "id,name\n1,5\" disk\n2,b\n", `id:Integer | name
			1 | 5" disk
			2 | b`, ""),
		csvCase("line break in a value", "", "id,name\n1,\"a\n\"\"b\"\"\"\n2", `id:Integer | name
			1 | "a\n\"b\""
			2 | null`, ""),
		csvCase("encoding", "<encoding>Cp1252</encoding>", "id,name\n1,\x80\xe9\n", "id:Integer | name \n 1 | €é", ""),
		csvCase("long separator", "<separator>$[09]|</separator>", "id\t|name\n1\t|a\n2\t|\"b\"\n", two, ""),
		csvCase("bad bytes that are not read", "", "id,name,\xe9\n1,a,\xe9\n2,b", two, ""),
		csvCase("not UTF-8", "", "id,name\n1,a\n2,\xe9\n", "", `in.csv line 3, field "name": "\xe9" is not UTF-8: set the step's encoding`),
		csvCase("bad value far down", "", manyLines(2800)+"x,y\n", "", `in.csv line 3202, field "id": "x" is not an Integer`),
		csvCase("bad value after CRs", "", "id,name\r1,a\rx,b\r", "", "in.csv line 3, "),
		csvCase("never closed", "", "id,name\n1,\"a\n2,b\n", "", "in.csv line 2: the enclosure that opens"),
		csvCase("other separator", "", "id;name\n1;a,b\n", "", `separator is ",", but the file seems to use ";"`),
		csvCase("title", "", "Orders\nID,Name\n1,a\n", "", `line 2: this line names the fields, but "Orders"`),
	} {
		for _, kind := range []string{"CsvInput", "TextFileInput", "OldTextFileInput"} {
			c := c
			c.Name, c.Type, c.Settings = kind+" "+c.Name, kind, c.Settings+"<file><name>in.csv</name></file>"
			steptest.Run(t, c)
		}
	}
}

func TestCSVInput(t *testing.T) {
	const lazy = "<lazy_conversion>Y</lazy_conversion>"
	rejects := csvCase("error hop", "<rownum_field>nr</rownum_field>", "id,name\nx,a\n2,b\n", "id:Integer | name | nr:Integer \n 2 | b | 2", "")
	rejects.Rejected = "id:Integer | name | nr:Integer | field | code \n null | a | 1 | Integer<binary-string> | CSVINPUT001"
	emptyIsValue := csvCase("empty is not null", "", "id,name\n1,\n2\n", "id:Integer | name \n 1 | \"\" \n 2 | null", "")
	emptyIsValue.Vars = map[string]string{"KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL": "Y"}
	steptest.Run(t, rejects, emptyIsValue,
		csvCase("columns by name", "", "x,NAME,id\n,a,1\n", "id:Integer | name \n 1 | a", ""),
		csvCase("column that the header lacks", lazy, "name,x\na,1\n", "id:Integer | name \n 1 | a", ""),
		csvCase("no header", "<header>N</header>", "1,a\n", "id:Integer | name \n 1 | a", ""),
		csvCase("lazy and trimmed", lazy+readFields("n Number <trim_type>both</trim_type><decimal>;</decimal>", "s String <trim_type>left</trim_type>"),
			"n,s\n 1;5 , a\n,", "n:Number | s \n 1.5 | a \n null | null", ""),
		csvCase("lazy bad value", lazy, "id,name\n1,\"a\"\"\nb\"\nx,c\n", "", `in.csv line 4, field "id"`),
		csvCase("missing file", "<filename>other.csv</filename>", "", "", "other.csv"),
		steptest.Case{
			Name: "names from rows", Type: "CsvInput",
			Settings: "<filename_field>f</filename_field><include_filename>Y</include_filename><rownum_field>nr</rownum_field>" +
				commaSeparated + idAndName(),
			Files: map[string]string{"a.csv": "id,name\n1,a\n", "empty.csv": "", "b.csv": "name,id\nb,2\n"},
			Input: "f | other \n a.csv | x \n empty.csv | y \n b.csv | z",
			Want:  "id:Integer | name | f | nr:Integer \n 1 | a | a.csv | 1 \n 2 | b | b.csv | 1",
		})
}

func TestGzipCSVInput(t *testing.T) {
	packed := func(text string) string { return string(compress.PackGzip.Whole([]byte(text))) }
	shared := csvCase("copies", "<copies>3</copies><parallel>Y</parallel>"+readFields("id Integer"), packed(manyLines(2800)), idsUpTo(2800), "")
	shared.Unordered = true
	for _, c := range []steptest.Case{
		shared,
		csvCase("columns in order", "", packed("name,id\n1,a\n"), "id:Integer | name \n 1 | a", ""),
		csvCase("not compressed", "", "id,name\n1,a\n", "", "in.csv"),
	} {
		c.Type = "ParallelGzipCsvInput"
		steptest.Run(t, c)
	}
}

func idsUpTo(n int) steptest.Table {
	want := "id:Integer"
	for i := 1; i <= n; i++ {
		want += fmt.Sprintf("\n%d", i)
	}
	return steptest.Table(want)
}

func TestParallelCopiesReadEachRowOnce(t *testing.T) {
	for _, rows := range []int{2, 2800} {
		c := csvCase(fmt.Sprint(rows), "<copies>3</copies><parallel>Y</parallel>"+readFields("id Integer"), manyLines(rows), idsUpTo(rows), "")
		c.Unordered = true
		steptest.Run(t, c)
	}
}
