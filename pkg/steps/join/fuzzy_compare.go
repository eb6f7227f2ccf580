package join

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/internal/similarity"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// comparing is a Fuzzy match that measures each row against every candidate.
type comparing struct {
	*fuzzy
	most float64
	// isDistance says that a lower measure is closer. countsEdits says that leastEdits holds for it.
	isDistance, countsEdits bool
	measure                 func(w *similarity.Workspace, candidate, text *word) float64
}

// word is a text in the form that the algorithm takes.
type word struct {
	text    string
	units   similarity.Text
	pairs   similarity.Pairs
	letters uint64 // a bit for each of the units, which some share
}

// leastEdits gives a quick lower bound of the edits between two words: an edit changes the length by at most one, and
// brings or removes at most one letter.
func leastEdits(a, b *word) float64 {
	longer := len(a.units) - len(b.units)
	return float64(max(longer, -longer, bits.OnesCount64(a.letters&^b.letters), bits.OnesCount64(b.letters&^a.letters)))
}

func (f *fuzzy) planComparing(p *trans.Planner) engine.Operator {
	c := &comparing{fuzzy: f, most: 1, countsEdits: measureType(f.Algorithm) == row.Integer}
	if c.isDistance = measureType(f.Algorithm) != row.Number; c.isDistance {
		c.most = 5
	}
	if most := strings.TrimSpace(f.Most); most != "" {
		var err error
		if c.most, err = strconv.ParseFloat(most, 64); err != nil {
			p.Failf("<maximalValue>: %q is not a number", most)
		}
	}
	c.measure = map[string]func(*similarity.Workspace, *word, *word) float64{
		"levenshtein":        func(w *similarity.Workspace, a, b *word) float64 { return float64(w.Levenshtein(a.units, b.units)) },
		"dameraulevenshtein": func(w *similarity.Workspace, a, b *word) float64 { return float64(w.Damerau(a.units, b.units)) },
		"needlemanwunsch": func(w *similarity.Workspace, a, b *word) float64 {
			return float64(-w.NeedlemanWunsch(a.units, b.units))
		},
		"jaro":           func(w *similarity.Workspace, a, b *word) float64 { return w.MatchJaro(a.units, b.units) },
		"jarowinkler":    func(w *similarity.Workspace, a, b *word) float64 { return w.MatchJaroWinkler(a.units, b.units) },
		"pairsimilarity": func(_ *similarity.Workspace, a, b *word) float64 { return a.pairs.Similarity(b.pairs) },
	}[f.Algorithm]
	return c.run
}

func (c *comparing) run(t *engine.Task) error {
	candidates := t.Memory().NewList()
	defer candidates.Close()
	if err := c.from.Each(func(b row.Batch) error { return candidates.Append(c.candidates(b, nil)) }); err != nil {
		return err
	}
	const shareRows = 256
	return engine.Parallel(t, c.in.Shares(shareRows), func(b row.Batch, out *engine.Output) error {
		added, err := c.search(t, c.mainText(b, nil), candidates)
		if err != nil {
			return err
		}
		return out.Send(b.With(added...))
	})
}

func (c *comparing) words(texts *row.Vector) []word {
	words := make([]word, texts.Len())
	var units similarity.Text
	for i := range words {
		text := texts.Text(i)
		if words[i].text = text; c.Algorithm == "pairsimilarity" {
			words[i].pairs = similarity.PairsOf(text)
			continue
		}
		if !c.CaseSensitive || !c.countsEdits {
			text = strings.ToLower(text)
		}
		start := len(units)
		units = similarity.AppendText(units, text)
		words[i].units = units[start:]
		for _, unit := range words[i].units {
			words[i].letters |= 1 << (unit % 64)
		}
	}
	return words
}

// match is what one row has found so far.
type match struct {
	found   bool
	measure float64
	ref     row.Ref // the closest candidate
	all     []byte  // or else the texts of all in range
}

// search gives the columns to add for some texts.
func (c *comparing) search(t *engine.Task, texts *row.Vector, candidates *spill.List) ([]*row.Vector, error) {
	var workspace similarity.Workspace
	words, matches := c.words(texts), make([]match, texts.Len())
	// Only the closest candidates of each batch are kept, since the others may not fit in memory together.
	kept := []row.Batch{row.NullRows(append(row.Fields{row.NewField("", row.String)}, c.values.Fields()...), 1)}
	for n := range candidates.Len() {
		b, err := candidates.At(n)
		if err != nil {
			return nil, err
		}
		others := c.words(b.Columns[0])
		var closer []row.Ref
		for i := range words {
			if err := t.Context().Err(); err != nil {
				return nil, err
			}
			if texts.IsNull(i) {
				continue
			}
			if at := c.scan(&workspace, &words[i], others, &matches[i]); at >= 0 {
				matches[i].ref, closer = row.Ref{Batch: int32(len(kept)), Row: int32(len(closer))}, append(closer, row.Ref{Row: int32(at)})
			}
		}
		if closer != nil {
			kept = append(kept, row.Gather([]row.Batch{b}, closer))
		}
	}
	return c.columns(matches, kept), nil
}

// scan measures one text against some candidates. It gives the closest, if that is closer than any before, or -1.
func (c *comparing) scan(w *similarity.Workspace, text *word, candidates []word, m *match) int {
	closest := -1
	for n := range candidates {
		candidate := &candidates[n]
		if c.countsEdits {
			if atLeast := leastEdits(candidate, text); atLeast > c.most || c.Closest && m.found && atLeast >= m.measure {
				continue
			}
		}
		switch measure := c.measure(w, candidate, text); {
		case !(c.Least <= measure && measure <= c.most):
		case !c.Closest:
			if m.found {
				m.all = append(m.all, c.Separator...)
			}
			m.found, m.all = true, append(m.all, candidate.text...)
		case c.isDistance && (!m.found || measure < m.measure),
			!c.isDistance && (measure > m.measure || !m.found && candidate.text == text.text):
			m.found, m.measure, closest = true, measure, n
		}
	}
	return closest
}

func (c *comparing) columns(matches []match, kept []row.Batch) []*row.Vector {
	if !c.Closest {
		all := row.NewBuilder(row.String, len(matches))
		for _, m := range matches {
			all.Append(row.Value{Text: row.Freeze(m.all), Valid: m.found})
		}
		return []*row.Vector{all.Vector()}
	}
	refs, measures := make([]row.Ref, len(matches)), row.NewBuilder(measureType(c.Algorithm), len(matches))
	for i, m := range matches {
		refs[i] = m.ref
		measures.Append(row.Value{Int: int64(m.measure), Float: m.measure, Text: strconv.Itoa(int(m.measure)), Valid: m.found})
	}
	columns := row.Gather(kept, refs).Columns
	if c.measured {
		return append([]*row.Vector{columns[0], measures.Vector()}, columns[1:]...)
	}
	return columns
}
