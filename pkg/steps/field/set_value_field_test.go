package field_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestSetValueField(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "one line after another",
		Type: "SetValueField",
		Settings: steptest.Fields(
			`name=a|replaceby=${B}`,
			`name=c|replaceby=a`,
		),
		Vars: map[string]string{"B": "b"},
		Input: `a:Number(0.0) | b:Number(0.00) | c:Number
			1 | 2.25 | 3
			1 | null | 3`,
		Want: `a:Number | b:Number | c:Number
			2.25 | 2.25 | 2.25
			null | null | null`,
	}, steptest.Case{
		Name:     "other type",
		Type:     "SetValueField",
		Settings: steptest.Fields(`name=a|replaceby=b`),
		Input:    `a | b:Integer`,
		WantErr:  `the String "a" cannot be set from the Integer "b"`,
	})
}
