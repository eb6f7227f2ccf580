// Package plain compiles the part of JavaScript that most scripts are written in to Go closures.
//
// That part has no side effects, and the closures have no errors: on a row where anything is out of the ordinary, such
// as a method of null, they give up, and the caller runs that row on goja. So goja alone decides what is an error.
package plain

import (
	"fmt"
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

type value = builtin.Value

// Scope is what a script's names stand for.
type Scope struct {
	// Fields are the columns that the script is given.
	Fields trans.Columns
	// Compatible says that they are objects with getters such as getString.
	Compatible bool
	Rules      *row.Rules
	// Variables are the names that scripts declare or assign to, and Constants are numbers that they do not.
	Variables map[string]bool
	Constants map[string]float64
	// Results are the variables that are read after each row, with the types that they are to become.
	Results row.Fields
	// Predefined reports whether a name has a value before any script has run.
	Predefined func(name string) bool
	// Carried reports whether a variable may be read as an earlier row or another script has left it.
	Carried func(name string) bool
	// Alone says that no other script could call its functions.
	Alone bool
	// Prologue runs once, before the rows. It declares functions and variables that no script changes.
	Prologue []ast.Statement
	// Input and Output are the step's fields, for a script that makes rows itself.
	Input, Output row.Fields
}

// Program is a compiled script. It is safe for concurrent use.
type Program struct {
	// Carried are the variables that outlast a row. Only those cannot hold a kind after Date at its end.
	Carried []Variable

	prologue, body statement
	initial        []value
	loads          []load
	sites          []javalib.Site
	results        []int
	isDate         []bool // for each result

	output      row.Fields
	inputs      int
	unlikeInput []int // the columns of the output that the input lacks, or has in another type
}

// Variable is where in [Frame.Variables] a variable lies.
type Variable struct {
	Name string
	Slot int
}

// load puts a field into a variable.
type load struct {
	slot, column int
	kind         row.Type
}

type compiler struct {
	Scope
	program  *Program
	slots    map[string]int
	routines map[string]*routine
	patterns map[string]*ast.RegExpLiteral
	locals   map[string]int // of the function that is being compiled
	hasJava  bool           // the script has named a class so far
	err      error          // the first thing outside the subset
}

// Compile compiles a script. The error names what keeps it from being plain.
func Compile(script *ast.Program, scope Scope) (*Program, error) {
	c := &compiler{
		Scope: scope, program: &Program{initial: []value{{Kind: builtin.Undeclared}}}, slots: map[string]int{}, routines: map[string]*routine{},
		patterns: map[string]*ast.RegExpLiteral{},
	}
	c.program.output, c.program.inputs = scope.Output, len(scope.Input)
	for n, f := range scope.Output {
		if n >= len(scope.Input) || scope.Input[n].Type != f.Type {
			c.program.unlikeInput = append(c.program.unlikeInput, n)
		}
	}
	prologue, body := c.declare(scope.Prologue, true), c.declare(script.Body, scope.Alone)
	c.program.prologue, c.program.body = c.block(prologue), c.block(body)
	for _, result := range scope.Results {
		// The text of a ScriptDate is not that of a Date.
		others := slices.ContainsFunc(scope.Results, func(f row.Field) bool { return f.Name == result.Name && !f.Type.IsTime() })
		c.program.results, c.program.isDate = append(c.program.results, c.slot(result.Name)), append(c.program.isDate, !others)
	}
	for _, declaration := range script.DeclarationList {
		for _, binding := range declaration.List {
			if _, isPattern := c.pattern(binding.Target, ""); isPattern {
				continue
			}
			if slot := c.target(binding.Target); c.err == nil && c.program.initial[slot].Kind == builtin.Undeclared {
				c.program.initial[slot] = value{}
			}
		}
	}
	if c.err != nil {
		return nil, c.err
	}
	return c.program, nil
}

func (c *compiler) refuse(format string, args ...any) evaluator {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
	return nil
}

func (c *compiler) field(name string) (trans.Column, bool) {
	if n := slices.IndexFunc(c.Fields, func(f trans.Column) bool { return f.Name == name }); n >= 0 {
		return c.Fields[n], true
	}
	return trans.Column{}, false
}

// isOwn reports whether a name is that of a field or a variable, and so hides any function.
func (c *compiler) isOwn(name string) bool {
	_, isField := c.field(name)
	return isField || c.Variables[name]
}

func (c *compiler) slot(name string) int {
	if slot, ok := c.locals[name]; ok {
		return slot
	} else if slot, ok := c.slots[name]; ok {
		return slot
	} else if c.routines[name] != nil || c.patterns[name] != nil || name == "arguments" {
		c.refuse("a function or a pattern as a value")
	}
	p, initial := c.program, value{Kind: builtin.Undeclared}
	slot := len(p.initial)
	if field, ok := c.field(name); ok {
		if c.Compatible || field.Type == row.Binary || field.Type == row.Timestamp {
			c.refuse("a field as an object")
		}
		p.loads = append(p.loads, load{slot, field.Index, field.Type})
	} else if c.Predefined(name) {
		initial.Kind = builtin.Object
	}
	if c.slots[name] = c.newSlot(initial); c.Carried(name) {
		p.Carried = append(p.Carried, Variable{name, slot})
	}
	return slot
}

func (c *compiler) newSlot(initial value) int {
	c.program.initial = append(c.program.initial, initial)
	return len(c.program.initial) - 1
}

// Limits on one row, past which it goes to goja, which can be interrupted.
const (
	mostRounds  = 100_000
	mostLists   = 1000
	mostMembers = 500 // of a table
	mostText    = 1 << 20
)

// Frame is one run of a program. It is not safe for concurrent use.
type Frame struct {
	// Variables hold the arguments of calls, and what the last row that was run to its end has left.
	Variables []value
	// Sent are the rows that the last row gave to putRow.
	Sent Rows

	*builtin.Context
	program *Program
	java    *javalib.Env
	columns []*row.Vector
	row     int
	failed  bool
	rounds  int

	before   []value // the carried variables at the start of the row
	sites    []javalib.Site
	javaArgs []javalib.Value
	date     javalib.Date     // the receiver of a method
	dates    []value          // that the row has made
	objects  []javalib.Value  // likewise
	lists    [][]value        // likewise, after those of the prologue
	indexes  []map[string]int // of the prologue's lists: where a long table has the value of each name
	ascii    string           // the last text of the row that was found to be ASCII
	walked   []int32          // the lists over whose keys it has looped
	returned value
	pair     [2]value // arguments
	groups   []int
}

// NewFrame starts a run, with a context that nothing else uses.
func (p *Program) NewFrame(c *builtin.Context) *Frame {
	f := &Frame{
		Variables: slices.Clone(p.initial), Context: c, program: p, java: &javalib.Env{Run: c.Call, Transient: true},
		sites: slices.Clone(p.sites), before: make([]value, len(p.Carried)),
	}
	p.prologue(f)
	f.indexTables()
	return f
}

// Run runs the script on a row. If it gives up, it reports false, as if it had not been called.
func (f *Frame) Run(columns []*row.Vector, i int) bool {
	p := f.program
	if len(p.Carried) == 0 {
		f.Recycle()
	}
	for n, v := range p.Carried {
		f.before[n] = f.Variables[v.Slot]
	}
	f.columns, f.row, f.failed, f.rounds, f.ascii = columns, i, false, 0, ""
	f.dates, f.objects, f.lists, f.walked = f.dates[:0], f.objects[:0], f.lists[:len(f.indexes)], f.walked[:0]
	f.Sent.clear()
	for _, l := range p.loads {
		f.Variables[l.slot] = f.load(columns[l.column], l.kind)
	}
	p.body(f)
	for _, v := range p.Carried {
		kind := f.Variables[v.Slot].Kind
		f.failed = f.failed || kind > builtin.Date && kind <= builtin.List
	}
	for n, slot := range p.results {
		if v := &f.Variables[slot]; v.Kind == builtin.ScriptDate && p.isDate[n] && !f.failed {
			*v = f.dates[v.Aux]
		} else if v.Kind > builtin.Date && v.Kind != builtin.Undeclared {
			f.failed = true
		}
	}
	for n := 0; f.failed && n < len(p.Carried); n++ {
		f.Variables[p.Carried[n].Slot] = f.before[n]
	}
	return !f.failed
}

func (f *Frame) load(v *row.Vector, t row.Type) value {
	switch {
	case v.IsNull(f.row):
		return value{Kind: builtin.Null}
	case t == row.String:
		return builtin.Text(v.Text(f.row))
	case t == row.Number:
		return builtin.Num(v.Floats()[f.row])
	case t == row.Date:
		return builtin.Millis(v.Ints()[f.row])
	case t == row.Integer:
		return f.require(builtin.FromInteger(v.Ints()[f.row]))
	default:
		return f.require(builtin.FromField(t, v.Value(f.row)))
	}
}

// Result gives one of [Scope.Results], which may be Undeclared. Its text lasts only until the next row.
func (f *Frame) Result(n int) *builtin.Value { return &f.Variables[f.program.results[n]] }

// giveUp leaves the row to goja. The closures run on with what it gives, which is harmless.
func (f *Frame) giveUp() value {
	f.failed = true
	return value{}
}

func (f *Frame) countRound() {
	if f.rounds++; f.rounds > mostRounds || f.rounds%1024 == 0 && f.Stop.Err() != nil {
		f.giveUp()
	}
}

// require gives v if it is fit for use, and else gives up.
func (f *Frame) require(v value, fit bool) value {
	if !fit || len(v.Text) > mostText {
		return f.giveUp()
	}
	return v
}
