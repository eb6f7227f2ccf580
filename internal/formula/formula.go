// Package formula evaluates OpenFormula, as Kettle's Formula step does, a column at a time.
//
// A formula is compiled to a tree of typed expressions. A row's error is one of its values, which each operator hands
// on, so that IF reports only those of the branch that the row takes. A null is the error "not available", which alone
// fails no row.
//
// Arithmetic is defined on decimals (decimal.go). Where the result is compared, or becomes an Integer or a Number, it
// is first tried on fractions of 64-bit integers (fraction.go), and a Number then on floating point with a bound
// on its error (estimate.go). Only the rows that one way cannot settle are done again in the next.
//
// Each theme of functions has a file with a table, to which a new function adds a row.
package formula

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gooseneck/gooseneck/internal/suggest"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// maxCost limits the operations on one row, which a short formula can multiply by nesting.
const maxCost = 1_000_000

// tooCostly stands for an expression that is not worth building, since the compiler would refuse it.
func tooCostly() *expr {
	e := truth(false)
	e.cost, e.isConstant = 2*maxCost, false
	return e
}

// Scope is what a formula is compiled against.
type Scope struct {
	Rules *row.Rules
	// Names lists the fields, for a formula that chooses one as it runs.
	Names []string
	// Find gives the bound column of a field. One of no type is null in every row.
	Find func(name string) trans.Column
}

// Compile gives the kernel that computes a formula as a field. A field with no type gets that of the formula.
func Compile(source string, scope Scope, result *row.Field) (trans.Kernel, error) {
	return compile(source, scope, result, byFractions)
}

func compile(source string, scope Scope, result *row.Field, first way) (trans.Kernel, error) {
	tree, err := parse(source)
	if err != nil {
		return nil, run.Definite(err)
	}
	c := &compiler{Scope: scope, source: source}
	e := c.compile(tree)
	if c.err != nil {
		return nil, run.Definite(c.err)
	}
	if result.Type == row.None {
		result.Type = e.kind.fieldType()
	}
	e, name := c.result(e, result.Type), result.Name
	return func(b row.Batch, bad *row.Faults) *row.Vector {
		values := e.eval(frame{c.inputs.In(b), first})
		for i, cause := range values.causes {
			if cause != nil {
				bad.Add(i, name, cause)
			}
		}
		return values.Vector
	}, c.err
}

// function is a row of the table of functions.
type function struct {
	least, most int // arguments
	build       func(c *compiler, args []*expr) *expr
}

const unlimited = MaxLength

var functions = sync.OnceValue(func() map[string]function {
	all := operators()
	for _, theme := range []map[string]function{
		logicFunctions(), informationFunctions(), mathFunctions(), textFunctions(), formatFunctions(), dateFunctions(),
		arrayFunctions(),
	} {
		maps.Copy(all, theme)
	}
	return all
})

type compiler struct {
	Scope
	source string
	inputs trans.Columns
	err    error
}

func (c *compiler) fail(s *syntax, err error) *expr {
	if c.err == nil {
		c.err = errorAt(c.source, s.at, err)
	}
	return notAvailable()
}

func (c *compiler) compile(s *syntax) *expr {
	args := make([]*expr, len(s.arguments))
	for n, argument := range s.arguments {
		args[n] = c.compile(argument)
	}
	if c.err != nil {
		return notAvailable()
	}
	switch s.form {
	case numberForm:
		e, err := numberLiteral(s.text)
		if err != nil {
			return c.fail(s, err)
		}
		return e
	case textForm:
		return constant(text, row.Text(s.text))
	case fieldForm:
		return c.field(s.text)
	case arrayForm:
		return listOf(args)
	case absentForm:
		e := notAvailable()
		e.absent = true
		return e
	default:
		return c.call(s, args)
	}
}

func (c *compiler) call(s *syntax, args []*expr) *expr {
	name := strings.ToUpper(s.text)
	f, known := functions()[name]
	switch {
	case !known:
		return c.fail(s, fmt.Errorf("there is no function %s%s", s.text, suggest.Hint(name, slices.Sorted(maps.Keys(functions())))))
	case len(args) < f.least:
		return c.fail(s, fmt.Errorf("%s has too few arguments: it needs %d", name, f.least))
	case len(args) > f.most:
		return c.fail(s, fmt.Errorf("%s has too many arguments: it takes %d", name, f.most))
	}
	e := f.build(c, args)
	if e.cost > maxCost {
		return c.fail(s, errors.New("it takes too many operations for each row: split it into several formulas"))
	}
	return e
}

func (c *compiler) field(name string) *expr {
	column := c.Find(name)
	if column.Type == row.None {
		return notAvailable()
	}
	n := slices.IndexFunc(c.inputs, func(input trans.Column) bool { return input.Index == column.Index })
	if n < 0 {
		n, c.inputs = len(c.inputs), append(c.inputs, column)
	}
	e := &expr{kind: kindOf(column.Type), cost: 1, isField: true, eval: func(f frame) values {
		return values{Vector: f.Columns[n].ValuesOnly()}
	}}
	switch column.Type {
	case row.Boolean:
		e.written = words(e, "true", "false")
	case row.Date:
		e.written = javaDate(e)
	case row.Timestamp:
		stamp := e
		e = c.converted(stamp, column.Field, row.Date)
		e.written, e.original = c.converted(stamp, column.Field, row.String), stamp
	case row.Binary, row.Inet, row.Serializable:
		raw := e
		e = c.converted(raw, column.Field, row.String)
		e.original = raw
	}
	e.isField, e.originalType = true, column.Type
	return e
}

// converted changes the type of values by Kettle's rules, not by those of formulas.
func (c *compiler) converted(e *expr, from row.Field, to row.Type) *expr {
	convert, err := c.Rules.Converter(from, to)
	if err != nil {
		c.err = errors.Join(c.err, err)
		return notAvailable()
	}
	return derive(kindOf(to), func(f frame) values {
		var bad row.Faults
		in := e.eval(f)
		out := values{convert(in.Vector, &bad), slices.Clone(in.causes)}
		for _, fault := range bad {
			out.blame(fault.Row, fault.Err, f.Len)
		}
		return out
	}, e)
}

// result gives the values as the type of the step's field.
func (c *compiler) result(whole *expr, to row.Type) *expr {
	if whole.kind == logical && to != row.Boolean {
		err := fmt.Errorf("the formula gives a Boolean, and the field's type is %s", to)
		whole = givesInt(integer, takes(logical), func(*arguments) (int64, error) { return 0, err }).of(whole)
	}
	return whole.eachBranch(func(e *expr) *expr {
		switch {
		case e.original != nil && e.originalType == to:
			return e.original
		case e.kind == nothing:
			e = e.as(text)
		case e.isSerial && to.IsTime():
			e = e.as(instant)
		case e.kind.within(numeric) && to == row.Number:
			return e.as(double)
		case e.kind.within(numeric) && to == row.Integer:
			return e.as(integer)
		case e.kind.within(numeric):
			e = tuned(e.as(decimal))
		case e.kind == logical && to == row.String:
			return words(e, "true", "false")
		case e.kind == array, e.originalType == row.Timestamp && to == row.String:
			e = e.as(text)
		}
		if from := e.kind.fieldType(); from != to {
			return c.converted(e, row.NewField("", from), to)
		}
		return e
	})
}
