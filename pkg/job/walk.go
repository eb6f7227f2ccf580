package job

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// walker is one run of a job. Its branches share it, and none changes it.
type walker struct {
	job    *Job
	call   run.Call // with the job's own variables, log and frame
	rules  row.Rules
	work   Work
	driver Driver
	stop   func()
}

func (j *Job) walker(entered run.Call) *walker {
	env := entered.Env
	w := &walker{job: j, call: entered, rules: env.Rules(), work: interceptorsOf(env).around(decodeAndRun), driver: driving(env).driver}
	if w.driver == nil {
		w.driver = local{w}
	}
	return w
}

// walk follows a path to its end: an entry and, depth first, all that comes after it. It leaves in the path the
// result of the last entry to run, and gives the position after that.
func (w *walker) walk(ctx context.Context, p *Path, at Journal) Journal {
	for !p.Ended && ctx.Err() == nil {
		e := w.job.all[p.Entry]
		if p.Branches == nil {
			at = w.runEntry(ctx, e, p, at)
		}
		n := e.nextHop(0, p.Result.OK)
		if n >= 0 && e.header.Parallel && ctx.Err() == nil {
			w.branch(ctx, e, p, at)
			n = -1
		}
		for n < 0 || ctx.Err() != nil { // the way ends: go back to the last fork
			p.Result.OK = p.Result.OK && p.Result.Errors == 0
			last := len(p.Forks) - 1
			top := p.Forks[last]
			w.logFinished(top.Entered, p.Result.OK)
			if p.Ended = last == 0; p.Ended {
				return at
			}
			if p.Forks = slices.Delete(p.Forks, last, last+1); ctx.Err() == nil {
				e, n, p.Depth, p.Result, at = w.job.all[top.Entry], top.Hop, top.Depth, top.Result, top.after
			}
		}
		next := e.out[n].to
		p.Result = w.enter(next, p.Result)
		if later := e.nextHop(n+1, p.Result.OK); later >= 0 {
			p.Forks = append(p.Forks, Fork{Entry: e.Index, Hop: later, Depth: p.Depth, Result: p.Result, after: at})
		}
		p.Forks[len(p.Forks)-1].count(next)
		p.Entry, p.Depth = next.Index, p.Depth+1
	}
	return at
}

// enter gives the result as an entry receives it. As in Kettle, errors that it clears stay so for later hops.
func (w *walker) enter(e *EntryNode, result run.Result) run.Result {
	w.call.Log.Basicf("Starting entry [%s]", e.Name)
	if !e.keepsErrors {
		result.Errors = 0
	}
	return result
}

func (w *walker) logFinished(entered []Visits, ok bool) {
	if !w.call.Log.Enabled(runlog.Basic) {
		return
	}
	for _, v := range slices.Backward(entered) {
		for range v.Times {
			w.call.Log.Basicf("Finished job entry [%s] (result=[%t])", w.job.all[v.Entry].Name, ok)
		}
	}
}

// branch follows all the hops of an entry at once. It leaves the entry's own result, with what the branches counted
// and collected added to it: whether they were true or false is forgotten.
func (w *walker) branch(ctx context.Context, e *EntryNode, p *Path, at Journal) {
	result := &p.Result
	if p.Branches == nil {
		for _, next := range e.Next(result.OK) {
			*result = w.enter(next, *result)
			p.Branches = append(p.Branches, new(newPath(next, p.Depth+1, *result)))
			w.call.Log.Basicf("Launched job entry [%s] in parallel.", next.Name)
		}
	}
	group := w.driver.Group(ctx, len(p.Branches))
	for n, branch := range p.Branches {
		group.Go(n, func(ctx context.Context) { w.walk(ctx, branch, at) })
	}
	group.Wait()
	sets := []*run.Rows{result.Rows}
	for _, branch := range p.Branches {
		end := branch.Result
		result.Errors += end.Errors
		result.FilesRetrieved += end.FilesRetrieved
		result.Lines, result.Files = result.Lines.Plus(end.Lines), result.Files.Union(end.Files)
		sets = append(sets, end.Rows)
	}
	p.Branches = nil
	var err error
	if result.Rows, err = joinRows(w.call.Env, fmt.Sprintf("the branches after %q", e.Name), sets...); err != nil {
		w.call.Log.Errorf("%v", e.Wrap(err))
		result.Errors++
	}
}

// joinRows gives the rows of all the sets, which makers have left.
func joinRows(env *run.Env, makers string, sets ...*run.Rows) (*run.Rows, error) {
	if sets = slices.DeleteFunc(sets, func(rows *run.Rows) bool { return rows.Len() == 0 }); len(sets) == 0 {
		return nil, nil //nolint:nilnil // a nil *Rows has none
	}
	joined := run.NewRows(sets[0].Fields, env.Engine.Memory)
	for _, rows := range sets {
		if err := trans.SameLayout(joined.Fields, rows.Fields); err != nil {
			// Most jobs never read these rows, so only reading them is an error.
			joined.Spoil(fmt.Errorf("%s left result rows of different kinds: %w", makers, err))
			break
		}
		if err := cmp.Or(rows.Spoilt(), joined.AppendAll(rows)); err != nil {
			return nil, err
		}
	}
	return joined, nil
}
