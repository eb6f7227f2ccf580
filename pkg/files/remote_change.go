package files

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
)

func (p Path) mkdirRemote() error {
	backend, err := p.mount.writer()
	if err != nil {
		return err
	}
	info, err := p.stat()
	switch {
	case err == nil && !info.IsDir():
		return errors.New("a file has that name")
	case !errors.Is(err, fs.ErrNotExist) || p == p.Dir():
		return err
	}
	if err := p.Dir().mkdirRemote(); err != nil {
		return err
	}
	if err := backend.Mkdir(p.mount.context(), p.name); err != nil && !p.IsDir() { // another may have made it
		return err
	}
	return nil
}

func (p Path) removeRemote(ctx context.Context) error {
	backend, err := p.mount.writer()
	if err != nil {
		return err
	}
	return backend.Remove(ctx, p.name)
}

// removeTree deletes p and, if it is a folder and no link, what it holds.
func (p Path) removeTree(ctx context.Context, isFolder bool) error {
	if isFolder {
		entries, err := p.listRemote()
		if err != nil {
			return err
		}
		for _, e := range entries {
			if err := e.Path.removeTree(ctx, e.IsDir && !e.IsLink); err != nil {
				return err
			}
		}
	}
	if err := p.removeRemote(ctx); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// isRemoteLink asks the folder, which is the one way that all kinds of server have.
func (p Path) isRemoteLink() (bool, error) {
	entries, err := p.Dir().listRemote()
	for _, e := range entries {
		if e.Path == p {
			return e.IsLink, nil
		}
	}
	return false, err
}

func (p Path) removeAllRemote(ctx context.Context) error {
	isFolder := p.IsDir()
	if isFolder {
		isLink, err := p.isRemoteLink()
		if err != nil {
			return err
		}
		isFolder = !isLink
	}
	return p.removeTree(ctx, isFolder)
}

// prepareRemote is prepare for a file on a server. Its content waits on this machine.
func (o *Output) prepareRemote(makeFolders bool) error {
	p := o.path
	o.target = hiddenName(os.TempDir())
	if _, err := p.mount.writer(); err != nil {
		return err
	}
	info, err := p.stat()
	switch {
	case err == nil && info.IsDir():
		return errFolder
	case err == nil:
		o.old = info
		return nil
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	if _, hasFolders := p.mount.backend.(Renamer); !hasFolders { // a store of objects needs none
		return nil
	}
	if makeFolders {
		return p.Dir().mkdirRemote()
	}
	if _, err = p.Dir().stat(); errors.Is(err, fs.ErrNotExist) {
		return missingFolder(p.Dir().String())
	}
	return err
}

func (o *Output) commitRemote() error {
	ctx := o.path.mount.context()
	if !o.appending {
		if err := o.gather(); err != nil {
			return err
		}
		return o.put(ctx, io.NewSectionReader(o.temp, 0, o.size))
	}
	// An append on the server could break off half-way, so the file is sent anew.
	o.path.mount.changing.Lock()
	defer o.path.mount.changing.Unlock()
	whole, err := Gather(func(w io.Writer) error {
		if absent, err := o.path.surelyAbsent(); absent || err != nil {
			return err
		}
		return o.path.get(ctx, w)
	})
	if err != nil {
		return err
	}
	defer whole.Close()
	if _, err := whole.file.Seek(0, io.SeekEnd); err != nil {
		return err
	}
	if err := o.appendTo(whole.file, whole.size); err != nil {
		return err
	}
	size, err := whole.file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	return o.put(ctx, io.NewSectionReader(whole, 0, size))
}

// surelyAbsent also asks the folder, since an FTP server says the same of a missing file and of a forbidden one.
func (p Path) surelyAbsent() (bool, error) {
	if _, err := p.stat(); !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	if _, hasFolders := p.mount.backend.(Renamer); !hasFolders {
		return true, nil
	}
	entries, err := p.Dir().listRemote()
	return !slices.ContainsFunc(entries, func(e Entry) bool { return e.Path == p }), err
}

// put sends content under a hidden name, and gives it the real one once it is whole.
func (o *Output) put(ctx context.Context, content *io.SectionReader) error {
	backend, err := o.path.mount.writer()
	if err != nil {
		return err
	}
	var mode fs.FileMode
	if o.old != nil {
		mode = o.old.Mode().Perm()
	}
	renamer, ok := backend.(Renamer)
	if !ok {
		return backend.Put(ctx, o.path.name, content, mode)
	}
	hidden := hiddenBeside(o.path.name)
	if err = backend.Put(ctx, hidden, content, mode); err == nil {
		err = replaceRemote(ctx, renamer, hidden, o.path.name)
	}
	if err != nil {
		_ = backend.Remove(context.WithoutCancel(ctx), hidden) // the first error is the one that matters
	}
	return err
}

func hiddenBeside(name string) string { return path.Join(path.Dir(name), hiddenName("")) }

// replaceRemote renames. Where a server renames over no file, the old one is kept aside until the new one is in place.
func replaceRemote(ctx context.Context, backend Renamer, from, to string) error {
	err := backend.Rename(ctx, from, to)
	if err == nil {
		return nil
	}
	if _, gone := backend.Stat(ctx, from); gone != nil {
		return err
	}
	if old, absent := backend.Stat(ctx, to); absent != nil || old.IsDir() {
		return err
	}
	ctx, aside := context.WithoutCancel(ctx), hiddenBeside(to)
	if backend.Rename(ctx, to, aside) != nil {
		return err
	}
	if err := backend.Rename(ctx, from, to); err != nil {
		return errors.Join(err, failure("put back the old file from", aside, backend.Rename(ctx, aside, to)))
	}
	_ = backend.Remove(ctx, aside) // the new file is in place, so the write has not failed
	return nil
}

// copyRemote is CopyTo where either path is not local.
func (p Path) copyRemote(ctx context.Context, target Path) error {
	out, err := target.Create(WriteOptions{})
	if err != nil {
		return err
	}
	defer out.Discard()
	if target.mount == nil {
		if err := p.get(ctx, out); err != nil {
			return failure("read", p.String(), err)
		}
		return out.Commit()
	}
	in, err := p.open(ctx)
	if err != nil {
		return err
	}
	defer in.Close()
	return out.commitCopy(ctx, in)
}

// commitCopy gives an Output that has no content yet all that of in.
func (o *Output) commitCopy(ctx context.Context, in *Input) error {
	var content io.Reader = in
	if in.size >= 0 {
		whole := io.NewSectionReader(in, 0, in.size)
		if o.path.mount != nil {
			return failure("write", o.path.String(), o.put(ctx, whole))
		}
		content = whole
	}
	if _, err := Copy(ctx, o, content, nil); err != nil {
		return err
	}
	return o.Commit()
}

// moveFile copies and deletes. Two URLs can name one file without showing it, so the content is held until the
// target is seen to have outlived the source.
func (p Path) moveFile(ctx context.Context, target Path) error {
	in, err := p.open(ctx)
	if err != nil {
		return err
	}
	defer in.Close()
	send := func(ctx context.Context) error {
		out, err := target.Create(WriteOptions{})
		if err != nil {
			return err
		}
		defer out.Discard()
		return out.commitCopy(ctx, in)
	}
	if err := send(ctx); err != nil {
		return err
	}
	if p.mount == nil && onWindows { // which deletes no open file
		in.Close()
	}
	if err := p.Remove(); err != nil {
		return err
	}
	if _, err := target.stat(); errors.Is(err, fs.ErrNotExist) {
		return send(context.WithoutCancel(ctx))
	}
	return nil
}

// moveRemote is Rename where either path is not local.
func (p Path) moveRemote(ctx context.Context, target Path) error {
	names := p.String() + " to " + target.String()
	if p.Same(target) {
		return nil
	}
	if p.mount != nil {
		backend, err := p.mount.writer()
		if err != nil {
			return failure("move", names, err)
		}
		if renamer, ok := backend.(Renamer); ok && p.mount == target.mount {
			return failure("move", names, replaceRemote(ctx, renamer, p.name, target.name))
		}
	}
	if !p.IsDir() {
		return p.moveFile(ctx, target)
	}
	if _, inside := target.Rel(p); inside || p.IsLink() {
		return failure("move", names, errors.New("it is a link to a folder, or holds the target"))
	}
	entries, err := p.List()
	if err == nil {
		err = target.MkdirAll()
	}
	for n := 0; n < len(entries) && err == nil; n++ {
		err = entries[n].Path.moveRemote(ctx, target.Join(entries[n].Path.Base()))
	}
	if err == nil && p.Exists() { // in a store of objects, a folder goes with its last file
		err = p.Remove()
	}
	return err
}
