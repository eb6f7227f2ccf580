package field_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestNumberRange(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "bounds and overlaps",
		Type: "NumberRange",
		Settings: steptest.Tags(`inputField=n|outputField=r|fallBackValue=?`) +
			"<rules>" + steptest.Items("rule",
			`lower_bound=5|upper_bound=20|value=b`,
			`lower_bound=-1.7976931348623157E308|upper_bound=10|value=a`,
		) + "</rules>",
		Input: `n:Number
			-3
			5
			10
			20
			null`,
		Want: `n:Number | r
			-3 | a
			5 | b,a
			10 | b
			20 | ?
			null | ?`,
	}, steptest.Case{
		Name:     "text that is no number",
		Type:     "NumberRange",
		Settings: steptest.Tags(`inputField=n|outputField=r`),
		Input: `n
			1
			x`,
		Want: `n | r
			1 | null`,
		Rejected: `n | field | code
			x | n | NumberRange001`,
	})
}
