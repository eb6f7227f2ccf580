package run

import (
	"fmt"
	"time"

	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/params"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// maxDepth is how deeply jobs and transformations may call one another.
const maxDepth = 100

// Call is what one run of a job or transformation is given.
type Call struct {
	Env *Env
	// Vars are the variables that the file inherits. It sets its own in a scope below.
	Vars   *variables.Scope
	Params params.Values
	Args   []string // the positional arguments
	Log    *runlog.Logger
	// Previous is the result of the job entry before.
	Previous Result
	// Caller is the job or transformation that made the call, or nil.
	Caller *Frame
	// Part is the entry or step of Caller that made the call. It is nil unless Caller is watched.
	Part *Part
	// OnAssign, if set, sees what the call and all below it do with [Call.Assign].
	OnAssign func(Assignment)
	// OnAppend is the [files.WriteOptions.OnAppend] of the outputs of the call, with which a resumed run takes back
	// those of work that was cut off. It may be nil.
	OnAppend func(files.Addition)
}

// Frame is a job or transformation that is running.
type Frame struct {
	Name    string
	Source  Source
	IsJob   bool
	Started time.Time
	Vars    *variables.Scope
	Caller  *Frame
	// CalledBy is the [Call.Part] of the call.
	CalledBy *Part
	Batch    Batch
	Watches  Watches
}

// CheckDepth refuses a call that is nested too deeply, as a file that calls itself without end is.
func (c *Call) CheckDepth() error {
	depth := 0
	for frame := c.Caller; frame != nil; frame = frame.Caller {
		depth++
	}
	if depth >= maxDepth {
		return fmt.Errorf("jobs and transformations are nested deeper than the limit of %d (does a file call itself?)", maxDepth)
	}
	return nil
}

// Enter gives the call a frame for the file that it runs.
func (c *Call) Enter(name string, source Source, isJob bool) {
	now := time.Now()
	c.Caller = &Frame{
		Name: name, Source: source, IsJob: isJob, Started: now, Vars: c.Vars, Caller: c.Caller, CalledBy: c.Part,
		Batch: Batch{From: Earliest(), To: now},
	}
	if c.Part = nil; isJob {
		c.Caller.Batch.ID = -1
	}
}
