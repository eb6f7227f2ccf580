package nested

import (
	"errors"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/params"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// locate finds the file that a step runs. One that is missing is only a warning in a check.
func locate(p *trans.Planner, callee *run.Callee, kind run.Extension) (run.Source, error) {
	source, err := callee.Locate(&p.Call, kind)
	return source, trans.Unavailable(err)
}

// load finds and reads the file that a step runs, and has a check follow it.
func load[T any](p *trans.Planner, callee *run.Callee, kind run.Extension, read func(*run.Env, run.Source) (*T, error)) (*T, error) {
	source, err := locate(p, callee, kind)
	if err != nil {
		return nil, err
	}
	p.Calls(source)
	child, err := read(p.Env, source)
	return child, trans.StartError(err)
}

func loadTransformation(p *trans.Planner, callee *run.Callee) (*trans.Transformation, error) {
	return load(p, callee, run.TransformationFile, trans.Load)
}

// assignment is a value that a step gives to a variable or parameter of its child.
type assignment struct {
	Name  string `kettle:"variable|name"` // the variable or parameter
	Value string `kettle:"input|value"`   // its value, in which variables are replaced; empty keeps the parent's

	exact bool // the value came from a row, and stands as it is even when it is empty
}

// callWith gives the call of a child. It sees the parent's variables and those assigned. Its parameters take the values
// assigned and, if inherit is set, those of the parent's variables of the same name.
func callWith(p *trans.Planner, declared []params.Declared, assigned []assignment, inherit bool) (run.Call, error) {
	call := p.Call
	call.Vars, call.Params = p.Vars.Child(p.Name), make(params.Values, 0, len(declared))
	for _, a := range assigned {
		value := a.Value
		if !a.exact {
			var err error
			if value, err = call.Vars.Expand(value); err != nil {
				return call, err
			}
		}
		if _, known := call.Vars.Get(a.Name); a.Name != "" && (a.exact || !known || !isBlank(value)) {
			call.Vars.Set(a.Name, value, variables.PassedDown)
		}
	}
	for _, d := range declared {
		if inherit || slices.ContainsFunc(assigned, func(a assignment) bool { return a.Name == d.Name }) {
			value, _ := call.Vars.Get(d.Name)
			call.Params = append(call.Params, variables.Given{Name: d.Name, Value: value, From: variables.PassedDown})
		}
	}
	return call, nil
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// stepsOfType gives those steps of a transformation that run and have one of some types.
func stepsOfType(t *trans.Transformation, types ...string) []*trans.StepNode {
	return slices.DeleteFunc(slices.Clone(t.Steps), func(s *trans.StepNode) bool {
		return !slices.ContainsFunc(types, func(id string) bool { return strings.EqualFold(id, s.Type) })
	})
}

var errNotFed = errors.New("no rows are sent to this step from outside: it works only in a transformation that " +
	"a step such as Mapping runs, and which names it as an input")
