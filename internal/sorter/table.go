package sorter

import (
	"io"
	"slices"
	"sync"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

const (
	// blockSize is about the most bytes of records that are gathered, unpacked or written at once. They fit a core's cache.
	blockSize = 256 << 10
	// stripeRows is about the number of entries that one core takes at a time.
	stripeRows = 64 << 10
	// firstDigit is the number of bits by which all cores together split the entries.
	firstDigit = 10
	// chunkOverhead is about the bytes that a table needs to keep track of a chunk.
	chunkOverhead = 64
)

// chunk is some records, in the order in which they came.
type chunk struct {
	records row.Records
	survey
}

func newChunk(records row.Records) chunk { return chunk{records, surveyOf(records)} }

// table is records in memory.
type table struct {
	chunks []row.Records
	starts []int // the number of records before each chunk
	bytes  int
	survey
}

func (t *table) add(c chunk) {
	t.chunks, t.starts = append(t.chunks, c.records), append(t.starts, t.rows)
	t.bytes += len(c.records)
	t.include(c.survey)
}

// each calls use with the entries of a range of chunks.
func (t *table) each(p *prefixer, from, to int, use func(entry)) {
	for c := from; c < to; c++ {
		records := t.chunks[c]
		for at := 0; at < len(records); at += records.Size(at) {
			use(entry{p.prefix(records.Key(at)), uint32(c), uint32(at)})
		}
	}
}

// sort fills entries with those of the records, in order. It needs as much scratch.
func (t *table) sort(entries, scratch []entry) []entry {
	p := t.prefixer()
	listed := entries[:0]
	t.each(p, 0, len(t.chunks), func(e entry) { listed = append(listed, e) })
	r := radix{chunks: t.chunks, longestKey: t.longestKey}
	r.sort(entries, scratch, p.depth)
	return entries
}

// stripe is a range of chunks, with how many of its records have each first digit.
type stripe struct {
	from, to int
	counts   [1 << firstDigit]int
}

// sortInParallel is sort on all cores.
func (t *table) sortInParallel(task *engine.Task, arena *spill.Arena) ([]entry, error) {
	if t.rows <= stripeRows {
		return t.sort(newEntries(arena, t.rows), make([]entry, t.rows)), nil
	}
	var stripes []*stripe
	for from := 0; from < len(t.chunks); {
		to, _ := slices.BinarySearch(t.starts, t.starts[from]+stripeRows)
		stripes, from = append(stripes, &stripe{from: from, to: to}), to
	}
	p := t.prefixer()
	// Reading the keys twice is cheaper than the fresh memory for a list of them.
	const shift = 64 - firstDigit
	sorted, start := newEntries(arena, t.rows), p.cut(firstDigit)
	if err := forEach(task, stripes, func(s *stripe) {
		t.each(start, s.from, s.to, func(e entry) { s.counts[e.prefix>>shift]++ })
	}); err != nil {
		return nil, err
	}
	groups := placeBuckets(stripes)
	if err := forEach(task, stripes, func(s *stripe) {
		t.each(p, s.from, s.to, func(e entry) {
			sorted[s.counts[e.prefix>>shift]] = e
			s.counts[e.prefix>>shift]++
		})
	}); err != nil {
		return nil, err
	}
	return sorted, forEach(task, groups, func(bounds []int) {
		r := radix{chunks: t.chunks, longestKey: t.longestKey, stop: task.Context().Done()}
		scratch, release := newScratch(bounds[len(bounds)-1] - bounds[0])
		defer release()
		for n, end := range bounds[1:] {
			r.sort(sorted[bounds[n]:end], scratch, p.depth)
		}
	})
}

var spareEntries = sync.Pool{New: func() any { return new([]entry) }}

// newScratch gives n entries of any content, which last until release is called.
func newScratch(n int) (entries []entry, release func()) {
	if n > 4*stripeRows {
		arena := new(spill.Arena)
		return newEntries(arena, n), arena.Free
	}
	spare := spareEntries.Get().(*[]entry)
	*spare = slices.Grow((*spare)[:0], n)[:n]
	return *spare, func() { spareEntries.Put(spare) }
}

// placeBuckets turns the counts of the stripes into the places where their entries go. It gives the bounds of the
// buckets, in groups of about a stripe's size.
func placeBuckets(stripes []*stripe) (groups [][]int) {
	at, bounds := 0, []int{0}
	for digit := range 1 << firstDigit {
		for _, s := range stripes {
			s.counts[digit], at = at, at+s.counts[digit]
		}
		if bounds = append(bounds, at); at-bounds[0] >= stripeRows {
			groups, bounds = append(groups, bounds), []int{at}
		}
	}
	return append(groups, bounds)
}

func forEach[T any](task *engine.Task, items []T, work func(T)) error {
	return engine.Parallel(task, engine.Items(items), func(item T, _ *engine.Output) error {
		work(item)
		return nil
	})
}

// pieces gives a function that hands out the table's sorted entries, about a block at a time.
func (t *table) pieces(entries []entry) func() (piece, error) {
	chunks, recordSize := t.chunks, t.bytes/t.rows
	rows := max(blockSize/recordSize, 1)
	return func() (piece, error) {
		if len(entries) == 0 {
			return piece{}, io.EOF
		}
		n := min(rows, len(entries))
		p := piece{chunks, entries[:n], recordSize}
		entries = entries[n:]
		return p, nil
	}
}
