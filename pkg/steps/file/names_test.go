package file_test

import (
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
	_ "github.com/gooseneck/gooseneck/pkg/steps/file"
)

var tree = map[string]string{"in/a.csv": "a\n", "in/b.csv": "bb\nb", "in/c.txt": "", "in/sub/d.csv": "d", "in/sub/deep/e.txt": "e"}

// column gives one column of the output, with spaces between its cells.
func column(t *testing.T, outcome steptest.Outcome, name string) string {
	t.Helper()
	fields, b := outcome.Tables["Output"].Batch()
	n := fields.Index(name)
	lines := strings.Split(strings.TrimSpace(string(steptest.TableOf(fields[n:n+1], b.Pick([]int{n})))), "\n")
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.Join(lines[1:], " "), `"`, "")), " ")
}

func TestListingSteps(t *testing.T) {
	const all, numbered = `<file><name>in</name></file>`, `<rownum>Y</rownum><rownum_field>nr</rownum_field>`
	const fromRows = `<filefield>Y</filefield><filename_Field>at</filename_Field><wildcard_Field>mask</wildcard_Field>
		<exclude_wildcard_Field>skip</exclude_wildcard_Field><dynamic_include_subfolders>Y</dynamic_include_subfolders>`
	const rows = "at | mask | skip\nin | .*csv | a.*\nnull | null | null\ngone | null | null\nin/sub | null | null"
	for _, c := range []struct {
		typ, settings string
		input         steptest.Table
		field, want   string
	}{
		{"GetFileNames", all, "", "size", "2 4 0"},
		{"GetFileNames", all + `<filter><filterfiletype>all_files</filterfiletype></filter>`, "", "type", "file file file folder"},
		{"GetFileNames", all + `<filter><filterfiletype>only_folders</filterfiletype></filter>`, "", "size", "null"},
		{"GetFileNames", all + numbered + `<limit>2</limit>`, "", "nr", "1 2"},
		{"GetFileNames", fromRows, rows, "short_filename", "b.csv d.csv d.csv e.txt"},
		{"GetFileNames", fromRows, rows, "at", "in in in/sub in/sub"},
		{"GetFileNames", `<doNotFailIfNoFile>Y</doNotFailIfNoFile><file><name>x</name><file_required>Y</file_required></file>`, "", "uri", ""},
		{"GetSubFolders", all, "", "childrens", "2 1"},
		{"GetSubFolders", all + numbered + `<limit>1</limit>`, "", "nr", "1"},
		{"GetSubFolders", `<foldername_dynamic>Y</foldername_dynamic><foldername_field>at</foldername_field>`, rows, "short_folderName", "sub deep deep"},
	} {
		for _, mode := range steptest.Modes() {
			outcome := steptest.Case{Type: c.typ, Settings: c.settings, Files: tree, Input: c.input}.Outcome(mode)
			if outcome.Err != nil {
				t.Fatalf("%s: %v", c.settings, outcome.Err)
			}
			if got := column(t, outcome, c.field); got != c.want {
				t.Errorf("%s, %s: got %s %q, want %q", c.settings, mode.Name, c.field, got, c.want)
			}
		}
	}
}

func TestRequiredFiles(t *testing.T) {
	for _, typ := range []string{"GetFileNames", "GetSubFolders", "GetFilesRowsCount", "LoadFileInput", "PropertyInput"} {
		steptest.Run(t, steptest.Case{
			Name: typ, Type: typ, Files: tree, WantErr: "gone does not exist",
			Settings: `<rows_count_fieldname>n</rows_count_fieldname>
				<file><name>in</name><file_required>N</file_required><name>gone</name><file_required>Y</file_required></file>`,
		})
	}
}

func TestGetFilesRowsCount(t *testing.T) {
	const fields = `<rows_count_fieldname>n</rows_count_fieldname><files_count>Y</files_count><files_count_fieldname>f</files_count_fieldname>`
	steptest.Run(t, steptest.Case{
		Name: "smart", Type: "GetFilesRowsCount", Files: tree,
		Settings: fields + `<smartCount>Y</smartCount><file><name>in</name></file>`,
		Want:     "n:Integer | f:Integer\n3 | 3",
	}, steptest.Case{
		Name: "a separator across reads", Type: "GetFilesRowsCount", Files: map[string]string{"a": strings.Repeat("abc\r\n", 100_000)},
		Settings: fields + `<smartCount>Y</smartCount><rowseparator_format>CRLF</rowseparator_format><file><name>a</name></file>`,
		Want:     "n:Integer | f:Integer\n100000 | 1",
	}, steptest.Case{
		Name: "from rows", Type: "GetFilesRowsCount", Files: tree,
		Settings: fields + `<filefield>Y</filefield><filename_Field>at</filename_Field>
			<rowseparator_format>CUSTOM</rowseparator_format><row_separator>b</row_separator>`,
		Input: "at\nin/b.csv\ngone",
		Want:  "at | n:Integer | f:Integer\nin/b.csv | 3 | 1\ngone | 0 | 2",
	}, steptest.Case{
		Name: "no files", Type: "GetFilesRowsCount", Settings: fields + `<file><name>gone</name></file>`, WantErr: "no file to read",
	})
}

