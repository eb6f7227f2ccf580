package javascript

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/dop251/goja"

	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
	"github.com/gooseneck/gooseneck/internal/javascript/plain"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// runner runs a plan on one batch at a time. It runs a row on the plain program if it can, and else on goja, and moves
// the variables to whichever is next.
type runner struct {
	*Plan
	task   *engine.Task
	kettle *builtin.Context
	frame  *plain.Frame    // nil without a plain program
	m      *Machine        // nil until a row needs it
	inGoja bool            // the machine has the variables, and not the frame
	whole  *engine.Reviser // nil unless scripts have whole rows

	rows    row.Batch
	current int
	written int64
	// As in Kettle, trans_Status counts only if it exists once the first row has run.
	hasRun, hasStatus bool

	results []row.Value
	widths  []int         // about how many bytes of text each result had for a row of the last batch
	cells   []row.Cell    // of a whole row
	fields  []*fieldValue // in compatibility mode, by column; nil for those that the script has not asked for
	array   *rowArray     // the variable "row", where scripts have whole rows
}

func (plan *Plan) newRunner(t *engine.Task) *runner {
	r := &runner{
		Plan: plan, task: t, kettle: builtin.NewContext(t.Context(), &plan.planner.Call),
		results: make([]row.Value, len(plan.Results)), widths: make([]int, len(plan.Results)),
		fields: make([]*fieldValue, len(plan.in.Fields())),
	}
	if plan.plain != nil {
		r.frame = plan.plain.NewFrame(r.kettle)
	}
	if plan.wholeRows {
		r.whole = t.NewReviser(&t.Main, plan.Output)
	}
	return r
}

func (r *runner) close(err error) error {
	if r.m == nil {
		return err
	}
	return cmp.Or(err, r.m.Close(err != nil))
}

func (r *runner) batch(b row.Batch, out *engine.Output) error {
	made := r.newColumns(b)
	var bad row.Faults
	if r.rows = b; r.whole != nil {
		r.whole.Begin(b, out)
	}
	for i := range b.Len {
		r.current = i
		status, err := r.runRow()
		if err == nil && status == statusContinue {
			err = made.add(r)
		}
		if err != nil {
			fault, ok := errors.AsType[*engine.BadRow](err)
			if !ok {
				return err
			}
			if bad.Add(i, fault.Field, fault.Err); !r.task.SurvivesBadRows() {
				break
			} else if !r.Stateless { // the next row may count them, or have effects
				if err := out.Reject(b, bad); err != nil {
					return err
				}
				bad = nil
			}
		} else if status == statusAbort || status == statusError {
			return r.stop(status, made, bad, out)
		}
	}
	return r.send(made, bad, out)
}

func (r *runner) send(made *columns, bad row.Faults, out *engine.Output) error {
	if err := cmp.Or(r.flushRows(), out.Send(made.batch(r))); err != nil {
		return err
	}
	return out.Reject(r.rows, bad)
}

func (r *runner) stop(status int, made *columns, bad row.Faults, out *engine.Output) error {
	if err := cmp.Or(r.send(made, bad, out), out.Turn()); err != nil {
		return err
	}
	if status == statusError {
		return engine.RowError(r.rows, row.Fault{Row: r.current, Err: errors.New("the script sets trans_Status to ERROR_TRANSFORMATION")})
	}
	r.task.Abort()
	return io.EOF
}

// runRow runs the script. On goja, it also fills in the results if the row is to go on.
func (r *runner) runRow() (status int, err error) {
	if r.start != nil && r.m == nil {
		r.enterGoja()
		if _, err := r.m.Run(r.start); err != nil {
			return 0, err
		}
		return r.interpret() // on the fields as the start script has left them
	}
	if r.frame != nil && r.leaveGoja() && r.frame.Run(r.rows.Columns, r.current) {
		for cells := range r.frame.Sent.All {
			if err := r.sendRow(cells); err != nil {
				return 0, err
			}
		}
		return r.plainStatus(), nil
	}
	r.enterGoja()
	return r.interpret()
}

func (r *runner) status(exists bool, value builtin.Value) int {
	if !r.hasRun {
		r.hasRun, r.hasStatus = true, exists
	}
	if !r.hasStatus {
		return statusContinue
	} else if x := value.Float(); !math.IsNaN(x) {
		return int(max(min(x, math.MaxInt32), math.MinInt32))
	}
	return statusContinue
}

func (r *runner) plainStatus() int {
	last := r.frame.Result(len(r.Results))
	return r.status(last.Kind != builtin.Undeclared, *last)
}

func (r *runner) convertPlainResults() (err error) {
	for n := range r.Results {
		field, value := &r.Output[r.Results[n].Column], *r.frame.Result(n)
		if value.Kind == builtin.Undeclared {
			value = builtin.Value{}
		}
		if r.results[n], err = r.kettle.ToField(value, field.Type); err != nil {
			return &engine.BadRow{Err: fmt.Errorf("result %q: %w", field.Name, err)}
		}
	}
	return nil
}

