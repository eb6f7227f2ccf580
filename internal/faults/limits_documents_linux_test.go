package faults_test

import (
	"archive/zip"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/textproto"
	"os"
	"slices"
	"strings"
	"testing"
)

const mebibyte = 1 << 20

// edge is a run that is given something just past a limit.
type edge struct {
	xml, option string
	file        string // the content of big
	size        int64  // to which zeros fill it
	want        string
}

// try wants a refusal within 3 GiB and some seconds of processor time.
func (e edge) try(t *testing.T, seconds int) {
	p := newProject(t).capped(3<<10, seconds)
	p.put("big", e.file)
	p.must(os.Truncate(p.path("big"), max(e.size, int64(len(e.file)))))
	p.run(e.xml, strings.Fields(e.option)...).fails(e.want)
	if left := p.files("out"); len(left) > 0 {
		t.Errorf("%d files are left", len(left))
	}
}

func readsBig(kind, field string, settings ...string) string {
	return reads(kind, in("file", tags("name=big")), fields("name=a|"+field), strings.Join(settings, ""))
}

func nestedText(opening, middle, closing string, depth int) string {
	return strings.Repeat(opening, depth) + middle + strings.Repeat(closing, depth)
}

// zipOf gives an archive of names and their contents, in turn.
func zipOf(members ...string) string {
	var out strings.Builder
	w := zip.NewWriter(&out)
	for pair := range slices.Chunk(members, 2) {
		member, _ := w.Create(pair[0]) // in memory, nothing fails
		_, _ = io.WriteString(member, pair[1])
	}
	_ = w.Close()
	return out.String()
}

// forged gives an archive with one member, of which only the header matters.
func forged(header zip.FileHeader, content string) string {
	var out strings.Builder
	w := zip.NewWriter(&out)
	header.CompressedSize64 = uint64(len(content))
	member, _ := w.CreateRaw(&header) // in memory, nothing fails
	_, _ = io.WriteString(member, content)
	_ = w.Close()
	return out.String()
}

func xlsxOf(rows, texts string) string {
	return zipOf("_rels/.rels", "<R/>", "xl/workbook.xml", `<w><sheet name="s" id="s"/></w>`, "xl/s.xml", in("sheetData", rows),
		"xl/_rels/workbook.xml.rels", `<R><R Id="s" Target="s.xml"/><R Type="sharedStrings" Target="t.xml"/></R>`, "xl/t.xml", in("sst", texts))
}

func odsOf(rows string) string { return zipOf("content.xml", in("spreadsheet", in("table", rows))) }

// serveOnLoopback answers each connection on the loopback address, and gives its port.
func serveOnLoopback(t *testing.T, answer func(net.Conn)) string {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for c, err := listener.Accept(); err == nil; c, err = listener.Accept() {
			go func() {
				defer c.Close()
				answer(c)
			}()
		}
	}()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}

// popOf serves one message, and lists it with a size of its own.
func popOf(t *testing.T, size int, message io.Reader) string {
	port := serveOnLoopback(t, func(conn net.Conn) {
		c := textproto.NewConn(conn)
		_ = c.PrintfLine("+OK") // the client tells of any failure
		for line, err := c.ReadLine(); err == nil; line, err = c.ReadLine() {
			if _ = c.PrintfLine("+OK"); line == "LIST" {
				_ = c.PrintfLine("1 %d\r\n.", size)
			} else if line == "RETR 1" {
				_, _ = io.Copy(conn, message)
				_ = c.PrintfLine("\r\n.")
			}
		}
	})
	return reads("MailInput", tags("servername=127.0.0.1|username=u|password=p|stopOnError=Y|sslport="+port), fields("name=text|column=body"))
}

