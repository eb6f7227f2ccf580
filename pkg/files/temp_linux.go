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

// replaceFile renames from to to. Given a rename over a file, ext4 first writes the new content out to the disk,
// which for a large file takes longer than making it did. Swapping the two and deleting the old one does not.
func replaceFile(from, to string) error {
	if old, err := os.Lstat(to); err != nil || !old.Mode().IsRegular() ||
		unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_EXCHANGE) != nil {
		return os.Rename(from, to)
	}
	_ = unix.Unlink(from) // the new file is in place, so the write has not failed
	return nil
}
