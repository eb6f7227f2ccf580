package sorter

import (
	"bytes"
	"io"
	"math"
	"slices"
	"sort"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

// run is sorted records on disk.
type run []spill.Block

// spill moves the records in memory to a new run.
func (s *Sorter) spill() (err error) {
	if s.held.rows == 0 {
		return nil
	}
	if s.file == nil {
		if s.file, err = s.task.Memory().NewFile(); err != nil {
			return err
		}
	}
	pieces, err := s.sortHeld()
	if err == nil {
		err = s.writeRun(pieces)
	}
	s.held = table{}
	s.arena.Free()
	s.account.Release()
	return err
}

func (s *Sorter) writeRun(pieces func() (piece, error)) error {
	var written run
	err := engine.Parallel(s.task, pieces, func(p piece, out *engine.Output) error {
		var blocks run
		if err := p.eachBlock(math.MaxInt, func(records row.Records, _ int) error {
			block, err := s.file.WriteBytes(records)
			blocks = append(blocks, block)
			return err
		}); err != nil {
			return err
		}
		if err := out.Turn(); err != nil {
			return err
		}
		written = append(written, blocks...)
		return nil
	})
	s.runs = append(s.runs, written)
	return err
}

// mergeRuns gives the pieces of all rows, after merging runs until a block of each fits in a small share of memory.
func (s *Sorter) mergeRuns() (func() (piece, error), error) {
	if err := s.spill(); err != nil {
		return nil, err
	}
	const perRun = 3 * blockSize // the block in hand, and its part of the pieces that are being worked on
	fanIn := int(min(max(s.task.Memory().Limit()/8/perRun, 8), 512))
	s.account.Add(min(len(s.runs), fanIn) * perRun)
	for len(s.runs) > fanIn {
		if err := s.mergeOnce(fanIn); err != nil {
			return nil, err
		}
	}
	return newMerge(s.file, s.runs).next, nil
}

func (s *Sorter) mergeOnce(fanIn int) (err error) {
	file, runs := s.file, s.runs
	defer file.Close()
	if s.file, err = s.task.Memory().NewFile(); err != nil {
		return err
	}
	s.runs = nil
	for some := range slices.Chunk(runs, fanIn) {
		if err := s.writeRun(newMerge(file, some).next); err != nil {
			return err
		}
	}
	return nil
}

// merge cuts runs into pieces such that all of one comes before all of the next. It compares only a few keys for each
// block, and leaves the order within a piece to the core that takes it.
type merge struct {
	file    *spill.File
	readers []*runReader
}

type runReader struct {
	unread  run
	records row.Records
	offsets []int // of the records in hand that no piece has taken yet
}

func newMerge(file *spill.File, runs []run) *merge {
	m := &merge{file: file}
	for _, r := range runs {
		m.readers = append(m.readers, &runReader{unread: r})
	}
	return m
}

func (m *merge) next() (piece, error) {
	var p piece
	m.readers = slices.DeleteFunc(m.readers, func(r *runReader) bool { return len(r.offsets)+len(r.unread) == 0 })
	if len(m.readers) == 0 {
		return p, io.EOF
	}
	// The block that ends first bounds the piece: nothing that is still on disk comes before its last record.
	var bound []byte
	bounding := 0
	for n, r := range m.readers {
		if err := r.fill(m.file); err != nil {
			return p, err
		}
		if last := r.records.Key(r.offsets[len(r.offsets)-1]); n == 0 || bytes.Compare(last, bound) < 0 {
			bound, bounding = last, n
		}
	}
	for n, r := range m.readers {
		taken := sort.Search(len(r.offsets), func(i int) bool {
			order := bytes.Compare(r.records.Key(r.offsets[i]), bound)
			return order > 0 || order == 0 && n > bounding // equal keys of later runs wait, for stability
		})
		if taken > 0 {
			last := r.offsets[taken-1]
			p.chunks = append(p.chunks, r.records[r.offsets[0]:last+r.records.Size(last)])
			r.offsets = r.offsets[taken:]
		}
	}
	return p, nil
}

func (r *runReader) fill(file *spill.File) (err error) {
	if len(r.offsets) > 0 {
		return nil
	}
	if r.records, err = file.ReadBytes(r.unread[0]); err != nil {
		return err
	}
	r.unread, r.offsets = r.unread[1:], make([]int, 0, len(r.records)/r.records.Size(0)+1)
	for at := 0; at < len(r.records); at += r.records.Size(at) {
		r.offsets = append(r.offsets, at)
	}
	return nil
}
