package formula

import (
	"slices"
	"sync/atomic"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// kind is the type of an expression. One that chooses between branches has the kinds of all of them.
type kind uint8

const (
	integer kind = 1 << iota
	double
	decimal
	logical
	instant
	text
	array // held as text: see appendItems

	nothing kind = 0 // of what never has a value
	numeric      = integer | double | decimal
)

func (k kind) within(set kind) bool { return k&^set == 0 }

func (k kind) fieldType() row.Type {
	switch {
	case k == integer:
		return row.Integer
	case k == double:
		return row.Number
	case k == logical:
		return row.Boolean
	case k == instant:
		return row.Date
	case k != nothing && k.within(numeric):
		return row.BigNumber
	default:
		return row.String
	}
}

func kindOf(t row.Type) kind {
	for _, k := range []kind{integer, double, decimal, logical, instant} {
		if k.fieldType() == t {
			return k
		}
	}
	return text
}

// frame is the rows to evaluate, with only the columns that the formula names.
type frame struct {
	row.Batch
	way way
}

// way is the quickest arithmetic that is still to be tried. All give the same results.
type way uint8

const (
	byFractions way = iota
	byEstimates
	byDecimals
)

// values is the result of an expression for each row. A null with no cause is "not available".
type values struct {
	*row.Vector
	causes []error // nil when no row has one
}

func (v *values) cause(i int) error {
	if v.causes == nil {
		return nil
	}
	return v.causes[i]
}

func (v *values) blame(i int, cause error, rows int) {
	if v.causes == nil && cause != nil {
		v.causes = make([]error, rows)
	}
	if v.causes != nil {
		v.causes[i] = cause
	}
}

// expr is a compiled part of a formula. It never changes once another is built on it.
type expr struct {
	kind kind
	// eval may be called only where there is one kind: see [expr.as].
	eval func(frame) values
	// quick is the same as fractions, or nil for an expression that has no arithmetic of its own.
	quick func(frame) *fractions
	// near is the same as estimates, or nil.
	near func(frame) []estimate
	cost int

	selector *expr   // of a choice: the number of each row's branch
	branches []*expr // of a choice
	items    []*expr // of an array that is written out

	written      *expr // the text of a value, where that is not the usual one of its kind
	exactDouble  *expr // the same values as Numbers, where they were computed as such
	millis       *expr // of a number of days that comes from a date: the same as whole milliseconds, which need no division
	original     *expr // the values of a field, where formulas have no kind for them
	originalType row.Type

	isConstant, isField bool
	absent              bool // it stands for an argument that was left out
	divides             bool // its last digits may be those of a rounded quotient
	isWhole             bool // it is a decimal that has no point
	isSerial            bool // it is a date, as a number of days
	isClock             bool // it is a time of day, whose date does not count
}

// derive makes an expression that depends only on others. If those are constant, it is evaluated now.
func derive(k kind, eval func(frame) values, from ...*expr) *expr {
	e := &expr{kind: k, eval: eval, cost: 1, isConstant: true}
	for _, operand := range from {
		e.cost = min(e.cost+operand.cost, 2*maxCost)
		e.isConstant = e.isConstant && operand.isConstant
		e.divides = e.divides || operand.divides && k.within(numeric)
	}
	if e.isConstant {
		one := e.first()
		e.cost, e.eval = 1, repeating(func(rows int) values {
			v := values{Vector: row.Repeat(one.Type(), one.Value(0), rows)}
			if one.causes != nil {
				v.causes = slices.Repeat(one.causes, rows)
			}
			return v
		}, func(v values, rows int) values {
			return values{v.Slice(0, rows), v.causes[:min(rows, len(v.causes))]}
		})
	}
	return e
}

// first evaluates a constant.
func (e *expr) first() values { return e.eval(frame{row.Batch{Len: 1}, byDecimals}) }

// repeating keeps the longest column of a constant that was needed so far, so that a batch need only cut it.
func repeating[T any](build func(rows int) T, cut func(column T, rows int) T) func(frame) T {
	type built struct {
		column T
		rows   int
	}
	var longest atomic.Pointer[built]
	return func(f frame) T {
		b := longest.Load()
		if b == nil || b.rows < f.Len {
			b = &built{build(f.Len), f.Len}
			longest.Store(b)
		}
		return cut(b.column, f.Len)
	}
}

func constant(k kind, value row.Value) *expr {
	return derive(k, func(f frame) values { return values{Vector: row.Repeat(k.fieldType(), value, f.Len)} })
}

func whole(n int64) *expr { return constant(integer, row.Int(n)) }
func truth(b bool) *expr  { return constant(logical, row.Bool(b)) }
func notAvailable() *expr { return constant(nothing, row.Value{}) }

// choice gives each row the branch that selector, an integer or a logical value, numbers.
func choice(selector *expr, branches ...*expr) *expr {
	if selector.isConstant && !selector.first().IsNull(0) {
		return branches[selector.first().Ints()[0]]
	}
	var k kind
	for _, branch := range branches {
		k |= branch.kind
	}
	e := derive(k, func(f frame) values { return choose(f, selector.eval(f), branches) },
		append([]*expr{{}, selector}, branches...)...) // the empty operand keeps it from being taken for a constant
	e.selector, e.branches = selector, branches
	return e
}

// choose evaluates each branch for the rows that take it.
func choose(f frame, picks values, branches []*expr) values {
	var out values
	takers, refs := make([][]int32, len(branches)), make([]row.Ref, f.Len)
	for i, pick := range picks.Ints() {
		if picks.IsNull(i) {
			refs[i].Batch = -1
			out.blame(i, picks.cause(i), f.Len)
			continue
		}
		if takers[pick] == nil {
			takers[pick] = make([]int32, 0, 2*f.Len/len(branches))
		}
		takers[pick] = append(takers[pick], int32(i))
	}
	var batches []row.Batch
	for n, rows := range takers {
		if len(rows) == f.Len {
			return branches[n].eval(f)
		} else if len(rows) == 0 && n > 0 { // the first gives the type when no row takes any
			continue
		}
		part := frame{row.Batch{Len: len(rows)}, f.way}
		if !branches[n].isConstant {
			part.Batch = f.Take(rows)
		}
		v := branches[n].eval(part)
		for at, i := range rows {
			refs[i] = row.Ref{Batch: int32(len(batches)), Row: int32(at)}
		}
		for at, cause := range v.causes {
			out.blame(int(rows[at]), cause, f.Len)
		}
		batches = append(batches, row.Batch{Columns: []*row.Vector{v.Vector}, Len: len(rows)})
	}
	out.Vector = row.Gather(batches, refs).Columns[0]
	return out
}

// eachBranch applies change to each value that a row can end up with. None of those is a choice.
func (e *expr) eachBranch(change func(*expr) *expr) *expr {
	if e.branches == nil {
		return change(e)
	}
	branches := make([]*expr, len(e.branches))
	for n, branch := range e.branches {
		branches[n] = branch.eachBranch(change)
	}
	return choice(e.selector, branches...)
}

// state is how the evaluation of a row went.
type state uint8

const (
	sound state = iota
	unavailable
	failed
)

// inState tells whether each row of e is in one of the states. It has no errors of its own.
func inState(e *expr, states ...state) *expr {
	var answers [3]int64
	for _, s := range states {
		answers[s] = 1
	}
	if e.branches != nil {
		e = e.eachBranch(func(branch *expr) *expr {
			return givesInt(logical, takes(branch.kind), func(*arguments) (int64, error) { return 1, nil }).of(branch)
		})
	}
	return derive(logical, func(f frame) values {
		v, out := e.eval(f), make([]int64, f.Len)
		for i := range out {
			switch {
			case !v.IsNull(i):
				out[i] = answers[sound]
			case v.cause(i) == nil:
				out[i] = answers[unavailable]
			default:
				out[i] = answers[failed]
			}
		}
		return values{Vector: row.Ints(row.Boolean, out, nil)}
	}, e)
}
