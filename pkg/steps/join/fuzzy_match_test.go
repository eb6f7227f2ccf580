package join_test

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
)

func TestFuzzyMatch(t *testing.T) {
	matching := func(algorithm, more string, typed, want steptest.Table) steptest.Case {
		return steptest.Case{
			Name: algorithm, Type: "FuzzyMatch", Want: want,
			Settings: `<from>B</from><lookupfield>name</lookupfield><mainstreamfield>s</mainstreamfield><algorithm>` + algorithm + `</algorithm>
				<outputmatchfield>match</outputmatchfield><outputvaluefield>m</outputvaluefield>
				<lookup><value><name>id</name><rename>who</rename></value></lookup>` + more,
			Inputs: map[string]steptest.Table{"A": typed, "B": "name | id:Integer \n Robert | 1 \n null | 2 \n Rupert | 3 \n Anna | 4 \n Hanna | 5"},
		}
	}
	const closest = "<closervalue>Y</closervalue>"
	unspoken := matching("soundex", closest, "s \n Rubbert \n Öz \n null",
		"s | match | m | who:Integer \n Rubbert | Rupert | R163 | 3 \n null | null | null | null")
	unspoken.Rejected = "s | field | code \n Öz | s | FuzzyMatch001"
	steptest.Run(t, unspoken,
		matching("levenshtein", closest+"<maximalValue>2</maximalValue>", "s \n HANNA \n Ropert \n Zebedee \n null",
			`s | match | m:Integer | who:Integer
			HANNA | Hanna | 0 | 5
			Ropert | Robert | 1 | 1
			Zebedee | null | null | null
			null | null | null | null`),
		matching("dameraulevenshtein", "<caseSensitive>Y</caseSensitive><minimalValue>1</minimalValue><maximalValue>2</maximalValue><separator>;</separator>",
			"s \n Robert \n anna", "s | match \n Robert | Rupert \n anna | Anna;Hanna"),
		matching("needlemanwunsch", closest, "s \n Anna", "s | match | m | who:Integer \n Anna | Anna | 0 | 4"),
		matching("jarowinkler", closest, "s \n anna", "s | match | m:Number | who:Integer \n anna | Anna | 1 | 4"),
		matching("pairsimilarity", "<minimalValue>0.8</minimalValue><separator>,</separator>", "s \n Anna", "s | match \n Anna | Anna,Hanna"),
		matching("metaphone", "", "s \n Ana", "s | match | who:Integer \n Ana | Anna | 4"),
	)
}
