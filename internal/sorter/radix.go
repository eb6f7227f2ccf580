package sorter

import (
	"math/bits"
	"unsafe"

	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

// entry stands for a record while it is sorted.
type entry struct {
	prefix        uint64
	chunk, offset uint32
}

const (
	entrySize = int(unsafe.Sizeof(entry{}))
	// fewEntries is the most for which insertion beats another digit.
	fewEntries  = 24
	widestDigit = 11
)

func newEntries(arena *spill.Arena, n int) []entry {
	return unsafe.Slice((*entry)(unsafe.Pointer(unsafe.SliceData(arena.Bytes(n*entrySize)))), n)
}

// radix is a stable sort of entries, from the most significant digit down.
type radix struct {
	chunks     []row.Records
	longestKey int
	stop       <-chan struct{} // when it is closed the sort may give up
	counts     []int           // a stack, with a part for each digit in hand
}

// sort sorts entries whose keys, where their prefixes are equal, are the same in depth bytes. It needs as much scratch.
func (r *radix) sort(entries, scratch []entry, depth int) {
	for len(entries) > 1 && (len(entries) < stripeRows || !r.stopped()) {
		var varying uint64
		for _, e := range entries {
			varying |= e.prefix ^ entries[0].prefix
		}
		switch {
		case varying == 0:
			// No key is a prefix of another, so if one has ended they are all equal.
			if depth >= r.longestKey || depth >= len(r.key(entries[0])) {
				return
			}
			for n, e := range entries {
				lookAhead(r.chunks, entries, n, row.RecordHead+depth+8)
				entries[n].prefix = word(r.key(e), depth)
			}
			depth += 8
		case len(entries) <= fewEntries:
			insertionSort(entries)
			r.sortTies(entries, scratch, depth)
			return
		default:
			r.split(entries, scratch, depth, bits.Len64(varying))
			return
		}
	}
}

func (r *radix) stopped() bool {
	select {
	case <-r.stop:
		return true
	default:
		return false
	}
}

func (r *radix) key(e entry) []byte { return r.chunks[e.chunk].Key(int(e.offset)) }

// split sorts by a digit from the top of the given number of low bits, and then each bucket by the rest.
func (r *radix) split(entries, scratch []entry, depth, lowBits int) {
	width := min(bits.Len(uint(len(entries))), widestDigit, lowBits)
	shift, mask := uint(lowBits-width)&63, uint64(1)<<width-1
	base := len(r.counts)
	r.counts = append(r.counts, make([]int, 1<<width)...)
	ends := r.counts[base:]
	for _, e := range entries {
		ends[e.prefix>>shift&mask]++
	}
	at := 0
	for digit, count := range ends {
		ends[digit], at = at, at+count
	}
	copy(scratch, entries)
	for _, e := range scratch[:len(entries)] {
		digit := e.prefix >> shift & mask
		entries[ends[digit]] = e
		ends[digit]++
	}
	// Neighbouring small buckets are finished together, which saves a call and a mispredicted branch for each.
	small, start := 0, 0
	for _, end := range ends {
		if end-start > fewEntries {
			insertionSort(entries[small:start])
			r.sortTies(entries[small:start], scratch, depth)
			r.sort(entries[start:end], scratch, depth)
			small = end
		}
		start = end
	}
	insertionSort(entries[small:])
	r.sortTies(entries[small:], scratch, depth)
	r.counts = r.counts[:base]
}

func insertionSort(entries []entry) {
	for i := 1; i < len(entries); i++ {
		e, j := entries[i], i
		for ; j > 0 && entries[j-1].prefix > e.prefix; j-- {
			entries[j] = entries[j-1]
		}
		entries[j] = e
	}
}

// sortTies finishes entries that are sorted by their prefixes.
func (r *radix) sortTies(entries, scratch []entry, depth int) {
	if depth >= r.longestKey {
		return
	}
	for start, end := 0, 1; start < len(entries); start, end = end, end+1 {
		for end < len(entries) && entries[end].prefix == entries[start].prefix {
			end++
		}
		if end-start > 1 {
			r.sort(entries[start:end], scratch, depth)
		}
	}
}
