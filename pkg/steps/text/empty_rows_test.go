package text_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestRowOfSeparatorsIsKeptAndNamed(t *testing.T) {
	for _, kind := range []string{"CsvInput", "TextFileInput", "OldTextFileInput"} {
		steptest.Run(t, steptest.Case{
			Type: kind, Files: map[string]string{"in.csv": "a;b;c\n1;;\n;;\n;;2\n"},
			Settings: steptest.Tags("filename=in.csv|separator=;|header=Y") + "<file><name>in.csv</name></file>" +
				steptest.Fields("name=a|type=String", "name=b|type=String", "name=c|type=String"),
			Want:    "a | b | c \n 1 | null | null \n null | null | null \n null | null | 2",
			WantLog: []string{"in.csv line 3 has no values, and is read as a row of nulls"},
		})
	}
}

func TestALineOfSpacesAtFixedWidthsIsNamed(t *testing.T) {
	for _, kind := range []string{"FixedInput", "TextFileInput"} {
		steptest.Run(t, steptest.Case{
			Type:  kind,
			Files: map[string]string{"in.txt": " 1\n  \n 2\n"},
			Settings: steptest.Tags("filename=in.txt|line_feed=Y") + "<file><name>in.txt</name><type>Fixed</type></file>" +
				steptest.Fields("name=a|type=Integer|position=0|length=2|width=2|trim_type=both"),
			Want:    "a:Integer \n 1 \n null \n 2",
			WantLog: []string{"in.txt line 2 has no values, and is read as a row of nulls"},
		})
	}
}
