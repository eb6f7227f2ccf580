package similarity

import (
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/textfn"
)

// Jaro gives Calculator's Jaro similarity, from 0 to 1.
func (w *Workspace) Jaro(a, b Text) float64 {
	short, long := a, b
	if len(a) > len(b) {
		short, long = b, a
	}
	reach := max(len(long)/2-1, 0)
	w.first = w.appendShared(w.first[:0], short, long, reach, reach)
	w.second = w.second[:0]
	for j, taken := range w.taken {
		if taken {
			w.second = append(w.second, long[j])
		}
	}
	return w.jaroScore(a, b)
}

// JaroWinkler gives Calculator's Jaro-Winkler similarity, which rewards a common prefix of any length.
func (w *Workspace) JaroWinkler(a, b Text) float64 {
	score := w.Jaro(a, b)
	if score < 0.7 {
		return score
	}
	return rewardPrefix(score, min(0.1, 1/float64(max(len(a), len(b)))), commonPrefix(a, b))
}

// MatchJaro gives Fuzzy match's Jaro similarity. That step ignores case here, so give it texts in small letters.
func (w *Workspace) MatchJaro(a, b Text) float64 {
	reach := min(len(a), len(b))/2 + 1
	w.first = w.appendShared(w.first[:0], a, b, reach, reach-1)
	w.second = w.appendShared(w.second[:0], b, a, reach, reach-1)
	if len(w.first) != len(w.second) {
		return 0
	}
	return w.jaroScore(a, b)
}

// MatchJaroWinkler is MatchJaro with a reward for a common prefix of up to four characters.
func (w *Workspace) MatchJaroWinkler(a, b Text) float64 {
	return rewardPrefix(w.MatchJaro(a, b), 0.1, min(commonPrefix(a, b), 4))
}

func rewardPrefix(score, weight float64, prefix int) float64 {
	// The conversion keeps the product from being fused with the sum, which would change the last digit.
	return score + float64(weight*float64(prefix)*(1-score))
}

// appendShared appends each unit of a that has a partner near its position in b, and marks the partners in w.taken.
func (w *Workspace) appendShared(dst, a, b Text, back, ahead int) Text {
	w.taken = slices.Grow(w.taken[:0], len(b))[:len(b)]
	clear(w.taken)
	for i, unit := range a {
		for j := max(i-back, 0); j <= i+ahead && j < len(b); j++ {
			if b[j] == unit && !w.taken[j] {
				w.taken[j], dst = true, append(dst, unit)
				break
			}
		}
	}
	return dst
}

// jaroScore works from the shared units, which w.first and w.second hold in the order of each text.
func (w *Workspace) jaroScore(a, b Text) float64 {
	if len(w.first) == 0 {
		return 0
	}
	displaced := 0
	for i, unit := range w.first {
		if unit != w.second[i] {
			displaced++
		}
	}
	shared := float64(len(w.first))
	return (shared/float64(len(a)) + shared/float64(len(b)) + (shared-float64(displaced/2))/shared) / 3
}

// Pairs is the pairs of neighbouring letters in the words of a text, without regard to case.
type Pairs struct {
	sorted []uint32
	empty  bool
}

// PairsOf gives the pairs of s.
func PairsOf(s string) Pairs {
	p := Pairs{empty: s == ""}
	isGap := func(r rune) bool { return r == ' ' || r >= '\t' && r <= '\r' }
	var units Text
	for word := range strings.FieldsFuncSeq(string(textfn.Upper(nil, s)), isGap) {
		units = AppendText(units[:0], word)
		for i := range len(units) - 1 {
			p.sorted = append(p.sorted, uint32(units[i])<<16|uint32(units[i+1]))
		}
	}
	slices.Sort(p.sorted)
	return p
}

// Similarity gives the share of their pairs that two texts have in common. It is 1 for two empty texts, and NaN for
// others that have no pair between them.
func (p Pairs) Similarity(other Pairs) float64 {
	if p.empty && other.empty {
		return 1
	}
	shared := 0
	for a, b := p.sorted, other.sorted; len(a) > 0 && len(b) > 0; {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, shared = a[1:], b[1:], shared+1
		}
	}
	return 2 * float64(shared) / float64(len(p.sorted)+len(other.sorted))
}
