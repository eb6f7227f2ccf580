package javalib

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/files"
)

// stream is any stream, reader or writer. One that wraps another passes its bytes through.
type stream struct {
	class   string
	inner   *stream
	charset string
	console bool // it is System.out

	reader *bufio.Reader
	input  *files.Input
	output *files.Output
	memory *bytes.Buffer
	closed bool
}

func (s *stream) JavaClass() string { return s.class }

func (s *stream) String() string {
	if s.memory == nil {
		return s.class
	}
	return decode(s.memory.Bytes(), "").Text()
}

func (s *stream) write(e *Env, data []byte) {
	switch {
	case s.closed:
		Throw("IOException", "Stream closed")
	case s.inner != nil:
		s.inner.write(e, data)
	case s.console:
		e.print(string(data))
	case s.memory != nil:
		s.memory.Write(data)
		checkLength(s.memory.Len())
	default:
		_, err := s.output.Write(data)
		throwAs("IOException", err)
	}
}

func (s *stream) finish(keep bool) error {
	switch {
	case s.inner != nil:
		return s.inner.finish(keep)
	case s.closed || s.input == nil && s.output == nil:
		return nil
	}
	s.closed = true
	if s.input != nil {
		return s.input.Close()
	}
	defer s.output.Discard()
	if keep {
		return s.output.Commit()
	}
	return nil
}

func (e *Env) opened(s *stream, err error) Value {
	throwAs("FileNotFoundException", err)
	e.open = append(slices.DeleteFunc(e.open, func(s *stream) bool { return s.closed }), s)
	return Ref(s)
}

func (a Args) stream(n int) *stream { return To[*stream](a.Values[n]) }

func closeableMembers() []Member {
	return []Member{{"void close()", Void(func(a Args) { throwAs("IOException", a.stream(0).finish(true)) })}}
}

// opener gives the constructor by which a class of java.io opens a file or memory, or wraps another stream.
func opener(class string) func(Args) Value {
	writes := strings.HasSuffix(class, "Writer") || strings.HasSuffix(class, "OutputStream") || class == "PrintStream"
	return func(a Args) Value {
		s := &stream{class: class}
		if a.Has(1) && !a.Values[1].Kind().IsNumeric() && a.Values[1].Kind() != KindBoolean {
			s.charset = lookUpCharset(a.Text(1)).String()
		}
		if !a.Has(0) {
			s.memory = new(bytes.Buffer)
			return Ref(s)
		}
		var err error
		switch inner, wraps := a.Values[0].ref.(*stream); {
		case wraps && writes:
			s.inner, s.charset = inner, s.charset+inner.charset
		case wraps && s.charset == "":
			s.inner, s.reader = inner, inner.reader
		case wraps:
			s.inner, s.reader = inner, bufio.NewReader(lookUpCharset(s.charset).Reader(inner.reader))
		case class == "ByteArrayInputStream" || class == "StringReader":
			s.reader = bufio.NewReader(bytes.NewReader(a.data(0)))
		case writes:
			s.output, err = a.path(0).Create(files.WriteOptions{Append: s.charset == "" && a.Bool(1)})
			return a.opened(s, err)
		default:
			s.input, err = a.path(0).Open()
			s.reader = bufio.NewReader(s.input)
			return a.opened(s, err)
		}
		return Ref(s)
	}
}

func streamConstructors(class string, signatures ...string) func() []Member {
	return func() (members []Member) {
		for _, signature := range signatures {
			members = append(members, Member{signature, opener(class)})
		}
		return members
	}
}

// ended reports the end of a stream, and throws for any other error.
func ended(err error) bool {
	if !errors.Is(err, io.EOF) {
		throwAs("IOException", err)
	}
	return err != nil
}

func inputStreamMembers() []Member {
	return []Member{
		{"int read()", func(a Args) Value {
			if b, err := a.stream(0).reader.ReadByte(); !ended(err) {
				return Int(int(b))
			}
			return Int(-1)
		}},
		{"int read(byte[], int?, int?)", func(a Args) Value {
			n, err := io.ReadFull(a.stream(0).reader, a.byteRange(1))
			if n == 0 && ended(err) {
				return Int(-1)
			}
			return Int(n)
		}},
	}
}

func readerMembers() []Member {
	return []Member{{"String readLine()", func(a Args) Value {
		var line []byte
		for {
			part, more, err := a.stream(0).reader.ReadLine()
			if ended(err) && line == nil {
				return Value{}
			}
			if line = append(line, part...); !more {
				return decode(line, "")
			}
			checkLength(len(line))
		}
	}}}
}

func outputStreamMembers() []Member {
	return []Member{
		{"void write(byte[], int?, int?)", Void(func(a Args) { a.stream(0).write(a.Env, a.byteRange(1)) })},
		{"void write(int)", Void(func(a Args) { a.stream(0).write(a.Env, []byte{byte(a.Int(1))}) })},
		{"void flush()", Constant(Value{})},
	}
}

func byteArrayOutputMembers() []Member {
	return append(streamConstructors("ByteArrayOutputStream", "new()")(),
		Member{"byte[] toByteArray()", func(a Args) Value { return Bytes(bytes.Clone(a.stream(0).memory.Bytes())) }},
		Member{"String toString(String)", func(a Args) Value { return decode(a.stream(0).memory.Bytes(), a.Text(1)) }})
}

// writerMembers serve every Writer, and PrintStream.
func writerMembers() []Member {
	const anything = "Object|boolean|char|int|long|float|double"
	write := func(text func(a Args) string) func(Args) Value {
		return func(a Args) Value {
			s := a.stream(0)
			s.write(a.Env, bytes.TrimPrefix(encode(text(a), s.charset), lookUpCharset(s.charset).Mark()))
			return a.Values[0]
		}
	}
	return []Member{
		{"This write/append(CharSequence|int)", write(func(a Args) string { return sought(a.Values[1]) })},
		{"void print(" + anything + ")", write(func(a Args) string { return a.Values[1].String() })},
		{"void println(" + anything + ")", write(func(a Args) string { return a.Values[1].String() + "\n" })},
		{"void println/newLine()", write(func(Args) string { return "\n" })},
		{"This printf/format(String, Object...)", write(func(a Args) string { return a.format("", a.Text(1), a.Values[2]).Text() })},
		{"void flush()", Constant(Value{})},
	}
}
