// Package perrow plans the steps that ask a server or run a program for each row: one row at a time, in order.
package perrow

import (
	"context"
	"fmt"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Step collects the fields that the work on a row reads and adds.
type Step struct {
	*trans.Planner
	// FaultField is the field that error rows name.
	FaultField string

	texts   []trans.Kernel
	added   row.Fields
	results []int // for each added field, which of the work's results it takes
	offered int
}

// New starts a step whose error rows have Kettle's code.
func New(p *trans.Planner, errorCode string) *Step {
	p.ErrorCode(errorCode)
	return &Step{Planner: p}
}

// Row is one row of the input.
type Row struct {
	texts []*row.Vector
	index int
}

// Text gives a value of a row as text. A null is empty.
type Text func(Row) string

// Constant gives the same text for every row.
func Constant(text string) Text { return func(Row) string { return text } }

// Optional reads a field. With no name, its text is empty.
func (s *Step) Optional(name string) Text {
	if name == "" {
		return Constant("")
	}
	return s.Column(s.Input().Column(name))
}

// Required reads the field that a setting must name.
func (s *Step) Required(setting, name string) Text {
	if name == "" {
		report := s.Fail
		if !s.HasInput() { // as in Kettle, which finds out at the first row
			report = s.Warn
		}
		report(fmt.Errorf("no field is chosen for the %s", setting))
	}
	return s.Optional(name)
}

// Column reads a bound column in its own format, and a Binary one as it is.
func (s *Step) Column(c trans.Column) Text {
	at := len(s.texts)
	if c.Type == row.Binary {
		s.texts = append(s.texts, func(b row.Batch, _ *row.Faults) *row.Vector { return c.In(b) })
	} else {
		s.texts = append(s.texts, s.As(c, row.String))
	}
	return func(r Row) string {
		if v := r.texts[at]; !v.IsNull(r.index) {
			return v.Text(r.index)
		}
		return ""
	}
}

// Results declares a field for each value that the work gives. One with no name is left out.
func (s *Step) Results(fields ...row.Field) {
	for _, f := range fields {
		if f.Name != "" {
			s.added, s.results = append(s.added, f), append(s.results, s.offered)
		}
		s.offered++
	}
}

// Work gives the results for a row. Its error rejects the row.
type Work func(ctx context.Context, r Row) ([]row.Value, error)

// Operator declares the output, and gives the operator that does the work.
func (s *Step) Operator(work Work) engine.Operator {
	in := s.Input()
	s.Output(in.Fields().With(s.added...))
	s.KeepsOrder()
	return func(t *engine.Task) error {
		out := t.NewExtender(s.added)
		return in.Each(func(b row.Batch) error { return s.batch(t, b, work, out) })
	}
}

func (s *Step) batch(t *engine.Task, b row.Batch, work Work, out *engine.Extender) error {
	var bad row.Faults
	texts := make([]*row.Vector, len(s.texts))
	for i, kernel := range s.texts {
		texts[i] = kernel(b, &bad)
	}
	bad = bad.FirstOfEachRow()

	out.Begin(b)
	values := make([]row.Value, len(s.added))
	for i := range b.Len {
		var results []row.Value
		var err error
		if len(bad) > 0 && bad[0].Row == i {
			err, bad = bad[0].Err, bad[1:]
		} else {
			results, err = work(t.Context(), Row{texts, i})
		}
		if t.Context().Err() != nil {
			return t.Context().Err()
		}
		if err != nil {
			if err := out.Flush(); err != nil {
				return err
			}
			if err := t.Reject(b, row.Faults{{Row: i, Field: s.FaultField, Err: err}}); err != nil {
				return err
			}
			continue
		}
		for j, at := range s.results {
			values[j] = results[at]
		}
		if out.Add(i, values...); out.Full() || out.Late() {
			if err := out.Flush(); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}
