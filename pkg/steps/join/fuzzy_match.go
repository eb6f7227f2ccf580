package join

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/gooseneck/gooseneck/internal/partition"
	"github.com/gooseneck/gooseneck/internal/similarity"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// FuzzyMatch adds to each row the text of another stream that is most like one of its fields. Of texts that are equally
// alike it takes the first, and of those that sound alike the last.
type FuzzyMatch struct {
	From          string  `kettle:"from"`                  // step that gives the texts to look in
	LookupField   string  `kettle:"lookupfield,vars"`      // field of that stream
	MainField     string  `kettle:"mainstreamfield,vars"`  // field of the main stream
	MatchField    string  `kettle:"outputmatchfield,vars"` // new field for the text found
	MeasureField  string  `kettle:"outputvaluefield,vars"` // new field for the distance, similarity or code of the closest text
	CaseSensitive bool    `kettle:"caseSensitive"`         // letter case counts in the two Levenshtein distances
	Closest       bool    `kettle:"closervalue"`           // give the closest text, and not all that are in range
	Least         float64 `kettle:"minimalValue,vars"`     // least distance or similarity
	Most          string  `kettle:"maximalValue,vars"`     // greatest distance (5 if empty) or similarity (1)
	Separator     string  `kettle:"separator,vars"`        // between all texts that are in range

	Algorithm string `kettle:"algorithm" default:"levenshtein" oneof:"levenshtein,dameraulevenshtein,needlemanwunsch,jaro,jarowinkler,pairsimilarity,metaphone,doublemataphone,soundex,refinedsoundex"` // how texts are compared

	Values []struct {
		Name   string `kettle:"name"`   // field to add from the row of the closest text
		Rename string `kettle:"rename"` // its new name
	} `kettle:"lookup>value"`
}

func init() { trans.Register[FuzzyMatch]("FuzzyMatch", "Fuzzy match") }

// Plan implements [trans.Step].
func (s *FuzzyMatch) Plan(p *trans.Planner) (engine.Operator, error) {
	if s.MainField == "" || s.LookupField == "" || s.MatchField == "" {
		p.Fail(trans.StartError(errors.New("the main field, the lookup field and the match field must all be named")))
	}
	from, in := p.InputFrom(s.From), p.Input()
	encode := phoneticCode(s.Algorithm)
	f := &fuzzy{
		FuzzyMatch: s, from: from.Input, in: in.Input, measured: s.Closest && s.MeasureField != "",
		lookupText: keyAs(p, from.Column(s.LookupField), row.String), mainText: keyAs(p, in.Column(s.MainField), row.String),
	}
	added := row.Fields{row.NewField(s.MatchField, row.String)}
	if f.measured {
		measure := p.Rules.NewField(s.MeasureField, measureType(s.Algorithm))
		if measure.Type == row.Integer {
			measure.Length = row.CountLength
		}
		added = append(added, measure)
	}
	if s.Closest || encode != nil {
		for _, v := range s.Values {
			c := from.Column(v.Name)
			c.Lazy = false
			f.values, added = append(f.values, c), append(added, c.CopyAs(cmp.Or(v.Rename, v.Name)))
		}
	}
	p.Output(in.Fields().With(added...))
	p.KeepsOrder()
	p.ErrorCode("FuzzyMatch001")
	if encode == nil {
		return f.planComparing(p), nil
	}
	l := newLookup(p.Rules, row.Fields{row.NewField("", row.Binary)}, row.NullRows(added, 1))
	return func(t *engine.Task) error { return f.matchBySound(t, l, encode) }, nil
}

func measureType(algorithm string) row.Type {
	switch algorithm {
	case "levenshtein", "dameraulevenshtein":
		return row.Integer
	case "jaro", "jarowinkler", "pairsimilarity":
		return row.Number
	default:
		return row.String
	}
}

type fuzzy struct {
	*FuzzyMatch
	from, in             *engine.Input
	lookupText, mainText trans.Kernel
	values               trans.Columns
	measured             bool
}

// candidates gives the texts of the lookup stream, in which a null is empty, and then the values to add.
func (f *fuzzy) candidates(b row.Batch, bad *row.Faults) row.Batch {
	text, spans := f.lookupText(b, bad).Spans()
	return row.Batch{Len: b.Len}.With(row.Texts(row.String, text, spans, nil)).With(f.values.In(b).Columns...)
}

// encoder appends the phonetic code of a text.
type encoder func(dst []byte, s string) ([]byte, error)

// phoneticCode gives nil for an algorithm that is not phonetic.
func phoneticCode(algorithm string) encoder {
	switch algorithm {
	case "metaphone":
		return func(dst []byte, s string) ([]byte, error) { return similarity.Metaphone(dst, s), nil }
	case "doublemataphone":
		return func(dst []byte, s string) ([]byte, error) { return similarity.DoubleMetaphone(dst, s), nil }
	case "soundex":
		return similarity.Soundex
	case "refinedsoundex":
		return similarity.RefinedSoundex
	default:
		return nil
	}
}

// codes gives Binary values, so that a null does not find the empty code.
func (encode encoder) codes(texts *row.Vector, field string, bad *row.Faults) *row.Vector {
	out := row.NewBuilder(row.Binary, texts.Len())
	for i := range texts.Len() {
		code, err := encode(out.Buffer(), texts.Text(i))
		if err != nil {
			bad.Add(i, field, err)
		}
		if err != nil || texts.IsNull(i) {
			out.AppendNull()
		} else {
			out.EndText(code)
		}
	}
	return out.Vector()
}

// matchBySound looks the rows up by their codes.
func (f *fuzzy) matchBySound(t *engine.Task, l *lookup, encode encoder) error {
	entries := func(use partition.Sink) error {
		return f.from.Parallel(func(b row.Batch, out *engine.Output) error {
			var bad row.Faults
			columns := f.candidates(b, &bad).Columns
			codes := encode.codes(columns[0], f.LookupField, &bad)
			if len(bad) > 0 {
				return fmt.Errorf("the rows of %q: %w", f.From, engine.RowError(b, bad[0]))
			}
			entry := row.Batch{Len: b.Len}.With(codes, columns[0])
			if f.measured {
				text, spans := codes.Spans()
				entry = entry.With(row.Texts(row.String, text, spans, nil))
			}
			return use(partition.Rows{Batch: entry.With(columns[1:]...)}, out)
		})
	}
	rows := partition.From(f.in).Map(func(b row.Batch, bad *row.Faults) row.Batch {
		return b.With(encode.codes(f.mainText(b, bad), f.MainField, bad))
	})
	return l.join(t, entries, rows, partition.Send)
}
