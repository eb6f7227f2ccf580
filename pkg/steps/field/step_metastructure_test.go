package field_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestStepMetastructure(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name:     "with the count",
		Type:     "StepMetastructure",
		Settings: steptest.Tags(`outputRowcount=Y|rowcountField=rows`),
		Input: `s | n:Integer
			ab | 5
			x | 6`,
		Want: `Position:Integer | Fieldname | Comments | Type | Length:Integer | Precision:Integer | Origin | rows:Integer
			1 | s | null | String | -1 | -1 | Input | 2
			2 | n | null | Integer | -1 | 0 | Input | 2`,
	}, steptest.Case{
		Name:  "no rows",
		Type:  "StepMetastructure",
		Input: `s`,
		Want:  `Position:Integer | Fieldname | Comments | Type | Length:Integer | Precision:Integer | Origin`,
	})
}
