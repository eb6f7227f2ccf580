package field_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestSetValueConstant(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "with variables",
		Type: "SetValueConstant",
		Settings: steptest.Tags(`usevar=Y`) +
			steptest.Fields(
				`name=n|value=${N}`,
				`name=d|value=1.2.2024|mask=d.M.yyyy`,
				`name=e|set_empty_string=Y`,
				`name=z`,
			),
		Vars: map[string]string{"N": "7"},
		Input: `n:Integer | d:Date | e | z
			1 | null | x | y`,
		Want: `n:Integer | d:Date | e | z
			7 | 2024-02-01 | "" | null`,
	}, steptest.Case{
		Name:     "without variables",
		Type:     "SetValueConstant",
		Settings: steptest.Fields(`name=n|value=${N}`),
		Vars:     map[string]string{"N": "7"},
		Input: `n:Integer
			1`,
		WantErr: `field "n": "${N}" is not an Integer`,
	}, steptest.Case{
		Name: "set twice",
		Type: "SetValueConstant",
		Settings: steptest.Fields(
			`name=s`,
			`name=S`,
		),
		Input:   `s`,
		WantErr: `field "S" is set twice`,
	})
}
