package script

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/dop251/goja"

	"github.com/gooseneck/gooseneck/pkg/job"
)

// JavaScript runs a script, whose last statement's value decides between success and failure. The script sees
// parent_job, previous_result, rows, errors, exit_status, nr, is_windows and the counts such as lines_read.
// Of Java's classes it has only java.text.SimpleDateFormat and java.util.Date.
type JavaScript struct {
	job.KeepsErrors
	Script string `kettle:"script"` // the script; variables in it are not replaced
}

// maxCalls is how deeply a script's functions may call one another.
const maxCalls = 10_000

func init() { job.Register[JavaScript]("EVAL", "JavaScript") }

// Check implements [job.Checker].
func (s *JavaScript) Check(t *job.Turn) error {
	_, err := compile(t.Env, s.Script)
	return err
}

// Run implements [job.Entry].
func (s *JavaScript) Run(ctx context.Context, t *job.Turn) (bool, error) {
	program, err := compile(t.Env, s.Script)
	if err != nil {
		return false, err
	}
	vm := goja.New()
	vm.SetFieldNameMapper(goja.UncapFieldNameMapper())
	vm.SetMaxCallStackSize(maxCalls)
	defer context.AfterFunc(ctx, func() { vm.Interrupt(context.Cause(ctx)) })()
	previous := &result{turn: t, vm: vm}
	if err := errors.Join(bind(vm, t, previous), bindJava(vm)); err != nil {
		return false, err
	}
	value, err := vm.RunProgram(program)
	if _, overflow := errors.AsType[*goja.StackOverflowError](err); overflow {
		return false, fmt.Errorf("the script's calls are nested deeper than the limit of %d", maxCalls)
	} else if err != nil {
		return false, err
	}
	t.Result.Errors = 0
	return value.ToBoolean(), previous.store()
}

func bind(vm *goja.Runtime, t *job.Turn, previous *result) error {
	lines := t.Previous.Lines
	for name, value := range map[string]any{
		"errors": t.Previous.Errors, "exit_status": t.Previous.ExitStatus, "nr": t.Previous.Depth,
		"lines_input": lines.Input, "lines_output": lines.Output, "lines_read": lines.Read,
		"lines_written": lines.Written, "lines_updated": lines.Updated, "lines_rejected": lines.Rejected,
		"files_retrieved": 0, // no entry fetches files
		"is_windows":      runtime.GOOS == "windows",
		"parent_job":      newRunningJob(vm, t, t.Caller),
		"_entry_":         &entry{scope{vm, t.Vars.Child(t.Entry.Name)}, logChannel{t.Log}, t.Entry.Name},
		"previous_result": previous,
	} {
		if err := vm.Set(name, value); err != nil {
			return err
		}
	}
	// The rows are read only for a script that uses them. One may also have a variable of that name.
	var rows goja.Value
	get := func() (goja.Value, error) {
		if rows == nil {
			list, err := readRows(vm, t)
			if err != nil {
				return nil, err
			}
			rows = vm.ToValue(list.ToArray())
		}
		return rows, nil
	}
	set := func(value goja.Value) { rows = value }
	return vm.GlobalObject().DefineAccessorProperty("rows", vm.ToValue(get), vm.ToValue(set), goja.FLAG_TRUE, goja.FLAG_TRUE)
}
