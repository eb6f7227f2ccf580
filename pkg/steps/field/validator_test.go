package field_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestValidator(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "first fault",
		Type: "Validator",
		Settings: steptest.Items("validator_field",
			`name=s|min_length=2|start_string=a`,
			`name=n|data_type=Integer|max_value=5|error_code=BIG`,
		),
		Input: `s | n:Integer
			ab | 5
			x | 6`,
		Want: `s | n:Integer
			ab | 5`,
		Rejected: `s | n:Integer | field | code
			x | 6 | s | KVD003`,
	}, steptest.Case{
		Name: "a row for each fault",
		Type: "Validator",
		Settings: steptest.Tags(`validate_all=Y`) +
			steptest.Items("validator_field",
				`name=s|min_length=2|start_string=a`,
				`name=n|data_type=Integer|max_value=5|error_code=BIG`,
			),
		Input: `s | n:Integer
			ab | 5
			x | 6`,
		Want: `s | n:Integer
			ab | 5`,
		Rejected: `s | n:Integer | field | code
			x | 6 | s | KVD003
			x | 6 | s | KVD009
			x | 6 | n | BIG`,
	}, steptest.Case{
		Name: "faults joined",
		Type: "Validator",
		Settings: steptest.Tags(`validate_all=Y|concat_errors=Y|concat_separator=+`) +
			steptest.Items("validator_field",
				`name=s|min_length=2|start_string=a`,
				`name=n|data_type=Integer|max_value=5|error_code=BIG`,
			),
		Input: `s | n:Integer
			ab | 5
			x | 6`,
		Want: `s | n:Integer
			ab | 5`,
		Rejected: `s | n:Integer | field | code
			x | 6 | s+s+n | KVD003+KVD009+BIG`,
	}, steptest.Case{
		Name: "no error hop",
		Type: "Validator",
		Settings: steptest.Items("validator_field",
			`name=s|min_length=2|start_string=a`,
			`name=n|data_type=Integer|max_value=5|error_code=BIG`,
		),
		Input: `s | n:Integer
			ab | 5
			x | 6`,
		WantErr: `row 2, field "s": "x" is shorter than 2 characters`,
	}, steptest.Case{
		Name: "text rules",
		Type: "Validator",
		Settings: steptest.Items("validator_field",
			`name=s|max_length=3|only_numeric_allowed=Y|end_string=0|start_string_not_allowed=9|end_string_not_allowed=00`,
			`name=s|regular_expression=[1-5].*|regular_expression_not_allowed=.3.`,
		),
		Input: `s
			10
			null
			1000
			1a0
			11
			90
			100
			60
			130`,
		Want: `s
			10`,
		Rejected: `s | field | code
			null | s | KVD001
			1000 | s | KVD002
			1a0 | s | KVD008
			11 | s | KVD010
			90 | s | KVD011
			100 | s | KVD012
			60 | s | KVD013
			130 | s | KVD014`,
	}, steptest.Case{
		Name: "nulls and types",
		Type: "Validator",
		Settings: steptest.Items("validator_field",
			`name=a|null_allowed=Y|only_null_allowed=Y|min_length=5`,
			`name=b|null_allowed=Y|data_type=Integer|data_type_verified=Y`,
		),
		Input: `a | b
			x | y
			null | null`,
		Want: `a | b`,
		Rejected: `a | b | field | code
			x | y | a | KVD015
			null | null | b | KVD004`,
	}, steptest.Case{
		Name:     "an Integer against Numbers",
		Type:     "Validator",
		Settings: "<validator_field>" + steptest.Tags(`name=n|data_type=Number|decimal_symbol=,|grouping_symbol=.|min_value=1,4`) + "<allowed_value>" + steptest.Tags(`value=1|value=2|value=2,9`) + "</allowed_value>" + "</validator_field>",
		Input: `n:Integer
			1
			2
			3`,
		Want: `n:Integer
			2`,
		Rejected: `n:Integer | field | code
			1 | n | KVD005
			3 | n | KVD007`,
	}, steptest.Case{
		Name: "two fields of one step",
		Type: "Validator",
		Settings: steptest.Items("validator_field",
			`name=s|is_sourcing_values=Y|sourcing_step=List|sourcing_field=name`,
			`name=n|is_sourcing_values=Y|sourcing_step=List|sourcing_field=id`,
		),
		Inputs: map[string]steptest.Table{"List": "id | name\n5 | ab\nnull | x"},
		Input: `s | n:Integer
			ab | 5
			x | 6`,
		Want: `s | n:Integer
			ab | 5`,
		Rejected: `s | n:Integer | field | code
			x | 6 | n | KVD007`,
	}, steptest.Case{
		Name:     "bad limit",
		Type:     "Validator",
		Settings: steptest.Items("validator_field", `name=n|data_type=Integer|min_value=few`),
		Input: `s | n:Integer
			ab | 5
			x | 6`,
		WantErr: `field "n": "few" is not an Integer`,
	})
}
