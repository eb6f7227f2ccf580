package javascript

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/gooseneck/gooseneck/internal/javascript/plain"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// The values of trans_Status.
const (
	statusVariable = "trans_Status"

	statusContinue = 0
	statusSkip     = 1
	statusAbort    = -1
	statusError    = -2
)

var statuses = sync.OnceValue(func() map[string]float64 {
	return map[string]float64{
		"CONTINUE_TRANSFORMATION": statusContinue, "SKIP_TRANSFORMATION": statusSkip,
		"ABORT_TRANSFORMATION": statusAbort, "ERROR_TRANSFORMATION": statusError,
	}
})

// Transform is the scripts of a JavaScript step, and what becomes of their variables.
type Transform struct {
	// Start runs before Row does for the first time, and End after the last row, if there was any.
	Start, Row, End string
	// Tabs has the text of every script by name, for LoadScriptFromTab.
	Tabs map[string]string
	// Compatible gives the script its fields as objects with getters such as getString.
	Compatible bool
	// Output is the input's fields, with the results among them or after them.
	Output  row.Fields
	Results []Result
	// Interpret keeps the scripts on goja, so that a test can compare the two ways of running them.
	Interpret bool
}

// Result is a variable that becomes a field.
type Result struct {
	Variable string
	Column   int // of the output
}

// Plan is a [Transform] that is ready to run.
type Plan struct {
	Transform
	// NotPlain says why the script has to run on goja, or is nil.
	NotPlain error
	// Stateless says that no row depends on another, so that they run on all cores.
	Stateless bool

	planner         *trans.Planner
	in              *trans.Input
	start, row, end *Script
	uses            uses
	given           trans.Columns // the fields that the scripts name
	// wholeRows says that the scripts can read, change or send any field.
	wholeRows bool
	// edited are those of the given fields that the script may change in place.
	edited trans.Columns
	plain  *plain.Program
}

// Plan compiles the scripts, and declares the step's output.
func (t Transform) Plan(p *trans.Planner) (*Plan, error) {
	plan := &Plan{Transform: t, planner: p, in: p.Input()}
	p.ErrorCode("SCR-001")
	if err := plan.compile(); err != nil {
		return nil, err
	}
	output := slices.Clone(t.Output)
	if plan.wholeRows {
		output = output.Unsorted()
		for n := range output {
			output[n].Lazy = false
		}
	}
	for _, c := range plan.edited {
		output[c.Index].Lazy, output[c.Index].SortRank = false, 0
	}
	plan.Output = output
	p.Output(output)
	p.KeepsOrder()
	plan.in.Carry(0) // whatever the scripts can reach is bound
	return plan, nil
}

func (plan *Plan) parse() (scripts []*Script, err error) {
	for _, s := range []struct {
		name, source string
		script       **Script
	}{{"script", plan.Row, &plan.row}, {"start script", plan.Start, &plan.start}, {"end script", plan.End, &plan.end}} {
		if s.script != &plan.row && strings.TrimSpace(s.source) == "" {
			continue
		}
		if *s.script, err = parse(s.name, s.source); err != nil {
			return nil, err
		}
		scripts = append(scripts, *s.script)
	}
	return scripts, nil
}

func (plan *Plan) compile() error {
	scripts, err := plan.parse()
	if err != nil {
		return err
	}
	plan.uses = usesOfAll(scripts)
	plan.bind()
	if err := plan.check(scripts); err != nil {
		return err
	}
	plan.planQueries(scripts)
	isLong := names{}
	for _, c := range plan.given {
		isLong[c.Name] = !plan.Compatible && (c.Type == row.Integer || c.Type == row.BigNumber)
	}
	for _, s := range scripts {
		fieldsAreObjects(s.tree, func(name string) bool { return plan.isGiven(name) && !plan.uses.assigned[name] })
	}
	usesModules := plan.usesModules()
	plan.Interpret = plan.Interpret || usesModules
	plan.analyse(usesModules)
	for _, s := range scripts {
		if err := s.compile(isLong, plan.uses.hasXML()); err != nil {
			return err
		}
	}
	return nil
}

func (plan *Plan) isGiven(name string) bool {
	return slices.ContainsFunc(plan.given, func(c trans.Column) bool { return c.Name == name })
}

