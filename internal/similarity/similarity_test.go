package similarity_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/internal/similarity"
)

func text(s string) similarity.Text { return similarity.AppendText(nil, s) }

func TestDistances(t *testing.T) {
	var w similarity.Workspace
	for _, c := range []struct {
		a, b                     string
		plain, swapping, aligned int
	}{
		{"", "abc", 3, 3, -3}, {"flaw", "lawn", 2, 2, -2}, {"form", "from", 2, 1, -2}, {"ca", "abc", 3, 3, -3},
		{"Émile", "émile", 1, 1, 0}, {"😀", "", 2, 2, -2},
	} {
		a, b := text(c.a), text(c.b)
		got := [3]int{w.Levenshtein(a, b), w.Damerau(a, b), w.NeedlemanWunsch(a, b)}
		if want := [3]int{c.plain, c.swapping, c.aligned}; got != want {
			t.Errorf("%q, %q: got %v, want %v", c.a, c.b, got, want)
		}
	}
}

func TestEditsAgreeWithRecursion(t *testing.T) {
	var edits func(a, b string, swaps bool) int
	edits = func(a, b string, swaps bool) int {
		if a == "" || b == "" {
			return len(a) + len(b)
		}
		best := edits(a[1:], b[1:], swaps)
		if a[0] != b[0] {
			best++
		}
		if swaps && len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
			best = min(best, 1+edits(a[2:], b[2:], swaps))
		}
		return min(best, 1+edits(a[1:], b, swaps), 1+edits(a, b[1:], swaps))
	}
	var w similarity.Workspace
	words := rapid.StringMatching("[abc]{0,6}")
	rapid.Check(t, func(t *rapid.T) {
		a, b := words.Draw(t, "a"), words.Draw(t, "b")
		if w.Levenshtein(text(a), text(b)) != edits(a, b, false) || w.Damerau(text(a), text(b)) != edits(a, b, true) {
			t.Fatal("the distances differ")
		}
	})
}

func TestScores(t *testing.T) {
	var w similarity.Workspace
	for name, c := range map[string]struct{ got, want float64 }{
		"Jaro":             {w.Jaro(text("DIXON"), text("DICKSONX")), 0.7667},
		"JaroWinkler":      {w.JaroWinkler(text("DIXON"), text("DICKSONX")), 0.8133},
		"empty":            {w.JaroWinkler(nil, nil), 0},
		"MatchJaro":        {w.MatchJaro(text("dwayne"), text("duane")), 0.8222},
		"MatchJaroWinkler": {w.MatchJaroWinkler(text("dwayne"), text("duane")), 0.84},
		"pairs":            {similarity.PairsOf("France").Similarity(similarity.PairsOf("FRENCH")), 0.4},
		"pairs of words":   {similarity.PairsOf("ab cd").Similarity(similarity.PairsOf("cd\tab")), 1},
	} {
		if !(math.Abs(c.got-c.want) < 1e-4) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}

func TestPhoneticCodes(t *testing.T) {
	plain := func(code func([]byte, string) ([]byte, error)) func([]byte, string) []byte {
		return func(dst []byte, s string) []byte {
			dst, err := code(dst, s)
			if err != nil {
				return append(dst, "error"...)
			}
			return dst
		}
	}
	for _, c := range []struct {
		code func([]byte, string) []byte
		want map[string]string
	}{
		{plain(similarity.Soundex), map[string]string{
			"Ashcraft": "A261", "Tymczak": "T522", "Pfister": "P236", "O'Hara": "O600", "12": "", "Zoë": "error",
		}},
		{plain(similarity.RefinedSoundex), map[string]string{"testing": "T6036084", "jumped": "J408106", "": ""}},
		{similarity.Metaphone, map[string]string{
			"which": "WX", "judge": "JJ", "science": "SNS", "Xavier": "SFR", "thumb": "0M", "é": "É", "wright": "RT",
		}},
		{similarity.DoubleMetaphone, map[string]string{
			"Michael": "MKL", "laugh": "LF", "Jose": "HS", "accident": "AKST", "school": "SKL", "Filipowicz": "FLPT",
			"breaux": "PR", "Garçon": "KRSN", "edge": "AJ", "Rogier": "RJ", "psalm": "SLM", " ": "", "Caesar": "SSR",
		}},
	} {
		for word, want := range c.want {
			if got := string(c.code([]byte(">"), word)); got != ">"+want {
				t.Errorf("%q: got %q, want %q", word, got[1:], want)
			}
		}
	}
}
