//go:build slow

package faults_test

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// packedZeros gives so many MiB of zeros, and one more byte, as members of a gzip stream.
func packedZeros(mebibytes int) string {
	member := func(size int) string {
		var out strings.Builder
		w := gzip.NewWriter(&out)
		_, _ = w.Write(make([]byte, size)) // in memory, nothing fails
		_ = w.Close()
		return out.String()
	}
	return strings.Repeat(member(mebibyte), mebibytes) + member(1)
}

func TestAMoveJustPastItsLimitOfJSON(t *testing.T) {
	p := newProject(t).capped(8<<10, 60)
	p.put("big.json", `{"rows":[`+strings.Repeat(`{"a":"`+strings.Repeat("x", mebibyte)+`"},`, 1<<10)+`{"a":"x"}]}`)
	p.start("pan", "-from=big.json", "-to=out/a.csv").fails("1024 MiB")
}

// TestJustPastALargeLimitOfDocuments runs one case at a time, since some take 2 GiB of memory or 4 of disk.
func TestJustPastALargeLimitOfDocuments(t *testing.T) {
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		_, _ = io.WriteString(w, packedZeros(256)) // the client hangs up
	}))
	t.Cleanup(web.Close)
	silent, long := silentPort(t), strings.Repeat
	for name, e := range map[string]edge{
		"JSON document": {xml: readsBig("JsonInput", "path=$.a"), file: `{"a":"`, size: 1<<30 + 1, want: "at most 1024 MiB"},
		"JSON item":     {xml: readsBig("JsonInput", "path=$[*].a"), file: `[{"a":1},{"a":"`, size: 1<<30 + 10, want: "more than 1024 MiB"},
		"block of JSON": {
			xml: ktr("Make>It", step("Make", "RowGenerator", tags("limit=1024"), fields("name=s|type=String|nullif="+long("x", mebibyte))),
				step("It", "JsonOutput", tags("outputValue=j|nrRowsInBloc=0"), fields("name=s"))),
			option: "-batchsize=16", want: "1024 MiB",
		},
		"schema": {
			xml: entry("XSD_VALIDATOR", tags("xmlfilename=big|xsdfilename=big")), file: in("schema", long("<b/>", 2_600_000)), want: "256 MiB",
		},
		"texts of xlsx":    {xml: readsBig("ExcelInput", "type=String"), file: xlsxOf("", long("<si/>", 1<<26+1)), want: "limit of 67108864 different texts"},
		"unpacked reply":   {xml: onText("x", "Rest", tags("method=GET|url="+web.URL), in("result", tags("name=r"))), want: "larger than 256 MiB"},
		"understated mail": {xml: popOf(t, 1, strings.NewReader(long(long("x", 1022)+"\r\n", 257<<10))), want: "larger than 256 MiB"},
		"gz: URL":          {xml: reads("XMLInputStream", tags("filename=gz:big")), file: packedZeros(4 << 10), want: "limit of 4 GiB"},
		"logging in":       {xml: entry("SFTP", tags("servername=127.0.0.1|username=u|targetdirectory=out|serverport="+silent)), want: "no answer within 1m"},
	} {
		t.Run(name, func(t *testing.T) { e.try(t, 60) })
	}
}
