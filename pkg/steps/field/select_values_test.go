package field_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestSelectValues(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "select, then remove, then change",
		Type: "SelectValues",
		Settings: "<fields>" + steptest.Items("field",
			`name=ID|rename=key`,
			`name=id`,
		) + steptest.Tags(`select_unspecified=Y`) + steptest.Items("remove", `name=gone`) + steptest.Items("meta", `name=key|rename=text|type=String|conversion_mask=000`) + "</fields>",
		Input: `b | id:Integer | gone | Z
			x | 7 | y | z`,
		Want: `text | id:Integer | Z | b
			007 | 7 | z | x`,
	}, steptest.Case{
		Name: "formats of a conversion",
		Type: "SelectValues",
		Settings: "<fields>" + steptest.Items("meta",
			`name=n|type=Number|decimal_symbol=,|grouping_symbol=.|lenient_string_to_number=Y`,
			`name=d|type=String|conversion_mask=MMMM|date_format_locale=de_DE`,
			`name=e|type=Date|conversion_mask=yyyy-MM-dd|date_format_lenient=Y`,
		) + "</fields>",
		Input: `n | d:Date | e
			1.200,5 kg | 2024-05-15 | 2024-01-32
			null | null | ""`,
		Want: `n:Number | d | e:Date
			1200.5 | Mai | 2024-02-01
			null | null | null`,
	}, steptest.Case{
		Name: "names swap, and a taken one gets a number",
		Type: "SelectValues",
		Settings: "<fields>" + steptest.Items("meta",
			`name=a|rename=b`,
			`name=b|rename=a`,
			`name=c|rename=D|storage_type=normal`,
		) + "</fields>",
		Input: `a | b | c:Integer | d
			1 | 2 | 3 | 4`,
		Want: `b | a | D_1:Integer | d
			1 | 2 | 3 | 4`,
	}, steptest.Case{
		Name: "error row names the first bad field by its new name",
		Type: "SelectValues",
		Settings: "<fields>" + steptest.Items("meta",
			`name=a|rename=n|type=Integer`,
			`name=b|type=Integer`,
		) + "</fields>",
		Input: `a | b
			1 | 2
			x | y`,
		Want: `n:Integer | b:Integer
			1 | 2`,
		Rejected: `a | b | field | code
			x | y | n | SELECT001`,
	}, steptest.Case{
		Name: "selected twice",
		Type: "SelectValues",
		Settings: steptest.Fields(
			`name=a`,
			`name=b|rename=a`,
		),
		Input:   `a | b`,
		WantErr: `field "a" is selected twice`,
	}, steptest.Case{
		Name: "changed twice",
		Type: "SelectValues",
		Settings: "<fields>" + steptest.Items("meta",
			`name=a`,
			`name=a`,
		) + "</fields>",
		Input:   `a`,
		WantErr: `field "a" is changed twice`,
	}, steptest.Case{
		Name:    "nothing to do",
		Type:    "SelectValues",
		Input:   `a`,
		WantErr: `names no field`,
	})
}

func TestSelectValuesLengthsCut(t *testing.T) {
	c := steptest.Case{Type: "SelectValues", Settings: steptest.Fields("name=a|length=3|precision=1", "name=b"), Input: "a | b"}
	fields := c.Outcome(steptest.Modes()[0]).Fields["Output"]
	if a, b := fields[0], fields[1]; a.Length != 3 || a.Precision != 1 || !a.Cuts || b.Length != -1 || b.Cuts {
		t.Errorf("the fields are %+v", fields)
	}
}