func TestExistsAndLocked(t *testing.T) {
	const fields = `<filenamefield>at</filenamefield><resultfieldname>is</resultfieldname>`
	steptest.Run(t, steptest.Case{
		Name: "exists", Type: "FileExists", Files: tree,
		Settings: fields + `<includefiletype>Y</includefiletype><filetypefieldname>kind</filetypefieldname>`,
		Input:    "id:Integer | at\n1 | in/a.csv\n2 | in\n3 | gone\n4 | null\n5 | gopher://x/y",
		Want:     "id:Integer | at | is:Boolean | kind\n1 | in/a.csv | Y | file\n2 | in | Y | folder\n3 | gone | N | null\n4 | null | N | null",
		Rejected: "id:Integer | at | field | code\n5 | gopher://x/y | null | FileExistsO01",
	}, steptest.Case{
		Name: "locked", Type: "FileLocked", Files: tree, Settings: fields,
		Input:     "at\nin/a.csv\nin\ngone",
		Want:      "at | is:Boolean\nin/a.csv | N\nin | N\ngone | N",
		WantFiles: tree,
	})
}

func TestProcessFiles(t *testing.T) {
	const input = "from | to\na | new/a\nb | c"
	before := map[string]string{"a": "1", "b": "2", "c": "3"}
	process := func(name, settings string, want map[string]string) steptest.Case {
		return steptest.Case{
			Name: name, Type: "ProcessFiles", Files: before, Input: input, Want: input, WantFiles: want,
			Settings: `<sourcefilenamefield>from</sourcefilenamefield><targetfilenamefield>to</targetfilenamefield>
				<createparentfolder>Y</createparentfolder>` + settings,
		}
	}
	missing := process("missing source", "", nil)
	missing.Input, missing.Want, missing.WantErr = "from | to\nx | y", "", "x does not exist"
	steptest.Run(t, missing,
		process("copy", ``, map[string]string{"a": "1", "b": "2", "c": "3", "new/a": "1"}),
		process("move", `<operation_type>move</operation_type><overwritetargetfile>Y</overwritetargetfile>`, map[string]string{"c": "2", "new/a": "1"}),
		process("delete", `<operation_type>delete</operation_type>`, map[string]string{"c": "3"}),
		process("simulate", `<operation_type>move</operation_type><simulate>Y</simulate>`, before),
	)
}

func TestLoadFileInput(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "listed", Type: "LoadFileInput", Files: map[string]string{"in/a.txt": " caf\xe9\n", "in/b.txt": "", "in/c.txt": "c", "in/d.txt": "d"},
		Settings: `<file><name>in</name></file><encoding>ISO-8859-1</encoding><IsIgnoreEmptyFile>Y</IsIgnoreEmptyFile><limit>2</limit>
			<rownum>Y</rownum><rownum_field>nr</rownum_field><shortFileFieldName>short</shortFileFieldName><hiddenFieldName>h</hiddenFieldName>
			<fields><field><name>text</name><trim_type>both</trim_type></field><field><name>size</name><element_type>size</element_type></field></fields>`,
		Want: "text | size:Integer | nr:Integer | short | h:Boolean\ncafé | 6 | 1 | a.txt | N\nc | 1 | 2 | c.txt | N",
	}, steptest.Case{
		Name: "from rows", Type: "LoadFileInput", Files: map[string]string{"a": "12", "b": "x"},
		Settings: `<IsInFields>Y</IsInFields><DynamicFilenameField>at</DynamicFilenameField><IsIgnoreMissingPath>Y</IsIgnoreMissingPath>
			<fields><field><name>n</name><type>Integer</type></field></fields>`,
		Input:    "at\ngone\na\nb",
		Want:     "at | n:Integer\na | 12",
		Rejected: "at | field | code\nb | null | null",
	})
}
