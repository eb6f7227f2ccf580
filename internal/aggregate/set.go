package aggregate

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gooseneck/gooseneck/internal/hashtable"
	"github.com/gooseneck/gooseneck/internal/partition"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// Set is the state of some aggregates for groups numbered from 0. It is for one goroutine at a time.
// Close it when done.
type Set struct {
	lanes   []*lane
	queues  []chan addition
	running sync.WaitGroup
	failed  atomic.Bool
}

// lane is one aggregate of a set.
type lane struct {
	*Aggregate
	state         accumulator
	sharesRecords bool
	fetches       *records // set in the first lane that has them
	size          atomic.Int64
	queue         chan addition // nil unless the lane has a goroutine

	err      error
	position int64 // of the row that err is about
}

type addition struct {
	lane   *lane
	rows   partition.Rows
	groups []int32
	count  int
	values Values
}

// NewSet makes a set with no groups.
func NewSet(t *engine.Task, aggregates []*Aggregate) *Set {
	s, shared := &Set{}, &records{}
	for _, a := range aggregates {
		users := shared.users
		l := &lane{Aggregate: a, state: a.newAccumulator(t, shared)}
		if l.sharesRecords = shared.users > users; l.sharesRecords && users == 0 {
			l.fetches = shared
		}
		s.lanes = append(s.lanes, l)
	}
	return s
}

// Spread gives goroutines to the aggregates until the results are asked for: one to those that share records, and one
// to each of the others. Sums cannot be split by rows without changing how they round, so this is how a set uses more
// cores. A fault then shows in a later call.
func (s *Set) Spread(t *engine.Task) {
	const queuedAdditions = 4
	start := func(lanes ...*lane) {
		queue := make(chan addition, queuedAdditions*len(lanes))
		for _, l := range lanes {
			l.queue = queue
		}
		s.queues = append(s.queues, queue)
		s.running.Go(func() {
			for more := range queue {
				if err := t.Guard(func() error { s.add(more); return nil }); err != nil {
					more.lane.err = err
					s.failed.Store(true)
				}
			}
		})
	}
	var sharing []*lane
	for _, l := range s.lanes {
		if l.sharesRecords {
			sharing = append(sharing, l)
		} else {
			start(l)
		}
	}
	if sharing != nil && t.Threads() > 2 { // otherwise they cost less than handing them over
		start(sharing...)
	}
}

// Add adds the values of some rows, one Values for each aggregate. groups has the group of each row, and count is the
// number of groups so far. Of rows, only the positions count.
func (s *Set) Add(rows partition.Rows, groups []int32, count int, values []Values) error {
	rows.Columns = nil
	for n, l := range s.lanes {
		if more := (addition{l, rows, groups, count, values[n]}); l.queue != nil {
			l.queue <- more
		} else {
			s.add(more)
		}
	}
	if s.failed.Load() {
		return s.settle()
	}
	return nil
}

func (s *Set) add(more addition) {
	l := more.lane
	if l.err != nil {
		return
	}
	groups, listed := more.groups, more.values.rows
	if listed != nil {
		groups = make([]int32, len(listed))
		for n, i := range listed {
			groups[n] = more.groups[i]
		}
	}
	if l.fetches != nil {
		l.fetches.grow(more.count)
		l.fetches.fetch(groups)
	}
	l.state.grow(more.count)
	l.err = l.state.add(groups, more.values)
	l.size.Store(int64(l.state.size()))
	if at, ok := errors.AsType[overflow](l.err); ok {
		if listed != nil {
			at = overflow(listed[at])
		}
		l.position = more.rows.Position(int(at))
		l.err = engine.RowError(row.Batch{Start: l.position}, row.Fault{Field: l.Subject.Name, Err: at})
	}
	if l.err != nil {
		s.failed.Store(true)
	}
}

// settle waits for the lanes, and gives the fault of the earliest row.
func (s *Set) settle() error {
	for _, queue := range s.queues {
		close(queue)
	}
	s.running.Wait()
	s.queues = nil
	var first *lane
	for _, l := range s.lanes {
		if l.queue = nil; l.err != nil && (first == nil || l.position < first.position) {
			first = l
		}
	}
	if first == nil {
		return nil
	}
	return first.err
}

// Size gives the bytes of the groups, for their holder to account for. The values that some aggregates collect are
// not in it: those spill by themselves.
func (s *Set) Size() int {
	size := 0
	for _, l := range s.lanes {
		size += int(l.size.Load())
	}
	return size
}

// Results gives a column for each aggregate, of the groups from start up to end. Calls must cover the groups in
// order, and nothing may be added after them but to a set that was reset.
func (s *Set) Results(start, end int) ([]*row.Vector, error) {
	if err := s.settle(); err != nil {
		return nil, err
	}
	columns := make([]*row.Vector, len(s.lanes))
	for n, l := range s.lanes {
		l.state.grow(end)
		v, err := l.state.results(start, end)
		if err != nil {
			return nil, err
		}
		if columns[n] = v; l.nullIsZero {
			columns[n] = zeroed(v)
		}
	}
	return columns, nil
}

func (s *Set) reset() {
	for _, l := range s.lanes {
		l.state.reset()
	}
}

// Close frees the memory and disk space.
func (s *Set) Close() {
	_ = s.settle() // whoever wanted the results has had the fault
	s.reset()
	s.lanes = nil
}

// slice gives the values of the rows from start up to end of their batch, as those of a batch of just these rows.
func (v Values) slice(start, end int) Values {
	if v.rows != nil {
		offset := int32(start)
		start, _ = slices.BinarySearch(v.rows, int32(start))
		end, _ = slices.BinarySearch(v.rows, int32(end))
		rows := make([]int32, end-start)
		for n, i := range v.rows[start:end] {
			rows[n] = i - offset
		}
		v.rows = rows
	}
	if v.vector != nil {
		v.vector = v.vector.Slice(start, end)
	}
	if v.keys != nil {
		v.keys = v.keys.Slice(start, end)
	}
	return v
}

// ofGroups drops the values of the rows that have no group.
func (v Values) ofGroups(groups []int32) Values {
	if v.rows != nil {
		listed := make([]int32, len(v.rows))
		for n, i := range v.rows {
			listed[n] = groups[i]
		}
		groups = listed
	}
	found, _ := hashtable.Separate(groups)
	if v.vector != nil {
		v.vector = v.vector.Take(found)
	}
	if v.keys != nil {
		v.keys = v.keys.Take(found)
	}
	for n := 0; n < len(found) && v.rows != nil; n++ {
		found[n] = v.rows[found[n]]
	}
	v.rows = found
	return v
}
