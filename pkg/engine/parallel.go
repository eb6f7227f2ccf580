package engine

import (
	"io"
	"sync"
	"sync/atomic"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// Parallel calls work for each item that next gives, until next or work gives io.EOF, on as many cores as help.
// Calls of next never overlap.
//
// The result is that of a plain loop, because whatever a call of work sends or rejects first waits until the calls
// for all earlier items have returned. Work that must be done in order, such as writing a file or changing shared
// state, goes after a call of [Output.Turn]. A failure ends the run.
func Parallel[T any](t *Task, next func() (T, error), work func(item T, out *Output) error) error {
	p := &pool[T]{task: t, next: next, work: work, workers: 1}
	p.serve()
	t.meter.rest()
	p.helpers.Wait()
	t.meter.work()
	return t.ctx.Err()
}

type pool[T any] struct {
	task *Task
	next func() (T, error)
	work func(T, *Output) error

	helpers sync.WaitGroup
	ended   atomic.Bool // work asked for no more items

	mutex     sync.Mutex
	exhausted bool
	workers   int
	lastTurn  chan struct{} // closed when the call for the latest item has returned
}

func (p *pool[T]) help() {
	p.task.meter.work()
	defer p.task.meter.rest()
	p.serve()
}

func (p *pool[T]) serve() {
	err := p.task.Guard(func() error {
		for {
			item, out, finished, err := p.take()
			if out == nil {
				return nil
			}
			if err == nil {
				err = p.work(item, out)
			}
			// Even an error waits, so that the one reported is the first in the stream.
			if late := out.Turn(); late != nil {
				err = late
			}
			if isEnd(err) {
				p.ended.Store(true)
			} else if err != nil {
				return err
			}
			close(finished)
		}
	})
	if err != nil && !p.task.stoppedAsSource(err) {
		p.task.fail(err)
	}
}

// take gives the next item or next's error, with an Output that knows whose turn comes before; or a nil Output.
func (p *pool[T]) take() (item T, out *Output, finished chan struct{}, err error) {
	p.task.meter.rest()
	p.mutex.Lock()
	p.task.meter.work()
	defer p.mutex.Unlock()
	if p.exhausted || p.ended.Load() || p.task.ctx.Err() != nil {
		return item, nil, nil, nil
	}
	item, err = p.next()
	if p.exhausted = err != nil; isEnd(err) {
		return item, nil, nil, nil
	}
	// A stream of one batch starts no goroutine.
	if p.lastTurn != nil && p.workers < p.task.Threads() {
		p.workers++
		p.helpers.Go(p.help)
	}
	out = &Output{task: p.task, after: p.lastTurn, ended: &p.ended}
	p.lastTurn = make(chan struct{})
	return item, out, p.lastTurn, err
}

// Turn waits until all earlier calls of the work function of [Parallel] have returned; from then until this call
// returns, no later one passes its own Turn. Elsewhere it does not wait. Its error is to be returned.
func (o *Output) Turn() error {
	if o.after != nil {
		o.task.meter.rest()
		select {
		case <-o.after:
			o.after = nil
		case <-o.task.ctx.Done():
		}
		o.task.meter.work()
	}
	if err := o.task.ctx.Err(); err != nil {
		return err
	}
	if o.ended != nil && o.ended.Load() {
		return io.EOF
	}
	return nil
}

// Items gives the next function of [Parallel] for a list.
func Items[T any](list []T) func() (T, error) {
	return func() (item T, err error) {
		if len(list) == 0 {
			return item, io.EOF
		}
		item, list = list[0], list[1:]
		return item, nil
	}
}

// Shares gives the next function of [Parallel] for rows that cost so much that a core should take only some of a batch.
func (in *Input) Shares(rows int) func() (row.Batch, error) {
	var rest row.Batch
	return func() (share row.Batch, err error) {
		if rest.Len == 0 {
			rest, err = in.Next()
		}
		n := min(rows, rest.Len)
		share, rest = rest.Slice(0, n), rest.Slice(n, rest.Len)
		return share, err
	}
}
