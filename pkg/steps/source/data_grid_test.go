package source_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
	_ "github.com/gooseneck/gooseneck/pkg/steps/source"
)

func TestDataGrid(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "formats, nulls and short lines",
		Type: "DataGrid",
		Settings: steptest.Fields(
			`name=n|type=Number|format=#,##0.0|decimal=,|group=.`,
			`name=s|field_null_if=n/a`,
			`name=S|set_empty_string=Y`,
			`name=d|type=Date|format=dd.MM.yyyy`,
		) +
			"<data>" + steptest.Items("line",
			`item=1.200,5|item= a|item=x|item=29.02.2024`,
			`item=  |item=N/A `,
			`item=`,
		) + "</data>",
		Want: `n:Number | s | S_1 | d:Date
			1200.5 | " a" | "" | 2024-02-29
			null | "" | "" | null
			null | null | "" | null`,
	}, steptest.Case{
		Name: "empty strings differ from null",
		Type: "DataGrid",
		Settings: steptest.Fields(`name=s`) +
			"<data>" + steptest.Items("line",
			`item=`,
			`item= `,
		) + "</data>",
		Vars: map[string]string{"KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL": "Y", "KETTLE_DO_NOT_NORMALIZE_SPACES_ONLY_STRING_TO_EMPTY": "Y"},
		Want: `s
			""
			" "`,
	}, steptest.Case{
		Name: "bad value",
		Type: "DataGrid",
		Settings: steptest.Fields(`name=n|type=Integer`) +
			"<data>" + steptest.Items("line",
			`item=1`,
			`item=two`,
		) + "</data>",
		WantErr: `in the grid, row 2, field "n": "two" is not an Integer`,
	})
}
