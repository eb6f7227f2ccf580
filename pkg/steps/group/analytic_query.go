package group

import (
	"github.com/gooseneck/gooseneck/internal/aggregate"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// AnalyticQuery adds to each row values of rows before or after it, within its run of equal keys.
type AnalyticQuery struct {
	Keys []struct {
		Name string `kettle:"name" inject:"GROUP_FIELDS"` // field to group by
	} `kettle:"group>field"`
	Fields []struct {
		Name     string `kettle:"aggregate" inject:"OUTPUT.AGGREGATE_FIELD"`                               // new field
		Subject  string `kettle:"subject" inject:"OUTPUT.SUBJECT_FIELD"`                                   // field to take
		Function string `kettle:"type" oneof:"LEAD,LAG,0,1" default:"LEAD" inject:"OUTPUT.AGGREGATE_TYPE"` // LEAD (0) looks ahead, and LAG (1) back
		Rows     int64  `kettle:"valuefield" inject:"OUTPUT.VALUE_FIELD"`                                  // how many rows away
	} `kettle:"fields>field"`
}

func init() { trans.Register[AnalyticQuery]("AnalyticQuery", "Analytic query") }

// Plan implements [trans.Step].
func (s *AnalyticQuery) Plan(p *trans.Planner) (engine.Operator, error) {
	in := p.Input()
	var keys trans.Columns
	for _, key := range s.Keys {
		keys = append(keys, in.Column(key.Name))
	}
	fields, w := in.Fields(), &window{}
	for _, f := range s.Fields {
		if f.Rows < 0 {
			p.Failf("field %q: the number of rows is %d, and must not be negative", f.Name, f.Rows)
		}
		shift := &shifted{subject: in.Find(f.Subject)}
		if f.Function == "LAG" || f.Function == "1" {
			shift.nulls = f.Rows
		} else {
			shift.skip, w.lead = f.Rows, max(w.lead, f.Rows)
		}
		fields, w.shifts = fields.With(shift.subject.CopyAs(f.Name)), append(w.shifts, shift)
	}
	p.Output(fields)
	p.KeepsOrder()
	in.Carry(0)
	return func(t *engine.Task) error { return w.slide(t, in.Input, aggregate.NewRuns(p.Rules, keys)) }, nil
}

// window holds rows back until those that they look ahead to have come.
type window struct {
	shifts  []*shifted
	lead    int64       // the furthest that any row looks ahead
	waiting *spill.List // rows, with the number of their run as a last column
	lengths []int       // of its batches
}

func (w *window) slide(t *engine.Task, in *engine.Input, runs *aggregate.Runs) error {
	w.waiting = t.Memory().NewList()
	defer w.waiting.Close()
	for _, s := range w.shifts {
		s.queue = t.Memory().NewList()
		defer s.queue.Close()
	}
	var run int64
	err := in.Parallel(func(b row.Batch, out *engine.Output) error {
		within, _ := runs.Number(b)
		if err := out.Turn(); err != nil {
			return err
		}
		if runs.Breaks(b) {
			run++
		}
		numbers := make([]int64, b.Len)
		for i, n := range within {
			numbers[i] = run + int64(n)
		}
		run = numbers[b.Len-1]
		if err := w.push(b, row.Ints(row.Integer, numbers, nil)); err != nil {
			return err
		}
		return w.release(w.lead, out)
	})
	if err != nil {
		return err
	}
	return w.release(0, &t.Output)
}

func (w *window) push(b row.Batch, runs *row.Vector) error {
	for _, s := range w.shifts {
		skipped := min(s.skip, int64(b.Len))
		if s.skip -= skipped; int(skipped) == b.Len {
			continue
		}
		pairs := row.Batch{Columns: []*row.Vector{s.subject.In(b), runs}, Len: b.Len}
		if err := s.queue.Append(pairs.Slice(int(skipped), b.Len)); err != nil {
			return err
		}
	}
	w.lengths = append(w.lengths, b.Len)
	return w.waiting.Append(b.With(runs))
}

// release sends the batches that have at least so many rows after them.
func (w *window) release(after int64, out *engine.Output) error {
	for len(w.lengths) > 0 && w.waiting.Rows()-int64(w.lengths[0]) >= after {
		b, err := w.waiting.Pop()
		if err != nil {
			return err
		}
		last := len(b.Columns) - 1
		runs := b.Columns[last].Ints()
		b.Columns, w.lengths = b.Columns[:last], w.lengths[1:]
		for _, s := range w.shifts {
			v, err := s.next(runs)
			if err != nil {
				return err
			}
			b = b.With(v)
		}
		if err := out.Send(b); err != nil {
			return err
		}
	}
	return nil
}

// shifted is a column that runs ahead of the rows or behind them: a queue of its values, each beside its run.
type shifted struct {
	subject trans.Column
	nulls   int64 // still to give before the first value
	skip    int64 // values still to drop
	queue   *spill.List
	head    row.Batch // taken from the queue, and not yet given
}

// next gives the values for the next rows, whose runs are listed. A value of another run is null.
func (s *shifted) next(runs []int64) (*row.Vector, error) {
	sources := []row.Batch{row.NullRows(row.Fields{s.subject.Field}, 1)}
	refs := make([]row.Ref, len(runs)) // at first, all to that null
	done := int(min(s.nulls, int64(len(runs))))
	s.nulls -= int64(done)
	for done < len(runs) && (s.head.Len > 0 || s.queue.Len() > 0) {
		if s.head.Len == 0 {
			var err error
			if s.head, err = s.queue.Pop(); err != nil {
				return nil, err
			}
		}
		n := min(s.head.Len, len(runs)-done)
		for i, run := range s.head.Columns[1].Ints()[:n] {
			if run == runs[done+i] {
				refs[done+i] = row.Ref{Batch: int32(len(sources)), Row: int32(i)}
			}
		}
		sources, s.head, done = append(sources, s.head), s.head.Slice(n, s.head.Len), done+n
	}
	return row.Gather(sources, refs).Columns[0], nil
}