func (r *runner) interpret() (status int, err error) {
	if _, err = r.m.Run(r.row); err == nil {
		status, err = r.gojaResults()
	}
	if thrown, ok := errors.AsType[*ThrownError](err); ok {
		err = &engine.BadRow{Err: thrown}
	}
	return status, err
}

func (r *runner) gojaResults() (status int, err error) {
	if r.uses.mentioned[statusVariable] || r.uses.loadsCode() {
		variable := r.m.Get(statusVariable)
		value, isPrimitive := primitive(variable)
		if !isPrimitive {
			err = r.m.guard(func() { value = r.m.simple(variable) })
		}
		if status = r.status(variable != nil, value); status != statusContinue || err != nil {
			return status, err
		}
	}
	for n := range r.Results {
		field := &r.Output[r.Results[n].Column]
		if r.results[n], err = r.convert(r.m.Get(r.Results[n].Variable), field.Type); err != nil {
			return 0, &engine.BadRow{Err: fmt.Errorf("result %q: %w", field.Name, err)}
		}
	}
	return statusContinue, nil
}

// convert is toField for when no script is running.
func (r *runner) convert(v goja.Value, t row.Type) (value row.Value, err error) {
	if simple, ok := primitive(v); ok {
		return r.m.kettle.ToField(simple, t)
	}
	return r.guarded(func() (row.Value, error) { return r.m.toField(v, t) })
}

func (r *runner) guarded(convert func() (row.Value, error)) (value row.Value, err error) {
	if thrown := r.m.guard(func() { value, err = convert() }); thrown != nil {
		err = r.m.explain(r.row.name, thrown)
	}
	return value, err
}

// enterGoja gives the machine the variables, and the fields of the row.
func (r *runner) enterGoja() {
	if r.m == nil {
		r.m = r.newMachine()
	}
	r.storeVariables(func(string) bool { return true })
	r.inGoja = true
	clear(r.fields)
	for _, c := range r.given {
		if r.Compatible {
			r.set(c.Name, r.m.fieldObject(r.field(c.Index)))
			continue
		}
		value := c.In(r.rows).Value(r.current)
		if !r.Stateless { // a text that the script keeps would keep its whole batch
			value.Text = strings.Clone(value.Text)
		}
		r.set(c.Name, r.m.FromField(c.Type, value))
	}
	if r.wholeRows {
		r.bindRow()
	}
}

func (r *runner) set(name string, value goja.Value) {
	_ = r.m.GlobalObject().Set(name, value) // a script that makes a variable constant has its way
}

func (r *runner) storeVariables(wanted func(name string) bool) {
	if r.frame == nil || r.inGoja {
		return
	}
	for _, carried := range r.plain.Carried {
		if v := r.frame.Variables[carried.Slot]; v.Kind <= builtin.Date && wanted(carried.Name) {
			r.set(carried.Name, r.m.fromSimple(v))
		}
	}
}

// leaveGoja gives the frame the variables, and reports false if it cannot hold them.
func (r *runner) leaveGoja() bool {
	if !r.inGoja {
		return true
	}
	for _, carried := range r.plain.Carried {
		variable := r.m.Get(carried.Name)
		if variable == nil || r.isGiven(carried.Name) {
			continue
		}
		value, fits := primitive(variable)
		if java, ok := javaOf(variable); ok {
			kind, _ := r.m.asField(variable)
			value, _ = builtin.FromJava(java)
			fits = kind == row.String || kind == row.Date && r.m.java.Library().ClassOf(java).Name == "java.util.Date"
		}
		if !fits {
			return false
		}
		r.frame.Variables[carried.Slot] = value
	}
	r.inGoja = false
	return true
}

// field gives a field of the row in compatibility mode.
func (r *runner) field(column int) *fieldValue {
	if r.fields[column] == nil {
		f, v := &r.in.Fields()[column], r.rows.Columns[column]
		r.fields[column] = &fieldValue{m: r.m, name: f.Name, kind: f.Type, length: f.Length, precision: f.Precision}
		if !r.planner.Rules.IsNull(v, r.current) {
			r.fields[column].value = v.Value(r.current)
		}
	}
	return r.fields[column]
}

// input gives a field of the row as the script has left it.
func (r *runner) input(column int) (row.Value, error) {
	t := r.in.Fields()[column].Type
	if f := r.fields[column]; f != nil && f.changed {
		if !f.value.Valid {
			return row.Value{}, nil
		}
		return r.m.kettle.Get(f.kind, f.value, t)
	} else if r.array != nil && r.array.set[column] != nil {
		return r.convert(r.array.set[column], t)
	}
	return r.rows.Columns[column].Value(r.current), nil
}

// finish runs the end script, which sees the fields of the last row.
func (r *runner) finish() error {
	if r.end == nil || r.rows.Len == 0 {
		return nil
	}
	if !r.inGoja {
		r.enterGoja()
		r.inGoja = false
		r.storeVariables(func(name string) bool { return r.uses.assigned[name] })
	}
	_, err := r.m.Run(r.end)
	return cmp.Or(err, r.flushRows())
}
