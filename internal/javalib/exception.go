package javalib

import (
	"errors"
	"fmt"
)

// Exception is a Java exception, and an [Object].
type Exception struct {
	Class   string // as [Library.Must] takes it
	Message string
	Cause   error
}

// JavaClass implements [Object].
func (x *Exception) JavaClass() string { return x.Class }

// Error gives the text of Java's toString.
func (x *Exception) Error() string {
	name := Standard().Must(x.Class).Name
	if x.Message == "" {
		return name
	}
	return name + ": " + x.Message
}

func (x *Exception) String() string { return x.Error() }

// Unwrap gives the cause.
func (x *Exception) Unwrap() error { return x.Cause }

type thrown struct{ error }

// Throw raises an exception of a class, which [Try] catches.
func Throw(class, format string, args ...any) {
	Raise(&Exception{Class: class, Message: fmt.Sprintf(format, args...)})
}

// Raise unwinds to [Try] with err, unless that is nil. A script can catch only an *[Exception]; any other error, such
// as a cancellation or something unsupported, is to end it.
func Raise(err error) {
	if err != nil {
		panic(thrown{err})
	}
}

// Try runs code that may throw, and gives what it threw.
func Try(code func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			t, ok := cause.(thrown)
			if !ok {
				panic(cause)
			}
			err = t.error
		}
	}()
	code()
	return nil
}

// throwAs raises a Go error, unless it is nil, as an exception of a class.
func throwAs(class string, err error) {
	if err != nil && !errors.Is(err, errors.ErrUnsupported) {
		err = &Exception{Class: class, Message: err.Error()}
	}
	Raise(err)
}

// must gives a result, or raises its error, which no script can catch.
func must[T any](result T, err error) T {
	Raise(err)
	return result
}

func exceptionClasses() []Definition {
	classes := []Definition{{"java.lang.Throwable", "", throwableMembers}}
	for _, c := range [][2]string{
		{"java.lang.Exception", "Throwable"}, {"java.lang.Error", "Throwable"},
		{"java.lang.OutOfMemoryError", "Error"}, {"java.lang.StackOverflowError", "Error"},
		{"java.lang.AssertionError", "Error"},
		{"java.lang.RuntimeException", "Exception"}, {"java.lang.InterruptedException", "Exception"},
		{"java.lang.ClassNotFoundException", "Exception"},
		{"java.lang.ArithmeticException", "RuntimeException"}, {"java.lang.ClassCastException", "RuntimeException"},
		{"java.lang.NullPointerException", "RuntimeException"}, {"java.lang.IllegalStateException", "RuntimeException"},
		{"java.lang.SecurityException", "RuntimeException"},
		{"java.lang.NegativeArraySizeException", "RuntimeException"},
		{"java.lang.UnsupportedOperationException", "RuntimeException"},
		{"java.lang.IllegalArgumentException", "RuntimeException"},
		{"java.lang.NumberFormatException", "IllegalArgumentException"},
		{"java.util.IllegalFormatException", "IllegalArgumentException"},
		{"java.util.regex.PatternSyntaxException", "IllegalArgumentException"},
		{"java.lang.IndexOutOfBoundsException", "RuntimeException"},
		{"java.lang.ArrayIndexOutOfBoundsException", "IndexOutOfBoundsException"},
		{"java.lang.StringIndexOutOfBoundsException", "IndexOutOfBoundsException"},
		{"java.util.NoSuchElementException", "RuntimeException"},
		{"java.util.ConcurrentModificationException", "RuntimeException"},
		{"java.io.IOException", "Exception"}, {"java.io.FileNotFoundException", "IOException"},
		{"java.io.UnsupportedEncodingException", "IOException"},
		{"java.text.ParseException", "Exception"}, {"java.sql.SQLException", "Exception"},
		{"java.security.NoSuchAlgorithmException", "Exception"}, {"java.security.InvalidKeyException", "Exception"},
		{jsonParseException, "Exception"},
		{"org.pentaho.di.core.exception.KettleException", "Exception"},
		{"org.pentaho.di.core.exception.KettleStepException", "KettleException"},
		{"org.pentaho.di.core.exception.KettleValueException", "KettleException"},
		{"org.pentaho.di.core.exception.KettleFileException", "KettleException"},
		{"org.pentaho.di.core.exception.KettleDatabaseException", "KettleException"},
	} {
		construct := func(a Args) Value { return newException(c[0], a.Values) }
		classes = append(classes, Definition{c[0], c[1], func() []Member {
			return []Member{{"new(String?, Throwable|int?)", construct}, {"new(Throwable)", construct}}
		}})
	}
	return classes
}

func newException(class string, args []Value) Value {
	x := &Exception{Class: class}
	for n, arg := range args {
		if n == 0 && !arg.IsNull() {
			x.Message = arg.String()
		}
		if cause, ok := arg.ref.(*Exception); ok {
			x.Cause = cause
		}
	}
	return Ref(x)
}

func throwableMembers() []Member {
	self := func(a Args) *Exception { return To[*Exception](a.Values[0]) }
	return []Member{
		{"String getMessage/getLocalizedMessage()", func(a Args) Value { return TextIf(self(a).Message, self(a).Message != "") }},
		{"Throwable getCause()", func(a Args) Value {
			cause, _ := errors.AsType[*Exception](self(a).Cause)
			return Ref(cause)
		}},
		{"void printStackTrace(PrintStream?)", func(a Args) Value { return a.print(self(a).Error() + "\n") }},
	}
}
