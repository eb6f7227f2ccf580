package files

import "os"

// Locked reports whether a file exists and cannot be moved, which is Kettle's test. On Windows that is so while a
// program has it open; elsewhere an open file can be moved.
func (p Path) Locked() bool {
	return p.mount == nil && p.Exists() && (!p.Dir().Writable() || !p.IsDir() && os.Rename(p.name, p.name) != nil)
}
