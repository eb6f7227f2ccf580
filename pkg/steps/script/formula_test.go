package script_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
	_ "github.com/gooseneck/gooseneck/pkg/steps/script"
)

func TestFormula(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "new and replaced fields", Type: "Formula",
		Settings: steptest.Items("formula",
			`field_name=unit|formula_string=IF([n]=0; -1; [x]/[n])|value_type=Number`,
			`field_name=unused|formula_string=-[x]+0.2|value_type=String|replace_field=X`,
			`field_name=label|formula_string=[unit] & "/" & [x] & IFNA([later]; "")|value_type=String`,
			`field_name=later|formula_string=[n]*1.5|value_type=Integer`),
		Input: "n:Integer | x:Number\n4 | 0.3\n0 | 1\nnull | 2",
		Want: `n:Integer | x:Number | unit:Number | label | later:Integer
			4    | -0.1 | 0.075 | 0.075/-0.1 | 6
			0    | -0.8 | -1    | -1.0/-0.8  | 0
			null | -1.8 | null  | null       | null`,
	}, steptest.Case{
		Name: "a row with an error", Type: "Formula",
		Settings: steptest.Items("formula", `field_name=r|formula_string=1/[n]|value_type=Number`),
		Input:    "n:Integer\n1\n0",
		WantErr:  `field "r": division by zero`,
	}, steptest.Case{
		Name: "unknown field", Type: "Formula", Input: "name",
		Settings: steptest.Items("formula", `field_name=r|formula_string=[nmae]|value_type=String`),
		WantErr:  `there is no field "nmae" (did you mean "name"?)`,
	}, steptest.Case{
		Name: "unknown function", Type: "Formula", Input: "x:Number",
		Settings: steptest.Items("formula", `field_name=r|formula_string=2*TWICE([x])|value_type=Number`),
		WantErr:  "field \"r\": line 1, column 3 of the formula, at `TWICE([x])`: there is no function TWICE",
	})
}
