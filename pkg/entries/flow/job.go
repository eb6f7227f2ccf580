package flow

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/params"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// Job runs another job, which gets a copy of this one's variables. Its parameters take their values from those listed
// here and, when all are passed, from this job's own parameters.
type Job struct {
	FileCall
	PassGiven bool `kettle:"params_from_previous"` // pass the values that this job's parameters were given

	_ bool `kettle:"pass_export,inert"` // these are about slave servers
	_ bool `kettle:"expand_remote_job,inert"`
}

func init() { job.Register[Job]("JOB", "Job") }

// Check implements [job.Checker].
func (e *Job) Check(t *job.Turn) error { return e.check(t, run.JobFile) }

// Run implements [job.Entry].
func (e *Job) Run(ctx context.Context, t *job.Turn) (bool, error) {
	return e.around(t, func() (bool, error) {
		child, err := t.Open(ctx, e)
		if err != nil {
			return false, err
		}
		return e.repeat(ctx, t, func(ctx context.Context, t *job.Turn, r run.Row) error { return e.runOnce(ctx, t, child, r) })
	})
}

// Open implements [job.Nester].
func (e *Job) Open(t *job.Turn) (*job.Job, error) {
	source, err := e.Locate(&t.Call, run.JobFile)
	if err != nil {
		return nil, err
	}
	for frame := t.Caller; frame != nil && frame.IsJob; frame = frame.Caller {
		if frame.Source.Path == source.Path {
			return nil, fmt.Errorf("the job %s is running already, and may not call itself", t.Env.Label(source.Path))
		}
	}
	return job.Load(t.Env, source)
}

func (e *Job) runOnce(ctx context.Context, t *job.Turn, child *job.Job, r run.Row) error {
	call, err := e.callFor(t, r)
	if err == nil {
		call.Params, err = e.values(t, r)
	}
	if err != nil {
		return err
	}
	result, _ := child.Run(ctx, call) // it has logged its error, and counts it
	if t.Result.Errors, t.Result.Lines = result.Errors, result.Lines; !result.OK {
		t.Result.Errors++
	}
	t.Result.FilesRetrieved = result.FilesRetrieved
	if result.Rows.Len() > 0 {
		t.Result.Rows = result.Rows
	}
	t.Result.Files = t.Result.Files.Union(result.Files)
	return nil
}

// values gives the values for the job's parameters, those that count most first.
func (e *Job) values(t *job.Turn, r run.Row) (values params.Values, err error) {
	pass := func(name, value string) {
		if value != "" {
			values = append(values, variables.Given{Name: name, Value: value, From: variables.PassedDown})
		}
	}
	for _, p := range e.Parameters {
		var value string
		if p.hasColumn() {
			value, err = p.textIn(r)
		} else {
			value, err = t.Vars.Expand(p.Value)
		}
		if err != nil {
			return nil, err
		}
		pass(p.Name, value)
	}
	for _, own := range t.Job.Parameters {
		if given, _ := t.Params.Get(own.Name); e.PassAll {
			pass(own.Name, cmp.Or(given.Value, own.Default))
		} else if e.PassGiven && !e.lists(own.Name) {
			pass(own.Name, given.Value)
		}
	}
	return values, nil
}
