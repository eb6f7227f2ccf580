package files

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// WriteOptions say how Create writes a file.
type WriteOptions struct {
	Append      bool   // add to the file instead of replacing it
	MakeFolders bool   // make the folders above it where they are missing
	Header      []byte // comes first, unless appending to a file that has content at Commit
	// LineEnds keep what is appended off the file's last line: the first is put between the two, unless the file
	// ends with one of them.
	LineEnds [][]byte
	// OnAppend, if set, is told of an addition to a local file just before it is written.
	OnAppend func(Addition)
}

// StandardOutput gives the path that stands for the process's standard output, on any system.
func StandardOutput() Path { return Path{name: "/dev/stdout"} }

// maxLinks is how many links Linux follows before it takes them for a loop.
const maxLinks = 40

type missingFolder string

func (f missingFolder) Error() string { return "the folder " + string(f) + " does not exist" }
func (missingFolder) Unwrap() error   { return fs.ErrNotExist }

// Create starts to write a file. It fails now if the file could not be written, but leaves the file
// as it is until Commit. Pipes and devices have no old content to keep, and are written at once.
func (p Path) Create(options WriteOptions) (*Output, error) {
	if err := p.mayChange("write"); err != nil {
		return nil, err
	}
	out := &Output{path: p, appending: options.Append, onAppend: options.OnAppend, newMode: 0o666}
	if err := out.prepare(options.MakeFolders); err != nil {
		return nil, failure("write", p.String(), err)
	}
	if options.Append && out.direct == nil {
		out.header, out.lineEnds = bytes.Clone(options.Header), options.LineEnds
	} else if _, err := out.Write(options.Header); err != nil {
		out.Discard()
		return nil, err
	}
	return out, nil
}

// Write gives the file what fill writes, unless that fails.
func (p Path) Write(options WriteOptions, fill func(io.Writer) error) error {
	out, err := p.Create(options)
	if err != nil {
		return err
	}
	defer out.Discard()
	if err := fill(out); err != nil {
		return err
	}
	return out.Commit()
}

// WriteAll is [Path.Write] for content that is in memory.
func (p Path) WriteAll(options WriteOptions, content []byte) error {
	return p.Write(options, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// prepare follows links to the file that will be written, and checks that it can be.
func (o *Output) prepare(makeFolders bool) error {
	if o.path.mount != nil {
		return o.prepareRemote(makeFolders)
	}
	o.target = o.path.name
	for range maxLinks {
		// These stand for a descriptor. Even if that leads to a plain file, the file is not ours to replace.
		switch {
		case filepath.ToSlash(o.target[len(filepath.VolumeName(o.target)):]) == "/dev/stdout":
			o.direct = os.Stdout
			return nil
		case o.target == "/dev/stderr":
			o.direct = os.Stderr
			return nil
		case strings.HasPrefix(o.target, "/dev/fd/"), strings.HasPrefix(o.target, "/proc/"):
			return o.openDirect()
		}
		info, err := os.Lstat(o.target)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return prepareFolder(filepath.Dir(o.target), makeFolders)
		case err != nil:
			return err
		case info.IsDir():
			return errFolder
		case info.Mode().IsRegular():
			o.old = info
			if info.Mode().Perm()&0o222 == 0 { // marked so for a reason, even if the system lets root past
				return readOnly{}
			}
			return mayWrite(o.target)
		case info.Mode()&fs.ModeSymlink == 0:
			return o.openDirect()
		}
		if o.target, err = followLink(o.target); err != nil {
			return err
		}
	}
	return syscall.ELOOP
}

type readOnly struct{}

func (readOnly) Error() string { return "the file is read-only" }
func (readOnly) Unwrap() error { return fs.ErrPermission }

func (o *Output) openDirect() (err error) {
	o.direct, err = os.OpenFile(o.target, os.O_WRONLY|os.O_APPEND, 0)
	return err
}

// followLink takes one step along a link, whose target need not exist.
func followLink(name string) (string, error) {
	link, err := os.Readlink(name)
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(link) {
		// Not filepath.Join: ".." counts from where a folder really is, which may be behind a link too.
		link = filepath.Dir(name) + string(filepath.Separator) + link
	}
	folder, base := filepath.Split(link)
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	return filepath.Join(folder, base), nil
}

func prepareFolder(folder string, makeIt bool) error {
	err := mayWrite(folder)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case makeIt:
		return os.MkdirAll(folder, 0o777)
	default:
		return missingFolder(folder)
	}
}
