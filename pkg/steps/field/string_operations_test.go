package field_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestStringOperations(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "in order, and each from the input",
		Type: "StringOperations",
		Settings: steptest.Fields(
			`in_stream_name=s|out_stream_name=|trim_type=both|lower_upper=upper|padding_type=right|pad_char=.|pad_len=${N}`,
			`in_stream_name=s|out_stream_name=digits|padding_type=left|pad_char=0|pad_len=6|digits=digits_only`,
			`in_stream_name=s|out_stream_name=name|init_cap=yes|remove_special_characters=espace`,
			`in_stream_name=s|out_stream_name=xml|trim_type=left|mask_xml=cdata`,
		),
		Vars: map[string]string{"N": "5"},
		Input: `s
			" é 1"
			" "
			null`,
		Want: `s | digits | name | xml
			É 1.. | 001 | É1 | <![CDATA[é 1]]>
			"" | 00000 | "" | ""
			null | null | null | null`,
	}, steptest.Case{
		Name: "the editor's labels",
		Type: "StringOperations",
		Settings: steptest.Fields(
			`in_stream_name=s|out_stream_name=a|trim_type=les deux|init_cap=N|mask_xml=Escape HTML|digits=remove`,
			`in_stream_name=s|out_stream_name=b|mask_xml=None|remove_special_characters=carriage return  & line feed`,
		),
		Input: `s
			"é1\r\n"`,
		Want: `s | a | b
			"é1\r\n" | &eacute; | é1`,
	}, steptest.Case{
		Name:     "unknown choice",
		Type:     "StringOperations",
		Settings: steptest.Fields(`in_stream_name=s|out_stream_name=|digits=some`),
		Input:    `s`,
		WantErr:  `<digits>: "some" is not one of none, digits_only, remove_digits`,
	}, steptest.Case{
		Name:     "padding past the limit",
		Type:     "StringOperations",
		Settings: steptest.Fields(`in_stream_name=s|out_stream_name=|padding_type=left|pad_len=2000000000`),
		Input:    `s`,
		WantErr:  `past the limit of 65536`,
	}, steptest.Case{
		Name:     "not a String",
		Type:     "StringOperations",
		Settings: steptest.Fields(`in_stream_name=s|out_stream_name=|trim_type=both`),
		Input:    `s:Integer`,
		WantErr:  `field "s" is not a String`,
	})
}
