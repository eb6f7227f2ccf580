package field_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestReplaceString(t *testing.T) {
	steptest.Run(t, steptest.Case{
		Name: "ways to search",
		Type: "ReplaceString",
		Settings: steptest.Fields(
			`in_stream_name=s|out_stream_name=any|replace_string=é.a|replace_by_string=-`,
			`in_stream_name=s|out_stream_name=exact|replace_string=a|replace_by_string=-|case_sensitive=yes`,
			`in_stream_name=s|out_stream_name=unicode|replace_string=é|replace_by_string=x|set_empty_string=Y|is_unicode=yes`,
			`in_stream_name=s|out_stream_name=word|replace_string=a|replace_by_string=\$|whole_word=yes`,
			`in_stream_name=s|out_stream_name=groups|use_regex=yes|replace_string=(\w)(b)|replace_by_string=$2$1`,
		),
		Input: `s
			é.A É.a ab
			null`,
		Want: `s | any | exact | unicode | word | groups
			é.A É.a ab | - É.a ab | é.A É.- -b | .A .a ab | é.$ É.$ ab | é.A É.a ba
			null | null | null | null | null | null`,
	}, steptest.Case{
		Name: "in place, one line after another",
		Type: "ReplaceString",
		Settings: steptest.Fields(
			`in_stream_name=s|out_stream_name=|replace_string=1|replace_by_string=2`,
			`in_stream_name=s|out_stream_name=|replace_string=2|replace_by_string=${TO}`,
		),
		Vars: map[string]string{"TO": "3"},
		Input: `s
			12`,
		Want: `s
			33`,
	}, steptest.Case{
		Name:     "by a field",
		Type:     "ReplaceString",
		Settings: steptest.Fields(`in_stream_name=s|out_stream_name=|replace_string=x|replace_field_by_string=by`),
		Input: `s | by
			axb | $5\d
			x | null
			xx | null`,
		Want: `s | by
			a$5\db | $5\d
			null | null
			xx | null`,
	}, steptest.Case{
		Name:     "bad replacement",
		Type:     "ReplaceString",
		Settings: steptest.Fields(`in_stream_name=s|out_stream_name=|replace_string=x|replace_by_string=$3`),
		Input: `s
			a
			x`,
		Want: `s
			a`,
		Rejected: `s | field | code
			x | s | ReplaceString001`,
	}, steptest.Case{
		Name:     "bad pattern",
		Type:     "ReplaceString",
		Settings: steptest.Fields(`in_stream_name=s|out_stream_name=|use_regex=yes|replace_string=(`),
		Input:    `s`,
		WantErr:  `regular expression "("`,
	})
}
