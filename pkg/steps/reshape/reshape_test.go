package reshape_test

import (
	"fmt"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
	_ "github.com/gooseneck/gooseneck/pkg/steps/reshape"
)

func TestNormaliser(t *testing.T) {
	settings := func(fields ...[3]string) string {
		xml := "<typefield>kind</typefield><fields>"
		for _, f := range fields {
			xml += fmt.Sprintf("<field><name>%s</name><value>%s</value><norm>%s</norm></field>", f[0], f[1], f[2])
		}
		return xml + "</fields>"
	}
	steptest.Run(t, steptest.Case{
		Name: "values go by name, in the type of the first source", Type: "Normaliser",
		Settings: settings([3]string{"n1", "one", "n"}, [3]string{"s1", "one", "s"}, [3]string{"s2", "two", "s"},
			[3]string{"n2", "two", "n"}, [3]string{"s3", "three", "s"}),
		Input: "n1:Integer | id:Integer | s1 | n2 | s2 | s3 \n 1 | 7 | a | 2 | null | c \n null | 8 | d | 4 | e | f",
		Want: `id:Integer | kind | n:Integer | s
			7 | one   | 1    | a
			7 | two   | 2    | null
			7 | three | null | c
			8 | one   | null | d
			8 | two   | 4    | e
			8 | three | null | f`,
	}, steptest.Case{
		Name: "lazy sources", Type: "Normaliser", Settings: settings([3]string{"a", "a", "n"}, [3]string{"b", "b", "n"}),
		Input: "a:Integer | b:Integer \n 1 | null", Want: "kind | n:Integer \n a | 1 \n b | null",
	}, steptest.Case{
		Name: "two sources for one value", Type: "Normaliser", Settings: settings([3]string{"a", "x", "n"}, [3]string{"b", "x", "n"}),
		Input: "a | b", WantErr: `both "a" and "b" are to become "n"`,
	})
}

func TestDenormaliser(t *testing.T) {
	target := func(name, key, typ, aggregate, more string) string {
		return fmt.Sprintf(`<field><field_name>v</field_name><target_name>%s</target_name><key_value>%s</key_value>
			<target_type>%s</target_type><target_aggregation_type>%s</target_aggregation_type>%s</field>`, name, key, typ, aggregate, more)
	}
	settings := func(targets string) string {
		return "<key_field>k</key_field><group><field><name>g</name></field></group><fields>" + targets + "</fields>"
	}
	steptest.Run(t, steptest.Case{
		Name: "aggregates", Type: "Denormaliser",
		Settings: settings(target("last", "a", "String", "-", "") + target("sum", "a", "Integer", "SUM", "") +
			target("mean", "a", "Number", "AVERAGE", "") + target("least", "a", "Integer", "MIN", "") + target("most", "a", "Integer", "MAX", "") +
			target("rows", "a", "String", "COUNT_ALL", "") + target("all", "a", "String", "CONCAT_COMMA", "")),
		Input: `g:Integer | k | v | other:Integer
			1 | a | 10   | 1
			1 | A | 5    | 2
			1 | a | null | 3
			1 | a | 9    | 4
			2 | b | x    | 5
			1 | a | 1    | 6`,
		Want: `g:Integer | other:Integer | last | sum:Integer | mean:Number | least:Integer | most:Integer | rows | all
			1 | 4 | 9    | 19   | 9.5  | 9    | 10   | 3 | 10,9
			2 | 5 | null | null | null | null | null | 0 | null
			1 | 6 | 1    | 1    | 1    | 1    | 1    | 1 | 1`,
	}, steptest.Case{
		Name: "the target's symbols, mask and null text", Type: "Denormaliser",
		Settings: settings(target("height", "1", "Number", "-", "<target_decimal_symbol>,</target_decimal_symbol>") +
			target("born", "${K}", "Date", "-", "<target_format>dd.MM.yyyy</target_format><target_null_string>n/a</target_null_string>")),
		Vars:  map[string]string{"K": "2"},
		Input: "g | k:Integer(000) | v \n x | 1 | 1,72 \n x | 2 | 29.02.2024 \n y | 2 | N/A",
		Want:  "g | height:Number | born:Date \n x | 1.72 | 2024-02-29 \n y | null | null",
	}, steptest.Case{
		Name: "a bad value names its row", Type: "Denormaliser", Settings: settings(target("n", "a", "Integer", "-", "")),
		Input: "g | k | v \n 1 | b | x \n 1 | a | 1 \n 1 | b | x \n 1 | b | x \n 1 | a | y", WantErr: `row 5, field "v"`,
	}, steptest.Case{
		Name: "overflow names its row", Type: "Denormaliser", Settings: settings(target("n", "a", "Integer", "SUM", "")),
		Input:   "g | k | v \n 1 | a | 1 \n 2 | a | 9223372036854775807 \n 2 | b | 1 \n 2 | a | 1",
		WantErr: `row 4, field "v": the sum overflows`,
	})
}

func TestFlattener(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Type: "Flattener",
		Settings: `<field_name>v</field_name><fields><field><name>a</name></field><field><name>b</name></field>
			<field><name>c</name></field><field><name>d</name></field></fields>`,
		Input: "v:Integer | s \n 1 | a \n 2 | b \n null | c \n 4 | d \n 5 | e \n 6 | f",
		Want:  "s | a:Integer | b:Integer | c:Integer | d:Integer \n d | 1 | 2 | null | 4 \n f | 5 | 6 | null | null",
	})
}

func TestSplitFieldToRows(t *testing.T) {
	const settings = "<splitfield>s</splitfield><newfield>part</newfield><rownum>Y</rownum><rownum_field>n</rownum_field>"
	steptest.Run(t, steptest.Case{
		Name: "text, counting within each row", Type: "SplitFieldToRows3",
		Settings: settings + "<delimiter>.*</delimiter><resetrownumber>Y</resetrownumber>",
		Input:    "s \n .*a.*.* \n null",
		Want: `s | part | n:Integer
			.*a.*.* | "" | 1
			.*a.*.* | a  | 2
			.*a.*.* | "" | 3
			.*a.*.* | "" | 4
			null    | "" | 1`,
	}, steptest.Case{
		Name: "a pattern, counting on", Type: "SplitFieldToRows3",
		Settings: settings + "<delimiter>${D}</delimiter><delimiter_is_regex>Y</delimiter_is_regex>",
		Vars:     map[string]string{"D": `\d+`},
		Input:    "s \n a12b \n c",
		Want:     "s | part | n:Integer \n a12b | a | 1 \n a12b | b | 2 \n c | c | 3",
	}, steptest.Case{
		Name: "not a String", Type: "SplitFieldToRows3", Settings: settings, Input: "s:Integer", WantErr: "is not a String",
	})
}
