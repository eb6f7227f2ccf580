package flow

import (
	"cmp"
	"context"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/params"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// Transformation runs a transformation. One that is not passed all values sees only kettle.properties, the variables
// set for the whole run, and the parameters listed here.
type Transformation struct {
	FileCall
	ClearRows  bool `kettle:"clear_rows"`  // drop the result rows first
	ClearFiles bool `kettle:"clear_files"` // drop the result files first

	_ bool `kettle:"params_from_previous,inert"` // columns reach their parameters with or without it
	_ bool `kettle:"cluster,refused"`
	_ bool `kettle:"logging_remote_work,inert"`
	_ bool `kettle:"suppress_result_data,inert"`
}

func init() { job.Register[Transformation]("TRANS", "Transformation") }

// Check implements [job.Checker].
func (e *Transformation) Check(t *job.Turn) error { return e.check(t, run.TransformationFile) }

// Run implements [job.Entry].
func (e *Transformation) Run(ctx context.Context, t *job.Turn) (bool, error) {
	return e.around(t, func() (bool, error) {
		source, err := e.Locate(&t.Call, run.TransformationFile)
		if err != nil {
			return false, err
		}
		child, err := trans.Load(t.Env, source)
		if err != nil {
			return false, err
		}
		return e.repeat(ctx, t, func(ctx context.Context, t *job.Turn, r run.Row) error { return e.runOnce(ctx, t, child, r) })
	})
}

func (e *Transformation) runOnce(ctx context.Context, t *job.Turn, child *trans.Transformation, r run.Row) error {
	if e.ClearRows {
		t.Result.Rows = nil
	}
	if e.ClearFiles {
		t.Result.Files = run.FileSet{}
	}
	call, err := e.callFor(t, r)
	if err == nil {
		call.Vars, err = e.variables(t, r)
	}
	if err != nil {
		return err
	}
	call.Params = make(params.Values, 0, len(child.Parameters))
	for _, declared := range child.Parameters {
		if value, _ := call.Vars.Get(declared.Name); e.PassAll || e.lists(declared.Name) {
			call.Params = append(call.Params, variables.Given{Name: declared.Name, Value: value, From: variables.PassedDown})
		}
	}
	result, _ := child.Run(ctx, call) // it has logged its error, and counts it
	t.Result.Errors, t.Result.Lines = result.Errors, result.Lines
	t.Result.Rows, t.Result.Files = cmp.Or(result.Rows, t.Result.Rows), t.Result.Files.Union(result.Files)
	return nil
}

// variables gives what the transformation inherits. The listed parameters are among them, declared there or not.
func (e *Transformation) variables(t *job.Turn, r run.Row) (*variables.Scope, error) {
	vars := t.Vars.Copy(t.Entry.Name)
	for _, p := range e.Parameters {
		if p.Name != "" && p.hasColumn() {
			text, err := p.textIn(r)
			if err != nil {
				return nil, err
			}
			vars.Set(p.Name, text, variables.PassedDown)
		}
	}
	for _, p := range e.Parameters { // a value may refer to the columns, and to the values before it
		value, err := vars.Expand(p.Value)
		if err != nil {
			return nil, err
		}
		if _, known := vars.Get(p.Name); p.Name != "" && (!known || strings.TrimSpace(value) != "") {
			vars.Set(p.Name, value, variables.PassedDown)
		}
	}
	if e.PassAll {
		return vars, nil
	}
	few := t.Env.Global.Child(t.Entry.Name)
	for name, value := range vars.All() {
		// As in Kettle, what the job has made of a variable that all can see is passed down all the same.
		global, known := few.Get(name)
		if known && value != global || e.lists(name) || strings.HasPrefix(name, "Internal.Job.") {
			few.Set(name, value, variables.PassedDown)
		}
	}
	return few, nil
}
