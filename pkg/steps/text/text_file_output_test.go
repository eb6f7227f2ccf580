package text_test

import (
	"archive/zip"
	"compress/gzip"
	"encoding/binary"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/snappy"
	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	_ "github.com/gooseneck/gooseneck/pkg/steps/text"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// writing gives the settings of a step that writes out.txt. Those given come first, and so win.
func writing(settings, file string) string {
	return settings + `<separator>,</separator><enclosure>"</enclosure>
		<format>UNIX</format><file>` + file + `<name>out</name><extention>txt</extention></file>`
}

const withHeader, appending = `<header>Y</header>`, `<append>Y</append>`

func TestTextFileOutput(t *testing.T) {
	const two = "id:Integer\n1\n2"
	for _, c := range []struct {
		name, settings, file string
		input                steptest.Table
		old, want            string
	}{
		{name: "what needs enclosing", settings: withHeader + `<fields><field><name>a"b</name></field>
			<field><name>n</name><format>0.0</format><decimal>,</decimal></field></fields>`,
			input: "a\"b | n:Number\n\"x\\ny\" | 1.5\nnull | null", want: "\"a\"\"b\",n\n\"x\ny\",\"1,5\"\n,\n"},
		{name: "enclosing turned off", settings: `<enclosure_fix_disabled>Y</enclosure_fix_disabled>`, input: "s\na,b", want: "a,b\n"},
		{name: "forced", settings: withHeader + `<enclosure_forced>Y</enclosure_forced>`,
			input: "s | n:Integer\na | 1\nnull | 2", want: "\"s\",n\n\"a\",1\n,2\n"},
		{name: "a value that runs into the separator", settings: `<separator>::</separator>`, input: "a | b\nx: | :y", want: "\"x:\":::y\n"},
		{name: "lengths", settings: `<fields><field><name>s</name><length>3</length><trim_type>left</trim_type></field>
			<field><name>s</name><length>2147483647</length><nullif>-</nullif></field><field><name>s</name><length>0</length></field></fields>`,
			input: "s\n\" é\"\nabcd\nnull", want: "é  , é, é\nabc,abcd,abcd\n   ,-,\n"},
		{name: "fast dump", file: `<fast_dump>Y</fast_dump>`, input: "n:Integer | s\n7 | a,b", want: "7,\"a,b\"\n"},
		{name: "footer and ending", settings: `<footer>Y</footer><endedLine>end</endedLine><format>DOS</format>`, input: two, want: "1\r\n2\r\nid\r\nend"},
		{name: "no rows", settings: withHeader, input: "id", old: "old\n"},
		{name: "no rows and no file at the start", file: `<do_not_open_new_file_init>Y</do_not_open_new_file_init>`, input: "id", old: "old", want: "old"},
		{name: "append to a new file", settings: withHeader, file: appending, input: two, want: "id\n1\n2\n"},
		{name: "append", settings: withHeader, file: appending, input: two, old: "id\r\n", want: "id\r\n1\n2\n"},
		{name: "append after an ending line", settings: `<endedLine>end</endedLine>`, file: appending, input: two, old: "end", want: "end\n1\n2\nend"},
		{name: "UTF-16", settings: `<encoding>UTF-16</encoding>`, input: "s\n,", want: "\xfe\xff\x00\"\x00,\x00\"\x00\n"},
	} {
		test := steptest.Case{
			Name: c.name, Type: "TextFileOutput", Settings: writing(c.settings, c.file), Input: c.input, Want: c.input,
			WantFiles: map[string]string{"out.txt": c.want},
		}
		if c.old != "" {
			test.Files = map[string]string{"out.txt": c.old}
		}
		steptest.Run(t, test)
	}
}

func TestTextFileOutputFailures(t *testing.T) {
	for want, settings := range map[string]string{
		`row 2: the character '東'`:           writing(`<encoding>ISO-8859-1</encoding>`, ``),
		`<file/is_command> is not supported`: writing(``, `<is_command>Y</is_command>`),
		`"NOWHERE" is not set`:               writing(``, `<name>${NOWHERE}/a</name>`),
		`row 3, field "s": the file name`:    writing(`<fileNameInField>Y</fileNameInField><fileNameField>s</fileNameField>`, ``),
	} {
		old := map[string]string{"out.txt": "old"}
		steptest.Run(t, steptest.Case{
			Name: want, Type: "TextFileOutputLegacy", Settings: settings, Input: "s\na\n東\nnull", Files: old, WantFiles: old, WantErr: want,
		})
	}
}

func numbersFrom(first, last int) string {
	var text strings.Builder
	for n := first; n <= last; n++ {
		fmt.Fprintln(&text, n)
	}
	return text.String()
}

func TestTextFileOutputFiles(t *testing.T) {
	named, wantNamed := "at | n", map[string]string{}
	for n := range 600 {
		name := fmt.Sprint("f/", n%150)
		named += fmt.Sprintf("\n%s%s | %d", strings.Repeat("./", n/300), name, n)
		wantNamed[name+".txt"] += fmt.Sprintln(n)
	}
	steptest.Run(t, steptest.Case{
		Name: "the last part", Type: "TextFileOutput", Settings: writing(``, `<splitevery>100</splitevery><split>Y</split>`),
		Input:     steptest.Table("n\n" + numbersFrom(1, 197)),
		WantFiles: map[string]string{"out_0_0.txt": numbersFrom(1, 100), "out_0_1.txt": numbersFrom(101, 197)},
	}, steptest.Case{
		Name: "names from rows", Type: "TextFileOutput", Input: steptest.Table(named), WantFiles: wantNamed,
		Settings: writing(`<fileNameInField>Y</fileNameInField><fileNameField>at</fileNameField><fields><field><name>n</name></field></fields>`, ``),
	}, steptest.Case{
		Name: "copies that append", Type: "TextFileOutput", Settings: writing(withHeader+`<copies>3</copies>`, appending),
		Input: "n\n1\n1\n1\n1", WantFiles: map[string]string{"out.txt": "n\n1\n1\n1\n1\n"},
	}, steptest.Case{
		Name: "copies that replace", Type: "TextFileOutput", Settings: writing(`<copies>2</copies>`, ``),
		Input: "n\n1\n2", WantErr: "each copy of the step would replace",
	}, steptest.Case{
		Name: "a copy with no rows gives way", Type: "TextFileOutput", Settings: writing(`<copies>3</copies>`, ``),
		Input: "n\n1", WantFiles: map[string]string{"out.txt": "1\n"},
	})
}

func TestTextFileOutputCompresses(t *testing.T) {
	rows := numbersFrom(1, 20_000)
	write := func(compression, file string, old map[string]string) map[string]string {
		outcome := steptest.Case{
			Type: "TextFileOutput", Settings: writing(withHeader+`<compression>`+compression+`</compression>`, file),
			Input: steptest.Table("n\n" + rows), Files: old,
		}.Outcome(steptest.Mode{})
		if outcome.Err != nil {
			t.Fatal(outcome.Err)
		}
		return outcome.Files
	}
	expect := func(want string) func(io.Reader, error) {
		return func(r io.Reader, err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
			if got, err := io.ReadAll(r); err != nil || string(got) != want {
				t.Errorf("got %d bytes and error %v, want %d bytes", len(got), err, len(want))
			}
		}
	}
	expect("n\n" + rows + rows)(gzip.NewReader(strings.NewReader(write("GZip", appending, write("GZip", appending, nil))["out.txt.gz"])))

	zipped := write("Zip", "", nil)["out.zip"]
	archive, err := zip.NewReader(strings.NewReader(zipped), int64(len(zipped)))
	if err != nil {
		t.Fatal(err)
	}
	expect("n\n" + rows)(archive.Open("out.txt"))

	var plain []byte
	for rest := []byte(write("Snappy", "", nil)["out.txt"][16:]); len(rest) > 0 && err == nil; {
		var block []byte
		end := 4 + binary.BigEndian.Uint32(rest)
		block, err = snappy.Decode(nil, rest[4:end])
		plain, rest = append(plain, block...), rest[end:]
	}
	expect("n\n"+rows)(strings.NewReader(string(plain)), err)
}

func TestWrittenRowsReadBack(t *testing.T) {
	// encoding/csv reads CR LF within a value as LF, so a return is always followed by a letter.
	piece := rapid.SampledFrom([]string{"a", "0123456789", "é", " ", ",", ";", "\t", `"`, "\n", "\rx"})
	value := rapid.Map(rapid.SliceOfN(piece, 0, 6), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		separator := rapid.SampledFrom([]rune(",;\t")).Draw(t, "separator")
		want := rapid.SliceOfN(rapid.SliceOfN(value, 3, 3), 1, 30).Draw(t, "rows")
		input := "a | b | c"
		for _, values := range want {
			input += "\n" + strconv.Quote(values[0]) + " | " + strconv.Quote(values[1]) + " | " + strconv.Quote(values[2])
		}
		settings := fmt.Sprintf(`<separator>$[%02X]</separator><enclosure_forced>%s</enclosure_forced><format>%s</format>`, separator,
			rapid.SampledFrom([]string{"N", "Y"}).Draw(t, "forced"), rapid.SampledFrom([]string{"UNIX", "DOS"}).Draw(t, "format"))
		c := steptest.Case{Type: "TextFileOutput", Settings: writing(settings, ``), Input: steptest.Table(input)}
		outcome := c.Outcome(rapid.SampledFrom(steptest.Modes()).Draw(t, "mode"))
		reader := csv.NewReader(strings.NewReader(outcome.Files["out.txt"]))
		reader.Comma = separator
		if got, err := reader.ReadAll(); !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("got %q, with errors %v and %v", got, outcome.Err, err)
		}
	})
}

