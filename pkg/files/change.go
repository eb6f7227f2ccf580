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
