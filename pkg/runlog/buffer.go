package runlog

import (
	"bufio"
	"io"
	"sync"
	"time"
)

const (
	flushDelay = 25 * time.Millisecond
	bufferSize = 32 << 10
)

// Buffer gathers log lines so that many cost one write, and passes them on soon enough that a person
// sees no delay. It is safe for concurrent use.
type Buffer struct {
	mu     sync.Mutex
	w      *bufio.Writer
	timer  *time.Timer // nil when no flush is due
	closed bool
}

// NewBuffer returns a Buffer that writes to w. Close it before the program ends.
func NewBuffer(w io.Writer) *Buffer { return &Buffer{w: bufio.NewWriterSize(w, bufferSize)} }

// Write adds p to the buffer. It never splits p, so lines stay whole in a file that other runs append to.
func (b *Buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(p) > b.w.Available() {
		if err := b.w.Flush(); err != nil {
			return 0, err
		}
	}
	n, err := b.w.Write(p)
	if b.closed {
		return n, b.w.Flush()
	}
	if b.timer == nil {
		b.timer = time.AfterFunc(flushDelay, func() { _ = b.Flush() }) // the next call returns the error again
	}
	return n, err
}

// Flush writes what is held, and returns the first error that any write has met.
func (b *Buffer) Flush() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.timer != nil {
		b.timer.Stop()
		b.timer = nil
	}
	return b.w.Flush()
}

// Close flushes, and makes later writes go straight through. It leaves the underlying writer open.
func (b *Buffer) Close() error {
	b.mu.Lock()
	b.closed = true
	b.mu.Unlock()
	return b.Flush()
}
