// Package runlog writes the log of a run, in Kettle's line format or as JSON, with secrets masked.
package runlog

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"
)

// Options configure a Logger.
type Options struct {
	Output  io.Writer // gets each message in one Write, never two at once; nil discards
	Level   Level
	Format  Format
	Secrets *Secrets // masked in every message; nil starts with none
	Version string   // the program's version, which the text of an error shows
}

// Logger writes messages about one subject. It is immutable and safe for concurrent use.
type Logger struct {
	*shared
	subject string
	level   Level // of the main output
	tees    []tee
	tail    *Tail // the innermost, or nil
	forward func(Message)
}

// shared is what all loggers that derive from one New have in common.
type shared struct {
	output  *sink // nil if there is none
	secrets *Secrets
	version string
}

type tee struct {
	sink  *sink
	level Level
}

// sink is one destination, with the buffer in which its lines are rendered.
type sink struct {
	mu     sync.Mutex
	w      io.Writer
	format Format
	buffer []byte
}

// New returns a logger with no subject.
func New(o Options) *Logger {
	s := &shared{secrets: cmp.Or(o.Secrets, &Secrets{}), version: cmp.Or(o.Version, "unknown")}
	if o.Output != nil {
		s.output = &sink{w: o.Output, format: o.Format}
	}
	return &Logger{shared: s, level: o.Level}
}

// Discard returns a logger that writes nothing.
func Discard() *Logger { return New(Options{}) }

// Named returns a logger for another subject: a job, an entry, or a step copy such as "Read orders.0".
func (l *Logger) Named(subject string) *Logger {
	named := *l
	named.subject = subject
	return &named
}

// WithLevel returns a logger whose main output has another level. Writers added by Tee keep theirs.
func (l *Logger) WithLevel(level Level) *Logger {
	changed := *l
	changed.level = level
	return &changed
}

// Tee returns a logger that also writes messages up to level to w, always as text.
func (l *Logger) Tee(w io.Writer, level Level) *Logger {
	both := *l
	both.tees = append(slices.Clip(l.tees), tee{&sink{w: w}, level})
	return &both
}

// Level returns the level of the main output.
func (l *Logger) Level() Level { return l.level }

// Secrets returns the set that this logger masks.
func (l *Logger) Secrets() *Secrets { return l.secrets }

// Enabled reports whether a message of this level would be written anywhere.
func (l *Logger) Enabled(level Level) bool {
	if level == Nothing {
		return false
	}
	for _, t := range l.tees {
		if level <= t.level {
			return true
		}
	}
	return (l.output != nil || l.tail != nil || l.forward != nil) && level <= l.level
}

// Printf logs a message at the given level.
func (l *Logger) Printf(level Level, format string, args ...any) {
	if l.Enabled(level) {
		l.log(message{level: level, text: fmt.Sprintf(format, args...)})
	}
}

// Errorf logs an error.
func (l *Logger) Errorf(format string, args ...any) { l.Printf(Error, format, args...) }

// Warnf logs a warning. Kettle has no level for warnings; they show from Minimal on.
func (l *Logger) Warnf(format string, args ...any) {
	if l.Enabled(Minimal) {
		l.log(message{level: Minimal, warning: true, text: fmt.Sprintf(format, args...)})
	}
}

// Basicf logs a message at level Basic.
func (l *Logger) Basicf(format string, args ...any) { l.Printf(Basic, format, args...) }

// Detailedf logs a message at level Detailed.
func (l *Logger) Detailedf(format string, args ...any) { l.Printf(Detailed, format, args...) }

// Debugf logs a message at level Debug.
func (l *Logger) Debugf(format string, args ...any) { l.Printf(Debug, format, args...) }

func (l *Logger) log(m message) {
	m.time, m.subject = time.Now(), l.subject
	l.write(m)
}

func (l *Logger) write(m message) {
	m.version = l.version
	m.subject, m.text = l.secrets.Mask(m.subject), l.secrets.Mask(m.text)
	if l.output != nil && m.level <= l.level {
		l.output.write(&m)
	}
	if m.level <= l.level {
		l.tail.add(&m)
		if l.forward != nil {
			l.forward(Message{m.time, m.level, m.warning, m.subject, m.text})
		}
	}
	for _, t := range l.tees {
		if m.level <= t.level {
			t.sink.write(&m)
		}
	}
}

func (s *sink) write(m *message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.format == JSON {
		m.writeJSON(s.w)
		return
	}
	s.buffer = m.appendText(s.buffer[:0])
	_, _ = s.w.Write(s.buffer) // a log that cannot be written must not stop the run; Buffer keeps the error
}
