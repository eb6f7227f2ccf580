package files

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Stat describes the file or folder, following links.
func (p Path) Stat() (fs.FileInfo, error) {
	info, err := p.stat()
	return info, failure("look at", p.String(), err)
}

func (p Path) stat() (fs.FileInfo, error) {
	if p.held != nil {
		return p.held.stat(p.Base()), nil
	}
	if p.mount == nil {
		return os.Stat(p.name)
	}
	backend, err := p.mount.reader()
	if err != nil {
		return nil, err
	}
	return backend.Stat(p.mount.context(), p.name)
}

// Exists reports whether there is a file or folder at p that this user can see.
func (p Path) Exists() bool {
	_, err := p.stat()
	return err == nil
}

// IsDir reports whether p is a folder or a link to one.
func (p Path) IsDir() bool {
	info, err := p.stat()
	return err == nil && info.IsDir()
}

// Readable reports whether this user may read p.
func (p Path) Readable() bool {
	if p.mount != nil || p.held != nil {
		return p.Exists()
	}
	return mayRead(p.name) == nil
}

// Writable reports whether this user may write to p.
func (p Path) Writable() bool {
	if p.mount != nil {
		_, err := p.mount.writer()
		return err == nil && p.Exists()
	}
	return mayWrite(p.name) == nil
}

// Locked reports whether a file exists and cannot be moved, which is Kettle's test. On Windows that is so while a
// program has it open; elsewhere an open file can be moved.
func (p Path) Locked() bool {
	return p.mount == nil && p.Exists() && (!p.Dir().Writable() || !p.IsDir() && os.Rename(p.name, p.name) != nil)
}

// IsLink reports whether p itself is a link, whether or not that leads anywhere.
func (p Path) IsLink() bool {
	if p.mount != nil {
		isLink, _ := p.isRemoteLink()
		return isLink
	}
	info, err := os.Lstat(p.name)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// Real returns the path with all its local links followed. The file must exist.
func (p Path) Real() (Path, error) {
	if p.mount != nil {
		_, err := p.Stat()
		return p, err
	}
	name, err := filepath.EvalSymlinks(p.name)
	return Path{name: name}, failure("follow", p.name, err)
}

// Same reports whether both paths lead to one file or folder that exists.
func (p Path) Same(other Path) bool {
	if p.mount != nil || other.mount != nil {
		return p.String() == other.String() && p.Exists()
	}
	a, err := os.Stat(p.name)
	if err != nil {
		return false
	}
	b, err := os.Stat(other.name)
	return err == nil && os.SameFile(a, b)
}
