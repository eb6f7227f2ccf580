package field_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/row"
)

func calculationXML(name, function, operands, valueType, more string) string {
	o := append(strings.Split(operands, ","), "", "")
	return fmt.Sprintf(`<calculation><field_name>%s</field_name><calc_type>%s</calc_type><field_a>%s</field_a><field_b>%s</field_b>
		<field_c>%s</field_c><value_type>%s</value_type>%s</calculation>`, name, function, o[0], o[1], o[2], valueType, more)
}

func TestCalculatorFunctions(t *testing.T) {
	const (
		ints, numbers, decimals = "a:Integer | b:Integer | c:Integer", "a:Number | b:Integer | c:Integer", "a:BigNumber | b:BigNumber"
		dates, texts            = "a:Date | b:Date", "a | b"
	)
	for _, c := range []struct{ function, fields, values, result, want string }{
		{"ADD", ints, "1 | null | 0", "Number", "null"},
		{"ADD", "a | b:Number(0.00)", "x | 2", "String", "x2.00"},
		{"ADD3", "a:Boolean | b:Boolean | c:Boolean", "N | N | Y", "Boolean", "Y"},
		{"SUBTRACT", dates, "2024-01-02 00:00:01 | 2024-01-02", "Integer", "1000"},
		{"MULTIPLY", "a:Integer | b:Number", "7 | 2.5", "Number", "21"},
		{"MULTIPLY", "a:Integer | b", "3 | ab", "String", "ababab"},
		{"DIVIDE", ints, "7 | 2 | 0", "Number", "3"},
		{"DIVIDE", ints, "null | 0 | 0", "Number", "null"},
		{"SQUARE", numbers, "1.5 | 0 | 0", "Number", "2.25"},
		{"SQUARE_ROOT", ints, "8 | 0 | 0", "Integer", "3"},
		{"PERCENT_1", decimals, "1 | 8", "BigNumber", "12.5"},
		{"PERCENT_2", numbers, "50 | 10 | 0", "Number", "45"},
		{"PERCENT_3", ints, "50 | 5 | 0", "Integer", "52"},
		{"COMBINATION_1", ints, "1 | 2 | 3", "Integer", "7"},
		{"COMBINATION_2", ints, "3 | 4 | 0", "Integer", "5"},
		{"REMAINDER", decimals, "7.5 | 2", "BigNumber", "1.5"},
		{"ABS", ints, "-9007199254740993 | 0 | 0", "Integer", "9007199254740993"},
		{"ROUND_1", numbers, "-2.5 | 0 | 0", "Integer", "-2"},
		{"ROUND_STD_1", numbers, "-2.5 | 0 | 0", "Integer", "-3"},
		{"ROUND_2", numbers, "1.005 | 2 | 0", "Number", "1.01"},
		{"ROUND_STD_2", ints, "-150 | -2 | 0", "Integer", "-200"},
		{"ROUND_CUSTOM_1", numbers, "2.5 | 6 | 0", "Number", "2"},
		{"ROUND_CUSTOM_2", numbers, "1.239 | 2 | 1", "Number", "1.23"},
		{"CEIL", decimals, "12345678901234567890.1 | 0", "BigNumber", "12345678901234567891"},
		{"FLOOR", numbers, "-0.5 | 0 | 0", "Integer", "-1"},
		{"NVL", "a:Integer | b", "null | 5", "Integer", "5"},
		{"NVL", "a:Integer | b", "4 | junk", "Integer", "4"},
		{"-", texts, "x | y", "Integer", "null"},
		{"ADD_DAYS", "a:Date | b:Integer", "null | 1", "Date", "null"},
		{"ADD_MONTHS", "a:Date | b:Integer", "2024-03-31 | -13", "Date", "2023-02-28"},
		{"ADD_SECONDS", "a:Date | b:Integer", "2024-01-10 | -1", "Date", "2024-01-09 23:59:59"},
		{"ADD_TIME_TO_DATE", "a:Date | b | c", "2024-01-10 | 0130 | HHmm", "Date", "2024-01-10 01:30:00"},
		{"REMOVE_TIME_FROM_DATE", dates, "1960-01-10 08:00:00 | null", "Date", "1960-01-10"},
		{"DATE_DIFF", dates, "2024-01-01 12:00:00 | 2024-01-04", "Integer", "-2"},
		{"DATE_DIFF_MN", dates, "2024-01-01 12:00:00 | 2024-01-01", "Integer", "720"},
		{"DATE_WORKING_DIFF", dates, "2024-01-05 | 2024-01-15", "Integer", "-7"},
		{"YEAR_OF_DATE_ISO8601", dates, "2021-01-03 | null", "Integer", "2020"},
		{"WEEK_OF_YEAR", dates, "2021-01-03 | null", "Integer", "2"},
		{"HOUR_OF_DAY", dates, "1960-01-10 08:09:10 | null", "Integer", "8"},
		{"STRING_LEN", texts, "null | null", "Integer", "0"},
		{"UPPER_CASE", "a:Boolean", "Y", "String", "TRUE"},
		{"SUBSTITUTE_VARIABLE", texts, "<${WHO}> | null", "String", "<me>"},
		{"BYTE_TO_HEX_ENCODE", texts, "aé | null", "String", "61E9"},
		{"HEX_TO_BYTE_DECODE", texts, "961e9 | null", "String", `"\taé"`},
		{"CHAR_TO_HEX_ENCODE", texts, "a😀 | null", "String", "0061D83DDE00"},
		{"HEX_TO_CHAR_DECODE", texts, "61D83DDE00 | null", "String", "a😀"},
		{"DAMERAU_LEVENSHTEIN", texts, "form | from", "Integer", "1"},
		{"MD5", texts, "f.xml | null", "String", "f019ee9a03978aff9f9b78d0ddf3edb7"},
		{"MD5", texts, "missing | null", "String", "null"},
		{"CRC32", texts, "missing | null", "Integer", "0"},
		{"LOAD_FILE_CONTENT_BINARY", texts, "f.xml | null", "String", "<a/>"},
		{"GET_FILE_ENCODING", texts, "wide.xml | null", "String", "UTF-16LE"},
		{"CHECK_XML_FILE_WELL_FORMED", texts, "wide.xml | null", "Boolean", "Y"},
		{"CHECK_XML_WELL_FORMED", texts, `<!DOCTYPE a [<!ENTITY e 'x'>]><a>&e;</a> | null`, "Boolean", "Y"},
		{"CHECK_XML_WELL_FORMED", texts, "<a/><b/> | null", "Boolean", "N"},
		{"CHECK_XML_WELL_FORMED", texts, "<a x='1' x='2'/> | null", "Boolean", "N"},
	} {
		steptest.Run(t, steptest.Case{
			Name: c.function, Type: "Calculator", Settings: calculationXML("r", c.function, "a,b,c", c.result, "<conversion_mask/>"),
			Vars:  map[string]string{"WHO": "me"},
			Files: map[string]string{"f.xml": "<a/>", "wide.xml": "\xff\xfe<\x00a\x00/\x00>\x00"},
			Input: steptest.Table(c.fields + "\n" + c.values),
			Want:  steptest.Table(c.fields + " | r:" + c.result + "\n" + c.values + " | " + c.want),
		})
	}
}

