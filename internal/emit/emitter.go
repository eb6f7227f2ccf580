// Package emit runs a step that makes its rows one at a time, from nothing or from each row of its input.
package emit

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Emitter runs a step that adds some fields to each input row, any number of times, or that makes rows of just those
// fields. The columns of the input are passed on without being decoded.
type Emitter struct {
	// Limit ends the step after that many rows, if it is positive. Count is the rows so far.
	Limit, Count int64
	// PutOff, if set, does the work that was put off for the rows so far. It is called before they are sent and before
	// a row fails, and its error ends the step.
	PutOff func() error

	planner  *trans.Planner
	hasInput bool
	texts    []trans.Kernel // the fields that the step reads; nil for one that is not named

	out     *engine.Extender
	current int // the row of the batch that is being worked on
}

// New declares the output. With hasInput it reads the named fields as text, of which the first is required.
func New(p *trans.Planner, added row.Fields, hasInput bool, fields ...string) *Emitter {
	e := &Emitter{planner: p, hasInput: hasInput, out: p.Task().NewExtender(added)}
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

// Operator calls work for each input row with the texts of its fields, or once with none. An error makes a bad row.
func (e *Emitter) Operator(work func(ctx context.Context, texts []string) error) engine.Operator {
	return func(t *engine.Task) error {
		if !e.hasInput {
			e.out.Begin(row.Batch{Len: 1})
			if err := work(t.Context(), nil); err != nil {
				return err
			}
			return e.flush()
		}
		return e.planner.Input().Each(func(b row.Batch) error {
			err := e.workOn(t, b, work)
			if end, ok := errors.AsType[ended](err); ok {
				return end.error
			}
			return err
		})
	}
}

func (e *Emitter) workOn(t *engine.Task, b row.Batch, work func(context.Context, []string) error) error {
	var bad row.Faults // every value has a text
	columns, texts := make([]*row.Vector, len(e.texts)), make([]string, len(e.texts))
	for n, text := range e.texts {
		if text != nil {
			columns[n] = text(b, &bad)
		}
	}
	e.out.Begin(b)
	for e.current = range b.Len {
		for n, column := range columns {
			if column != nil {
				texts[n] = strings.Clone(column.Text(e.current))
			}
		}
		err := work(t.Context(), texts)
		if _, ends := errors.AsType[ended](err); ends {
			return err
		} else if err != nil && err != io.EOF { //nolint:errorlint // only the limit ends the rows
			if err := e.CatchUp(); err != nil {
				return err
			}
			err = &engine.BadRow{Err: err}
		}
		if err := t.Settle(b, e.current, err); err != nil {
			return err
		}
	}
	return e.flush()
}

// Add makes a row, without the last values where their fields are turned off. Its error is to be returned.
func (e *Emitter) Add(values ...row.Value) error {
	e.out.Add(e.current, values...)
	if e.Count++; e.Count == e.Limit {
		return e.End()
	}
	if e.out.Full() {
		return e.flush()
	}
	return nil
}

// CatchUp calls [Emitter.PutOff]. Its error is to be returned.
func (e *Emitter) CatchUp() error {
	if e.PutOff != nil {
		if err := e.PutOff(); err != nil {
			return ended{err}
		}
	}
	return nil
}

func (e *Emitter) flush() error {
	if err := e.CatchUp(); err != nil {
		return err
	}
	return e.out.Flush()
}

// BadValue deals with a value that does not convert, at a place in a file. Its error, if any, is to be returned; with
// none the step goes on without that row. data is the names and texts, in turn, that its record is to show.
func (e *Emitter) BadValue(place, field string, cause error, data ...string) error {
	p, b := e.planner, row.Batch{Len: 1}
	var fields row.Fields
	for pair := range slices.Chunk(data, 2) {
		fields, b = append(fields, row.NewField(pair[0], row.String)), b.With(row.Repeat(row.String, row.Text(pair[1]), 1))
	}
	fault := row.Fault{Field: field, Place: row.Place{File: place}, Err: cause}
	if p.Task().ErrorHop != nil || p.Task().Aside == nil {
		return engine.RowError(b, fault)
	}
	if err := p.Task().SetAside(p.Aside(fields), b, row.Faults{fault}); err != nil {
		return ended{err}
	}
	return nil
}

// ended is an error that ends the step, and does not just make its input row a bad one.
type ended struct{ error }

// End sends the rows so far, and gives the error that ends the step.
func (e *Emitter) End() error {
	if err := e.flush(); err != nil {
		return err
	}
	return io.EOF
}

// CountField gives an Integer field as Kettle makes one for a count or a row number.
func CountField(p *trans.Planner, name string) row.Field {
	if name == "" {
		p.Fail(errors.New("the field for a count or a row number is not named"))
	}
	return p.Rules.NewCountField(name)
}
