package order

import (
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/sorted"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// SortedMerge merges sorted streams into one. An input that is not in order is sorted first.
type SortedMerge struct {
	Fields []mergeKey `kettle:"fields>field"`
}

type mergeKey struct {
	Name      string `kettle:"name" inject:"FIELD_NAME"`     // field by which the rows are sorted
	Ascending bool   `kettle:"ascending" inject:"ASCENDING"` // lowest first; a Sort rows before every input overrules it
}

func init() { trans.Register[SortedMerge]("SortedMerge", "Sorted merge") }

// Plan implements [trans.Step].
func (s *SortedMerge) Plan(p *trans.Planner) (engine.Operator, error) {
	inputs := p.SeparateInputs()
	if len(inputs) == 0 {
		return func(*engine.Task) error { return nil }, nil
	}
	fields := p.Mix(inputs)
	var first trans.Columns
	for _, f := range s.Fields {
		first = append(first, inputs[0].Column(f.Name))
	}
	keys := make([]trans.Columns, len(inputs))
	for n, in := range inputs {
		keys[n] = sorted.Alike(in, first)
	}
	order := first.Fields()
	for k, key := range first {
		if slices.ContainsFunc(keys, func(c trans.Columns) bool { return c[k].SortRank == 0 || c[k].Descending != key.Descending }) {
			order[k].Descending = !s.Fields[k].Ascending
		}
		if key.Index < len(fields) {
			fields[key.Index].Order = order[k].Order
		}
	}
	streams := make([]*sorted.Stream, len(inputs))
	for n, in := range inputs {
		streams[n] = sorted.NewStream(p, in, keys[n], order)
	}
	p.Output(streams[0].Rank(fields))
	p.KeepsOrder()
	return func(t *engine.Task) error {
		return sorted.Read(t, streams, func(cursors []*sorted.Cursor) error { return mergeCursors(t, cursors) })
	}, nil
}

func mergeCursors(t *engine.Task, cursors []*sorted.Cursor) error {
	var queue []int // the streams that have rows left, by their next key
	for n, c := range cursors {
		if c.Batch != nil {
			at := 0
			for at < len(queue) && cursors[queue[at]].Key < c.Key {
				at++
			}
			queue = slices.Insert(queue, at, n)
		}
	}
	var rows sorted.Weave
	for len(queue) > 0 {
		n := queue[0]
		if rows.Add(n, cursors[n]); rows.Full(t.BatchSize()) {
			if err := t.Send(rows.Batch()); err != nil {
				return err
			}
		}
		if err := cursors[n].Advance(); err != nil {
			return err
		}
		if cursors[n].Batch == nil {
			queue = queue[1:]
			continue
		}
		at := placeAmong(cursors, queue[1:], cursors[n].Key)
		for i := range at {
			queue[i] = queue[i+1]
		}
		queue[at] = n
	}
	return t.Send(rows.Batch())
}

// placeAmong gives the place of a key in the queue. It stops at the first equal key that it meets, which is what
// decides the order of equal rows in Kettle.
func placeAmong(cursors []*sorted.Cursor, queue []int, key string) int {
	from, to := 0, len(queue)
	for from < to {
		switch middle := (from + to - 1) / 2; strings.Compare(key, cursors[queue[middle]].Key) {
		case 0:
			return middle
		case 1:
			from = middle + 1
		default:
			to = middle
		}
	}
	return from
}
