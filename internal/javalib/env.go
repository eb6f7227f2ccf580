package javalib

import (
	"context"
	"errors"
	"strings"
	"unicode/utf16"
	"unsafe"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/compiled"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// Env is what one running script calls the library with, from one goroutine at a time.
type Env struct {
	// Context stops sleeps and loops. Nil never does.
	Context context.Context
	// Run gives the files, the system properties and the log that System.out goes to.
	Run *run.Call
	// Classes is the script's library; nil is [Standard].
	Classes *Library
	// Host is the step that runs the code, for the classes that it adds to the library.
	Host any
	// Transient says that the code keeps few objects, if any, from row to row.
	Transient bool

	text     []byte // strings are cut from its spare capacity, so that most need no allocation
	lastText string
	lastWide []uint16
	line     []byte // what System.out holds of an unfinished line
	open     []*stream
	spare    []byte   // for String.format
	parts    []string // of the last split
	local    *calendar.Calendar
	dates    []Date // see cut
	decimals []apd.Decimal
	compiled compiled.Cache
}

// Library gives the script's classes.
func (e *Env) Library() *Library {
	if e.Classes == nil {
		e.Classes = Standard()
	}
	return e.Classes
}

// Close ends a script. It closes the files that it left open, keeping what it wrote unless it failed.
func (e *Env) Close(failed bool) error {
	if len(e.line) > 0 {
		e.print("\n")
	}
	var err error
	for _, s := range e.open {
		err = errors.Join(err, s.finish(!failed))
	}
	e.open = nil
	return err
}

// CheckStop raises the cancellation of the run, if there is one.
func (e *Env) CheckStop() { Raise(e.context().Err()) }

func (e *Env) context() context.Context {
	if e.Context == nil {
		return context.Background()
	}
	return e.Context
}

func (e *Env) print(s string) Value {
	for line := range strings.Lines(s) {
		e.line = append(e.line, line...)
		if strings.HasSuffix(line, "\n") || len(e.line) > textChunk {
			e.Run.Log.Basicf("%s", strings.TrimRight(string(e.line), "\r\n"))
			e.line = e.line[:0]
		}
	}
	return Value{}
}

const textChunk = 16 << 10

// Buffer gives an empty buffer. Append to it, with no other call of the library between, and pass it to [Env.Freeze].
func (e *Env) Buffer() []byte {
	if cap(e.text) < textChunk/32 {
		e.text = make([]byte, 0, textChunk)
	}
	return e.text
}

// Freeze gives the String that was appended to [Env.Buffer].
func (e *Env) Freeze(buffer []byte) Value {
	if unsafe.SliceData(buffer) == unsafe.SliceData(e.text) {
		e.text = buffer[len(buffer):]
	} else if checkLength(len(buffer)) < textChunk/4 {
		e.text = nil
	}
	return Text(row.Freeze(buffer))
}

// cut gives a new object. Where few are kept, that is a part of a block, which is made when the last is used up.
func cut[T any](e *Env, block *[]T) *T {
	if !e.Transient {
		return new(T)
	} else if len(*block) == 0 {
		*block = make([]T, 64)
	}
	object := &(*block)[0]
	*block = (*block)[1:]
	return object
}

// calendar gives that of the machine's time zone.
func (e *Env) calendar() *calendar.Calendar {
	if e.local == nil {
		e.local = calendar.In(nil)
	}
	return e.local
}

// wide gives the UTF-16 of a text, or nil if it is ASCII. It remembers the last, for loops over one text's chars.
func (e *Env) wide(s string) []uint16 {
	if len(s) == len(e.lastText) && unsafe.StringData(s) == unsafe.StringData(e.lastText) {
		return e.lastWide
	}
	e.lastText, e.lastWide = s, nil
	if row.Length(s) != len(s) {
		e.lastWide = utf16.Encode([]rune(s))
	}
	return e.lastWide
}

// Args are the receiver, if there is one, and the arguments of a call. The slice lasts only for the call.
type Args struct {
	*Env
	Values []Value
}

// Has reports whether an optional argument was given.
func (a Args) Has(n int) bool { return n < len(a.Values) }

// Text reads a String or another CharSequence, and throws if it is null.
func (a Args) Text(n int) string {
	if start, ok := a.Values[n].ref.(textStart); ok {
		return unsafe.String(start, a.Values[n].bits)
	}
	return NotNull(a.Values[n]).String()
}

// TextOr reads an optional text.
func (a Args) TextOr(n int, otherwise string) string {
	if a.Has(n) && !a.Values[n].IsNull() {
		return a.Text(n)
	}
	return otherwise
}

// Int reads an int.
func (a Args) Int(n int) int { return int(a.Values[n].bits) }

// IntOr reads an optional int.
func (a Args) IntOr(n, otherwise int) int {
	if a.Has(n) {
		return a.Int(n)
	}
	return otherwise
}

// Long reads a long.
func (a Args) Long(n int) int64 { return a.Values[n].bits }

// Double reads a double.
func (a Args) Double(n int) float64 { return a.Values[n].Double() }

// Bool reads a boolean, which is false if it was left out.
func (a Args) Bool(n int) bool { return a.Has(n) && a.Values[n].Bool() }

// Array reads an array.
func (a Args) Array(n int) *Array { return To[*Array](a.Values[n]) }

// Bytes reads a byte[].
func (a Args) Bytes(n int) []byte { return a.Array(n).Bytes }

// From gives the arguments from n on.
func (a Args) From(n int) Args { return Args{a.Env, a.Values[n:]} }

// Void makes the function of a member that has no result.
func Void(do func(a Args)) func(Args) Value {
	return func(a Args) Value {
		do(a)
		return Value{}
	}
}

// Constant makes the function of a member that always gives v.
func Constant(v Value) func(Args) Value { return func(Args) Value { return v } }

// First is the function of a member that gives its receiver, or its first argument.
func First(a Args) Value { return a.Values[0] }
