package aggregate

import (
	"runtime"

	"github.com/gooseneck/gooseneck/pkg/spill"
)

// records is the state of the aggregates that need a word and a flag or two for each group. Those of one group lie
// side by side, so that one wait for memory serves them all.
type records struct {
	words  []uint64
	stride int // words for each group
	users  int
	spare  flag // the next one that is free; its bit is 0 when it needs a new word
}

// flag is one bit of a record.
type flag struct {
	at  int
	bit uint64
}

// field is one aggregate's word of each record. All fields and flags are taken before there is any group.
type field struct {
	*records
	at int
}

func (r *records) newField() field {
	r.stride++
	r.users++
	return field{r, r.stride - 1}
}

func (r *records) newFlag() flag {
	if r.spare.bit == 0 {
		r.spare = flag{r.stride, 1}
		r.stride++
	}
	taken := r.spare
	r.spare.bit <<= 1
	return taken
}

func (r *records) grow(groups int) {
	if size := groups * r.stride; size > len(r.words) {
		r.words = spill.GrowScattered(r.words, size-len(r.words))[:size]
	}
}

// fetch is like [cells.fetch].
func (r *records) fetch(groups []int32) {
	words, stride := r.words, r.stride
	if 8*len(words) <= cachedBytes {
		return
	}
	var touched uint64
	for _, g := range groups {
		record := int(g) * stride
		touched += words[record] + words[record+stride-1]
	}
	runtime.KeepAlive(touched)
}

func (r *records) reset() {
	clear(r.words)
	r.words = r.words[:0]
}

// size gives one user's share.
func (r *records) size() int { return 8 * cap(r.words) / r.users }

func (r *records) has(group int, f flag) bool { return r.words[group*r.stride+f.at]&f.bit != 0 }

func (f field) word(group int) uint64 { return f.words[group*f.stride+f.at] }
