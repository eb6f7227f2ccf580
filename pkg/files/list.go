package files

import (
	"io/fs"
	"iter"
	"os"
	"slices"
)

// Entry is something that a folder holds.
type Entry struct {
	Path   Path
	IsDir  bool // also true of a link to a folder
	IsLink bool
	Depth  int // 1 directly in the folder that is listed
}

// List returns what a folder holds, in the code-point order of the names.
func (p Path) List() ([]Entry, error) {
	if p.mount != nil {
		entries, err := p.listRemote()
		return entries, failure("list", p.String(), err)
	}
	found, err := os.ReadDir(p.name)
	if err != nil {
		return nil, failure("list", p.String(), err)
	}
	entries := make([]Entry, len(found))
	for i, f := range found {
		e := Entry{Path: p.Join(f.Name()), IsLink: f.Type()&fs.ModeSymlink != 0, Depth: 1}
		e.IsDir = f.IsDir() || e.IsLink && e.Path.IsDir()
		entries[i] = e
	}
	return entries, nil
}

// Walk yields what List returns and, if recursive, each folder's content straight after that folder.
// It follows links, except those back to a folder that it is inside and those on a server, where a
// loop cannot be told. A folder that cannot be listed yields an
// error, after which the walk can go on.
func (p Path) Walk(recursive bool) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) { p.walk(recursive, nil, yield) }
}

func (p Path) walk(recursive bool, inside []fs.FileInfo, yield func(Entry, error) bool) bool {
	info, err := p.Stat()
	if err != nil {
		return yield(Entry{Path: p, Depth: len(inside)}, err)
	}
	if slices.ContainsFunc(inside, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) }) {
		return true
	}
	entries, err := p.List()
	if err != nil {
		return yield(Entry{Path: p, IsDir: info.IsDir(), Depth: len(inside)}, err)
	}
	inside = append(inside, info)
	for _, e := range entries {
		e.Depth = len(inside)
		if !yield(e, nil) || recursive && e.IsDir && (p.mount == nil || !e.IsLink) && !e.Path.walk(true, inside, yield) {
			return false
		}
	}
	return true
}
