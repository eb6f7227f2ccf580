package java

import (
	"errors"

	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/pkg/row"
)

type (
	value = javalib.Value
	class = javalib.Class
)

// Machine is the state of compiled code as it runs, in one goroutine at a time.
type Machine struct {
	frame
	env     *javalib.Env
	host    value // the object that the main class extends
	statics []value
	result  value  // of the latest return
	at      *place // of the statement being run
	ticks   uint

	columns []*row.Vector // what an expression's fields are read from
	row     int
}

// frame is the part of a machine that each call has its own of.
type frame struct {
	locals []value // variables, and the arguments of calls as they are gathered
	free   []value // room for the locals of deeper calls
	depth  int
}

// tick notices a cancellation now and then. Every loop and call passes here.
func (m *Machine) tick() {
	if m.ticks++; m.ticks%1024 == 0 {
		m.env.CheckStop()
	}
}

// routine is the code of a method.
type routine struct {
	slots int
	body  statement
}

// invoke runs a routine, whose first locals are its arguments.
func (m *Machine) invoke(r *routine, args []value) value {
	caller, at := m.frame, m.at
	if m.tick(); m.depth == MaxCallDepth {
		javalib.Throw("StackOverflowError", "calls are nested more than %d deep", MaxCallDepth)
	}
	if len(m.free) < r.slots {
		m.free = make([]value, r.slots+256)
		caller.free = m.free
	}
	m.frame = frame{m.free[:r.slots], m.free[r.slots:], m.depth + 1}
	copy(m.locals, args)
	r.body(m)
	m.frame, m.at = caller, at
	return m.result
}

// try runs code, and gives the exception that it threw. Any other error goes on its way.
func (m *Machine) try(code func()) *javalib.Exception {
	saved := m.frame
	err := javalib.Try(code)
	if err == nil {
		return nil
	}
	m.frame = saved
	thrown, ok := errors.AsType[*javalib.Exception](err)
	if !ok {
		javalib.Raise(err)
	}
	return thrown
}

// instance is an object of a class that a script declares.
type instance struct {
	class   *scriptClass
	fields  []value
	machine *Machine
}

func (o *instance) JavaClass() string { return o.class.class.Name }

func (o *instance) String() string {
	if m, _ := javalib.Resolve(o.class.methods["toString"], nil); m != nil {
		return o.machine.invoke(o.class.routines[m], []value{javalib.Ref(o)}).String()
	}
	return o.JavaClass()
}
