package files

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

// tempFile is content on its way to a name. Where the system allows, it has no name of its own,
// so that even a killed run leaves nothing behind.
type tempFile struct {
	*os.File
	hidden  string // its name, if it has one
	scratch bool   // it can only be read back, not published
}

// newTemp makes a file that can be published in folder.
func newTemp(folder string, mode fs.FileMode) (*tempFile, error) {
	if file, err := openUnnamed(folder, mode); err == nil {
		return &tempFile{File: file}, nil
	}
	name := hiddenName(folder)
	file, err := openPlain(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	return &tempFile{File: file, hidden: name}, nil
}

// newScratch makes a private file to read back. It prefers folder, since the temporary folder may be in memory.
func newScratch(folder string) (*tempFile, error) {
	t, err := newTemp(folder, 0o600)
	if err != nil {
		if t, err = newTemp(os.TempDir(), 0o600); err != nil {
			return nil, err
		}
	}
	t.scratch = true
	if t.hidden != "" && os.Remove(t.hidden) == nil { // Windows does not delete an open file
		t.hidden = ""
	}
	return t, nil
}

func hiddenName(folder string) string {
	return filepath.Join(folder, ".gooseneck-"+strconv.FormatUint(rand.Uint64(), 36)+".tmp")
}

// publish gives the file the name target in one step. If that fails, the file can still be read.
func (t *tempFile) publish(target string) error {
	if t.hidden == "" {
		if linkUnnamed(t.File, target) == nil {
			return nil
		}
		// A link cannot replace a file, so go by way of another name.
		name := hiddenName(filepath.Dir(target))
		if err := linkUnnamed(t.File, name); err != nil {
			return err
		}
		t.hidden = name
	}
	// Windows does not rename an open file, and a network disk may report a failed write only now.
	if err := t.Close(); err != nil {
		return err
	}
	if err := replaceFile(t.hidden, target); err != nil {
		t.File, _ = os.Open(t.hidden) // a nil File fails every read
		return err
	}
	t.hidden = ""
	return nil
}

func (t *tempFile) discard() {
	t.Close()
	if t.hidden != "" {
		os.Remove(t.hidden)
	}
}