// bind picks the fields that the scripts are given. Unlike everywhere else, their names match only in the same case.
func (plan *Plan) bind() {
	u := &plan.uses
	plan.wholeRows = u.loadsCode() || u.mentioned["row"] || u.mentioned["putRow"] || u.mentioned["createRowCopy"] ||
		u.properties["putRow"]
	for n, f := range plan.in.Fields() {
		named := u.mentioned[f.Name] || slices.ContainsFunc(plan.Results, func(r Result) bool { return r.Variable == f.Name })
		if named || (u.hasThis || u.loadsCode()) && strings.Contains(plan.Row, f.Name) {
			plan.given = append(plan.given, plan.in.Bind(trans.Column{Field: f, Index: n}))
		}
	}
	if plan.wholeRows {
		plan.in.BindAll()
	} else if plan.Compatible && plan.callsSetters() {
		plan.edited = plan.given
	}
}

func (plan *Plan) callsSetters() bool {
	reads := readingMethods()
	for name := range plan.uses.properties {
		if fieldMethods()[name] != nil && reads[name] == nil {
			return true
		}
	}
	return false
}

// check also looks into the tabs that a script may load.
func (plan *Plan) check(scripts []*Script) error {
	host := stepHost(plan.Compatible)
	for _, c := range plan.given {
		if delete(host, c.Name); plan.Compatible {
			host[c.Name] = reflect.TypeFor[*fieldValue]()
		}
	}
	for name, source := range plan.Tabs {
		if plan.uses.called["LoadScriptFromTab"] && strings.Contains(plan.Start+plan.Row+plan.End, name) {
			tab, err := parse(name, source)
			if err != nil {
				return err
			}
			scripts = append(slices.Clip(scripts), tab)
		}
	}
	c := newChecker(scripts, host, plan.isGiven)
	if c.writes || plan.uses.called["LoadScriptFile"] {
		plan.planner.Writes()
	}
	return c.err
}

// analyse picks the way to run the script for the rows.
func (plan *Plan) analyse(usesModules bool) {
	var results row.Fields
	for _, r := range plan.Results {
		results = append(results, row.NewField(r.Variable, plan.Output[r.Column].Type))
	}
	results = append(results, row.NewField(statusVariable, row.Integer))
	isTab := func(name string) bool { _, is := plan.Tabs[name]; return is }
	fixed := plan.fixedAtStart()
	flow := flowOf(plan.row, fixed, plan.given.Fields().Names(), results.Names())
	readsRows := plan.uses.loadsCode() || plan.uses.mentioned["row"] || plan.uses.properties["putRow"]
	plan.Stateless = fixed.isAll && plan.end == nil && !usesModules && !readsRows && !plan.uses.mentioned["fireToDB"] && !flow.keeps
	carried := func(name string) bool {
		return !plan.Stateless && !slices.Contains(fixed.names, name) &&
			(flow.carried == nil || flow.carried[name] || plan.start.mayUse(name) || plan.end.mayUse(name))
	}
	switch {
	case plan.Interpret || readsRows:
		plan.NotPlain = errors.New("whole rows")
	case !fixed.isAll && (plan.start.uses.properties["prototype"] || plan.start.mayUse("Math") || plan.start.mayUse("JSON") || plan.uses.hasThis):
		plan.NotPlain = errors.New("a start script that may change JavaScript's own objects")
	default:
		plan.plain, plan.NotPlain = plain.Compile(plan.row.tree, plain.Scope{
			Fields: plan.given, Compatible: plan.Compatible, Rules: plan.planner.Rules,
			Variables: plan.uses.declared, Constants: statuses(), Results: results, Carried: carried,
			Alone: plan.end == nil, Prologue: fixed.statements, Input: plan.in.Fields(), Output: plan.Output,
			Predefined: func(name string) bool { return isPredefined(name) || isTab(name) },
		})
	}
	if plan.plain != nil {
		plan.edited = nil
	}
}

// mayUse reports whether a script, which may be missing, can reach a variable.
func (s *Script) mayUse(name string) bool {
	return s != nil && (s.uses.mentioned[name] || s.uses.hasThis)
}

// Run is the step's operator.
func (plan *Plan) Run(t *engine.Task) error {
	if !plan.Stateless {
		r := plan.newRunner(t)
		err := plan.in.Each(func(b row.Batch) error { return r.batch(b, &t.Output) })
		if err == nil {
			err = r.finish()
		}
		return r.close(err)
	}
	idle := make(chan *runner, t.Threads()+1)
	err := plan.in.Parallel(func(b row.Batch, out *engine.Output) error {
		var r *runner
		select {
		case r = <-idle:
		default:
			r = plan.newRunner(t)
		}
		defer func() { idle <- r }()
		return r.batch(b, out)
	})
	for len(idle) > 0 {
		err = (<-idle).close(err)
	}
	return err
}
