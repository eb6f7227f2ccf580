package file

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// mostPendingText is how much text an emitter gathers before it sends a short batch.
const mostPendingText = 1 << 20

// emitter runs a step that adds some fields to each input row, any number of times, or that makes rows of just those
// fields. The columns of the input are passed on without being decoded.
type emitter struct {
	planner  *trans.Planner
	hasInput bool
	texts    []trans.Kernel // the fields that the step reads; nil for one that is not named
	// limit ends the step after that many rows, if it is positive.
	limit, count int64

	source  row.Batch
	current int     // the row of source that is being worked on
	from    []int32 // the row of source for each pending row
	pending *row.BatchBuilder
	size    int
}

// newEmitter declares the output. With hasInput it reads the named fields as text, of which the first is required.
func newEmitter(p *trans.Planner, added row.Fields, hasInput bool, fields ...string) *emitter {
	e := &emitter{planner: p, hasInput: hasInput, pending: row.NewBatchBuilder(added)}
	if !hasInput {
		p.Output(row.Fields{}.With(added...))
		return e
	}
	e.texts = make([]trans.Kernel, len(fields))
	for n, name := range fields {
		if n == 0 || name != "" {
			e.texts[n] = p.As(p.Input().Column(name), row.String)
		}
	}
	p.Output(p.Input().Fields().With(added...))
	p.KeepsOrder()
	return e
}

// operator calls work for each input row with the texts of its fields, or once with none. An error makes a bad row.
func (e *emitter) operator(work func(ctx context.Context, texts []string) error) engine.Operator {
	return func(t *engine.Task) error {
		if !e.hasInput {
			e.source = row.Batch{Len: 1}
			if err := work(t.Context(), nil); err != nil {
				return err
			}
			return e.flush()
		}
		return e.planner.Input().Each(func(b row.Batch) error { return e.workOn(t, b, work) })
	}
}

func (e *emitter) workOn(t *engine.Task, b row.Batch, work func(context.Context, []string) error) error {
	var bad row.Faults // every value has a text
	columns, texts := make([]*row.Vector, len(e.texts)), make([]string, len(e.texts))
	for n, text := range e.texts {
		if text != nil {
			columns[n] = text(b, &bad)
		}
	}
	e.source = b
	for e.current = range b.Len {
		for n, column := range columns {
			if column != nil {
				texts[n] = strings.Clone(column.Text(e.current))
			}
		}
		err := work(t.Context(), texts)
		if err != nil && err != io.EOF { //nolint:errorlint // only the limit ends the rows
			err = &engine.BadRow{Err: err}
		}
		if err := t.Settle(b, e.current, err); err != nil {
			return err
		}
	}
	return e.flush()
}

// add makes a row. Its error is to be returned.
func (e *emitter) add(values ...row.Value) error {
	e.pending.Append(values...)
	e.from = append(e.from, int32(e.current))
	for n := range values {
		e.size += len(values[n].Text)
	}
	if e.count++; e.count == e.limit {
		if err := e.flush(); err != nil {
			return err
		}
		return io.EOF
	}
	if len(e.from) >= e.planner.Task().BatchSize() || e.size >= mostPendingText {
		return e.flush()
	}
	return nil
}

func (e *emitter) flush() error {
	b := e.source.Take(e.from).With(e.pending.Batch().Columns...)
	e.from, e.size = e.from[:0], 0
	return e.planner.Task().Send(b)
}

// textField gives a String field with the length that Kettle gives it.
func textField(name string, length int) row.Field {
	f := row.NewField(name, row.String)
	f.Length = length
	return f
}

// countField gives an Integer field as Kettle makes one for a count or a row number.
func countField(p *trans.Planner, name string) row.Field {
	if name == "" {
		p.Fail(errors.New("the field for a count or a row number is not named"))
	}
	f := p.Rules.NewField(name, row.Integer)
	f.Length, f.Precision = 10, 0
	return f
}
