package document_test

import (
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

const everyType = `s | n:Integer | x:Number | b:Boolean | big:BigNumber | at:Timestamp | raw:Binary
	Zoë  | -9007199254740993 | 0.1  | Y    | -128.0000000001 | 1969-12-31 23:59:58.123 | ab
	null | null              | null | null | null            | null                    | null
	z    | 2                 | 1e30 | N    | 0.0000000001    | 2024-02-29 00:00:00     | c`

func TestCube(t *testing.T) {
	const settings = "<file><name>c</name></file>"
	whole := filesAfter(t, "CubeOutput", settings, everyType, nil)
	steptest.Run(t,
		steptest.Case{Name: "types", Type: "CubeInput", Settings: settings, Files: whole, Want: everyType},
		steptest.Case{Name: "cut short", Type: "CubeInput", Settings: settings, Files: map[string]string{"c": whole["c"][:len(whole["c"])-4]}, WantErr: "unexpected EOF"},
		steptest.Case{Name: "no rows", Type: "CubeInput", Settings: settings, Files: filesAfter(t, "CubeOutput", settings, "d:Date", nil), Want: "d:Date"},
		steptest.Case{
			Name: "limit", Type: "CubeInput", Settings: settings + "<limit>1</limit>", Want: "d:Date\n2024-02-29",
			Files: filesAfter(t, "CubeOutput", settings, "d:Date\n2024-02-29\nnull", nil),
		})
}

func TestParquet(t *testing.T) {
	const input = "<file><name>data</name></file>"
	output := func(more string) string { return steptest.Tags("filename=data/p|extension=parquet|" + more) }
	for _, options := range []string{"compression=None", "compression=SNAPPY|enableDictionary=Y", "compression=GZIP|parquetVersion=Parquet 2.0"} {
		files := filesAfter(t, "ParquetOutput", output(options), everyType, map[string]string{"data/_SUCCESS": ""})
		steptest.Run(t, steptest.Case{Name: options, Type: "ParquetInput", Settings: input, Files: files, Want: everyType})
	}
	typed := filesAfter(t, "ParquetOutput", output("overrideOutput=Y")+steptest.Fields(
		"name=n|path=i|type=5|default=7", "name=x|type=Float", "name=x|path=dec|type=7|precision=4|scale=1", "name=d|type=11", "name=d|path=old|type=16"),
		"n:Integer | x:Number | d:Date\nnull | -0.25 | 1969-07-20 20:17:00", nil)
	steptest.Run(t, steptest.Case{
		Name: "types", Type: "ParquetInput", Files: typed,
		Settings: input + steptest.Fields("path=old|name=t|type=Date", "path=i|name=i|type=String", "path=x|type=Number", "path=dec|type=Number", "path=d|type=Date"),
		Want:     "t:Date | i | x:Number | dec:Number | d:Date\n1969-07-20 20:17:00 | 7 | -0.25 | -0.3 | 1969-07-20",
	},
		steptest.Case{Name: "no column", Type: "ParquetInput", Files: typed, Settings: input + steptest.Fields("path=y"), WantErr: `no column "y"`},
		steptest.Case{Name: "not Parquet", Type: "ParquetInput", Files: map[string]string{"data": "a,b\n"}, Settings: input, WantErr: "not a Parquet file"},
		steptest.Case{Name: "exists", Type: "ParquetOutput", Files: typed, Settings: output("overrideOutput=N"), Input: "a\nx", WantErr: "not set to overwrite"},
		steptest.Case{Name: "too large", Type: "ParquetOutput", Settings: output("overrideOutput=N") + steptest.Fields("name=n|type=5"), Input: "n:Integer\n3000000000", WantErr: "does not fit an Int32"},
		steptest.Case{Name: "null", Type: "ParquetOutput", Settings: output("overrideOutput=N") + steptest.Fields("name=n"), Input: "n:Integer\nnull", WantErr: "allows no null"},
	)
}

func TestXBaseInput(t *testing.T) {
	table := func(field string) string {
		header := make([]byte, 64)
		header[0], header[4], header[8], header[10], header[32], header[43], header[48] = 3, 2, 65, 3, field[0], 'C', 2
		return string(header) + "\r \x82  b "
	}
	files := map[string]string{"a.dbf": table("A"), "b.dbf": table("B"), "cut.dbf": strings.TrimSuffix(table("A"), " b ")}
	named := steptest.Tags("file_dbf=a.dbf|charset_name=Cp850|accept_filenames=Y|accept_stepname=Input|accept_field=f|limit=3|add_rownr=Y|field_rownr=n")
	steptest.Run(t,
		steptest.Case{Name: "named", Type: "XBaseInput", Files: files, Settings: named, Input: "f\na.dbf\na.dbf", Want: "A | n:Integer\né | 1\nb | 2\né | 3"},
		steptest.Case{Name: "other fields", Type: "XBaseInput", Files: files, Settings: named, Input: "f\nb.dbf", WantErr: "other fields"},
		steptest.Case{Name: "cut short", Type: "XBaseInput", Files: files, Settings: steptest.Tags("file_dbf=cut.dbf"), WantErr: "ends after 1 of its 2 records"})
}