func TestLazyValuesAreWritten(t *testing.T) {
	const transformation = `<order><hop><from>In</from><to>Out</to><enabled>Y</enabled></hop></order>
		<step><name>In</name><type>CsvInput</type><filename>in.csv</filename><separator>,</separator><header>N</header>
			<lazy_conversion>Y</lazy_conversion><fields>
			<field><name>n</name><type>Integer</type></field><field><name>ok</name><type>Boolean</type></field>
			<field><name>day</name><type>Date</type><format>yyyy-MM-dd</format></field></fields></step>
		<step><name>Out</name><type>TextFileOutput</type>%s</step>`
	for _, c := range []struct{ settings, in, want string }{
		{``, "007,y,2024-2-9\n,,\n", "7,y,2024-2-9\n,,\n"},
		{`<separator>-</separator>`, "-7,y,2024-2-9\n", "\"-7\"-y-\"2024-2-9\"\n"},
		{`<fields><field><name>day</name><format>dd.MM.yy</format></field></fields>`, "x,y,2024-2-9\n", "09.02.24\n"},
		{``, "1,y,\n2x,y,\n", `in.csv line 2, field "n": "2x" is not an Integer`},
	} {
		env := run.NewEnv(variables.New())
		env.Files.WorkingDir = t.TempDir()
		if err := os.WriteFile(filepath.Join(env.Files.WorkingDir, "in.csv"), []byte(c.in), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := steptest.RunXML(env.Call(runlog.Discard()), fmt.Sprintf(transformation, writing(c.settings, ``)), nil)
		got, _ := os.ReadFile(filepath.Join(env.Files.WorkingDir, "out.txt"))
		if string(got) != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("got %q and error %v, want %q", got, err, c.want)
		}
	}
}
