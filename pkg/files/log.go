package files

import (
	"io"
	"os"
)

// OpenLog opens a file that gets each write at once, unlike one from Create: a log is read while it grows, and
// matters most when the run fails. Of the options, Header has no effect.
func (p Path) OpenLog(options WriteOptions) (io.WriteCloser, error) {
	if err := p.mayChange("write"); err != nil {
		return nil, err
	}
	if p.mount != nil {
		return nil, failure("write a log to", p.String(), errNotLocal)
	}
	if options.MakeFolders {
		if err := p.Dir().MkdirAll(); err != nil {
			return nil, err
		}
	}
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if !options.Append {
		flags |= os.O_TRUNC
	}
	file, err := os.OpenFile(p.name, flags, 0o666) //nolint:gosec // the umask decides, as for any output
	if err != nil {
		return nil, failure("write", p.name, err)
	}
	return file, nil
}
