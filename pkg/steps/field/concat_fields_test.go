package field_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestConcatFields(t *testing.T) {
	concat := func(name, settings string, want steptest.Table) steptest.Case {
		return steptest.Case{
			Name: name, Type: "ConcatFields", Want: want, Input: "s | n:Integer\na-b | -1\n\"x\\ny\" | null\nnull | 3",
			Settings: settings + `<separator>-</separator><enclosure>'</enclosure><enclosure_fix_disabled>N</enclosure_fix_disabled>
				<ConcatFields><targetFieldName>c</targetFieldName><removeSelectedFields>Y</removeSelectedFields></ConcatFields>`,
		}
	}
	const number = `<fields><field><name>N</name><format>00</format></field></fields>`
	steptest.Run(t,
		concat("only a String with the separator is enclosed", ``, "c\n'a-b'--1\n\"x\\ny-\"\n-3"),
		concat("an empty result is null", number, "s | c\na-b | -01\n\"x\\ny\" | null\nnull | 03"),
		concat("forced fast dump", `<enclosure_forced>Y</enclosure_forced><file><fast_dump>Y</fast_dump></file>`,
			"c\n'a-b'-'-1'\n\"'x\\ny'-''\"\n''-'3'"),
		concat("header, footers and ending", number+`<header>Y</header><footer>Y</footer><endedLine>end</endedLine><file><splitevery>4</splitevery></file>`,
			"s | c\nnull | N\na-b | -01\n\"x\\ny\" | null\nnull | N\nnull | 03\nnull | N\nnull | end"),
	)
}
