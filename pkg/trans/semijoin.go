package trans

import (
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// A semi-join keeps rows that will find no partner from the sort before a join. Which side is the smaller is not
// guessed: every side notes its keys as they pass, and once one has ended, the others are tested against it.

// match is what [Input.MustMatch] declares.
type match struct {
	keys, otherKeys Columns
	other           *Input
	encoder         *row.Keys
}

// MustMatch declares that the step does nothing with a row unless another input has one whose keys encode to the same,
// and that no row can fail but in decoding a bound column.
func (in *Input) MustMatch(keys Columns, other *Input, otherKeys Columns, encoder *row.Keys) {
	in.matches = append(in.matches, match{keys, otherKeys, other, encoder})
}

func (p *Planner) planSemiJoins() {
	for _, in := range p.inputs {
		if len(in.matches) == 0 {
			continue
		}
		own, _ := in.beforeHolding(nil)
		if own == nil {
			continue
		}
		var requirements []Requirement
		var learners []*wire
		var sets []*keySet
		for _, m := range in.matches {
			w, columns := m.other.beforeHolding(m.otherKeys.Positions())
			if w == nil {
				continue
			}
			set := w.keys
			if set == nil {
				set = newKeySet(w, columns, m.encoder)
			}
			learners, sets = append(learners, w), append(sets, set)
			keys := m.keys.Positions()
			requirements = append(requirements, Requirement{
				Stringer: set, Columns: keys, ready: set.isWhole,
				Test: func(b row.Batch) []bool { return set.mayHold(b.Pick(keys)) },
			})
		}
		if len(requirements) > 0 && in.move(filter{requirements: requirements}) {
			for n, w := range learners {
				w.keys = sets[n]
				w.keys.clients = append(w.keys.clients, own.producer.task)
			}
		}
	}
}

// beforeHolding finds the wire into the nearest step that holds the input's rows, and where some columns stand on it.
// Further on they would pass only as fast as the join takes them.
func (in *Input) beforeHolding(columns []int) (*wire, []int) {
	w := in.onlyWire()
	if w == nil || !w.isOnlyWay() || !w.producer.main.isOneForOne() {
		return nil, nil
	}
	before := w.producer.main
	columns, ok := before.usage.sourcesOf(columns)
	switch {
	case !ok:
		return nil, nil
	case before.usage.passage == Holds:
		return before.onlyWire(), columns
	default:
		return before.beforeHolding(columns)
	}
}

const (
	// keyWords is the size of a keySet, which fits a core's cache.
	keyWords = 1 << 17
	// mostKeys is the number of keys at which about one stranger in twenty would pass. Past it a keySet gives up.
	mostKeys = 1 << 20
)

// keySet is a Bloom filter of the keys that have passed over a wire. Only the wire's producer writes to it, and no one
// reads it until that has ended.
type keySet struct {
	producer *engine.Task
	clients  []*engine.Task // which send the rows that are tested against it
	columns  []int
	decode   func(row.Batch) (row.Batch, error) // nil if no key is lazy
	encoder  *row.Keys
	seed     maphash.Seed

	words   []uint64
	keys    int
	spoiled bool
}

func newKeySet(w *wire, columns []int, encoder *row.Keys) *keySet {
	fields := make(row.Fields, len(columns))
	for n, c := range columns {
		fields[n] = w.input.stream.fields[c]
	}
	return &keySet{
		producer: w.producer.task, columns: columns, encoder: encoder, seed: maphash.MakeSeed(),
		decode: Decoding(w.producer.Rules, fields, nil),
	}
}

func (s *keySet) String() string {
	return fmt.Sprintf("(the key is among those of %q)", s.producer.Step)
}

func (s *keySet) isWhole() bool { return s.producer.Ended() && !s.spoiled }

func (s *keySet) add(b row.Batch) {
	if s.spoiled || b.Len == 0 {
		return
	}
	wanted := slices.ContainsFunc(s.clients, func(t *engine.Task) bool { return !t.Ended() })
	var err error
	if b = b.Pick(s.columns); s.decode != nil {
		b, err = s.decode(b) // the step that binds the key will report the fault
	}
	if s.spoiled = err != nil || s.keys > mostKeys || !wanted; s.spoiled {
		s.words = nil
		return
	}
	if s.words == nil {
		s.words = make([]uint64, keyWords)
	}
	keys := s.encoder.Encode(b)
	for i := range b.Len {
		if word, bits := s.locate(keys.Text(i)); *word&bits != bits {
			*word |= bits
			s.keys++
		}
	}
}

func (s *keySet) mayHold(b row.Batch) []bool {
	marks := make([]bool, b.Len)
	if s.words == nil {
		return marks
	}
	keys := s.encoder.Encode(b)
	for i := range marks {
		word, bits := s.locate(keys.Text(i))
		marks[i] = *word&bits == bits
	}
	return marks
}

// locate gives the bits of a key, which share a word so that a test touches one place in memory.
func (s *keySet) locate(key string) (word *uint64, bits uint64) {
	hash := maphash.String(s.seed, key)
	return &s.words[hash>>32%keyWords], 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63)
}
