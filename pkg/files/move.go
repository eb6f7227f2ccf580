package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

// Rename moves a file or folder to target, replacing a file that is there. Across devices it copies,
// and deletes the source only when the copy is whole.
func (p Path) Rename(ctx context.Context, target Path) error {
	if err := errors.Join(p.mayChange("move"), target.mayChange("move a file to")); err != nil {
		return err
	}
	if p.mount != nil || target.mount != nil {
		return p.moveRemote(ctx, target)
	}
	if p.IsLink() && p.Same(target) { // it would replace the file that it leads to
		return nil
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
