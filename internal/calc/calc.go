// Package calc is the table of Calculator's functions. Each compiles to a kernel that works on whole columns.
package calc

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gooseneck/gooseneck/internal/suggest"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Call is one use of a function.
type Call struct {
	Planner  *trans.Planner
	Function string
	// A, B and C name the operands, and Find gives the bound column of each that the function needs.
	A, B, C string
	Find    func(name string) trans.Column
	// Result is the field to compute. Without a type, it gets the function's usual one.
	Result row.Field
	// NeedsFiles makes a file that is missing a fault.
	NeedsFiles bool
}

// term computes a column of a known type.
type term struct {
	typ    row.Type
	kernel trans.Kernel
}

type function struct {
	usualType row.Type
	compile   func(*Call) term
}

var functions = sync.OnceValue(func() map[string]function {
	all := map[string]function{
		"-":          {row.None, func(c *Call) term { return constant(c.Result.Type, row.Value{}) }},
		"CONSTANT":   {row.String, compileConstant},
		"COPY_FIELD": {row.None, func(c *Call) term { return valuesOf(c.operand(c.A)) }},
		"NVL":        {row.None, compileFirstNotNull},
	}
	for _, theme := range []func() map[string]function{numberFunctions, dateFunctions, textFunctions, fileFunctions} {
		maps.Copy(all, theme())
	}
	return all
})

// Compile gives the field and its kernel. Errors are noted in the planner.
func (c Call) Compile() (row.Field, trans.Kernel) {
	f, ok := functions()[strings.ToUpper(strings.TrimSpace(c.Function))]
	if !ok {
		c.failf("there is no function %q%s", c.Function, suggest.Hint(c.Function, slices.Sorted(maps.Keys(functions()))))
		return c.Result, nil
	}
	if c.Result.Type == row.None {
		c.Result.Type = f.usualType
	}
	if c.Result.Type == row.None {
		c.failf("%s needs a value type", c.Function)
		return c.Result, nil
	}
	kernel, name := c.asResult(f.compile(&c)).kernel, c.Result.Name
	return c.Result, func(b row.Batch, bad *row.Faults) *row.Vector {
		known := len(*bad)
		v := kernel(b, bad)
		for n := known; n < len(*bad); n++ {
			if fault := &(*bad)[n]; fault.Field == "" {
				fault.Field = name
			}
		}
		return v
	}
}

func (c *Call) failf(format string, args ...any) {
	c.Planner.Failf("field %q: %w", c.Result.Name, fmt.Errorf(format, args...))
}

func (c *Call) operand(name string) trans.Column {
	if name == "" {
		c.failf("%s lacks an operand", c.Function)
		return trans.Column{Field: row.NewField("", row.Number)}
	}
	return c.Find(name)
}

// as reads an operand as a type, by the operand's own format.
func (c *Call) as(name string, t row.Type) term { return c.convert(c.operand(name), t) }

func (c *Call) convert(column trans.Column, t row.Type) term { return term{t, c.Planner.As(column, t)} }

// asResult converts by the mask and symbols of the result, in which its length plays no part.
func (c *Call) asResult(t term) term {
	if t.typ == c.Result.Type {
		return t
	}
	from := row.NewField(c.Result.Name, t.typ)
	from.Format = c.Result.Format
	return t.then(c.Result.Type, c.Planner.Converter(from, c.Result.Type))
}

func valuesOf(column trans.Column) term {
	return term{column.Type, func(b row.Batch, _ *row.Faults) *row.Vector { return column.In(b) }}
}

func constant(t row.Type, value row.Value) term { return term{t, trans.Repeating(t, value)} }

// then gives the term of a function of t.
func (t term) then(result row.Type, image func(*row.Vector, *row.Faults) *row.Vector) term {
	return term{result, func(b row.Batch, bad *row.Faults) *row.Vector { return image(t.kernel(b, bad), bad) }}
}

// combine gives the term of a function of two.
func combine(result row.Type, x, y term, image func(x, y *row.Vector, bad *row.Faults) *row.Vector) term {
	return term{result, func(b row.Batch, bad *row.Faults) *row.Vector { return image(x.kernel(b, bad), y.kernel(b, bad), bad) }}
}

// compileConstant converts once. A value that does not convert fails only when a row needs it, as in Kettle.
func compileConstant(c *Call) term {
	value := c.asResult(constant(row.String, row.TextOrNull(c.A)))
	if c.Planner.Failed() {
		return value
	}
	var bad row.Faults
	one := value.kernel(row.Batch{Len: 1}, &bad)
	if len(bad) > 0 {
		c.Planner.Warn(fmt.Errorf("field %q: %w", c.Result.Name, bad[0].Err))
		return value
	}
	return constant(value.typ, one.Value(0))
}

// compileFirstNotNull reads B only in the rows that need it.
func compileFirstNotNull(c *Call) term {
	a := c.operand(c.A)
	first, second := c.convert(a, a.Type), c.as(c.B, a.Type)
	return term{a.Type, func(b row.Batch, bad *row.Faults) *row.Vector {
		x := first.kernel(b, bad)
		if x.Nulls() == nil {
			return x
		}
		var faults row.Faults
		y := second.kernel(b, &faults)
		*bad = append(*bad, slices.DeleteFunc(faults, func(f row.Fault) bool { return !x.IsNull(f.Row) })...)
		either := row.NewBuilder(a.Type, b.Len)
		for i, null := range x.Nulls() {
			if null {
				either.Append(y.Value(i))
			} else {
				either.Append(x.Value(i))
			}
		}
		return either.Vector()
	}}
}
