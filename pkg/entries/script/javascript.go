package script

import (
	"cmp"
	"context"
	"reflect"
	"runtime"

	"github.com/dop251/goja"

	"github.com/gooseneck/gooseneck/internal/javascript"
	"github.com/gooseneck/gooseneck/pkg/job"
)

// JavaScript runs a script, whose last statement's value decides between success and failure. The script sees
// parent_job, previous_result, rows, errors, exit_status, nr, is_windows and the counts such as lines_read.
// See docs/scripts.md.
type JavaScript struct {
	job.KeepsErrors
	Script string `kettle:"script"` // the script; variables in it are not replaced
}

func init() { job.Register[JavaScript]("EVAL", "JavaScript") }

func (s *JavaScript) compile(t *job.Turn) (*javascript.Script, error) {
	return javascript.Cached(t.Env, "script", s.Script, javascript.Host{
		"parent_job":      reflect.TypeFor[*javascript.Running](),
		"_entry_":         reflect.TypeFor[*entry](),
		"previous_result": reflect.TypeFor[*result](),
	})
}

// Check implements [job.Checker].
func (s *JavaScript) Check(t *job.Turn) error {
	_, err := s.compile(t)
	return err
}

// Run implements [job.Entry].
func (s *JavaScript) Run(ctx context.Context, t *job.Turn) (ok bool, err error) {
	script, err := s.compile(t)
	if err != nil {
		return false, err
	}
	vm := javascript.NewMachine(ctx, &t.Call)
	defer func() { err = cmp.Or(err, vm.Close(err != nil)) }()
	previous := &result{turn: t, vm: vm}
	if err := bind(vm, t, previous); err != nil {
		return false, err
	}
	value, err := vm.Run(script)
	if err != nil {
		return false, err
	}
	t.Result.Errors = 0
	return value.ToBoolean(), previous.store()
}

// entry is _entry_.
type entry struct {
	javascript.Variables
	javascript.Log
	name string
	job  *javascript.Running
}

func (e *entry) GetName() string                   { return e.name }
func (e *entry) GetParentJob() *javascript.Running { return e.job }

func bind(vm *javascript.Machine, t *job.Turn, previous *result) error {
	lines, parent := t.Previous.Lines, vm.Running(t.Caller)
	for name, value := range map[string]any{
		"errors": t.Previous.Errors, "exit_status": t.Previous.ExitStatus, "nr": t.Previous.Depth,
		"lines_input": lines.Input, "lines_output": lines.Output, "lines_read": lines.Read,
		"lines_written": lines.Written, "lines_updated": lines.Updated, "lines_rejected": lines.Rejected,
		"files_retrieved": t.Previous.FilesRetrieved,
		"is_windows":      runtime.GOOS == "windows",
		"parent_job":      parent,
		"_entry_":         &entry{vm.Variables(t.Vars.Child(t.Entry.Name)), javascript.NewLog(t.Log), t.Entry.Name, parent},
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
