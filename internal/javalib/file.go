package javalib

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/files"
)

// file is a File, a Path or a FileObject, under the name that the script gave.
type file struct{ class, name string }

func (f *file) JavaClass() string       { return f.class }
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
	return Ref(&file{"File", name})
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
		{"Path toPath()", func(a Args) Value { return Ref(&file{"Path", a.Text(0)}) }},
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
		{"boolean exists()", exists},
		{"boolean isDirectory()", func(a Args) Value { return Bool(a.path(0).IsDir()) }},
		{"boolean isFile()", func(a Args) Value { return Bool(a.path(0).Exists() && !a.path(0).IsDir()) }},
		{"boolean canRead()", func(a Args) Value { return Bool(a.path(0).Readable()) }},
		{"boolean canWrite()", func(a Args) Value { return Bool(a.path(0).Writable()) }},
		{"long length()", stat(fs.FileInfo.Size)},
		{"long lastModified()", stat(func(info fs.FileInfo) int64 { return info.ModTime().UnixMilli() })},
		{"String[] list()", listing("String", func(_ Args, name string) Value { return Text(name) })},
		{"File[] listFiles()", listing("File", func(a Args, name string) Value { return newFile(a.Text(0) + "/" + name) })},
		{"writes boolean delete()", deleteFile},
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

func exists(a Args) Value     { return Bool(a.Text(0) != "" && a.path(0).Exists()) }
func deleteFile(a Args) Value { return Bool(a.path(0).Remove() == nil) }

func pathMembers() []Member {
	return []Member{
		{"File toFile()", func(a Args) Value { return newFile(a.Text(0)) }},
		{"This getFileName()", func(a Args) Value { return Ref(&file{"Path", a.path(0).Base()}) }},
	}
}

func pathsMembers() []Member {
	return []Member{{"static Path get(String, String...)", func(a Args) Value {
		name := join(append([]Value{a.Values[0]}, a.Array(1).Values...), "/", "")
		return Ref(&file{"Path", newFile(name.Text()).String()})
	}}}
}

func filesMembers() []Member {
	transfer := func(do func(from files.Path, ctx context.Context, to files.Path) error) func(Args) Value {
		return func(a Args) Value {
			if a.Array(2).Len() == 0 && a.path(1).Exists() {
				Throw("IOException", "%s exists already", a.Text(1))
			}
			throwAs("IOException", do(a.path(0), a.context(), a.path(1)))
			return a.Values[1]
		}
	}
	return []Member{
		{"static boolean exists(Path)", exists},
		{"static byte[] readAllBytes(Path)", func(a Args) Value { return Bytes(readFile(a.path(0))) }},
		{"static writes Path copy(Path, Path, StandardCopyOption...)", transfer(files.Path.CopyTo)},
		{"static writes Path move(Path, Path, StandardCopyOption...)", transfer(files.Path.Rename)},
		{"static writes void write(Path, byte[])", Void(func(a Args) { writeFile(a.path(0), a.Bytes(1), files.WriteOptions{}) })},
		{"static writes void delete(Path)", Void(func(a Args) { throwAs("IOException", a.path(0).Remove()) })},
		{"static writes boolean deleteIfExists(Path)", deleteFile},
		{"static writes void createDirectories(Path)", Void(func(a Args) { throwAs("IOException", a.path(0).MkdirAll()) })},
	}
}

func fileObjectMembers() []Member {
	return []Member{
		{"boolean exists()", exists}, {"writes boolean delete()", deleteFile}, {"void close()", Constant(Value{})},
		{"writes void createFolder()", Void(func(a Args) { throwAs("IOException", a.path(0).MkdirAll()) })},
		{"writes void createFile()", Void(func(a Args) {
			writeFile(a.path(0), nil, files.WriteOptions{MakeFolders: true, Append: true})
		})},
	}
}

func vfsMembers() []Member {
	write := opener("FileOutputStream")
	return []Member{
		{"static FileObject getFileObject(String, Object?)", func(a Args) Value { return Ref(&file{"FileObject", a.path(0).URL()}) }},
		{"static boolean fileExists(String, Object?)", exists},
		{"static String getFilename(FileObject)", func(a Args) Value { return Text(a.path(0).String()) }},
		{"static String getTextFileContent(String, String)", func(a Args) Value { return decode(readFile(a.path(0)), a.Text(1)) }},
		{"static InputStream getInputStream(String|FileObject)", opener("FileInputStream")},
		{"static writes OutputStream getOutputStream(String|FileObject, boolean)", func(a Args) Value {
			throwAs("KettleFileException", a.path(0).Dir().MkdirAll())
			return write(a)
		}},
	}
}
