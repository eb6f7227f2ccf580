package files

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"
)

// Without /proc, an unnamed file could be made but never given a name.
var hasProc = sync.OnceValue(func() bool { return unix.Access("/proc/self/fd", unix.X_OK) == nil })

func openUnnamed(folder string, mode fs.FileMode) (*os.File, error) {
	if !hasProc() {
		return nil, errors.ErrUnsupported
	}
	return openPlain(folder, unix.O_TMPFILE|os.O_RDWR, mode)
}

func linkUnnamed(file *os.File, name string) error {
	descriptor := "/proc/self/fd/" + strconv.Itoa(int(file.Fd()))
	return unix.Linkat(unix.AT_FDCWD, descriptor, unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW)
}
