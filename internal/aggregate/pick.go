package aggregate

import (
	"math"
	"slices"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// wordExtreme finds the least or the greatest of values that are one word each. It maps them to ranks, of which the
// highest wins in either case, so that its loop has no branch on a value.
type wordExtreme struct {
	cells[extreme]
	*Aggregate
	flip    uint64 // turns a signed word into its rank, and back
	scratch []int64
}

type extreme struct {
	rank              uint64
	hasValue, hasNull bool
}

func newWordExtreme(a *Aggregate) *wordExtreme {
	if a.Kind == Min {
		return &wordExtreme{Aggregate: a, flip: math.MaxInt64}
	}
	return &wordExtreme{Aggregate: a, flip: 1 << 63}
}

func (w *wordExtreme) add(groups []int32, v Values) error {
	extremes, nulls, flip, words := w.of, v.vector.Nulls(), w.flip, w.words(v.vector)
	if nulls == nil {
		for i, g := range groups[:len(words)] {
			e := &extremes[g]
			e.rank, e.hasValue = max(e.rank, uint64(words[i])^flip), true
		}
		return nil
	}
	for i, g := range groups {
		if e := &extremes[g]; nulls[i] {
			e.hasNull = true
		} else {
			e.rank, e.hasValue = max(e.rank, uint64(words[i])^flip), true
		}
	}
	return nil
}

// words gives the values as signed words in the same order.
func (w *wordExtreme) words(v *row.Vector) []int64 {
	if w.Type != row.Number {
		return v.Ints()
	}
	w.scratch = slices.Grow(w.scratch[:0], v.Len())
	words := w.scratch[:v.Len()]
	for i, x := range v.Floats() {
		if math.IsNaN(x) {
			x = math.NaN() // the one above all Numbers, as in Java
		}
		words[i] = mirror(int64(math.Float64bits(x)))
	}
	return words
}

// mirror turns the bits of a Number into a signed word that has the same order, and back.
func mirror(bits int64) int64 { return bits ^ int64(uint64(bits>>63)>>1) }

func (w *wordExtreme) results(start, end int) (*row.Vector, error) {
	word := func(e *extreme) (int64, bool) {
		return int64(e.rank ^ w.flip), e.hasValue && (!e.hasNull || !w.nullIsLeast)
	}
	if w.Type != row.Number {
		values, nulls := column(w.of[start:end], word)
		return row.Ints(w.Type, values, nulls), nil
	}
	return row.Floats(column(w.of[start:end], func(e *extreme) (float64, bool) {
		bits, ok := word(e)
		return math.Float64frombits(uint64(mirror(bits))), ok
	})), nil
}

// picker keeps one value of any type: the first, the last, the least or the greatest. It finds the winner of each
// group within a batch first, so that it copies only that.
type picker struct {
	cells[pick]
	*Aggregate
	text    int     // bytes that the picks point to
	changed []int32 // groups that have a winner in this batch
}

type pick struct {
	value  row.Value
	key    string // of the value, for an extreme
	winner int32  // 1 + the row of this batch that is to replace value
	made   bool
}

func (p *picker) add(groups []int32, v Values) error {
	for i, g := range groups {
		if held := &p.of[g]; p.beats(v, i, held) {
			if held.winner == 0 {
				p.changed = append(p.changed, g)
				p.text -= len(held.key) + len(held.value.Text)
			}
			if held.winner, held.made = int32(i+1), true; v.keys != nil {
				held.key = v.keys.Text(i)
			}
		}
	}
	for _, g := range p.changed {
		held := &p.of[g]
		value := v.vector.Value(int(held.winner - 1))
		if value.Text = strings.Clone(value.Text); value.Decimal != nil {
			value.Decimal = new(apd.Decimal).Set(value.Decimal)
		}
		held.value, held.key, held.winner = value, strings.Clone(held.key), 0
		p.text += len(held.key) + len(value.Text)
	}
	p.changed = p.changed[:0]
	return nil
}

func (p *picker) beats(v Values, i int, held *pick) bool {
	switch p.Kind {
	case FirstOrNull:
		return !held.made
	case LastOrNull:
		return true
	case First:
		return !held.made && !v.vector.IsNull(i)
	case Last:
		return !v.vector.IsNull(i) && (!p.SkipsEmpty || !p.rules.IsNull(v.vector, i))
	case Min:
		return (p.nullIsLeast || !p.rules.IsNull(v.vector, i)) && (!held.made || v.keys.Text(i) < held.key)
	default:
		return !held.made || v.keys.Text(i) > held.key // the key of a null is the lowest
	}
}

func (p *picker) results(start, end int) (*row.Vector, error) {
	out := row.NewBuilder(p.Type, end-start)
	for g := start; g < end; g++ {
		out.Append(p.of[g].value)
	}
	return out.Vector(), nil
}

func (p *picker) reset() {
	p.cells.reset()
	p.text = 0
}

func (p *picker) size() int { return p.cells.size() + p.text }
