package script

import (
	"github.com/dop251/goja"

	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// The exported methods of the types here are what scripts call, under the names that Kettle's classes give them.

type scope struct {
	vm   *goja.Runtime
	vars *variables.Scope
}

func (s scope) GetVariable(name string, otherwise goja.Value) goja.Value {
	if value, set := s.vars.Get(name); set {
		return s.vm.ToValue(value)
	}
	return orNull(otherwise)
}

func (s scope) SetVariable(name string, value goja.Value) {
	if goja.IsNull(orNull(value)) {
		s.vars.Unset(name)
	} else {
		s.vars.Set(name, value.String(), variables.Script)
	}
}

func (s scope) EnvironmentSubstitute(text string) (string, error) { return s.vars.Expand(text) }

// orNull gives null for an argument that was left out.
func orNull(value goja.Value) goja.Value {
	if value == nil {
		return goja.Null()
	}
	return value
}

type logChannel struct{ log *runlog.Logger }

func (l logChannel) LogError(text string)    { l.log.Errorf("%s", text) }
func (l logChannel) LogMinimal(text string)  { l.log.Printf(runlog.Minimal, "%s", text) }
func (l logChannel) LogBasic(text string)    { l.log.Basicf("%s", text) }
func (l logChannel) LogDetailed(text string) { l.log.Detailedf("%s", text) }
func (l logChannel) LogDebug(text string)    { l.log.Debugf("%s", text) }
func (l logChannel) LogRowlevel(text string) { l.log.Printf(runlog.Rowlevel, "%s", text) }

// entry is _entry_.
type entry struct {
	scope
	logChannel
	name string
}

func (e *entry) GetName() string           { return e.name }
func (e *entry) GetLogChannel() logChannel { return e.logChannel }

// runningJob is parent_job, or a job above it.
type runningJob struct {
	scope
	turn  *job.Turn
	frame *run.Frame
}

func newRunningJob(vm *goja.Runtime, t *job.Turn, frame *run.Frame) goja.Value {
	if frame == nil || !frame.IsJob {
		return goja.Null()
	}
	return vm.ToValue(&runningJob{scope{vm, frame.Vars}, t, frame})
}

func (j *runningJob) GetJobname() string        { return j.frame.Name }
func (j *runningJob) GetFilename() string       { return j.frame.Source.Path.URL() }
func (j *runningJob) GetLogChannel() logChannel { return logChannel{j.turn.Log.Named(j.frame.Name)} }
func (j *runningJob) GetParentJob() goja.Value  { return newRunningJob(j.vm, j.turn, j.frame.Caller) }
