package flow

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/suggest"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// Invocation is the settings of an entry that runs something else, once or for each result row.
type Invocation struct {
	Arguments         []string `kettle:"argument#,vars"`    // positional arguments
	ArgumentsFromRows bool     `kettle:"arg_from_previous"` // take the arguments from the result rows
	// With no rows nothing runs, and the first failure ends the loop.
	EveryRow bool `kettle:"exec_per_row"` // run once for each result row
	LogFile
}

// Parts implements [job.Divisible].
func (i *Invocation) Parts() job.Parts { return job.Parts{EachRow: i.EveryRow, Joined: i.On} }

// repeat calls once, with the zero Row, or for each result row until a round has an error.
func (i *Invocation) repeat(ctx context.Context, t *job.Turn, once job.RowWork) (bool, error) {
	t.Result.Depth = t.Depth
	if i.EveryRow {
		return t.EachRow(ctx, once)
	}
	err := once(ctx, t, run.Row{})
	return t.Result.Errors == 0, err
}

// FileCall is the settings that the Transformation and Job entries share.
type FileCall struct {
	run.Callee
	Invocation
	PassAll    bool        `kettle:"parameters>pass_all_parameters" default:"Y"` // pass the job's values down
	Parameters []parameter `kettle:"parameters>parameter"`
	Server     string      `kettle:"slave_server_name,vars"`          // with -temporal, the queue to run on
	Waits      bool        `kettle:"wait_until_finished" default:"Y"` // with a server, it has to be set

	_ string `kettle:"run_configuration,refused" default:"Pentaho local"`
	_ bool   `kettle:"follow_abort_remote,inert"` // an entry is always stopped with its job
}

// Parts implements [job.Divisible].
func (c *FileCall) Parts() job.Parts {
	parts := c.Invocation.Parts()
	parts.Server = strings.TrimSpace(c.Server)
	return parts
}

type parameter struct {
	Name   string `kettle:"name"`        // name of the parameter
	Column string `kettle:"stream_name"` // field of the result row that has its value, when run for each row
	Value  string `kettle:"value"`       // its value, in which variables are replaced
}

func (p *parameter) hasColumn() bool { return strings.TrimSpace(p.Column) != "" }

// textIn gives the parameter's column of a row. Outside a loop over rows it is empty.
func (p *parameter) textIn(r run.Row) (string, error) {
	column := r.Fields.Index(p.Column)
	if column < 0 && r.Fields != nil {
		return "", fmt.Errorf("parameter %q comes from the field %q, which the result rows lack%s",
			p.Name, p.Column, suggest.Hint(p.Column, r.Fields.Names()))
	}
	return r.Text(column), nil
}

func (c *FileCall) lists(name string) bool {
	return slices.ContainsFunc(c.Parameters, func(p parameter) bool { return p.Name == name })
}

// check tells a check which file is called, or warns that it cannot be found.
func (c *FileCall) check(t *job.Turn, kind run.Extension) error {
	switch remote := c.Parts().Server != ""; {
	case remote && !t.ServersAllowed():
		return run.Unsupportedf("the setting <slave_server_name> is not supported here: with -temporal, %q is the queue that the entry runs on", c.Server)
	case remote && !c.Waits:
		return run.Unsupportedf("the setting <wait_until_finished> has to be Y: for work that goes on beside the rest, launch entries in parallel")
	case !t.Checking():
		return nil
	}
	source, err := c.Locate(&t.Call, kind)
	if err == nil {
		t.Calls(source)
	} else if errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	t.Warn(err)
	return nil
}

// callFor gives the call for one row, or the only call, with its arguments and the result that it starts from.
func (c *FileCall) callFor(t *job.Turn, r run.Row) (call run.Call, err error) {
	switch {
	case c.EveryRow && c.ArgumentsFromRows:
		t.Result.Rows = nil
	case c.EveryRow:
		if t.Result.Rows, err = r.Alone(t.Env.Engine.Memory); err != nil {
			return call, err
		}
	}
	call = t.Call
	call.Params, call.Previous = nil, t.Result
	switch {
	case c.EveryRow && c.ArgumentsFromRows:
		call.Args = r.Texts()
	case len(c.Arguments) > 0 || c.ArgumentsFromRows:
		call.Args = c.Arguments
	default:
		call.Args = make([]string, len(t.Args))
		for n := 0; n < len(t.Args) && err == nil; n++ {
			call.Args[n], err = t.Vars.Expand(t.Args[n])
		}
	}
	return call, err
}
