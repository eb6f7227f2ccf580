package field_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestNullIf(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "several values and types",
		Type: "NullIf",
		Settings: steptest.Fields(
			`name=s|value=-`,
			`name=s|value=n/a`,
			`name=n|value=0`,
			`name=d|value=01.01.1900`,
		),
		Input: `s | n:Number | d:Date(dd.MM.yyyy)
			- | 0 | 1900-01-01
			n/a | null | null
			N/A | 0.5 | 2024-01-01`,
		Want: `s | n:Number | d:Date
			null | null | null
			null | null | null
			N/A | 0.5 | 2024-01-01`,
	}, steptest.Case{
		Name:     "bad value",
		Type:     "NullIf",
		Settings: steptest.Fields(`name=n|value=x`),
		Input:    `n:Integer`,
		WantErr:  `field "n": "x" is not an Integer`,
	})
}
