package files

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Gather gives what fill writes as an open file, which has no name and goes when it is closed.
func Gather(fill func(io.Writer) error) (*Input, error) {
	temp, err := newScratch(os.TempDir())
	if err != nil {
		return nil, err
	}
	in := &Input{file: temp.File, temp: temp}
	if err = fill(temp.File); err == nil {
		in.size, err = temp.Seek(0, io.SeekEnd)
	}
	if err == nil {
		_, err = temp.Seek(0, io.SeekStart)
	}
	if err != nil {
		temp.discard()
		return nil, err
	}
	return in, nil
}

// fetch copies all of a file to this machine, so that no reader sees a part, and each has the speed of a local file.
func (p Path) fetch(ctx context.Context) (*Input, error) {
	in, err := Gather(func(w io.Writer) error { return p.get(ctx, w) })
	return in, failure("read", p.String(), err)
}

func (p Path) get(ctx context.Context, w io.Writer) error {
	backend, err := p.mount.reader()
	if err != nil {
		return err
	}
	return backend.Get(ctx, p.name, w)
}

func (p Path) listRemote() ([]Entry, error) {
	backend, err := p.mount.reader()
	if err != nil {
		return nil, err
	}
	found, err := backend.List(p.mount.context(), p.name)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, 0, len(found))
	for _, info := range found {
		name := info.Name()
		if name == "." || name == ".." {
			continue
		}
		if name == "" || strings.ContainsAny(name, "/\\\x00") { // joined to a local folder, it could lead out of it
			return nil, fmt.Errorf("the server lists %q, which is not the name of a file in that folder", name)
		}
		e := Entry{Path: p.Join(name), IsLink: info.Mode()&fs.ModeSymlink != 0, Depth: 1}
		e.IsDir = info.IsDir() || e.IsLink && e.Path.IsDir()
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path.name, b.Path.name) })
	return slices.Compact(entries), nil // a store may list a folder both as a key and as the start of others
}
