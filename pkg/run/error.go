package run

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/gooseneck/gooseneck/internal/settings"
)

// Place is a spot in a job or transformation.
type Place struct {
	File string
	Line int    // 0 for the file as a whole
	Kind string // "step", "entry" or empty
	Name string
	Type string // the step's or entry's type, as the XML has it
}

// Error is a fault at a place, such as
//
//	load.ktr:212: step "Read orders": the cause
type Error struct {
	Place
	Err error
}

// Wrap gives err as an error at p, or at the very line of a bad setting.
func (p Place) Wrap(err error) *Error {
	_, inOtherFile := errors.AsType[*Error](err)
	if at, ok := errors.AsType[*settings.Error](err); ok && !inOtherFile && at.Line > 0 {
		p.Line = at.Line
	}
	return &Error{p, err}
}

func (e *Error) Error() string {
	where := e.File
	if e.Line > 0 {
		where += ":" + strconv.Itoa(e.Line)
	}
	if e.Kind != "" {
		where += ": " + e.Kind + ` "` + e.Name + `"`
	}
	return where + ": " + e.Err.Error()
}

func (e *Error) Unwrap() error { return e.Err }

// Unsupportedf gives the error for a type or setting that Gooseneck lacks. It matches errors.ErrUnsupported.
func Unsupportedf(format string, args ...any) error {
	return settings.Unsupported(fmt.Sprintf(format, args...))
}

type definite struct{ error }

func (d definite) Unwrap() error { return d.error }

// Definite marks an error that no variable, input or machine could cure, such as a script that does not compile.
func Definite(err error) error {
	if err == nil {
		return nil
	}
	return definite{err}
}

// IsDefinite reports whether err is marked by [Definite] or is a refusal of something unsupported.
func IsDefinite(err error) bool {
	_, marked := errors.AsType[definite](err)
	return marked || errors.Is(err, errors.ErrUnsupported)
}
