package job

import (
	"cmp"
	"context"
	"errors"

	"github.com/gooseneck/gooseneck/pkg/params"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// errStopped is the cause with which an entry that [Aborts] ends the work of other branches.
var errStopped = errors.New("the job was aborted")

// Scope gives the variables that a call of the job starts with.
func (j *Job) Scope(call run.Call) *variables.Scope {
	vars := call.Vars.Copy(j.Name)
	folder := cmp.Or(j.Folder, j.Path.Dir().URL())
	vars.Set("Internal.Job.Name", j.Name, variables.BuiltIn)
	vars.Set("Internal.Job.Filename.Name", j.Path.Base(), variables.BuiltIn)
	vars.Set("Internal.Job.Filename.Directory", folder, variables.BuiltIn)
	vars.Set("Internal.Job.Repository.Directory", folder, variables.BuiltIn)
	vars.Set("Internal.Entry.Current.Directory", folder, variables.BuiltIn)
	params.Apply(vars, j.Parameters, call.Params)
	return vars
}

// Run runs the job, and gives the result of the last entry. Entries that fail are no error: they show in the result.
// The error, which Run also logs, is a *run.Error that kept the job from starting, or the cause that ended ctx.
func (j *Job) Run(ctx context.Context, call run.Call) (run.Result, error) {
	w := j.walker(j.Enter(call))
	depth := 0
	if call.Caller != nil {
		depth = call.Previous.Depth + 1
	}
	var path Path
	if j.start != nil {
		path = newPath(j.start, depth, call.Previous)
	}
	err := call.CheckDepth()
	if err != nil {
		err = j.Errorf(0, "%w", err)
	} else {
		ctx, err = w.driver.Begin(ctx, j, &w.call, &path)
	}
	if err != nil {
		w.call.Log.Errorf("%v", err)
		return run.Result{Errors: 1}, err
	}
	if call.Caller == nil {
		if !path.Restored {
			w.call.Log.Printf(runlog.Minimal, "Start of job execution")
		}
		defer w.call.Log.Printf(runlog.Minimal, "Job execution finished")
	}

	own, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	w.stop = func() { cancel(errStopped) }
	at := w.walk(own, &path, journalOf(ctx, j, &call))
	for j.repeats && own.Err() == nil {
		path = newPath(j.start, depth, call.Previous)
		at = w.walk(own, &path, at)
	}
	result := path.Result
	if result.Stopped = own.Err() != nil; result.Stopped {
		result.OK, result.Errors = false, max(result.Errors, 1)
	}
	if err = context.Cause(ctx); err != nil && call.Caller == nil {
		w.call.Log.Errorf("the job was stopped: %v", err)
	}
	if endErr := w.call.Caller.Watches.End(result, err); endErr != nil {
		w.call.Log.Errorf("%v", j.Errorf(0, "%w", endErr))
		result.OK, result.Errors = false, result.Errors+1
	}
	return result, err
}

// Enter gives a call of the job as its entries see it: with the job's own variables, log and frame.
func (j *Job) Enter(call run.Call) run.Call {
	call.Vars, call.Log = j.Scope(call), call.Log.Named(j.Name)
	call.Enter(j.Name, j.Source, true)
	call.Caller.Batch.PassesID = j.passesID
	return call
}

// StartWatches starts those of a call that [Job.Enter] gave.
func (j *Job) StartWatches(ctx context.Context, entered *run.Call) error {
	err := entered.Watch(j.Document)
	if err == nil {
		err = entered.Caller.Watches.Start(ctx, nil)
	}
	if err != nil {
		return j.Errorf(0, "%w", err)
	}
	return nil
}
