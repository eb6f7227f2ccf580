package sorter

import (
	"io"
	"iter"
	"runtime"
	"slices"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
)

const (
	// blockSize is about the most bytes of records that are gathered, unpacked or written at once. They fit a core's cache.
	blockSize = 256 << 10
	// stripeRows is about the number of entries that one core takes at a time.
	stripeRows = 64 << 10
	// firstDigit is the number of bits by which all cores together split the entries.
	firstDigit = 10
)

// chunk is some records, in the order in which they came.
type chunk struct {
	records row.Records
	survey
}

func newChunk(records row.Records) chunk { return chunk{records, surveyOf(records)} }

// memory gives the bytes that keeping and sorting the records takes.
func (c *chunk) memory() int {
	const overhead = 128
	return overhead + len(c.records) + len(c.records)/64 + 2*entrySize*c.rows
}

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

// sort gives the entries of the records in order.
func (t *table) sort() []entry {
	p := t.prefixer()
	entries := t.list(make([]entry, t.rows), p, 0, len(t.chunks))
	r := radix{chunks: t.chunks, longestKey: t.longestKey}
	r.sort(entries, make([]entry, t.rows), p.depth)
	return entries
}

// stripe is a range of chunks, with its entries and how many of them have each first digit.
type stripe struct {
	from, to int
	entries  []entry
	counts   [1 << firstDigit]int
}

// sortInParallel is sort on all cores.
func (t *table) sortInParallel(task *engine.Task) ([]entry, error) {
	if t.rows <= stripeRows {
		return t.sort(), nil
	}
	var stripes []*stripe
	for from := 0; from < len(t.chunks); {
		to, _ := slices.BinarySearch(t.starts, t.starts[from]+stripeRows)
		stripes, from = append(stripes, &stripe{from: from, to: to}), to
	}
	p := t.prefixer()
	listed, sorted := make([]entry, t.rows), make([]entry, t.rows)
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

// sortedPieces sorts the table, and gives a function that hands it out in pieces of about a block.
func (t *table) sortedPieces(task *engine.Task) (func() (piece, error), error) {
	entries, err := t.sortInParallel(task)
	chunks, rows := t.chunks, max(blockSize/(t.bytes/t.rows), 1)
	return func() (piece, error) {
		if len(entries) == 0 {
			return piece{}, io.EOF
		}
		n := min(rows, len(entries))
		p := piece{chunks, entries[:n]}
		entries = entries[n:]
		return p, nil
	}, err
}

// piece is the next records of the result, which any core may put together.
type piece struct {
	chunks  []row.Records
	entries []entry // nil if all of the chunks belong to the piece, and have yet to be sorted
}

// blocks gives the records in order, in blocks of at most the given rows, each with its number of rows. They are
// copied to buffer, where they last until the next block, or if that is nil to new memory.
func (p piece) blocks(mostRows int, buffer *[]byte) iter.Seq2[row.Records, int] {
	return func(yield func(row.Records, int) bool) {
		entries := p.entries
		if entries == nil {
			var t table
			for _, records := range p.chunks {
				t.add(newChunk(records))
			}
			entries = t.sort()
		}
		for len(entries) > 0 {
			rows, size := p.measure(entries[:min(len(entries), mostRows)])
			var block []byte
			if buffer == nil {
				block = make([]byte, 0, size)
			} else {
				*buffer = slices.Grow((*buffer)[:0], size)
				block = *buffer
			}
			for _, e := range entries[:rows] {
				records := p.chunks[e.chunk][e.offset:]
				block = append(block, records[:records.Size(0)]...)
			}
			if entries = entries[rows:]; !yield(block, rows) {
				return
			}
		}
	}
}

// measure gives how many of the records make a block, and their bytes. It also brings them into the cache: in a loop
// this short the processor waits for many at once, which it cannot do while it copies.
func (p piece) measure(entries []entry) (rows, size int) {
	var touched byte
	for _, e := range entries {
		records := p.chunks[e.chunk][e.offset:]
		n := records.Size(0)
		touched += records[n/2] + records[n-1]
		if rows, size = rows+1, size+n; size > blockSize+blockSize/4 {
			break
		}
	}
	runtime.KeepAlive(touched)
	return rows, size
}
