// Package java compiles the Java that Kettle gives to Janino into Go closures: an [Expression] over the fields of a
// batch, or a [Program] of class bodies. The classes that such code calls are those of package javalib.
//
// Source is cut into tokens, parsed into a tree, and compiled with Java's static types, so that every overload,
// promotion and cast is settled before a row moves. Type arguments are read and ignored, as Janino does.
package java

import (
	"fmt"

	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// Limits on what a script may do.
const (
	MaxNesting   = 1000 // of expressions, statements and types; each operator of a chain is a level
	MaxCallDepth = 2000
)

// Error is a fault at a line of a script.
type Error struct {
	Source string // the class's name; empty for an expression
	Line   int
	Err    error
}

func (e *Error) Error() string {
	if e.Source == "" {
		return fmt.Sprintf("line %d of the expression: %v", e.Line, e.Err)
	}
	return fmt.Sprintf("line %d of class %s: %v", e.Line, e.Source, e.Err)
}

// Unwrap gives the cause.
func (e *Error) Unwrap() error { return e.Err }

// place is where something stands in a script.
type place struct {
	source string
	line   int
}

func (p place) where() place { return p }

func (p place) wrap(err error) error { return &Error{p.source, p.line, err} }

// fail ends the compilation, by unwinding to the javalib.Try around it.
func (p place) fail(err error) { javalib.Raise(run.Definite(p.wrap(err))) }

func (p place) failf(format string, args ...any) { p.fail(fmt.Errorf(format, args...)) }

func (p place) refuse(what string) { p.fail(run.Unsupportedf("%s is not supported", what)) }
