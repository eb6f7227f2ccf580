// Package hashtable numbers the distinct keys of rows, a batch at a time.
package hashtable

import (
	"hash/maphash"
	"math/rand/v2"

	"github.com/gooseneck/gooseneck/internal/swar"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// Hasher readies the keys of batches for a [Table]. It is safe for concurrent use.
type Hasher struct {
	encoding *row.Keys // nil when the key is one whole number, or one text that can stand for itself
	textSeed maphash.Seed
	wordSeed uint64
}

// NewHasher compiles the hashing of some fields. Letter case and accents always count, whatever a sort before has
// left on the fields. The seed is random, so that no input is slow on every run.
func NewHasher(rules *row.Rules, fields row.Fields) *Hasher {
	exact := make(row.Fields, len(fields))
	for n, f := range fields {
		f.Order = row.Order{}
		exact[n] = f
	}
	return NewOrderedHasher(rules, exact)
}

// NewOrderedHasher is [NewHasher] under which keys are equal if a sort by the fields would find them so.
func NewOrderedHasher(rules *row.Rules, fields row.Fields) *Hasher {
	h := &Hasher{textSeed: maphash.MakeSeed(), wordSeed: rand.Uint64()}
	if len(fields) != 1 || !standsForItself(rules, fields[0]) {
		h.encoding = rules.Keys(fields)
	}
	return h
}

// standsForItself reports whether the values of a lone key need no encoding. A null text is empty.
func standsForItself(rules *row.Rules, f row.Field) bool {
	return f.Type == row.Integer || f.Type == row.Date || f.IsExactText() && !rules.EmptyIsValue
}

// Keys are the hashed keys of one batch.
type Keys struct {
	// Hashes has one for each row. Equal keys have equal hashes.
	Hashes []uint64

	encoded *row.Vector // nil for a key of one whole number
	words   []int64     // those whole numbers
	nulls   []bool
}

// Hash hashes a batch that has just the key columns.
func (h *Hasher) Hash(b row.Batch) Keys {
	switch {
	case h.encoding != nil:
		return h.HashTexts(h.encoding.Encode(b))
	case b.Columns[0].Type() == row.String:
		return h.HashTexts(b.Columns[0])
	}
	hashes, seed := make([]uint64, b.Len), h.wordSeed
	for i, n := range b.Columns[0].Ints() {
		hashes[i] = Mix(uint64(n) + seed)
	}
	return Keys{Hashes: hashes, words: b.Columns[0].Ints(), nulls: b.Columns[0].Nulls()}
}

// HashTexts hashes texts as they stand, whatever the fields were. A table takes either its keys or those of Hash.
func (h *Hasher) HashTexts(texts *row.Vector) Keys {
	text, spans := texts.Spans()
	hashes := make([]uint64, len(spans))
	for i, span := range spans {
		start, size := int(span.Start), uint64(span.End-span.Start)
		if size > 16 {
			hashes[i] = maphash.String(h.textSeed, text[start:span.End])
			continue
		}
		var first, last uint64
		switch {
		case size >= 8:
			first, last = swar.Load(text[start:]), swar.Load(text[span.End-8:])
		case start+8 <= len(text):
			first = swar.Load(text[start:]) & (1<<(8*size) - 1)
		default:
			first = swar.LoadUpTo8(text[start:span.End])
		}
		hashes[i] = Mix(Mix(first+h.wordSeed) + size ^ last)
	}
	return Keys{Hashes: hashes, encoded: texts}
}

// Mix scrambles a word, as SplitMix64 does. Each step can be undone, so no two words give the same result.
func Mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
