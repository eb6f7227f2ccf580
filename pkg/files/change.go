package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/gooseneck/gooseneck/pkg/variables"
)

var errNotLocal = errors.New("that needs a local file")

// mayChange refuses a path that still holds a variable: it would name some other file than the user meant.
func (p Path) mayChange(action string) error {
	if p.IsZero() {
		return fmt.Errorf("cannot %s a file with no name", action)
	}
	if name, found := variables.FindReference(p.name); found {
		return fmt.Errorf("cannot %s %s: the variable %q is not set", action, p, name)
	}
	return nil
}

// MkdirAll makes the folder and those above it, where they are missing.
func (p Path) MkdirAll() error {
	if err := p.mayChange("make the folder"); err != nil {
		return err
	}
	if p.mount != nil {
		return failure("make the folder", p.String(), p.mkdirRemote())
	}
	return failure("make the folder", p.name, os.MkdirAll(p.name, 0o777))
}

// Remove deletes a file, a link or an empty folder. If there is none, the error wraps fs.ErrNotExist.
func (p Path) Remove() error {
	if err := p.mayChange("delete"); err != nil {
		return err
	}
	if p.mount != nil {
		return failure("delete", p.String(), p.removeRemote(p.mount.context()))
	}
	return failure("delete", p.name, os.Remove(p.name))
}

// MayDelete refuses to have p, or what it holds, deleted if it looks like the work of an unset or empty variable.
func (p Path) MayDelete() error {
	if err := p.mayChange("delete"); err != nil {
		return err
	}
	if p == p.Dir() { // what "${FOLDER}/" comes to when the variable is empty
		return fmt.Errorf("cannot delete %s: it is the root of the file system", p)
	}
	return nil
}

// RemoveAll deletes p and all that it holds, without following links. A missing path is no error.
func (p Path) RemoveAll(ctx context.Context) error {
	if err := p.MayDelete(); err != nil {
		return err
	}
	if p.mount != nil {
		return failure("delete", p.String(), p.removeAllRemote(ctx))
	}
	if info, err := os.Lstat(p.name); err == nil && info.IsDir() {
		if err := empty(ctx, os.OpenRoot, p.name); err != nil {
			return failure("delete", p.name, err)
		}
	}
	return failure("delete", p.name, os.RemoveAll(p.name))
}

// empty deletes what a folder holds. Unlike os.RemoveAll, it stops when ctx ends.
func empty(ctx context.Context, open func(string) (*os.Root, error), name string) error {
	folder, err := open(name)
	if err != nil {
		return err
	}
	defer folder.Close()
	entries, err := fs.ReadDir(folder.FS(), ".")
	if err != nil {
		return err
	}
	for _, e := range entries {
		if err = context.Cause(ctx); err == nil && e.IsDir() {
			err = empty(ctx, folder.OpenRoot, e.Name())
		}
		if err == nil {
			err = folder.Remove(e.Name())
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// SetModTime sets the time at which the file was last changed.
func (p Path) SetModTime(t time.Time) error {
	if err := p.mayChange("set the time of"); err != nil {
		return err
	}
	if p.mount != nil {
		return failure("set the time of", p.String(), errNotLocal)
	}
	return failure("set the time of", p.name, os.Chtimes(p.name, time.Time{}, t))
}

// CopyTo copies a file's content to target, whose folder must exist, with the guarantees of Create.
// A new file gets the permissions of the source.
func (p Path) CopyTo(ctx context.Context, target Path) error {
	if p.mount != nil || target.mount != nil {
		return p.copyRemote(ctx, target)
	}
	in, err := p.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := target.Create(WriteOptions{})
	if err != nil {
		return err
	}
	defer out.Discard()
	if info, err := in.file.Stat(); err == nil && in.size >= 0 {
		out.newMode = info.Mode().Perm() | 0o200 // writable, or the next run could not replace it
	}
	if err := out.copyFile(ctx, in); err != nil {
		return failure("copy", p.name+" to "+target.name, err)
	}
	return out.Commit()
}

// Rename moves a file or folder to target, replacing a file that is there. Across devices it copies,
// and deletes the source only when the copy is whole.
func (p Path) Rename(ctx context.Context, target Path) error {
	if err := errors.Join(p.mayChange("move"), target.mayChange("move a file to")); err != nil {
		return err
	}
	if p.mount != nil || target.mount != nil {
		return p.moveRemote(ctx, target)
	}
	err := os.Rename(p.name, target.name)
	if errors.Is(err, errCrossDevice) {
		err = p.moveAcross(ctx, target)
	}
	return failure("move", p.name+" to "+target.name, err)
}

func (p Path) moveAcross(ctx context.Context, target Path) error {
	if info, err := os.Lstat(p.name); err == nil && info.Mode().IsRegular() {
		if err := cloneFile(ctx, p.name, target.name, info); err != nil {
			return err
		}
		return os.Remove(p.name)
	}
	hidden := hiddenName(target.Dir().name)
	err := cloneTree(ctx, p.name, hidden)
	if err == nil {
		err = os.Rename(hidden, target.name)
	}
	if err != nil {
		_ = os.RemoveAll(hidden) // the first error is the one that matters
		return err
	}
	return os.RemoveAll(p.name)
}

// cloneFile copies a file with its mode, its time and, where this user may, its owner.
func cloneFile(ctx context.Context, from, to string, info fs.FileInfo) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	temp, err := newTemp(Path{name: to}.Dir().name, info.Mode().Perm())
	if err != nil {
		return err
	}
	defer temp.discard()
	if _, err := Copy(ctx, temp.File, source, nil); err != nil {
		return err
	}
	_ = takeOwnerAndMode(temp.File, info) // as with mv, a file that cannot keep its owner is still moved
	if err := temp.publish(to); err != nil {
		return err
	}
	return os.Chtimes(to, time.Time{}, info.ModTime())
}

func cloneTree(ctx context.Context, from, to string) error {
	info, err := os.Lstat(from)
	switch {
	case err != nil:
		return err
	case info.Mode().IsRegular():
		return cloneFile(ctx, from, to, info)
	case info.Mode()&fs.ModeSymlink != 0:
		link, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(link, to)
	case !info.IsDir():
		return fmt.Errorf("%s is a pipe, socket or device", from)
	}
	entries, err := Path{name: from}.List()
	if err != nil {
		return err
	}
	if err := os.Mkdir(to, 0o700); err != nil {
		return err
	}
	for _, e := range entries {
		if err := cloneTree(ctx, e.Path.name, Path{name: to}.Join(e.Path.Base()).name); err != nil {
			return err
		}
	}
	return errors.Join(os.Chmod(to, info.Mode()), os.Chtimes(to, time.Time{}, info.ModTime()))
}
