package cli

import (
	"io"
	"os"
	"sync"

	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/runlog"
)

// logOutput takes the log to the console and to -logfile. When one of them fails, it says so once and goes on
// without it: a closed pipe or a full disk is no reason to lose a run.
type logOutput struct {
	*runlog.Buffer
	complain func(error)

	mu      sync.Mutex
	console io.Writer // nil once it has failed
	file    *os.File  // likewise, or when there is none
}

func newLogOutput(console io.Writer, complain func(error)) *logOutput {
	o := &logOutput{console: console, complain: complain}
	o.Buffer = runlog.NewBuffer(writerFunc(o.distribute))
	return o
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}

// appendTo writes in place, unlike a step: people follow the file as it grows, and runs share it.
func (o *logOutput) appendTo(name string) error {
	path, err := files.System{}.Resolve(name)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path.String(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.file = file
	return nil
}

func (o *logOutput) distribute(lines []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.file != nil {
		if _, err := o.file.Write(lines); err != nil {
			o.complain(err)
			o.closeFile()
		}
	}
	if o.console != nil {
		if _, err := o.console.Write(lines); err != nil {
			o.complain(err)
			o.console = nil
		}
	}
}

func (o *logOutput) flush() { _ = o.Flush() } // distribute does not fail

func (o *logOutput) close() {
	_ = o.Close() // distribute does not fail
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closeFile()
}

func (o *logOutput) closeFile() {
	if o.file == nil {
		return
	}
	if err := o.file.Close(); err != nil {
		o.complain(err)
	}
	o.file = nil
}
