package field_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
	_ "github.com/gooseneck/gooseneck/pkg/steps/field"
)

func TestStringCut(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "new field and in place from the end",
		Type: "StringCut",
		Settings: `<fields>
			<field><in_stream_name>s</in_stream_name><out_stream_name>part</out_stream_name><cut_from>2</cut_from><cut_to>${TO}</cut_to></field>
			<field><in_stream_name>S</in_stream_name><cut_from>-1</cut_from><cut_to>-3</cut_to></field></fields>`,
		Vars: map[string]string{"TO": "4"},
		Input: `id:Integer | s
			1 | Zürich
			2 | ab
			3 | a
			4 | null`,
		Want: `id:Integer | s | part
			1 | ic   | ri
			2 | a    | ""
			3 | ""   | null
			4 | null | null`,
	}, steptest.Case{
		Name:     "unknown field",
		Type:     "StringCut",
		Settings: `<fields><field><in_stream_name>nmae</in_stream_name></field></fields>`,
		Input:    `name`,
		WantErr:  `test.ktr:1: step "Step": there is no field "nmae" (did you mean "name"?)`,
	})
}
