package files

import (
	"fmt"
	"path/filepath"
	"strings"
)

// Path names a file or folder, which need not exist. Paths are absolute and clean, so equal names give equal Paths.
type Path struct{ name string }

// String returns the path as the operating system spells it.
func (p Path) String() string { return p.name }

// IsZero reports whether p is the zero Path, which names nothing.
func (p Path) IsZero() bool { return p.name == "" }

// URL returns the path as Kettle prints it, such as file:///my%20data/in.csv. Resolve turns it back into p.
func (p Path) URL() string {
	name := filepath.ToSlash(p.name)
	var url strings.Builder
	url.Grow(len("file:///") + len(name))
	url.WriteString("file:///")
	if !onWindows {
		name = strings.TrimPrefix(name, "/")
	}
	for i := range len(name) {
		if c := name[i]; c == ' ' || c == '#' || c == '%' || c == '\\' {
			fmt.Fprintf(&url, "%%%02x", c)
		} else {
			url.WriteByte(c)
		}
	}
	return url.String()
}

// Base returns the last part of the path.
func (p Path) Base() string { return filepath.Base(p.name) }

// Ext returns the extension as Kettle has it: without the dot, and empty for a name such as ".hidden".
func (p Path) Ext() string {
	base := p.Base()
	if dot := strings.LastIndexByte(base, '.'); dot > 0 {
		return base[dot+1:]
	}
	return ""
}

// Dir returns the folder that holds p. The root is its own folder.
func (p Path) Dir() Path { return Path{filepath.Dir(p.name)} }

// Join returns the path of name within p. A name with ".." can lead out of p; Rel tells.
func (p Path) Join(name string) Path { return Path{filepath.Join(p.name, name)} }

// Rel returns the name of p relative to folder, with "/" between its parts, and whether p is folder or lies in it.
func (p Path) Rel(folder Path) (string, bool) {
	name, err := filepath.Rel(folder.name, p.name)
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}
