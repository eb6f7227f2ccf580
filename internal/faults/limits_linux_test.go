package faults_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/remote/remotetest"
)

// onText runs a step on one row whose field s has a text.
func onText(text, kind string, settings ...string) string {
	return ktr("One>It", step("One", "RowGenerator", tags("limit=1"), fields("name=s|type=String|nullif="+text)), step("It", kind, settings...))
}

func script(source string) string {
	return onText("x", "ScriptValueMod", in("jsScripts", in("jsScript", tags("jsScript_type=0"), in("jsScript_script", "<![CDATA[", source, "]]>"))))
}

func java(expression string) string {
	return onText("x", "Janino", items("formula", "field_name=n|value_type=String|formula_string="+expression))
}

func formula(text string) string {
	return onText("x", "Formula", items("formula", "field_name=n|value_type=String|formula_string="+text))
}

func calculates(text, function, kind string) string {
	return onText(text, "Calculator", items("calculation", "field_name=n|field_a=s|field_b=s|calc_type="+function+"|value_type="+kind))
}

// combines calculates with two constants, each given as TYPE=TEXT.
func combines(a, function, b, kind string) string {
	constant := func(name, value string) string {
		kind, text, _ := strings.Cut(value, "=")
		return "name=" + name + "|type=" + kind + "|nullif=" + text
	}
	return ktr("One>It", step("One", "RowGenerator", tags("limit=1"), fields(constant("a", a), constant("b", b))),
		step("It", "Calculator", items("calculation", "field_name=n|field_a=a|field_b=b|calc_type="+function+"|value_type="+kind)))
}

// numbered repeats a text that has %d for its number, and %[2]d for the next.
func numbered(count int, text string) string {
	var all strings.Builder
	for n := range count {
		all.WriteString(strings.NewReplacer("%d", fmt.Sprint(n), "%[2]d", fmt.Sprint(n+1)).Replace(text))
	}
	return all.String()
}

func writesColumns(count int, kind, extension string) string {
	return ktr("Make>It", step("Make", "RowGenerator", tags("limit=1"), in("fields", numbered(count, "<field><name>f%d</name><type>String</type></field>"))),
		step("It", kind, in("file", tags("name=out/rows|extention="+extension))))
}

func reads(kind string, settings ...string) string {
	return ktr("It>End", step("It", kind, settings...), step("End", "Dummy"))
}

func writesRows(count int, kind, extension string) string {
	return ktr("Make>It", step("Make", "RowGenerator", tags(fmt.Sprint("limit=", count)), fields("name=n|type=Integer|nullif=1")),
		step("It", kind, tags("header=N"), in("file", tags("name=out/rows|extention="+extension))))
}

