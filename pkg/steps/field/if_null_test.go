package field_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestIfNull(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "by field",
		Type: "IfNull",
		Settings: steptest.Tags(`selectFields=Y`) +
			steptest.Fields(
				`name=s|value=${S}`,
				`name=n|value=1.5`,
				`name=d|value=01.02.2024|mask=dd.MM.yyyy`,
				`name=e|set_empty_string=Y`,
			),
		Vars: map[string]string{"S": "none"},
		Input: `s | n:Number | d:Date | e | o
			a | null | null | null | null
			"" | 2 | 2020-01-01 | x | null
			null | null | null | y | null`,
		Want: `s | n:Number | d:Date | e | o
			a | 1.5 | 2024-02-01 | "" | null
			none | 2 | 2020-01-01 | x | null
			none | 1.5 | 2024-02-01 | y | null`,
	}, steptest.Case{
		Name: "by type",
		Type: "IfNull",
		Settings: steptest.Tags(`selectValuesType=Y`) +
			"<valuetypes>" + steptest.Items("valuetype",
			`name=BigNumber|value=0.5`,
			`name=Boolean|value=Y`,
		) + "</valuetypes>",
		Input: `g:BigNumber | b:Boolean | s
			null | N | null
			2 | null | x`,
		Want: `g:BigNumber | b:Boolean | s
			0.5 | N | null
			2 | Y | x`,
	}, steptest.Case{
		Name:     "a value that does not suit matters only for a null",
		Type:     "IfNull",
		Settings: steptest.Tags(`replaceAllByValue=n/a`),
		Input: `s | n:Integer
			null | 1
			x | null`,
		Want: `s | n:Integer
			n/a | 1`,
		Rejected: `s | n:Integer | field | code
			x | null | n | IFNULL001`,
	}, steptest.Case{
		Name:     "empty list",
		Type:     "IfNull",
		Settings: steptest.Tags(`selectFields=Y`),
		Input:    `s`,
		WantErr:  `list of fields, and that is empty`,
	})
}
