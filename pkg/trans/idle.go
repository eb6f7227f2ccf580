package trans

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// Users turn a hop off and leave the steps after it as they are. Kettle finds most faults at a step's first row, so it
// runs such a file. Here planning works out which streams can have no rows, and excuses the steps that read them. If a
// row comes after all, the excused fault fails the run.

// rowSource says where the rows that a step sends come from. A later value outweighs an earlier one.
type rowSource uint8

const (
	sourceUntold rowSource = iota
	sourceInputs           // it reads fields of its inputs
	sourceMain             // it does nothing without a row of its main input
	sourceItself           // it may send rows though it gets none
)

// NeedsRows declares that the step does nothing until its main input gives a row. [Planner.Edit] implies it.
func (p *Planner) NeedsRows() { p.rowSource = max(p.rowSource, sourceMain) }

// MakesRows declares that a step which reads its input may send rows though it gets none.
func (p *Planner) MakesRows() { p.rowSource = sourceItself }

// isIdle reports whether the step, once planned, is known to get no rows and to send none.
func (p *Planner) isIdle() bool {
	switch in := p.Input(); {
	case !in.stream.empty || p.rowSource == sourceItself:
		return false
	case p.rowSource == sourceMain:
		return true
	case p.rowSource == sourceUntold && (p.outputSet || p.Failed()):
		return false
	}
	return !slices.ContainsFunc(p.claims, func(c claim) bool { return !c.producer.streamOn(c.hop).empty })
}

// excuse turns a fault that only a row would bring out into a warning.
func (in *Input) excuse(err error) {
	in.planner.Warn(fmt.Errorf("no row reaches the step; if one did: %w", err))
	if in.excused == nil {
		in.excused = err
	}
}

// excuseFailures lets an idle step run in spite of its faults, unless one would show without a row.
func (p *Planner) excuseFailures() {
	showsAnyway := func(err error) bool {
		_, atStart := errors.AsType[startError](err)
		return atStart || errors.Is(err, ErrWrites) || p.rowSource != sourceMain && errors.Is(err, errors.ErrUnsupported)
	}
	if !p.Failed() || p.writes && p.rowSource != sourceMain || slices.ContainsFunc(p.failures, showsAnyway) {
		return
	}
	for _, err := range p.failures {
		p.main.excuse(err)
	}
	p.failures, p.starts = nil, nil
	for _, in := range p.inputs {
		in.usage, in.filters, in.matches = usage{}, nil, nil // they were told of stand-ins
	}
	p.task.Operator = func(*engine.Task) error {
		for _, c := range p.claims {
			if err := c.input.Each(func(row.Batch) error { return nil }); err != nil {
				return err
			}
		}
		return nil
	}
}

// refuseRows is the adapter of a hop that was taken to be empty.
func (in *Input) refuseRows(b row.Batch) (row.Batch, error) {
	if b.Len == 0 {
		return b, nil
	}
	return row.Batch{}, in.planner.step.Wrap(in.excused)
}
