package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gooseneck/gooseneck/internal/pause"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

// Operator is the work of a task: it reads its inputs and sends its rows. It may return before its inputs end, and
// io.EOF counts as nil. Any other error fails the run.
type Operator func(t *Task) error

// Counters are Kettle's counts of a step's rows. The engine keeps Read, Written, Rejected and Errors; a step adds to
// the others what it took from or gave to a file or a table.
type Counters struct {
	Read, Written, Input, Output, Updated, Deleted, Rejected, Errors atomic.Int64
	// Done of Size tells how far a source has got, in any unit. Size is 0 when it is not known.
	Done, Size atomic.Int64
}

// Staged is output that no one sees until it is committed.
type Staged interface {
	Commit() error
	// Discard drops the output, and does nothing after Commit.
	Discard()
}

// Task is one running copy of a step.
type Task struct {
	Output
	Step     string
	Copy     int
	Log      *runlog.Logger
	Counters Counters

	// The rest of the exported fields are for whoever builds the graph.

	Operator Operator
	Main     Outlet    // where Send goes
	ErrorHop *ErrorHop // takes the bad rows
	Aside    Aside     // takes them where that is nil; with neither, a bad row fails the run
	// Tap sees every batch that is sent on Main, or on an outlet that is Tapped.
	Tap func(row.Batch) error
	// External marks a task that exchanges rows with another graph, through which its streams may meet again.
	External bool
	// ReadsConcurrently marks a task that reads each input in a goroutine of its own.
	ReadsConcurrently bool
	// OnReject, if set, is told why each row goes down the error hop or is set aside.
	OnReject func(cause error)
	// OnEnd is called when the task has ended, in any way.
	OnEnd func(*Task)

	graph    *Graph
	ctx      context.Context
	memory   *spill.Budget
	meter    *meter // nil unless the run is profiled
	inputs   []*Input
	outlets  []*Outlet
	awaits   []*Task
	awaited  bool
	writers  []*RowWriter
	staged   []Staged
	stop     func() // see Stopper
	finished bool
	done     chan struct{}

	began, ended atomic.Int64 // Unix nanoseconds
}

// Context ends when the task has to stop.
func (t *Task) Context() context.Context { return t.ctx }

// BatchSize gives the number of rows that a source should put in a batch. Larger batches are cut when they are sent.
func (t *Task) BatchSize() int { return t.graph.options.BatchSize }

// Threads gives the number of goroutines that the task may keep busy.
func (t *Task) Threads() int { return t.graph.options.Threads }

// Memory gives the budget for rows that the task holds.
func (t *Task) Memory() *spill.Budget { return t.memory }

// Stage hands the engine an output to commit once the run has succeeded, or else to discard. Where other steps follow
// this one or wait for it, and so may read the output, it is committed as soon as this task has finished.
func (t *Task) Stage(output Staged) { t.staged = append(t.staged, output) }

// Abort ends the run at once without an error. The outputs of unfinished tasks are discarded.
func (t *Task) Abort() { t.graph.cancel(ErrAborted) }

// StopSources ends the tasks that have no input, and lets the rows that are on their way run through.
func (t *Task) StopSources() {
	t.graph.safeStop.Store(true)
	t.graph.stopSources()
}

// Stopper gives a function that does what StopSources does, to this task alone. Call it before the run starts.
func (t *Task) Stopper() (stop func()) {
	t.stop = func() {}
	return func() { t.stop() }
}

// Sleep waits for d, or until the task has to stop.
func (t *Task) Sleep(d time.Duration) error {
	if pause.For(t.ctx, d) {
		return nil
	}
	return t.ctx.Err()
}

// Elapsed gives how long the task has run.
func (t *Task) Elapsed() time.Duration {
	began, ended := t.began.Load(), t.ended.Load()
	switch {
	case began == 0:
		return 0
	case ended == 0:
		return time.Since(time.Unix(0, began))
	default:
		return time.Duration(ended - began)
	}
}

// Ended reports whether the task has ended, in any way.
func (t *Task) Ended() bool { return t.ended.Load() != 0 }

func (t *Task) prepare(sources context.Context) {
	if t.ctx = sources; t.stop != nil {
		t.ctx, t.stop = context.WithCancel(sources)
	}
	for _, in := range t.inputs {
		if len(in.producers) == 0 {
			close(in.batches)
		} else {
			t.ctx = t.graph.ctx
		}
	}
}

func (t *Task) run() {
	t.began.Store(time.Now().UnixNano())
	t.meter.work()
	err := t.Guard(t.operate)
	t.meter.rest()
	if err != nil {
		t.fail(err)
	} else {
		t.finished = true
		t.eachLink(func(in *Input) { in.producerDone() })
		close(t.done)
	}
	t.ended.Store(time.Now().UnixNano())
	if t.OnEnd != nil {
		t.OnEnd(t)
	}
	t.dropUnread()
}

func (t *Task) operate() error {
	err := t.Operator(t)
	if err == nil || isEnd(err) {
		err = t.flushWriters()
	}
	if t.stoppedAsSource(err) {
		err = nil
	}
	if err == nil {
		err = t.graph.ctx.Err()
	}
	if err == nil && (t.awaited || t.hasLinks()) {
		err = t.publish()
	}
	return err
}

// isEnd tells the end of the rows from an error that only wraps io.EOF, such as that of a broken connection.
func isEnd(err error) bool {
	return err == io.EOF //nolint:errorlint // the difference is the point
}

func (t *Task) stoppedAsSource(err error) bool {
	return errors.Is(err, context.Canceled) && t.ctx.Err() != nil && t.graph.ctx.Err() == nil
}

// Guard turns a panic into an error, so that one step's fault cannot take down other runs in the process. A step needs
// it only in a goroutine of its own.
func (t *Task) Guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause == row.ErrLongColumn { //nolint:errorlint // it is never wrapped
			err = row.ErrLongColumn
		} else if cause != nil {
			t.Log.Debugf("%s", debug.Stack())
			err = fmt.Errorf("internal error: %v (-level=Debug shows where)", cause)
		}
	}()
	return work()
}

// fail ends the run with err, unless it has ended already. A failed task never closes its outputs, so no task after
// it can take a broken stream for a whole one.
func (t *Task) fail(err error) {
	if t.graph.ctx.Err() == nil {
		t.Counters.Errors.Store(1)
		t.graph.cancel(&Failure{t, err})
	}
}

func (t *Task) publish() error {
	for len(t.staged) > 0 {
		if err := t.staged[0].Commit(); err != nil {
			return err
		}
		t.staged = t.staged[1:]
	}
	return nil
}

// eachLink calls visit once for each connection from this task to an input.
func (t *Task) eachLink(visit func(*Input)) {
	for _, outlet := range t.outlets {
		for _, link := range outlet.links {
			for _, in := range link.To {
				visit(in)
			}
		}
	}
}

func (t *Task) hasLinks() bool { return len(t.outlets) > 0 }

// dropUnread lets the producers of inputs that were not read to their end run on.
func (t *Task) dropUnread() {
	open := slices.DeleteFunc(slices.Clone(t.inputs), func(in *Input) bool {
		in.dropBacklog()
		return in.closed
	})
	for len(open) > 0 {
		if slices.ContainsFunc(open, func(in *Input) bool { return in.open.Load() > 0 }) {
			t.graph.spread()
		}
		n, _, ok, err := receiveAny(t.graph.ctx, nil, open)
		if err != nil {
			return
		}
		if !ok {
			open = slices.Delete(open, n, n+1)
		}
	}
}
