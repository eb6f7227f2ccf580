package field_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestFieldsChangeSequence(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "one field",
		Type: "FieldsChangeSequence",
		Settings: steptest.Tags(`resultfieldName=n|start=10|increment=5`) +
			steptest.Fields(`name=k`),
		Input: `k | v:Integer
			a | 1
			a | 2
			null | 3
			"" | 4
			a | 5`,
		Want: `k | v:Integer | n:Integer
			a | 1 | 10
			a | 2 | 15
			null | 3 | 10
			"" | 4 | 15
			a | 5 | 10`,
	}, steptest.Case{
		Name:     "all fields",
		Type:     "FieldsChangeSequence",
		Settings: steptest.Tags(`resultfieldName=n`),
		Input: `k | v:Integer
			a | 1
			a | 1
			a | 2`,
		Want: `k | v:Integer | n:Integer
			a | 1 | 1
			a | 1 | 2
			a | 2 | 1`,
	})
}
