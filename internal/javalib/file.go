package javalib

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/files"
)

// file is a File, under the name that the script gave.
type file struct{ name string }

func (*file) JavaClass() string         { return "File" }
func (f *file) String() string          { return f.name }
func (f *file) identity() any           { return *f }
func (f *file) hash() int32             { return hashText(f.name) ^ 1234321 }
func (f *file) compare(other Value) int { return compareTexts(f.name, To[*file](other).name, false) }

func newFile(name string) Value {
	for strings.Contains(name, "//") && !strings.HasPrefix(name, "file:") {
		name = strings.ReplaceAll(name, "//", "/")
	}
	if len(name) > 1 {
		name = strings.TrimSuffix(name, "/")
	}
	return Ref(&file{name})
}

// path reads a File or a file's name.
func (a Args) path(n int) files.Path {
	p, err := a.Run.Env.Files.Resolve(a.Text(n))
	throwAs("IOException", err)
	return p
}

func fileMembers() []Member {
	stat := func(read func(fs.FileInfo) int64) func(Args) Value {
		return func(a Args) Value {
			if info, err := a.path(0).Stat(); err == nil {
				return Long(read(info))
			}
			return Long(0)
		}
	}
	listing := func(element string, image func(a Args, name string) Value) func(Args) Value {
		return func(a Args) Value {
			entries, err := a.path(0).List()
			if err != nil {
				return Value{}
			}
			array := NewArray(a.Library().Must(element), len(entries))
			for i, entry := range entries {
				array.Values[i] = image(a, entry.Path.Base())
			}
			return Ref(array)
		}
	}
	parent := func(a Args) Value {
		at := strings.LastIndexAny(a.Text(0), "/"+string(filepath.Separator))
		return TextIf(a.Text(0)[:max(at, min(len(a.Text(0)), 1))], at >= 0 && a.Text(0) != "/")
	}
	return []Member{
		{"new(String)", func(a Args) Value { return newFile(a.Text(0)) }},
		{"new(String|This, String)", func(a Args) Value { return newFile(a.TextOr(0, ".") + "/" + a.Text(1)) }},
		{"static String separator", Constant(Text(string(filepath.Separator)))},
		{"static char separatorChar", Constant(Char(filepath.Separator))},
		{"String getPath()", valueOf}, {"String getParent()", parent},
		{"String getName()", func(a Args) Value { return Text(path.Base(filepath.ToSlash(a.Text(0)))) }},
		{"This getParentFile()", func(a Args) Value {
			if name := parent(a); !name.IsNull() {
				return newFile(name.Text())
			}
			return Value{}
		}},
		{"String getAbsolutePath/getCanonicalPath()", func(a Args) Value { return Text(a.path(0).String()) }},
		{"This getAbsoluteFile/getCanonicalFile()", func(a Args) Value { return newFile(a.path(0).String()) }},
		{"boolean exists()", func(a Args) Value { return Bool(a.Text(0) != "" && a.path(0).Exists()) }},
		{"boolean isDirectory()", func(a Args) Value { return Bool(a.path(0).IsDir()) }},
		{"boolean isFile()", func(a Args) Value { return Bool(a.path(0).Exists() && !a.path(0).IsDir()) }},
		{"boolean canRead()", func(a Args) Value { return Bool(a.path(0).Readable()) }},
		{"boolean canWrite()", func(a Args) Value { return Bool(a.path(0).Writable()) }},
		{"long length()", stat(fs.FileInfo.Size)},
		{"long lastModified()", stat(func(info fs.FileInfo) int64 { return info.ModTime().UnixMilli() })},
		{"String[] list()", listing("String", func(_ Args, name string) Value { return Text(name) })},
		{"File[] listFiles()", listing("File", func(a Args, name string) Value { return newFile(a.Text(0) + "/" + name) })},
		{"writes boolean delete()", func(a Args) Value { return Bool(a.path(0).Remove() == nil) }},
		{"writes boolean renameTo(This)", func(a Args) Value { return Bool(a.path(0).Rename(a.context(), a.path(1)) == nil) }},
		{"writes boolean mkdirs()", func(a Args) Value { return Bool(!a.path(0).Exists() && a.path(0).MkdirAll() == nil) }},
		{"writes boolean mkdir()", func(a Args) Value {
			return Bool(!a.path(0).Exists() && a.path(0).Dir().IsDir() && a.path(0).MkdirAll() == nil)
		}},
		{"writes boolean createNewFile()", func(a Args) Value {
			missing := !a.path(0).Exists()
			if missing {
				writeFile(a.path(0), nil, files.WriteOptions{})
			}
			return Bool(missing)
		}},
	}
}

func readFile(p files.Path) []byte {
	data, err := p.ReadAll(MaxLength)
	throwAs("FileNotFoundException", err)
	return data
}

func writeFile(p files.Path, data []byte, options files.WriteOptions) {
	out, err := p.Create(options)
	throwAs("FileNotFoundException", err)
	_, err = out.Write(data)
	throwAs("IOException", errors.Join(err, out.Commit()))
}

func fileUtilsMembers() []Member {
	return []Member{
		{"static String readFileToString(File, String|Charset?)", func(a Args) Value { return decode(readFile(a.path(0)), a.TextOr(1, "")) }},
		{"static byte[] readFileToByteArray(File)", func(a Args) Value { return Bytes(readFile(a.path(0))) }},
		{"static writes void writeStringToFile(File, String, String|Charset?, boolean?)", Void(func(a Args) {
			writeFile(a.path(0), encode(a.TextOr(1, ""), a.TextOr(2, "")), files.WriteOptions{MakeFolders: true, Append: a.Bool(3)})
		})},
		{"static writes void writeByteArrayToFile(File, byte[], boolean?)", Void(func(a Args) {
			writeFile(a.path(0), a.Bytes(1), files.WriteOptions{MakeFolders: true, Append: a.Bool(2)})
		})},
		{"static writes void copyFile(File, File)", Void(func(a Args) {
			throwAs("IOException", errors.Join(a.path(1).Dir().MkdirAll(), a.path(0).CopyTo(a.context(), a.path(1))))
		})},
	}
}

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

// streamConstructors declares how the classes of java.io open a file or memory, or wrap another stream.
func streamConstructors(class string, signatures ...string) func() []Member {
	writes := strings.HasSuffix(class, "Writer") || strings.HasSuffix(class, "OutputStream") || class == "PrintStream"
	construct := func(a Args) Value {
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
		case wraps:
			s.inner, s.reader = inner, bufio.NewReader(lookUpCharset(s.charset).Reader(inner.reader))
			if s.charset == "" {
				s.reader = inner.reader
			}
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
	return func() (members []Member) {
		for _, signature := range signatures {
			members = append(members, Member{signature, construct})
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
