package sorter

import (
	"io"
	"slices"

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

// list fills in the entries of a range of chunks, and gives that part of all.
func (t *table) list(all []entry, p *prefixer, from, to int) []entry {
	n := t.starts[from]
	for c := from; c < to; c++ {
		records := t.chunks[c]
		for at := 0; at < len(records); at += records.Size(at) {
			all[n] = entry{p.prefix(records.Key(at)), uint32(c), uint32(at)}
			n++
		}
	}
	return all[t.starts[from]:n]
}

// sort fills entries with those of the records, in order. It needs as much scratch.
func (t *table) sort(entries, scratch []entry) []entry {
	p := t.prefixer()
	t.list(entries, p, 0, len(t.chunks))
	r := radix{chunks: t.chunks, longestKey: t.longestKey}
	r.sort(entries, scratch, p.depth)
	return entries
}

// stripe is a range of chunks, with its entries and how many of them have each first digit.
type stripe struct {
	from, to int
	entries  []entry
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
	var scratch spill.Arena
	defer scratch.Free()
	listed, sorted := newEntries(&scratch, t.rows), newEntries(arena, t.rows)
	const shift = 64 - firstDigit
	if err := forEach(task, stripes, func(s *stripe) {
		s.entries = t.list(listed, p, s.from, s.to)
		for _, e := range s.entries {
			s.counts[e.prefix>>shift]++
		}
	}); err != nil {
		return nil, err
	}
	groups := placeBuckets(stripes)
	if err := forEach(task, stripes, func(s *stripe) {
		for _, e := range s.entries {
			sorted[s.counts[e.prefix>>shift]] = e
			s.counts[e.prefix>>shift]++
		}
	}); err != nil {
		return nil, err
	}
	return sorted, forEach(task, groups, func(bounds []int) {
		r := radix{chunks: t.chunks, longestKey: t.longestKey, stop: task.Context().Done()}
		for n, end := range bounds[1:] {
			r.sort(sorted[bounds[n]:end], listed[bounds[0]:end], p.depth)
		}
	})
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
	return engine.Parallel(task, func() (item T, err error) {
		if len(items) == 0 {
			return item, io.EOF
		}
		item, items = items[0], items[1:]
		return item, nil
	}, func(item T, _ *engine.Output) error {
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
