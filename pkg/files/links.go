package files

import (
	"io/fs"
	"os"
	"path/filepath"
)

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