func TestJustPastALimitOfDocuments(t *testing.T) {
	t.Parallel()
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(256*mebibyte+1))
	}))
	t.Cleanup(web.Close)
	long, loop := strings.Repeat, tags("loopxpath=/a")
	xml, yaml, sheet := readsBig("getXMLData", "xpath=.", loop), readsBig("YamlInput", "path=a"), readsBig("ExcelInput", "type=String")
	unzip := entry("UNZIP", tags("zipfilename=big|targetdirectory=out"))
	padding := long("x", 9*mebibyte)
	padded := len(forged(zip.FileHeader{Name: "a", UncompressedSize64: 1 << 32}, padding))
	parts := numbered(51, "Content-Type: multipart/mixed; boundary=b%dx\r\n\r\n--b%dx\r\n") + "\r\ntext"
	for name, e := range map[string]edge{
		"nesting of JSON": {xml: readsBig("JsonInput", "path=$.a"), file: long(`{"a":1}`, 9) + nestedText(`{"a":`, "1", "}", 1001), want: "more than 1000 deep"},
		"nesting of XML":  {xml: xml, file: nestedText("<a>", "", "</a>", 1001), want: "more than 1000 deep"},
		"nesting of YAML": {xml: yaml, file: nestedText("[", "1", "]", 1001), want: "more than 1000 deep"},
		"nested entities": {xml: xml, file: "<!DOCTYPE a [" + numbered(32, `<!ENTITY e%d "&e%[2]d;">`) + `<!ENTITY e32 "x">]><a>&e0;</a>`, want: "more than 32 deep"},
		"text of entities": {
			xml: xml, file: `<!DOCTYPE a [<!ENTITY e "` + long("x", 1024) + `">]><a>` + long("&e;", 1066) + "</a>", want: "1 MiB plus ten times",
		},
		"text of aliases": {xml: yaml, file: "a: &a " + long("x", mebibyte) + "\nb: [" + long("*a,", 27) + "]", want: "16 MiB plus ten times"},
		"nodes of a tree": {xml: xml, option: "-maxmem=16M", file: in("a", long("<b/>", 650_000)), want: `too large to hold in memory \(64 MiB\)`},
		"texts of a tree": {xml: xml, option: "-maxmem=16M", file: in("a", long(in("b", long("x", mebibyte)), 68)), want: `too large to hold in memory \(64 MiB\)`},
		"number in a schema": {
			xml: entry("XSD_VALIDATOR", tags("xmlfilename=big|xsdfilename=big")), want: "limit of 10000",
			file: `<schema xmlns="http://www.w3.org/2001/XMLSchema"><simpleType name="t"><restriction base="decimal"><maxInclusive value="` +
				long("9", 10_001) + `"/></restriction></simpleType></schema>`,
		},
		"Unzip by size":    {xml: unzip, file: forged(zip.FileHeader{Name: "a", UncompressedSize64: 4<<30 + 1}, ""), want: "limit of 4 GiB"},
		"Unzip by ratio":   {xml: unzip, file: forged(zip.FileHeader{Name: "a", UncompressedSize64: 500*uint64(padded) + 1}, padding), want: "500 times"},
		"encrypted member": {xml: unzip, file: forged(zip.FileHeader{Name: "a", Flags: 1}, ""), want: "encrypted"},
		"expanded sheet":   {xml: sheet, file: forged(zip.FileHeader{Name: "content.xml", UncompressedSize64: 4<<30 + 1}, ""), want: "limit of 4 GiB"},
		"rows of xlsx":     {xml: sheet, file: xlsxOf(`<row r="16777217"/>`, ""), want: "limit of 16777216 rows"},
		"rows of ods": {
			xml: sheet, file: odsOf(`<table-row number-rows-repeated="16777216"/><table-row><table-cell value="1"/></table-row>`), want: "limit of 16777216 rows",
		},
		"columns of xlsx": {xml: sheet, file: xlsxOf(`<row><c r="XFE1"/></row>`, ""), want: "outside columns A to XFD"},
		"columns of ods":  {xml: sheet, file: odsOf(`<table-row><table-cell value="1" number-columns-repeated="16385"/></table-row>`), want: "limit of 16384 columns"},
		"text of a cell":  {xml: sheet, file: xlsxOf(`<row><c t="str">`+in("v", long("x", 16*mebibyte+1))+"</c></row>", ""), want: "limit of 16 MiB"},
		"Excel 4":         {xml: sheet, file: "\x09\x04\x06\x00\x00\x00\x10\x00\x00\x00", want: "not an xlsx, xls or ods workbook"},
		"complex XML join": {
			xml: ktr("Doc>It Parts>It", step("Doc", "RowGenerator", tags("limit=1"), fields("name=d|type=String|nullif=<a><b k='1'/></a>")),
				step("Parts", "RowGenerator", tags("limit=7000"), fields("name=k|type=String|nullif=1", "name=p|type=String|nullif="+in("c", long("<d/>", 100)))),
				step("It", "XMLJoin", tags("targetXMLstep=Doc|targetXMLfield=d|sourceXMLstep=Parts|sourceXMLfield=p|valueXMLfield=x"),
					tags("complexJoin=Y|joinCompareField=k|targetXPath=//b[@k='?']"))),
			option: "-maxmem=16M", want: `too large to hold in memory \(64 MiB\)`,
		},
		"xlsb":          {xml: sheet, file: zipOf("_rels/.rels", `<R><R Type="officeDocument" Target="xl/workbook.bin"/></R>`), want: "xlsb"},
		"encrypted ods": {xml: sheet, file: zipOf("content.xml", "\x8f\x01<\xfe"), want: "encrypted"},
		"Properties output": {
			xml: ktr("Load>It", step("Load", "LoadFileInput", in("file", tags("name=big")), fields("name=v", "name=k|element_type=size")),
				step("It", "PropertyOutput", tags("keyfield=k|valuefield=v"), in("file", tags("name=out/a")))),
			size: 64*mebibyte - int64(len("67108857")) + 1, want: "limit of 64 MiB",
		},
		"stated reply":    {xml: onText("x", "Rest", tags("method=GET|url="+web.URL), in("result", tags("name=r"))), want: "larger than 256 MiB"},
		"message to read": {xml: popOf(t, 256*mebibyte+1, nil), want: "larger than 256 MiB"},
		"parts of mail":   {xml: popOf(t, len(parts), strings.NewReader(parts)), want: "more than 50 deep"},
		"active FTP":      {xml: entry("FTP", tags("active=Y")), want: "active"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e.try(t, 30)
		})
	}
}
