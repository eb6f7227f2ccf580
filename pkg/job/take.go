package job

import (
	"context"
	"errors"

	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
)

// Take does a turn for a walker in another process, in a call that [Job.Enter] gave. The turn is that of the entry
// with an Index, and work, if it is not nil, stands in for the entry's own.
func (j *Job) Take(ctx context.Context, entered run.Call, entry, depth int, work Work) run.Result {
	w := j.walker(entered)
	if work != nil {
		w.work = interceptorsOf(entered.Env).around(work)
	}
	t := w.newTurn(j.all[entry], entered.Previous)
	t.Depth, t.Delegated, t.progress = depth, true, new(Progress)
	t.Part = &run.Part{Place: t.Entry.Place, Copy: t.Entry.CopyNr()}
	w.takeTurn(ctx, t)
	return t.Result
}

func (w *walker) newTurn(e *EntryNode, previous run.Result) *Turn {
	t := &Turn{Call: w.call, Result: previous, Job: w.job, Entry: e, Rules: &w.rules, driver: w.driver, journal: noJournal{}}
	t.Previous, t.Log = previous, t.Log.Named(e.Name)
	return t
}

// runEntry gives the entry that a path has come to its turn at a position, and gives the position after it.
func (w *walker) runEntry(ctx context.Context, e *EntryNode, p *Path, at Journal) Journal {
	t := w.newTurn(e, p.Result)
	t.Depth, t.progress = p.Depth, &p.Turn
	if at == nil { // a path that was saved has lost its positions
		at = noJournal{}
	}
	after := at.Do(t, 0, func(inside Journal) (finished bool) {
		t.journal = inside
		w.takeTurn(WithJournal(ctx, inside), t)
		return t.Result.OK || ctx.Err() == nil
	})
	if t.Part != nil { // only now, so that no one is told of an end that the journal lacks
		t.Caller.Watches.Ended(t.Part, t.Result)
	}
	if e.aborts {
		w.stop()
	}
	p.Result, p.Turn = t.Result, Progress{}
	return after
}

func (w *walker) takeTurn(ctx context.Context, t *Turn) {
	log := new(runlog.Tail)
	t.Log = t.Log.Keep(log)
	if watches := t.Caller.Watches; watches != nil {
		t.Part = run.NewPart(t.Entry.Place, t.Entry.header.Copy, log)
		watches.Began(t.Part)
	}
	if !t.Delegated {
		t.Log.Detailedf("Starting job entry")
	}
	ok, err := w.work(ctx, t)
	if t.Result.OK = ok && err == nil; err != nil {
		t.count(ctx, err)
	}
	if !log.Empty() {
		t.Result.Log = log
	}
}

// count makes an error count, and logs it unless it only says that the work was stopped.
func (t *Turn) count(ctx context.Context, err error) {
	if cause := context.Cause(ctx); cause == nil || !errors.Is(err, cause) {
		t.Log.Errorf("%v", t.Entry.Wrap(err))
	}
	t.Result.Errors = max(t.Result.Errors, 1)
}

func decodeAndRun(ctx context.Context, t *Turn) (ok bool, err error) {
	defer recoverAs(&err)
	entry, _, err := t.Entry.Settings(t.Vars)
	if err != nil {
		return false, err
	}
	return entry.Run(ctx, t)
}
