package partition

import (
	"math/rand/v2"

	"github.com/gooseneck/gooseneck/internal/hashtable"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

const (
	parts = 32
	// mostPending is how many bytes of rows are gathered before they are written: enough that no write is tiny, and
	// few enough to stay in the cache while they are dealt out.
	mostPending = 2 << 20
)

// Split deals rows out to parts on disk. Rows with equal keys get into the same part, and keep their order.
// It is for one goroutine at a time. Close it when done.
type Split struct {
	shelf
	// Each split has a seed of its own, so that a part that is still too large divides again.
	seed    uint64
	pending []row.Batch
	size    int
	refs    [parts][]row.Ref
}

// NewSplit makes an empty split.
func NewSplit(t *engine.Task) *Split { return newSplit(t, rand.Uint64()) }

// Twin makes an empty split that puts each key into the part of the same number as s does.
func (s *Split) Twin() *Split { return newSplit(s.task, s.seed) }

func newSplit(t *engine.Task, seed uint64) *Split {
	return &Split{shelf: shelf{task: t, series: make([][]spill.Block, parts)}, seed: seed}
}

// Add adds those of the rows that are listed, or all of them for a nil list.
func (s *Split) Add(rows Rows, keys hashtable.Keys, listed []int32) error {
	deal := func(i int32) {
		part := hashtable.Mix(keys.Hashes[i]+s.seed) % parts
		s.refs[part] = append(s.refs[part], row.Ref{Batch: int32(len(s.pending)), Row: i})
	}
	if listed == nil {
		for i := range int32(rows.Len) {
			deal(i)
		}
	}
	for _, i := range listed {
		deal(i)
	}
	packed := rows.Pack()
	s.pending, s.size = append(s.pending, packed), s.size+packed.Size()
	if int64(s.size) < min(mostPending, s.task.Memory().Limit()/8) {
		return nil
	}
	return s.flush()
}

func (s *Split) flush() error {
	for part, refs := range s.refs {
		for len(refs) > 0 {
			n := min(len(refs), s.task.BatchSize())
			if err := s.write(part, row.Gather(s.pending, refs[:n])); err != nil {
				return err
			}
			refs = refs[n:]
		}
		s.refs[part] = s.refs[part][:0]
	}
	s.pending, s.size = nil, 0
	return nil
}

// Part gives the source of one part. No rows may be added after it.
func (s *Split) Part(part int) Source {
	return func(use Sink) error {
		if err := s.flush(); err != nil {
			return err
		}
		return engine.Parallel(s.task, engine.Items(s.series[part]), func(block spill.Block, out *engine.Output) error {
			packed, err := s.file.Read(block)
			if err != nil {
				return err
			}
			return use(Unpack(packed), out)
		})
	}
}

// Solve calls solve for each part that has rows, with a sink for its results, which must come in the order of their
// positions. Then it gives sink the results of all parts, and any that merge had before, in that order.
func (s *Split) Solve(merge *Merge, solve func(part int, results Sink) error, sink Sink) error {
	if err := s.flush(); err != nil {
		return err
	}
	for part, blocks := range s.series {
		if len(blocks) > 0 {
			if err := solve(part, merge.NewSeries()); err != nil {
				return err
			}
		}
	}
	s.Close()
	return merge.drain(sink)
}
