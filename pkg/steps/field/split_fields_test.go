package field_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestSplitFields(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "by position",
		Type: "FieldSplitter",
		Settings: steptest.Tags(`splitfield=s|delimiter=::`) +
			steptest.Fields(
				`name=s|trimtype=both|nullif=-`,
				`name=z|type=Number|decimal=,|group=.|ifnull=0`,
			),
		Input: `a | s | z
			1 | " x ::1,5::more" | 2
			1 | - | 2
			1 | null | 2`,
		Want: `a | s | z_1:Number | z
			1 | x | 1.5 | 2
			1 | "" | 0 | 2
			1 | null | 0 | 2`,
	}, steptest.Case{
		Name: "by id",
		Type: "FieldSplitter",
		Settings: steptest.Tags(`splitfield=s|delimiter=,`) +
			steptest.Fields(
				`name=a|id=a=|idrem=Y|type=Integer`,
				`name=b|id=b=`,
			),
		Input: `s
			c=3,b=2,a=1
			b=
			null`,
		Want: `a:Integer | b
			1 | b=2
			null | b=
			null | null`,
	}, steptest.Case{
		Name: "enclosures stay, and a stray one loses nothing",
		Type: "FieldSplitter",
		Settings: steptest.Tags(`splitfield=s|delimiter=,|enclosure='`) +
			steptest.Fields(
				`name=a`,
				`name=b`,
			),
		Input: `s
			'1,2,3',x
			'it''s,so',y
			o'clock,z`,
		Want: `a | b
			'1,2,3' | x
			'it''s,so' | y
			o'clock | z`,
	}, steptest.Case{
		Name: "enclosures removed",
		Type: "FieldSplitter",
		Settings: steptest.Tags(`splitfield=s|delimiter=,|enclosure='`) +
			steptest.Fields(
				`name=a`,
				`name=b`,
			),
		Vars: map[string]string{"KETTLE_SPLIT_FIELDS_REMOVE_ENCLOSURE": "true"},
		Input: `s
			'1,2',x`,
		Want: `a | b
			1,2 | x`,
	}, steptest.Case{
		Name: "bad part",
		Type: "FieldSplitter",
		Settings: steptest.Tags(`splitfield=s|delimiter=,`) +
			steptest.Fields(`name=n|type=Integer`),
		Input: `s
			1
			x`,
		WantErr: `row 2, field "n": "x" is not an Integer`,
	})
}
