package workbook

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zip"
	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/fuzztest"
	_ "github.com/gooseneck/gooseneck/internal/seeded"
)

type fataler interface{ Fatal(args ...any) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func zipOf(namesAndContents ...string) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for pair := range slices.Chunk(namesAndContents, 2) {
		must(must(w.CreateHeader(&zip.FileHeader{Name: pair[0]})).Write([]byte(pair[1])))
	}
	must(0, w.Close())
	return out.Bytes()
}

func xlsxOf(rows string) []byte {
	return zipOf(
		"_rels/.rels", `<R><R Id="a" Type="x/officeDocument" Target="/xl/book.xml"/></R>`,
		"xl/_rels/book.xml.rels", `<R><R Id="s" Target="s.xml"/><R Type="x/sharedStrings" Target="t.xml"/><R Type="x/styles" Target="f.xml"/></R>`,
		"xl/book.xml", `<?xml version="1.0"?><workbook><sheets><sheet name="a&amp;b" r:id='s'/></sheets></workbook>`,
		"xl/t.xml", `<sst><si><r><t>ri</t></r><r><t>ch</t></r><rPh><t>no</t></rPh></si><si/></sst>`,
		"xl/f.xml", `<s><numFmts><numFmt numFmtId="164" formatCode="0 &quot;days&quot;"/></numFmts>`+
			`<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></s>`,
		"xl/s.xml", "<worksheet><sheetData>"+rows+"</sheetData></worksheet>")
}

func odsOf(rows string) []byte {
	return zipOf(odsContent, `<o:d><o:spreadsheet><t:table t:name="s">`+rows+`</t:table></o:spreadsheet></o:d>`)
}

// cellsOf lists the cells of the first sheet that are not empty.
func cellsOf(content []byte, options Options) (found []string, err error) {
	book, err := Open(bytes.NewReader(content), int64(len(content)), options)
	if err != nil {
		return nil, err
	}
	defer book.Close()
	err = book.Rows(0, func(index int, cells []Cell) error {
		if len(found) > 1e6 {
			return errBadBIFF
		}
		for n, c := range cells {
			if c.Kind != Empty {
				found = append(found, describe(index, n, c))
			}
		}
		return nil
	})
	return found, err
}

func describe(index, column int, c Cell) string {
	if c.Kind == Text {
		return CellName(index, column) + "=" + c.Text
	}
	return fmt.Sprintf("%s=%c%v", CellName(index, column), "  ndb"[c.Kind], c.Number)
}

