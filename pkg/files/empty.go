package files

import (
	"errors"
	"io/fs"
	"os"
)

// CreateEmpty makes an empty file and the folders above it, unless something has that name. Of several runs that try
// at once only one is told that it made the file, so a local file can serve as a lock.
func (p Path) CreateEmpty() (made bool, err error) {
	if err := p.mayChange("write"); err != nil {
		return false, err
	}
	if err := p.Dir().MkdirAll(); err != nil {
		return false, err
	}
	if p.mount != nil {
		return p.createEmptyRemote()
	}
	file, err := openPlain(p.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	if err == nil {
		err = file.Close()
	}
	return err == nil, failure("write", p.name, err)
}

func (p Path) createEmptyRemote() (made bool, err error) {
	out, err := p.Create(WriteOptions{})
	if err != nil {
		return false, err
	}
	defer out.Discard()
	if out.old != nil {
		return false, nil
	}
	err = out.Commit()
	return err == nil, err
}
