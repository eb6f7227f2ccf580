package builtin

import (
	"fmt"
	"maps"
	"math"
	"sync"
)

// Function is one of Kettle's functions.
type Function struct {
	// Effect says what the function does beyond giving a result.
	Effect Effect
	// TakesDates says that a JavaScript Date among the arguments is wanted as a [Date], and not as its text.
	TakesDates bool

	least, most int // arguments
	// A null among the first guarded arguments gives ifNull, and an undefined one gives undefined.
	guarded int
	ifNull  Value
	body    body
}

type body = func(c *Context, args []Value) (Value, error)

// Effect is how far a call of a function reaches.
type Effect uint8

// The effects.
const (
	Pure    Effect = iota // it may be called in any order, and more than once
	Ordered               // it logs, sets a variable or reads a file
	Writes                // it changes something outside the run
)

// many stands for any number of arguments.
const many = math.MaxInt

// takes declares a function that looks at nulls itself.
func takes(least, most int, b body) Function { return Function{least: least, most: most, body: b} }

// orNull makes the function give null when one of its first n arguments is null.
func (f Function) orNull(n int) Function { return f.or(n, null()) }

// orNaN makes the function give NaN when one of its first n arguments is null.
func (f Function) orNaN(n int) Function { return f.or(n, Num(math.NaN())) }

func (f Function) or(n int, ifNull Value) Function {
	f.guarded, f.ifNull = n, ifNull
	return f
}

func (f Function) with(effect Effect) Function {
	f.Effect = effect
	return f
}

// Functions gives the functions by name, but for those that need a step's rows or load scripts.
var Functions = sync.OnceValue(func() map[string]*Function {
	all := map[string]Function{}
	for _, family := range []map[string]Function{textFunctions(), numberFunctions(), systemFunctions(), fileFunctions()} {
		maps.Copy(all, family)
	}
	byName := map[string]*Function{}
	for name, f := range all {
		byName[name] = &f
	}
	for name, f := range dateFunctions() {
		f.TakesDates = true
		byName[name] = &f
	}
	return byName
})

// Call calls the function.
func (f *Function) Call(c *Context, args []Value) (Value, error) {
	if len(args) < f.least || len(args) > f.most {
		return Value{}, f.wrongCount(len(args))
	}
	undefined := false
	for i := range min(f.guarded, len(args)) {
		if args[i].Kind == Null {
			return f.ifNull, nil
		}
		undefined = undefined || args[i].Kind == Undefined
	}
	if undefined {
		return Value{}, nil
	}
	return f.body(c, args)
}

func (f *Function) wrongCount(got int) error {
	switch f.most {
	case f.least:
		return fmt.Errorf("it takes %d argument(s), not %d", f.least, got)
	case many:
		return fmt.Errorf("it takes at least %d arguments, not %d", f.least, got)
	default:
		return fmt.Errorf("it takes %d to %d arguments, not %d", f.least, f.most, got)
	}
}

// optional gives the text of an argument that may have been left out.
func (c *Context) optional(args []Value, n int, otherwise string) string {
	if n >= len(args) || args[n].IsNullish() {
		return otherwise
	}
	return c.String(args[n])
}