func TestRead(t *testing.T) {
	for name, c := range map[string]struct {
		content []byte
		want    string
	}{
		"kinds": {xlsxOf(`<row r="2"><c t="s"><v>0</v></c><c r="C2" s="1"><v>25570.5</v></c><c s="2"><f>1&gt;0</f><v>3</v></c>` +
			`<c t="b"><v>1</v></c><c t="e"><v>#N/A</v></c><c t="d"><v>1970-01-02</v></c></row>`), "A2=rich C2=d1.296e+08 D2=n3 E2=b1 G2=d8.64e+07"},
		"escapes":    {xlsxOf(`<x:row><x:c t="inlineStr"><is><t>&lt;&#233;_x0041_<![CDATA[<&>]]><!-- > --></t></is></x:c></x:row>`), "A1=<éA<&>"},
		"bad number": {xlsxOf(`<row><c r="B1"><v>x</v></c></row>`), `cell B1: the file is damaged: "x"`},
		"bad text":   {xlsxOf(`<row><c t="s"><v>2</v></c></row>`), "not in its table"},
		"unclosed":   {xlsxOf(`<row><c><v>1</v></row>`), "damaged"},
		"disorder":   {xlsxOf(`<row r="2"/><row r="1"/>`), "row 1 follows row 2"},
		"long text":  {xlsxOf(`<row><c t="str"><v>` + strings.Repeat("a", mostToken*2) + `</v></c></row>`), "past the limit"},
		"not a book": {[]byte("<html><table>"), `it starts with "<html><t"`},
		"ods": {odsOf(`<t:table-row t:number-rows-repeated="2"><t:table-cell t:number-columns-repeated="16384"/></t:table-row><t:table-row>` +
			`<t:table-cell o:value="1.5" t:number-columns-repeated="2"><p>1,5</p></t:table-cell><t:covered-table-cell/>` +
			`<t:table-cell><o:annotation><p>no</p></o:annotation><p>a<s c="2"/><span>b</span></p><p>c</p></t:table-cell></t:table-row>`), "A3=n1.5 B3=n1.5 D3=a  b\nc"},
		"ods flood": {odsOf(`<table-row number-rows-repeated="999999999"><table-cell value="1"/></table-row>`), "more than the limit"},
	} {
		cells, err := cellsOf(c.content, Options{})
		if got := strings.Join(cells, " "); err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

func TestExpansionIsRefused(t *testing.T) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	must(w.CreateRaw(&zip.FileHeader{Name: odsContent, Method: zip.Deflate, UncompressedSize64: 5 << 30}))
	must(0, w.Close())
	if _, err := cellsOf(out.Bytes(), Options{}); err == nil || !strings.Contains(err.Error(), "expands past") {
		t.Error(err)
	}
}

func TestEncrypted(t *testing.T) {
	content := must(excelize.Encrypt(xlsxOf(`<row><c><v>7</v></c></row>`+strings.Repeat(" ", 5000)), &excelize.Options{Password: "open"}))
	if cells, err := cellsOf(content, Options{Password: "open"}); !slices.Equal(cells, []string{"A1=n7"}) {
		t.Error(cells, err)
	}
	if _, err := cellsOf(content, Options{}); err == nil || !strings.Contains(err.Error(), "give its password") {
		t.Error(err)
	}
}

func TestAnEncryptedXLSIsRefused(t *testing.T) {
	var file bytes.Buffer
	if err := writeCompound(&file, appendRecords(nil, newRecord(recBOF, biff8), newRecord(recFilePass, 1))); err != nil {
		t.Fatal(err)
	}
	if _, err := cellsOf(file.Bytes(), Options{Password: "open"}); err == nil || !strings.Contains(err.Error(), "encrypted xls") {
		t.Error(err)
	}
}

func TestSharedStringsSpill(t *testing.T) {
	var table sharedStrings
	defer table.close()
	textOf := func(n int) string { return strings.Repeat(fmt.Sprint(n), n%3000) }
	for n := range 7000 {
		must(0, table.add([]byte(textOf(n))))
	}
	must(0, table.finish())
	for n := range 7000 {
		if must(table.get(n)) != textOf(n) || table.rest.file == nil {
			t.Fatalf("text %d differs, or nothing spilled", n)
		}
	}
}

// appended adds rows to the end of a workbook.
func appended(t fataler, format Format, content []byte, rows [][]Cell) []byte {
	w := must(NewWriter(format, content))
	defer w.Close()
	first, dated := must(w.Start(Target{Sheet: "Zoë"})), must(w.Style(Style{Format: "yyyy-mm-dd"}))
	for n, cells := range rows {
		cells = slices.Clone(cells)
		for i := range cells {
			if cells[i].Kind == Date {
				cells[i].Style = dated
			}
		}
		if err := w.Write(first+n, 0, cells, 0); err != nil {
			t.Fatal(err)
		}
	}
	var out bytes.Buffer
	must(0, w.Save(&out))
	return out.Bytes()
}

func TestWrittenCellsReadBack(t *testing.T) {
	cell := rapid.Custom(func(t *rapid.T) Cell {
		text := rapid.OneOf(rapid.StringN(0, 9, -1), rapid.SampledFrom([]string{"=1+1", " _x000D_\r\n", "😀", "é"})).Draw(t, "text")
		return rapid.SampledFrom([]Cell{
			{Kind: Text, Text: text}, {Kind: Text, Text: strings.Repeat(text, 1500)}, {Kind: Boolean, Number: 1},
			{Kind: Number, Number: rapid.Float64Range(-1e30, 1e30).Draw(t, "x") + 1},
			{Kind: Date, Number: float64(rapid.Int64Range(-2208988800000, 1e13).Draw(t, "date"))},
		}).Draw(t, "cell")
	})
	rapid.Check(t, func(t *rapid.T) {
		format, rows := Format(rapid.IntRange(0, 1).Draw(t, "format")), rapid.SliceOfN(rapid.SliceOfN(cell, 1, 4), 2, 6).Draw(t, "rows")
		var want []string
		for index, cells := range rows {
			for n, c := range cells {
				want = append(want, describe(index, n, c))
			}
		}
		content := appended(t, format, appended(t, format, nil, rows[:1]), rows[1:])
		if got, err := cellsOf(content, Options{}); !slices.Equal(got, want) {
			t.Fatalf("got %.60q, %v; want %.60q", got, err, want)
		}
	})
}

// Other readers expect the first text in the first record of the table.
func TestTableOfTextsStartsInItsRecord(t *testing.T) {
	content := appended(t, XLS, nil, [][]Cell{{{Kind: Text, Text: "abc"}}})
	if !bytes.Contains(content, []byte("\xfc\x00\x0e\x00\x01\x00\x00\x00\x01\x00\x00\x00\x03\x00\x00abc")) {
		t.Error("the table is not one record with the one text")
	}
}

func TestDatesGetADateFormat(t *testing.T) {
	for old, want := range map[string]string{"general": "d/m/y", "0.00": "d/m/y", "yyyy": ""} {
		if got := (Style{Fallback: "d/m/y"}).formatOver(164, map[int]string{164: old}); got != want {
			t.Errorf("over %s: got %q, want %q", old, got, want)
		}
	}
}

func TestFullXLSSheet(t *testing.T) {
	rows := slices.Repeat([][]Cell{slices.Repeat([]Cell{{Kind: Number}}, 15)}, xlsRows) // enough for two index sectors
	content := appended(t, XLS, nil, rows)
	w := must(NewWriter(XLS, content))
	used := must(w.Start(Target{Sheet: "Zoë"}))
	if err := w.Write(used, 0, rows[0], 0); used != xlsRows || err == nil || !strings.Contains(err.Error(), "holds 65536 rows") {
		t.Error(used, err)
	}
}

func FuzzSheetXML(f *testing.F) {
	f.Add(`<row r="2"><c r="B2" t="s" s="1"><v>0</v></c><c t="inlineStr"><is><t>&#65;_x0041_<![CDATA[a]]></t></is></c></row>`)
	f.Add(`<table-row number-rows-repeated="2"><table-cell time-value="PT1H"/><table-cell><p>a<s c="2"/></p></table-cell></table-row>`)
	f.Fuzz(func(t *testing.T, rows string) {
		for _, content := range [][]byte{xlsxOf(rows), odsOf(rows)} {
			if _, err := cellsOf(content, Options{}); err != nil && err.Error() == "" {
				t.Error("an error has no cause")
			}
		}
	})
}

func FuzzBIFF(f *testing.F) {
	content := appended(f, XLS, nil, [][]Cell{{{Kind: Text, Text: "aж"}, {Kind: Date}, {Kind: Boolean}}})
	f.Add(bytes.TrimRight(must(readCompound(bytes.NewReader(content), int64(len(content)))).stream, "\x00"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		var file bytes.Buffer
		must(0, writeCompound(&file, append(stream, 0, 0, 0)))
		if _, err := cellsOf(file.Bytes(), Options{}); err != nil {
			return
		}
		if w, err := NewWriter(XLS, file.Bytes()); err == nil {
			must(w.Start(Target{Sheet: "new", Protect: true}))
			if _, err := w.Style(Style{Format: "0"}); err == nil && w.Save(&file) != nil {
				t.Error("a file that opened does not save")
			}
		}
	})
}

func TestODSSheetsInAnyOrder(t *testing.T) {
	const rows = 30_000 // enough to be unpacked ahead
	content := zipOf(odsContent, `<d><spreadsheet><table name="a">`+strings.Repeat(`<table-row><table-cell value="1"/></table-row>`, rows)+
		`</table><table name="b"/><table name='c>"'><table-row><table-cell value="2"><table name="inner"></table></table-cell></table-row></table></spreadsheet></d>`)
	book := must(Open(bytes.NewReader(content), int64(len(content)), Options{}))
	defer book.Close()
	for _, sheet := range []int{2, 2, 0, 1, 2, 0} {
		count := 0
		err := book.Rows(sheet, func(int, []Cell) error { count++; return nil })
		if want := []int{rows, 0, 1}[sheet]; err != nil || count != want {
			t.Errorf("sheet %d: got %d rows and %v, want %d", sheet, count, err, want)
		}
	}
	if names, err := Sheets(book); err != nil || strings.Join(names, " ") != `a b c>"` {
		t.Errorf("got %q and %v", names, err)
	}
}
