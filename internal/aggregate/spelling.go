package aggregate

import (
	"slices"
	"unicode"

	"github.com/gooseneck/gooseneck/internal/swar"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// The texts of a key in one group may differ in case, in blanks, or as null and empty, and the group has that of its last
// row. Keeping a word that tells that text from the first costs much less than keeping the text.
//
// A spelling is one of these, or else has a bit for each capital of an ASCII text that trimming leaves alone.
const (
	speltNull = -1 - iota
	speltOtherwise
)

const longestSpelling = 56

// spellingsOf gives the spelling of each row, and then the texts that are spelt otherwise.
func spellingsOf(v *row.Vector, trim row.Trim) []Values {
	spellings, others := make([]int64, v.Len()), []int32{}
	for i := range spellings {
		switch s := v.Text(i); {
		case v.IsNull(i):
			spellings[i] = speltNull
		case trim != row.TrimNone && len(trim.Apply(s)) < len(s):
			spellings[i] = speltOtherwise
		default:
			spellings[i] = capitals(s)
		}
		if spellings[i] == speltOtherwise {
			others = append(others, int32(i))
		}
	}
	return []Values{{vector: row.Ints(row.Integer, spellings, nil)}, {vector: v.Take(others), rows: others}}
}

func capitals(s string) int64 {
	if len(s) > longestSpelling {
		return speltOtherwise
	}
	var marks, highs uint64
	for at := 0; at < len(s); at += 8 {
		from := max(min(at, len(s)-8), 0) // the last word may overlap the one before
		word := swar.LoadUpTo8(s[from:])
		marks, highs = marks|swar.Bits(swar.Letters(word, 'A'))<<from, highs|word&swar.Highs
	}
	if highs != 0 {
		return speltOtherwise
	}
	return int64(marks)
}

// emptySpellings is for a key whose equal texts differ only if one is null and the other empty.
func emptySpellings(v *row.Vector) Values {
	spellings, empty := []int64{}, []int32{}
	_, spans := v.Spans()
	for i, span := range spans {
		if span.Start != span.End {
			continue
		}
		if spellings, empty = append(spellings, 0), append(empty, int32(i)); v.IsNull(i) {
			spellings[len(spellings)-1] = speltNull
		}
	}
	return Values{vector: row.Ints(row.Integer, spellings, nil), rows: empty}
}

// respelt gives the last text of each group from its first. A group that has had no spelling keeps that.
func respelt(first *row.Vector, trim row.Trim, spellings, others *row.Vector) *row.Vector {
	if !slices.Contains(spellings.Nulls(), false) && spellings.Nulls() != nil {
		return first
	}
	out := row.NewBuilder(row.String, first.Len())
	for i, spelling := range spellings.Ints() {
		switch {
		case spellings.IsNull(i):
			out.AppendText(first.Text(i))
		case spelling == speltNull:
			out.AppendNull()
		case spelling == speltOtherwise:
			out.AppendText(others.Text(i))
		default:
			text := out.Buffer()
			for _, letter := range trim.Apply(first.Text(i)) {
				// The first may have a letter from beyond ASCII, such as the Kelvin sign.
				if letter = unicode.ToLower(unicode.ToUpper(letter)); spelling&1 != 0 {
					letter = unicode.ToUpper(letter)
				}
				text, spelling = append(text, byte(letter)), spelling>>1
			}
			out.EndText(text)
		}
	}
	return out.Vector()
}
