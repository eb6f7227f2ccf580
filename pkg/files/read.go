package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
)

// Input is a file that is open for reading.
type Input struct {
	file *os.File
	size int64
	temp *tempFile // set if the file is a copy that is to go
	view io.Reader // set if the content is held, and so not this reader's to move in or close
	pipe io.Closer // ends a wait for the view
}

// Read implements io.Reader.
func (in *Input) Read(p []byte) (int, error) {
	if in.view != nil {
		return in.view.Read(p)
	}
	return in.file.Read(p)
}

// ReadAt implements io.ReaderAt, for files whose size is known.
func (in *Input) ReadAt(p []byte, offset int64) (int, error) { return in.file.ReadAt(p, offset) }

// Close implements io.Closer.
func (in *Input) Close() error {
	if in.view != nil {
		if in.pipe != nil {
			return in.pipe.Close()
		}
		return nil
	}
	if in.temp != nil {
		in.temp.discard()
		return nil
	}
	return in.file.Close()
}

// Size returns the length in bytes that the file had when it was opened, or -1 for a pipe or device.
func (in *Input) Size() int64 { return in.size }

// Open opens a file for reading. One that is not local is first fetched, whole.
func (p Path) Open() (*Input, error) {
	if p.held != nil {
		return p.held.open(), nil
	}
	if p.mount != nil {
		return p.open(p.mount.context())
	}
	return p.open(context.Background())
}

func (p Path) open(ctx context.Context) (*Input, error) {
	if p.mount != nil {
		return p.fetch(ctx)
	}
	file, err := os.Open(p.name)
	if err != nil {
		return nil, failure("read", p.String(), err)
	}
	info, err := file.Stat()
	if err == nil && info.IsDir() {
		err = errFolder
	}
	if err != nil {
		file.Close()
		return nil, failure("read", p.String(), err)
	}
	if !info.Mode().IsRegular() {
		return &Input{file: file, size: -1}, nil
	}
	return &Input{file: file, size: info.Size()}, nil
}

// ReadAll returns the content of a file, and refuses one of more than limit bytes.
func (p Path) ReadAll(limit int64) ([]byte, error) {
	in, err := p.Open()
	if err != nil {
		return nil, err
	}
	defer in.Close()
	if in.size <= limit {
		content := bytes.NewBuffer(make([]byte, 0, in.size+1+bytes.MinRead))
		if _, err := content.ReadFrom(io.LimitReader(in, max(limit, limit+1))); err != nil {
			return nil, failure("read", p.String(), err)
		}
		if int64(content.Len()) <= limit {
			return content.Bytes(), nil
		}
	}
	return nil, fmt.Errorf("cannot read %s: it is larger than the limit of %d bytes", p, limit)
}

var errFolder = errors.New("it is a folder")

// failure words an error by what the user asked for, and not by the system call or temporary name that met it.
func failure(action, name string, err error) error {
	if err == nil {
		return nil
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		err = errno
	}
	return fmt.Errorf("cannot %s %s: %w", action, name, err)
}