func TestCalculator(t *testing.T) {
	square := calculationXML("r", "SQUARE", "n", "Integer", "")
	steptest.Run(t, steptest.Case{
		Name: "constants, temporary fields and taken names",
		Type: "Calculator",
		Settings: calculationXML("rate", "CONSTANT", "1;5", "Number",
			"<remove>Y</remove><conversion_mask>0.0</conversion_mask><decimal_symbol>;</decimal_symbol>") +
			calculationXML("rate", "MULTIPLY", "rate,n", "String", "<conversion_mask>0.000</conversion_mask>") +
			calculationXML("N", "COPY_FIELD", "rate", "Number", ""),
		Input: "n:Integer\n3",
		Want:  "n:Integer | rate | N_1:Number\n3 | 4.500 | 1.5",
	}, steptest.Case{
		Name: "overflow names the row", Type: "Calculator", Settings: square,
		Input:   "n:Integer\n3\n4294967296",
		WantErr: `row 2, field "r": 4294967296 * 4294967296 does not fit an Integer`,
	}, steptest.Case{
		Name: "the error hop takes only bad rows", Type: "Calculator", Settings: square,
		Input:    "n:Integer\n3\n4294967296\n4",
		Want:     "n:Integer | r:Integer\n3 | 9\n4 | 16",
		Rejected: "n:Integer | field | code\n4294967296 | r | null",
	}, steptest.Case{
		Name: "digits of division", Type: "Calculator", Settings: calculationXML("r", "DIVIDE", "a,b", "BigNumber", ""),
		Vars:  map[string]string{"KETTLE_BIGDECIMAL_DIVISION_PRECISION": "2", "KETTLE_BIGDECIMAL_DIVISION_ROUNDING_MODE": "FLOOR"},
		Input: "a:BigNumber | b:Integer\n2 | 3",
		Want:  "a:BigNumber | b:Integer | r:BigNumber\n2 | 3 | 0.66",
	}, steptest.Case{
		Name: "missing file", Type: "Calculator", Settings: "<failIfNoFile>Y</failIfNoFile>" + calculationXML("r", "SHA1", "f", "", ""),
		Input: "f\ngone.txt", WantErr: "gone.txt",
	}, steptest.Case{
		Name: "unknown function", Type: "Calculator", Settings: calculationXML("r", "MULTIPY", "n,n", "", ""),
		Input: "n:Integer", WantErr: `there is no function "MULTIPY" (did you mean "MULTIPLY"?)`,
	}, steptest.Case{
		Name: "wrong type", Type: "Calculator", Settings: calculationXML("r", "ADD", "d,d", "", ""),
		Input: "d:Date", WantErr: `ADD works on numbers, and "d" is of type Date`,
	})
}

func TestCalculatorFieldsOfOldFilesGetMasks(t *testing.T) {
	settings := calculationXML("r", "COPY_FIELD", "n", "Number", "<value_length>9</value_length><value_precision>2</value_precision>")
	f := steptest.Case{Type: "Calculator", Settings: settings, Input: "n:Integer\n1"}.Outcome(steptest.Modes()[0]).Fields["Output"][1]
	if f.Format != (row.Format{Mask: "0.0", Decimal: ".", Grouping: ","}) || f.Length != 9 || f.Precision != 2 {
		t.Errorf("got %+v", f)
	}
}
