package files

import (
	"errors"
	"io/fs"
	"math"
	"os"

	"golang.org/x/sys/windows"
)

const errCrossDevice = windows.ERROR_NOT_SAME_DEVICE

func openPlain(name string, flags int, mode fs.FileMode) (*os.File, error) {
	return os.OpenFile(name, flags, mode)
}

func mayRead(name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	return file.Close()
}

func mayWrite(name string) error {
	info, err := os.Stat(name)
	if err != nil || info.IsDir() {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return file.Close()
}

// lock waits for the file's lock, which closing the file releases. Windows keeps readers out of a locked
// range, so the range lies past any content. A disk that has no locks is written without.
func lock(file *os.File) {
	far := windows.Overlapped{OffsetHigh: math.MaxInt32}
	_ = windows.LockFileEx(windows.Handle(file.Fd()), windows.LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &far)
}

func linkCount(fs.FileInfo) int { return 1 }

// takeOwnerAndMode has nothing to do, because a new file takes its access rights from its folder.
func takeOwnerAndMode(*os.File, fs.FileInfo) error { return nil }

// isPinned reports whether a rename failed because another program has its target open.
func isPinned(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}
