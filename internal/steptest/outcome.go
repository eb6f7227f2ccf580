package steptest

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/trans"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// Outcome runs the case once, for a test that makes its own assertions.
func (c Case) Outcome(mode Mode) Outcome {
	folder := must(os.MkdirTemp("", "steptest"))
	defer os.RemoveAll(folder)
	for name, text := range c.Files {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		must(0, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	env := run.NewEnv(variables.New())
	defer env.Close()
	env.Files.WorkingDir, env.Engine = folder, mode.Options()
	for name, value := range c.Vars {
		env.Global.Set(name, value, variables.KettleProperties)
	}
	var log bytes.Buffer
	call := env.Call(runlog.New(runlog.Options{Output: &log, Level: runlog.Basic}))
	call.Previous = c.Previous

	got := Outcome{Tables: map[string]Table{}, Fields: map[string]row.Fields{}}
	wiring := Wiring{Step: "<type>" + c.Type + "</type>" + c.Settings, From: map[string]trans.Step{}, To: map[string]trans.Step{}}
	for name, table := range c.inputs() {
		fields, b := table.Batch()
		if mode.Lazy && !c.NotLazy {
			fields, b = lazily(fields, b)
		}
		wiring.From[name] = Source(fields, b)
	}
	var mutex sync.Mutex
	for name := range c.sinks() {
		wiring.To[name] = Sink(func(fields row.Fields, batches []row.Batch) {
			mutex.Lock()
			defer mutex.Unlock()
			got.Fields[name], got.Tables[name] = fields, TableOf(fields, batches...)
		})
	}
	got.Result, got.Err = wiring.Run(call)
	if held := env.Engine.Memory.Used(); held != 0 && got.Result.Rows == nil && c.Previous.Rows == nil && got.Err == nil {
		got.Err = fmt.Errorf("%d bytes of the memory budget were not given back", held)
	}
	got.Log, got.Files = log.String(), readFolder(folder)
	return got
}

func (c Case) inputs() map[string]Table {
	inputs := map[string]Table{}
	maps.Copy(inputs, c.Inputs)
	if c.Input != "" {
		inputs["Input"] = c.Input
	}
	return inputs
}

func (c Case) sinks() map[string]Table {
	sinks := c.wanted()
	if c.Targets == nil {
		sinks["Output"] = c.Want
	}
	return sinks
}

func readFolder(folder string) map[string]string {
	found := map[string]string{}
	must(0, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			found[name] = string(must(os.ReadFile(filepath.Join(folder, name))))
		}
		return err
	}))
	return found
}

// Source gives a step that sends the given rows.
func Source(fields row.Fields, batches ...row.Batch) trans.Step {
	return trans.StepFunc(func(p *trans.Planner) (engine.Operator, error) {
		p.Output(fields)
		p.KeepsOrder()
		return func(t *engine.Task) error {
			for _, b := range batches {
				if err := t.Send(b); err != nil {
					return err
				}
			}
			return nil
		}, nil
	})
}

// Sink gives a step that collects its rows, decoded, and hands them to done.
func Sink(done func(row.Fields, []row.Batch)) trans.Step {
	return trans.StepFunc(func(p *trans.Planner) (engine.Operator, error) {
		in := p.Input()
		fields := in.BindAll().Fields()
		return func(*engine.Task) error {
			var batches []row.Batch
			err := in.Each(func(b row.Batch) error { batches = append(batches, b); return nil })
			done(fields, batches)
			return err
		}, nil
	})
}

// Wiring is a transformation of one step, named Step, between steps made in Go.
type Wiring struct {
	Step string // the XML inside <step>
	From map[string]trans.Step
	To   map[string]trans.Step // the hop to one named Rejected is an error hop
}

// Run runs the transformation.
func (w Wiring) Run(call run.Call) (run.Result, error) {
	var hops, steps strings.Builder
	for _, name := range slices.Sorted(maps.Keys(w.From)) {
		fmt.Fprintf(&hops, "<hop><from>%s</from><to>Step</to></hop>", name)
		fmt.Fprintf(&steps, "<step><name>%s</name></step>", name)
	}
	for _, name := range slices.Sorted(maps.Keys(w.To)) {
		fmt.Fprintf(&hops, "<hop><from>Step</from><to>%s</to></hop>", name)
		fmt.Fprintf(&steps, "<step><name>%s</name></step>", name)
	}
	replace := map[string]trans.Step{}
	maps.Copy(replace, w.From)
	maps.Copy(replace, w.To)
	return RunXML(call, fmt.Sprintf(`<order>%s</order>%s<step><name>Step</name>%s</step>
		<step_error_handling><error><source_step>Step</source_step><target_step>Rejected</target_step><is_enabled>Y</is_enabled>
		<fields_valuename>field</fields_valuename><codes_valuename>code</codes_valuename></error></step_error_handling>`,
		&hops, &steps, w.Step), replace)
}

// Build makes a transformation, test.ktr in the working folder, from the XML inside <transformation>.
func Build(env *run.Env, xml string) (*trans.Transformation, error) {
	root := must(settings.Parse(strings.NewReader("<transformation>" + xml + "</transformation>")))
	return trans.Build(&run.Document{Source: run.Source{Path: must(env.Files.Resolve("test.ktr"))}, Label: "test.ktr", Root: root})
}

// RunXML runs the transformation that [Build] makes, with some steps replaced.
func RunXML(call run.Call, xml string, replace map[string]trans.Step) (run.Result, error) {
	t, err := Build(call.Env, xml)
	if err != nil {
		return run.Result{}, err
	}
	plan, err := t.Plan(call, trans.Options{Replace: replace})
	if err != nil {
		return run.Result{}, err
	}
	return plan.Run(context.Background())
}
