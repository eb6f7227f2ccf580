package builtin

import (
	"context"
	"fmt"
	"time"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/pkg/files"
)

// MaxFileSize is the size in bytes of the largest file that a script can load.
const MaxFileSize = 1 << 30

func fileFunctions() map[string]Function {
	return map[string]Function{
		"fileExists": onPath(1, 1, isFile),
		"isFile":     onPath(1, 1, isFile),
		"isFolder": onPath(1, 1, func(_ *Context, path files.Path, _ []Value) (Value, error) {
			return Bool(path.IsDir()), nil
		}),
		"getFileSize":         onPath(1, 1, fileSize),
		"getShortFilename":    describing(files.Path.Base),
		"getFileExtension":    describing(files.Path.Ext),
		"getParentFoldername": describing(func(path files.Path) string { return path.Dir().String() }),
		"getLastModifiedTime": onPath(2, 2, lastModified),
		"loadFileContent":     onPath(1, 2, loadFile).orNull(1),

		"appendToFile": changing(2, func(c *Context, path files.Path, args []Value) error {
			return appendToFile(path, c.optional(args, 1, ""))
		}),
		"touch":        changing(1, touch),
		"createFolder": changing(1, createFolder),
		"deleteFile":   changing(1, deleteFile),
		"copyFile":     transferring(files.Path.CopyTo),
		"moveFile":     transferring(files.Path.Rename),
	}
}

func (c *Context) path(name Value) (files.Path, error) {
	if name.IsNullish() {
		return files.Path{}, fmt.Errorf("the file's name is %s", c.String(name))
	}
	return c.Env.Files.Resolve(c.String(name))
}

// onPath declares a function whose first argument names a file.
func onPath(least, most int, b func(c *Context, path files.Path, args []Value) (Value, error)) Function {
	return takes(least, most, func(c *Context, args []Value) (Value, error) {
		path, err := c.path(args[0])
		if err != nil {
			return Value{}, err
		}
		return b(c, path, args)
	}).with(Ordered)
}

func isFile(_ *Context, path files.Path, _ []Value) (Value, error) {
	return Bool(path.Exists() && !path.IsDir()), nil
}

func fileSize(_ *Context, path files.Path, _ []Value) (Value, error) {
	if info, err := path.Stat(); err == nil && !info.IsDir() {
		return Int(info.Size()), nil
	}
	return Int(0), nil
}

// describing declares a function that gives null for a file that is missing.
func describing(describe func(files.Path) string) Function {
	return onPath(1, 1, func(_ *Context, path files.Path, _ []Value) (Value, error) {
		if !path.Exists() {
			return null(), nil
		}
		return Text(describe(path)), nil
	})
}

func changing(count int, change func(*Context, files.Path, []Value) error) Function {
	return onPath(count, count, func(c *Context, path files.Path, args []Value) (Value, error) {
		return Value{}, change(c, path, args)
	}).with(Writes)
}

func lastModified(c *Context, path files.Path, args []Value) (Value, error) {
	info, err := path.Stat()
	if err != nil {
		return null(), nil
	}
	return date2str(c, info.ModTime().UnixMilli(), []Value{{}, Text(c.optional(args, 1, "yyyy-MM-dd"))})
}

func loadFile(c *Context, path files.Path, args []Value) (Value, error) {
	set, err := charset.Lookup(c.optional(args, 1, "UTF-8"))
	if err != nil {
		return Value{}, err
	}
	data, err := path.ReadAll(MaxFileSize)
	if err != nil {
		return Value{}, err
	}
	text, err := set.Decode(data)
	return Text(text), err
}

func appendToFile(path files.Path, text string) error {
	file, err := path.OpenLog(files.WriteOptions{Append: true})
	if err != nil {
		return err
	}
	if _, err := file.Write([]byte(text)); err != nil {
		file.Close()
		return err
	}
	return file.Close()
}

func touch(_ *Context, path files.Path, _ []Value) error {
	if path.Exists() {
		return path.SetModTime(time.Now())
	}
	return appendToFile(path, "")
}

func createFolder(_ *Context, path files.Path, _ []Value) error { return path.MkdirAll() }

func deleteFile(_ *Context, path files.Path, _ []Value) error {
	if !path.Exists() || path.IsDir() {
		return nil
	}
	return path.Remove()
}

func transferring(transfer func(files.Path, context.Context, files.Path) error) Function {
	return changing(3, func(c *Context, from files.Path, args []Value) error {
		to, err := c.path(args[1])
		if err != nil || !from.Exists() || from.IsDir() || to.Exists() && !args[2].Truthy() {
			return err
		}
		if err := to.Dir().MkdirAll(); err != nil {
			return err
		}
		return transfer(from, c.Stop, to)
	})
}
