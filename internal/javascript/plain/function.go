package plain

import (
	"slices"

	"github.com/dop251/goja/ast"
)

// routine is a function that the script declares. It cannot call itself, so its variables have fixed slots.
type routine struct {
	literal    *ast.FunctionLiteral
	slots      map[string]int
	parameters []int
	body       statement // nil until it has been compiled
}

// declare takes the functions out of the top of a script, if it may. They are otherwise refused.
func (c *compiler) declare(nodes []ast.Statement, allowed bool) []ast.Statement {
	return slices.DeleteFunc(slices.Clone(nodes), func(node ast.Statement) bool {
		declaration, ok := node.(*ast.FunctionDeclaration)
		if ok && allowed {
			c.routines[declaration.Function.Name.Name.String()] = &routine{literal: declaration.Function}
		}
		return ok && allowed
	})
}

func (c *compiler) local(r *routine, binding *ast.Binding) int {
	name, ok := binding.Target.(*ast.Identifier)
	if !ok || name.Name == "arguments" {
		c.refuse("an unusual variable")
		return 0
	}
	if _, known := r.slots[name.Name.String()]; !known {
		r.slots[name.Name.String()] = c.newSlot(value{})
	}
	return r.slots[name.Name.String()]
}

func (c *compiler) compileRoutine(r *routine) {
	literal := r.literal
	if r.slots != nil || literal.Async || literal.Generator || literal.ParameterList.Rest != nil ||
		slices.ContainsFunc(literal.ParameterList.List, func(b *ast.Binding) bool { return b.Initializer != nil }) {
		c.refuse("a recursive or unusual function")
		return
	}
	r.slots = map[string]int{}
	for _, parameter := range literal.ParameterList.List {
		r.parameters = append(r.parameters, c.local(r, parameter))
	}
	for _, declaration := range literal.DeclarationList {
		for _, binding := range declaration.List {
			c.local(r, binding)
		}
	}
	outer := c.locals
	c.locals = r.slots
	r.body = c.block(literal.Body.List)
	c.locals = outer
}

func (c *compiler) callRoutine(r *routine, args []ast.Expression) evaluator {
	if r.body == nil && c.err == nil {
		c.compileRoutine(r)
	}
	var locals []int
	for _, slot := range r.slots {
		locals = append(locals, slot)
	}
	return c.applyTo(func(f *Frame, args []value) value {
		for _, slot := range locals {
			f.Variables[slot] = value{}
		}
		for n, slot := range r.parameters {
			f.Variables[slot] = argument(args, n)
		}
		if f.countRound(); r.body(f) == leaveFunction {
			return f.returned
		}
		return value{}
	}, operands(c.object, args...))
}
