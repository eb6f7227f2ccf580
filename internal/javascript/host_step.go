package javascript

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/gooseneck/gooseneck/internal/javalib"
)

// The exported methods of the types here are what a step's scripts call, under the names that Kettle gives them.

func stepHost(compatible bool) Host {
	host := Host{
		"_step_": reflect.TypeFor[*step](), "rowMeta": reflect.TypeFor[*javalib.RowMeta](),
		"getInputRowMeta": reflect.TypeFor[func() *javalib.RowMeta](), "getOutputRowMeta": reflect.TypeFor[func() *javalib.RowMeta](),
		"fireToDB": reflect.TypeFor[native](),
	}
	if compatible {
		host["row"] = reflect.TypeFor[*fieldRow]()
	}
	return host
}

func stepGlobals() []string {
	return append(slices.Collect(maps.Keys(stepHost(true))), "putRow", "createRowCopy", "getProcessCount", "_TransformationName_")
}

func (r *runner) newMachine() *Machine {
	p := r.planner
	m := NewMachine(r.task.Context(), &p.Call)
	r.m = m
	in := m.wrap(javalib.Ref(javalib.NewRowMeta(r.in.Fields(), p.Rules)))
	out := m.wrap(javalib.Ref(javalib.NewRowMeta(r.Output, p.Rules)))
	s := &step{m.Variables(p.Vars), NewLog(p.Log), r, in, out}
	for name, source := range r.Tabs {
		r.set(name, m.ToValue(source))
	}
	for name, status := range statuses() {
		r.set(name, m.ToValue(status))
	}
	r.set("_TransformationName_", m.ToValue(p.Caller.Name))
	r.set("_step_", m.ToValue(s))
	r.set("rowMeta", in)
	for name, function := range map[string]native{
		"getInputRowMeta":  func(goja.FunctionCall) goja.Value { return in },
		"getOutputRowMeta": func(goja.FunctionCall) goja.Value { return out },
		"getProcessCount":  func(call goja.FunctionCall) goja.Value { return m.ToValue(s.count(call.Argument(0).String())) },
		"createRowCopy":    r.copyRow,
		"fireToDB":         r.fireToDB,
		"putRow": func(call goja.FunctionCall) goja.Value {
			r.putRow(call.Argument(0))
			return goja.Undefined()
		},
	} {
		m.defineFunction(m.GlobalObject(), name, function)
	}
	return m
}

// step is _step_.
type step struct {
	Variables
	Log
	r       *runner
	in, out goja.Value // the fields
}

func (s *step) GetStepname() goja.Value          { return s.m.JavaString(s.r.planner.Name) }
func (s *step) GetCopy() int                     { return s.r.planner.Copy }
func (s *step) GetUniqueStepNrAcrossSlaves() int { return s.r.planner.Copy }
func (s *step) GetTrans() *Running               { return s.m.Running(s.r.planner.Caller) }
func (s *step) GetTransMeta() *Running           { return s.GetTrans() }
func (s *step) GetInputRowMeta() goja.Value      { return s.in }
func (s *step) GetOutputRowMeta() goja.Value     { return s.out }
func (s *step) GetLinesRead() int64              { return s.r.rows.Start + int64(s.r.current) + 1 }
func (s *step) GetLinesWritten() int64           { return s.r.written }
func (s *step) GetLinesInput() int64             { return s.r.task.Counters.Input.Load() }
func (s *step) GetLinesOutput() int64            { return s.r.task.Counters.Output.Load() }
func (s *step) GetLinesUpdated() int64           { return s.r.task.Counters.Updated.Load() }
func (s *step) GetLinesRejected() int64          { return s.r.task.Counters.Rejected.Load() }
func (s *step) IncrementLinesInput() int64       { return s.r.task.Counters.Input.Add(1) }
func (s *step) IncrementLinesOutput() int64      { return s.r.task.Counters.Output.Add(1) }
func (s *step) IncrementLinesUpdated() int64     { return s.r.task.Counters.Updated.Add(1) }
func (s *step) PutRow(_, values goja.Value)      { s.r.putRow(values) }

func (s *step) count(letter string) int64 {
	counts := [...]func() int64{
		s.GetLinesInput, s.GetLinesOutput, s.GetLinesRead, s.GetLinesUpdated, s.GetLinesWritten, s.GetLinesRejected,
	}
	if n := strings.Index("ioruwe", strings.ToLower(letter)); n >= 0 && len(letter) == 1 {
		return counts[n]()
	}
	return 0
}

// fieldRow is the variable "row" in compatibility mode.
type fieldRow struct{ r *runner }

func (f *fieldRow) Size() int                        { return len(f.r.fields) }
func (f *fieldRow) SearchValueIndex(name string) int { return f.r.in.Fields().Index(name) }

func (f *fieldRow) GetFieldNames() goja.Value {
	return f.r.m.fromJava(javalib.Texts(f.r.in.Fields().Names()))
}

func (f *fieldRow) SearchValue(name string) goja.Value { return f.GetValue(f.SearchValueIndex(name)) }

func (f *fieldRow) GetValue(n int) goja.Value {
	if n < 0 || n >= f.Size() {
		return goja.Null()
	}
	return f.r.m.fieldObject(f.r.field(n))
}
