package aggregate

import (
	"math"
	"slices"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// wordExtreme finds the least or the greatest of values that are one word each. It maps them to ranks, of which the
// highest wins in either case, so that its loop has no branch on a value.
type wordExtreme struct {
	field
	*Aggregate
	hasValue, hasNull flag
	flip              uint64 // turns a signed word into its rank, and back
	scratch           []int64
}

func newWordExtreme(a *Aggregate, r *records) *wordExtreme {
	w := &wordExtreme{field: r.newField(), Aggregate: a, hasValue: r.newFlag(), hasNull: r.newFlag(), flip: 1 << 63}
	if a.Kind == Min {
		w.flip = ^w.flip
	}
	return w
}

func (w *wordExtreme) add(groups []int32, v Values) error {
	words, stride, at, hasValue, nulls, flip := w.words, w.stride, w.at, w.hasValue, v.vector.Nulls(), w.flip
	for i, n := range w.signed(v.vector) {
		if record := int(groups[i]) * stride; nulls != nil && nulls[i] {
			words[record+w.hasNull.at] |= w.hasNull.bit
		} else {
			words[record+at] = max(words[record+at], uint64(n)^flip)
			words[record+hasValue.at] |= hasValue.bit
		}
	}
	return nil
}

// signed gives the values as signed words in the same order.
func (w *wordExtreme) signed(v *row.Vector) []int64 {
	if w.Type != row.Number {
		return v.Ints()
	}
	w.scratch = slices.Grow(w.scratch[:0], v.Len())
	words := w.scratch[:v.Len()]
	for i, x := range v.Floats() {
		words[i] = int64(row.FloatKey(x) ^ 1<<63)
	}
	return words
}

func (w *wordExtreme) results(start, end int) (*row.Vector, error) {
	return wordColumn(w.Type, start, end, func(g int) (int64, bool) {
		word := int64(w.word(g) ^ w.flip)
		if w.Type == row.Number {
			word = int64(math.Float64bits(row.FloatOfKey(uint64(word) ^ 1<<63)))
		}
		return word, w.has(g, w.hasValue) && (!w.nullIsLeast || !w.has(g, w.hasNull))
	}), nil
}

// wordPicker keeps the first or the last of values that are one word each.
type wordPicker struct {
	field
	*Aggregate
	made, hasValue flag
}

func newWordPicker(a *Aggregate, r *records) *wordPicker {
	return &wordPicker{r.newField(), a, r.newFlag(), r.newFlag()}
}

func (w *wordPicker) add(groups []int32, v Values) error {
	keepsFirst, skipsNulls := w.Kind == First || w.Kind == FirstOrNull, w.Kind == First || w.Kind == Last
	values := v.vector.Words()
	words, stride, at, nulls := w.words, w.stride, w.at, v.vector.Nulls()
	if nulls == nil && !keepsFirst { // nothing asks whether such a pick is made
		hasValue := w.hasValue
		for i, g := range groups {
			words[int(g)*stride+at] = uint64(values[i])
			words[int(g)*stride+hasValue.at] |= hasValue.bit
		}
		return nil
	}
	for i, g := range groups {
		record, null := words[int(g)*stride:], nulls != nil && nulls[i]
		if null && skipsNulls || keepsFirst && record[w.made.at]&w.made.bit != 0 {
			continue
		}
		record[at] = uint64(values[i])
		record[w.made.at] |= w.made.bit
		if record[w.hasValue.at] |= w.hasValue.bit; null {
			record[w.hasValue.at] &^= w.hasValue.bit
		}
	}
	return nil
}

func (w *wordPicker) results(start, end int) (*row.Vector, error) {
	return wordColumn(w.Type, start, end, func(g int) (int64, bool) { return int64(w.word(g)), w.has(g, w.hasValue) }), nil
}

// wordColumn is [column] for values of one word. That of a Number is its bits.
func wordColumn(t row.Type, start, end int, word func(group int) (int64, bool)) *row.Vector {
	if t != row.Number {
		values, nulls := column(start, end, word)
		return row.Ints(t, values, nulls)
	}
	return row.Floats(column(start, end, func(g int) (float64, bool) {
		bits, ok := word(g)
		return math.Float64frombits(uint64(bits)), ok
	}))
}

// valuePicker keeps the first, the last, the least or the greatest of values that are wider than a word, and not text.
type valuePicker[T any] struct {
	cells[picked[T]]
	*Aggregate
	valuesOf func(*row.Vector) []T
	compare  func(a, b *T) int
	vector   func([]T, []bool) *row.Vector
}

type picked[T any] struct {
	value       T
	made, valid bool
}

func newDecimalPicker(a *Aggregate) accumulator {
	return &valuePicker[apd.Decimal]{Aggregate: a, valuesOf: (*row.Vector).Decimals, compare: (*apd.Decimal).Cmp, vector: row.Decimals}
}

func newTimestampPicker(a *Aggregate) accumulator {
	return &valuePicker[row.Instant]{Aggregate: a, valuesOf: (*row.Vector).Instants, compare: (*row.Instant).Compare, vector: row.Instants}
}

func (p *valuePicker[T]) add(groups []int32, v Values) error {
	p.fetch(groups)
	values := p.valuesOf(v.vector)
	for i, g := range groups {
		held, valid := &p.of[g], !v.vector.IsNull(i)
		var beats bool
		switch p.Kind {
		case First, FirstOrNull:
			beats = !held.made && (valid || p.Kind == FirstOrNull)
		case Last, LastOrNull:
			beats = valid || p.Kind == LastOrNull
		case Min:
			beats = !valid && p.nullIsLeast || valid && (!held.made || held.valid && p.compare(&values[i], &held.value) < 0)
		default:
			beats = valid && (!held.valid || p.compare(&values[i], &held.value) > 0)
		}
		if beats {
			held.value, held.made, held.valid = values[i], true, valid
		}
	}
	return nil
}

func (p *valuePicker[T]) results(start, end int) (*row.Vector, error) {
	return p.vector(column(start, end, func(g int) (T, bool) { return p.of[g].value, p.of[g].valid })), nil
}
