package field_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestValueMapper(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "to a new field",
		Type: "ValueMapper",
		Settings: steptest.Tags(`field_to_use=s|target_field=t|non_match_default=other`) +
			steptest.Fields(
				`source_value=a|target_value=first`,
				`source_value=a|target_value=last`,
				`source_value=b|target_value=`,
			),
		Input: `s
			a
			b
			A
			null`,
		Want: `s | t
			a | last
			b | null
			A | other
			null | null`,
	}, steptest.Case{
		Name: "in place, with a pair for null",
		Type: "ValueMapper",
		Settings: steptest.Tags(`field_to_use=s`) +
			steptest.Fields(
				`source_value=a|target_value=x`,
				`source_value=|target_value=none`,
				`source_value=b|target_value=`,
			),
		Input: `s
			a
			b
			c
			null`,
		Want: `s
			x
			null
			c
			none`,
	}, steptest.Case{
		Name: "a Number by its plain text",
		Type: "ValueMapper",
		Settings: steptest.Tags(`field_to_use=n`) +
			steptest.Fields(
				`source_value=1.0|target_value=2.5`,
				`source_value=3.0|target_value=x`,
			),
		Input: `n:Number(0.00)
			1
			3
			4
			3`,
		Want: `n:Number
			2.5
			4`,
		Rejected: `n:Number | field | code
			3 | n | null
			3 | n | null`,
	}, steptest.Case{
		Name: "a Date by the default mask",
		Type: "ValueMapper",
		Settings: steptest.Tags(`field_to_use=d|target_field=t`) +
			steptest.Fields(`source_value=2024/01/02 00:00:00.000|target_value=x`),
		Input: `d:Date(dd.MM.yyyy)
			2024-01-02
			2024-01-03`,
		Want: `d:Date | t
			2024-01-02 | x
			2024-01-03 | null`,
	}, steptest.Case{
		Name: "two pairs for null",
		Type: "ValueMapper",
		Settings: steptest.Tags(`field_to_use=s`) +
			steptest.Fields(
				`source_value=|target_value=a`,
				`source_value=|target_value=b`,
			),
		Input:   `s`,
		WantErr: `more than one pair has an empty source`,
	})
}
