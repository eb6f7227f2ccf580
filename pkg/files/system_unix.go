//go:build unix

package files

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const errCrossDevice = unix.EXDEV

// openPlain opens a regular file without the five system calls in which os.OpenFile learns that it cannot poll it.
func openPlain(name string, flags int, mode fs.FileMode) (*os.File, error) {
	for {
		fd, err := unix.Open(name, flags|unix.O_CLOEXEC, uint32(mode))
		if err == nil {
			return os.NewFile(uintptr(fd), name), nil
		}
		if !errors.Is(err, unix.EINTR) {
			return nil, err
		}
	}
}

func mayRead(name string) error  { return unix.Access(name, unix.R_OK) }
func mayWrite(name string) error { return unix.Access(name, unix.W_OK) }

// lock waits for the file's lock, which closing the file releases. A disk that has no locks is written without.
func lock(file *os.File) {
	for errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_EX), unix.EINTR) {
		continue
	}
}

func linkCount(info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Nlink) }

func takeOwnerAndMode(file *os.File, old fs.FileInfo) error {
	owner := old.Sys().(*syscall.Stat_t)
	return errors.Join(file.Chown(int(owner.Uid), int(owner.Gid)), file.Chmod(old.Mode()))
}

// isPinned reports whether a rename failed because its target cannot be swapped, as a file mounted
// into a container cannot.
func isPinned(err error) bool {
	return errors.Is(err, unix.EBUSY) || errors.Is(err, unix.EXDEV) || errors.Is(err, fs.ErrPermission)
}
