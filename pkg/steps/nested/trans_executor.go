package nested

import (
	"context"
	"fmt"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// TransExecutor runs a transformation for each group of rows, which it reads with Get rows from result. A variable takes
// its value from the group's last row or, where that is empty, from the value typed.
type TransExecutor struct {
	Execution
	InputTo string `kettle:"executors_output_step"` // step that gets the input rows
}

func init() { trans.Register[TransExecutor]("TransExecutor", "Transformation executor") }

// Plan implements [trans.Step].
func (s *TransExecutor) Plan(p *trans.Planner) (engine.Operator, error) {
	child, err := loadTransformation(p, &s.Callee)
	if err != nil {
		return nil, err
	}
	in := p.Input()
	for n, a := range s.Variables {
		if a.Field != "" && in.FieldsKnown() && p.HasInput() && in.Fields().Index(a.Field) < 0 && !isBlank(a.Value) {
			p.Warn(fmt.Errorf("there is no field %q, so %q always has the value typed", a.Field, a.Name))
			s.Variables[n].Field = ""
		}
	}
	e := executor{
		Execution: &s.Execution, parameters: child.Parameters, assign: s.assign, inputTo: s.InputTo,
		rowFields: s.resultFields(p, child), matchRows: columnsByName, fileField: row.NewField(s.FileField, row.String),
		run: func(ctx context.Context, call run.Call, quiet bool) (run.Result, error) {
			plan, err := child.Plan(call, trans.Options{Context: ctx})
			if err != nil {
				if !quiet {
					call.Log.Named(child.Name).Errorf("%v", err)
				}
				return run.Result{Errors: 1}, err
			}
			plan.Quiet = quiet
			result, err := plan.Run(ctx)
			if plan.StoppedSafely() {
				p.Task().StopSources()
			}
			return result, err
		},
	}
	return e.plan(p), nil
}

func (s *TransExecutor) assign(a *rowAssignment, text fieldText, g *group) assignment {
	if text != nil {
		if value := text(g.last); !isBlank(value) {
			return assignment{Name: a.Name, Value: value, exact: true}
		}
	}
	if isBlank(a.Value) && (text != nil || !s.Inherit) {
		return assignment{Name: a.Name, exact: true}
	}
	return a.assignment
}

// resultFields gives the fields of the child's result rows. As in Kettle they are its own, masks and all, so the list in
// the step counts only where they cannot be told without running it.
func (s *TransExecutor) resultFields(p *trans.Planner, child *trans.Transformation) row.Fields {
	listed := fieldsOf(s.RowFields)
	writers := stepsOfType(child, "RowsToResult")
	if len(writers) == 0 || !leadsTo(p, s.RowsTo) {
		return listed
	}
	for frame := p.Caller; frame != nil; frame = frame.Caller {
		if frame.Source.Path == child.Path {
			return listed // it runs itself
		}
	}
	var typed []assignment
	for _, a := range s.Variables {
		typed = append(typed, a.assignment)
	}
	call, err := callWith(p, child.Parameters, typed, s.Inherit)
	if err != nil {
		return listed
	}
	options := trans.Options{Replace: map[string]trans.Step{}}
	if in := p.Input(); in.FieldsKnown() {
		for _, reader := range stepsOfType(child, "RowsFromResult") {
			options.Replace[reader.Name] = trans.StepFunc(func(p *trans.Planner) (engine.Operator, error) {
				p.Output(decoded(in.Fields()))
				return nil, nil
			})
		}
	}
	if sketch, err := child.Sketch(call, options); err == nil {
		if writer, _ := sketch.Find(writers[0].Name); writer.FieldsKnown() && !namedByVariable(writer.Fields()) {
			return decoded(writer.Fields())
		}
	}
	return listed
}

func namedByVariable(fields row.Fields) bool {
	_, found := variables.FindReference(strings.Join(fields.Names(), " "))
	return found
}