// TestJustPastALimit has the limits of docs/limits.md that no test beside their code tries.
func TestJustPastALimit(t *testing.T) {
	t.Parallel()
	const mib = 1 << 20
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if len(r.URL.Path) <= 51 {
			http.Redirect(w, r, r.URL.Path+"x", http.StatusFound)
		}
	}))
	t.Cleanup(web.Close)
	ssh, sqlite := remotetest.SSH(t), in("connection", tags("name=db|type=SQLITE|database=a.db"))
	long, big := strings.Repeat, in("file", tags("name=big"))
	namedByVariable := reads("CsvInput", tags("filename=${k0}|separator=,"), rowFields)
	fetches := func(url string) string {
		return onText("x", "HTTP", tags("url="+url), in("result", tags("name=reply")))
	}
	for name, c := range map[string]struct {
		xml, option string
		file        string // the content of big
		size        int64  // to which zeros fill it
		text        bool   // or else letters
		want        string
	}{
		"copies":            {xml: reads("Dummy", tags("copies=1001")), want: "1000"},
		"-batchsize":        {xml: reads("Dummy"), option: "-batchsize=1000001", want: "1,?000,?000"},
		"-previewrows":      {xml: reads("Dummy"), option: "-previewrows=1000001", want: "1,?000,?000"},
		"properties":        {xml: reads("Dummy"), option: "-properties=big", size: 64*mib + 1, want: "limit of (64 MiB|67108864)"},
		"configuration":     {xml: reads("Dummy"), option: "-config=big", size: 16*mib + 1, want: "limit of 16 MiB"},
		"variables":         {xml: reads("Dummy"), option: "-varfile=big", size: 16*mib + 1, want: "limit of 16 MiB"},
		"a .ktr":            {option: "-file=big", file: "<transformation>", size: 64 * mib, text: true, want: "limit of 64 MiB"},
		"depth of a .ktr":   {option: "-file=big", file: long("<transformation>", 201), want: "limit of 200"},
		"datasets":          {xml: reads("Dummy"), option: "-datasets=big", size: 16*mib + 1, want: "limit of 16 MiB"},
		"query of a move":   {option: "-from=a.db -query=@big -to=out/a.csv", size: 16*mib + 1, want: "limit of 16 MiB"},
		"values of YAML":    {xml: reads("Dummy"), option: "-config=big", file: "arguments: [" + long("a,", 200_000) + "]", want: "limit of 200000"},
		"aliases of YAML":   {xml: reads("Dummy"), option: "-config=big", file: "a: &a [" + long("a,", 100_000) + "]\n" + numbered(100_000, "k%d: *a\n"), want: "limit of 200000"},
		"parentheses":       {xml: onText("x", "Dummy"), option: "-filter=One=@big", file: long("(", 41) + "s = 1" + long(")", 41), want: "limit of 40"},
		"padded condition":  {xml: onText("x", "Dummy"), option: "-filter=One=@big", file: "s = 1" + long(" OR s = 1", 25_000) + long(" ", 8*mib), want: "limit of 100000 words"},
		"nested variables":  {xml: namedByVariable, option: "-varfile=big", file: numbered(101, "k%d=${k%[2]d}\n") + "k101=x", want: "limit of 100 levels"},
		"replacements":      {xml: namedByVariable, option: "-varfile=big", file: "k0=" + long("${a}", 1<<20) + "\na=", want: "limit of 1048576"},
		"replaced text":     {xml: namedByVariable, option: "-varfile=big", file: "k0=" + long("${a}", 64) + "${b}\nb=x\na=" + long("x", mib), want: "limit of 64 MiB"},
		"module":            {xml: script("1"), option: "-modules=big", size: 2*mib + 1, want: "limit of"},
		"condition":         {xml: onText("x", "Dummy"), option: "-filter=One=@big", file: "s = 1" + long(" OR s = 1", 25_000), want: "limit of 100000 words"},
		"nested archives":   {xml: reads("CsvInput", tags("filename="+long("zip:", 9)+"file:///big"+long("!/a", 9)), rowFields), want: "limit of 8"},
		"line":              {xml: reads("CsvInput", tags("filename=big|separator=,"), rowFields), size: 64*mib + 1, want: "limit of 64 MiB"},
		"line of text file": {xml: reads("TextFileInput", big, tags("separator=,"), rowFields), size: 64*mib + 1, want: "limit of 64 MiB"},
		"fixed widths":      {xml: reads("FixedInput", tags("filename=big"), fields("name=a|type=String|width=67108865")), want: "64 MiB"},
		"Snappy block": {
			xml:  reads("TextFileInput", in("file", tags("name=big|compression=Hadoop-snappy")), tags("separator=,"), rowFields),
			file: "\x04\x00\x00\x01\x00\x00\x00\x05\x81\x80\x80\x20\x00", want: "limit of 64 MiB",
		},
		"loaded file":      {xml: reads("LoadFileInput", big, fields("name=content")), size: 1<<30 + 1, want: "limit of"},
		"INI file":         {xml: reads("PropertyInput", big, tags("file_type=ini"), fields("name=key")), size: 64*mib + 1, want: "limit of"},
		"calculated file":  {xml: calculates("big", "LOAD_FILE_CONTENT_BINARY", "Binary"), size: 1<<30 + 1, want: "limit of|GiB"},
		"file of a script": {xml: script("loadFileContent('big')"), size: 1<<30 + 1, want: "limit of"},
		"SQL entry":        {xml: strings.Replace(entry("SQL", tags("connection=db|sqlfromfile=T|sqlfilename=big")), "<job>", "<job>"+sqlite, 1), size: 256*mib + 1, want: "limit of"},
		"trust store":      {xml: onText("x", "Rest", tags("url="+web.URL+"|method=GET|trustStoreFile=big")), size: 16*mib + 1, want: "limit of"},
		"distance":         {xml: calculates(long("a", 16_385), "LEVENSHTEIN_DISTANCE", "Integer"), want: "16,?384"},
		"digits":           {xml: onText(long("9", 10_001), "SelectValues", in("fields", items("meta", "name=s|type=BigNumber|conversion_mask=#"))), want: "10,?000 digits"},
		"years":            {xml: onText("100002100", "SelectValues", in("fields", items("meta", "name=s|type=Date|conversion_mask=yyyy"))), want: "years away"},
		"character ranges": {xml: onText("x", "RegexEval", tags("matcher=s|resultfieldname=r|script="+long(`[\p{L}1]`, 1600))), want: "too many"},
		"script":           {xml: script("//" + long("x", 2*mib)), want: "limit of"},
		"lpad":             {xml: script("lpad('a', 'b', 65537)"), want: "limit of 65536"},
		"doubled text":     {xml: script("for (var t = 'x'; ; ) t += t"), want: "Invalid array or string length"},
		"text in Java":     {xml: java(`s.repeat(256 * 1024 * 1024 + 1)`), want: "OutOfMemoryError"},
		"array in Java":    {xml: java(`"" + new long[34000000].length`), want: "OutOfMemoryError"},
		"formula":          {xml: formula(`"` + long("x", 99_999) + `"`), want: "100000 bytes"},
		"REPT":             {xml: formula(`REPT([s]; 16777217)`), want: "too long"},
		"filters of JSON":  {xml: onText("{}", "JsonInput", tags("IsInFields=Y|valueField=s"), fields("name=a|path=$"+long("[?(@", 1001)+long(")]", 1001))), want: "nested more than"},
		"rows of xls":      {xml: writesRows(65_537, "ExcelOutput", "xls"), want: "65,?536"},
		"rows of xlsx":     {xml: writesRows(1_048_577, "TypeExitExcelWriterStep", "xlsx"), want: "1,?048,?576"},
		"cell":             {xml: onText(long("x", 32_768), "TypeExitExcelWriterStep", in("file", tags("name=out/a|extention=xlsx"))), want: "32,?767"},
		"template": {
			xml:  onText("x", "TypeExitExcelWriterStep", in("file", tags("name=out/a|extention=xlsx")), in("template", tags("enabled=Y|filename=big"))),
			size: 256*mib + 1, want: "limit of",
		},
		"redirects":      {xml: fetches(web.URL + "/"), want: "50 redirects"},
		"program output": {xml: onText("head -c 268435457 /dev/zero", "ExecProcess", tags("processfield=s|resultfieldname=r")), want: "256 MiB"},
		"rows of settings": {
			xml: ktr("Make>It", step("Make", "RowGenerator", tags("limit=1000001"), fields("name=n|type=String|nullif=a")), step("It", "MetaInject", tags("filename=big"),
				in("mappings", items("mapping", "target_step_name=It|target_attribute_key=NAME|source_step=Make|source_field=n")))),
			file: reads("SortRows"), want: "limit of 1000000",
		},
		"-progress":         {xml: reads("Dummy"), option: "-progress=9ms", want: "10 ?ms"},
		"brackets with XML": {xml: script("var x = <a/>; " + long("(", 1001) + "1" + long(")", 1001)), want: "limit of 1000"},
		"standard mask":     {xml: onText(long("9", 2001), "SelectValues", in("fields", items("meta", "name=s|type=BigNumber|conversion_mask=standard"))), want: "2000 digits"},
		"command":           {xml: onText("x", "ExecRows", tags("command=true "+long("x", 4*mib))), want: "limit of 4 MiB"},
		"index in MongoDB": {
			xml: onText("x", "MongoDbOutput", tags("hostname=127.0.0.1:1|db_name=d|collection=c"),
				in("mongo_fields", items("mongo_field", "incoming_field_name=s|mongo_doc_path=a[100001]"))),
			option: "-check",
			want:   "100,?000",
		},
		"package":             {xml: reads("Dummy"), option: "-pack=out/a.zip -include=big", size: 512*mib + 1, want: "512 MiB|limit of"},
		"text in XML":         {xml: reads("XMLInputStream", tags("filename=big")), file: "<a>", size: 512*mib + 4, want: "512 MiB"},
		"fields of a move":    {option: "-from=big -fromtype=csv -to=out/a.csv", file: long("a,", 20_000) + "a\n", want: "limit of 20000"},
		"XML of a move":       {option: "-from=big -fromtype=xml -to=out/a.csv", file: long("<a>", 101) + long("</a>", 101), want: "limit of 100"},
		"a file of options":   {option: "@big", size: 16*mib + 1, want: "limit of 16 MiB"},
		"a query":             {xml: reads("Dummy"), option: "-set=It.query=@big", size: 16*mib + 1, want: "limit of 16 MiB"},
		"rows at a time":      {xml: entry("DUMMY"), option: "-config=big", file: "entries: {It: {parallel: 1001}}", want: "1 to 1000"},
		"background commands": {xml: onText("x", "ExecRows", tags("command=true|max_background=1001")), want: "1000"},
		"title lines":         {option: "-from=big -fromtype=csv -to=out/a.csv", file: long("title\n", 21) + long("a,b,c\n", 50), want: "line 22"},
		"REPLICATE":           {option: "-replicate=big -from=a.db -to=b.db", size: 16*mib + 1, want: "limit of 16777216"},
		"script of a row":     {xml: strings.Replace(onText("big", "ExecSQLRow", tags("connection=db|sql_field=s|sqlFromfile=Y")), "<order>", sqlite+"<order>", 1), size: 64*mib + 1, want: "limit of"},
		"Windows script":      {xml: entry("SHELL", tags("filename=big")), file: "#!/bin/sh\r\n", size: 64*mib + 1, want: "limit of"},
		"wrapped line": {
			xml:  reads("TextFileInput", big, tags("separator=,|line_wrapped=Y|nr_wraps=2"), rowFields),
			file: long(long("x", 22*mib)+"\n", 3), want: "limit of 64 MiB",
		},
		"INI depth":           {xml: reads("PropertyInput", big, tags("file_type=ini"), fields("name=v|column=value")), file: "[s]\n" + numbered(21, "k%d=${k%[2]d}\n") + "k21=x", want: "20 deep"},
		"INI references":      {xml: reads("PropertyInput", big, tags("file_type=ini"), fields("name=v|column=value")), file: "[s]\na=x\nb=" + long("${a}", 1001), want: "limit of 1000"},
		"repeated text":       {xml: combines("String=x", "MULTIPLY", "Integer=65537", "String"), want: "65536 bytes"},
		"digits of a product": {xml: combines("BigNumber=1"+long("0", 9_000), "MULTIPLY", "BigNumber=1"+long("0", 1_100), "BigNumber"), want: "10000 places"},
		"places":              {xml: combines("BigNumber=1", "ROUND_2", "Integer=10001", "BigNumber"), want: "10000"},
		"moved date":          {xml: combines("Date=2024/01/01 00:00:00.000", "ADD_DAYS", "Integer=1157407408", "Date"), want: "beyond the dates"},
		"SUBSTITUTE":          {xml: formula(`SUBSTITUTE(REPT([s]; 4097); "x"; REPT([s]; 4096))`), want: "too long"},
		"columns of xls":      {xml: writesColumns(257, "ExcelOutput", "xls"), want: "256"},
		"columns of xlsx":     {xml: writesColumns(16_385, "TypeExitExcelWriterStep", "xlsx"), want: "16,?384"},
		"YAML":                {xml: reads("YamlInput", big, fields("name=a|path=a")), file: "a: ", size: 128 * mib, text: true, want: "big: .*limit of 128 MiB"},
		"attachments":         {xml: onText("a@example.org", "Mail", tags("server=s|destination=s|replyto=s|sourcefilefoldername=big")), size: 256*mib + 1, want: "256 MiB"},
		"SSH output":          {xml: reads("SSH", ssh.Settings(), tags("userName="+remotetest.User+"|command=head -c 268435457 /dev/zero|stdOutFieldName=o")), want: "256 MiB"},
		"calls":               {xml: onText("x", "TransExecutor", tags("filename=main.ktr")), want: "limit of 100"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t).capped(3<<10, 30)
			if c.text {
				c.file += long("x", int(c.size))
			}
			p.put("big", c.file)
			p.must(os.Truncate(p.path("big"), max(c.size, int64(len(c.file)))))
			args := strings.Fields(c.option)
			var r *process
			switch {
			case c.xml != "":
				r = p.run(c.xml, args...)
			case strings.Contains(c.option, "-replicate"):
				r = p.start("kitchen", args...)
			default:
				r = p.start("pan", args...)
			}
			r.status()
			if log := r.log(); len(log) > 100_000 {
				t.Errorf("the log has %d bytes", len(log))
			}
			if name != "calls" { // an executor outlives its child
				r.fails(c.want)
			} else if r.await(c.want) == "" {
				t.Errorf("the log lacks %q", c.want)
			}
		})
	}
}

// TestJustPastALimitThatRefusesNothing has the limits past which a run goes on in another way.
func TestJustPastALimitThatRefusesNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	for length, want := range map[int]int{32_767: 32_767, 32_768: 1} {
		p.run(onText("x", "TextFileOutput", tags("header=N|format=None"), in("file", tags("name=out/a|extention=txt|pad=Y")),
			fields(fmt.Sprint("name=s|type=String|length=", length)))).succeeds()
		if got := len(p.files("out")["out/a.txt"]); got != want {
			t.Errorf("a length of %d pads to %d", length, got)
		}
	}
	log := p.run(entry("SHELL", tags("insertScript=Y|script=printf %0200000d 0"))).succeeds()
	pieces := regexp.MustCompile(`0{100,}`).FindAllString(log, -1)
	if len(pieces) < 2 || len(pieces[0]) > 128<<10 {
		t.Errorf("a script's long line is logged in %d pieces", len(pieces))
	}
}
