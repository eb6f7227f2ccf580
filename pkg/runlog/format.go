package runlog

import (
	"io"
	"strings"
	"time"

	"github.com/rs/zerolog"
)

// Format is the shape of a log line.
type Format uint8

const (
	// Text is Kettle's format: "2024/02/29 13:05:09 - Subject - message".
	Text Format = iota
	// JSON is one object per message, with the keys level, time, subject and message.
	JSON
)

type message struct {
	time                   time.Time
	level                  Level
	warning                bool
	rendered               bool // the text is whole lines already
	subject, text, version string
}

// appendText repeats the time and subject on each line of the message, so that grep finds them all.
func (m *message) appendText(b []byte) []byte {
	if m.rendered {
		return append(b, m.text...)
	}
	start := len(b)
	b = append(m.time.AppendFormat(b, "2006/01/02 15:04:05"), " - "...)
	if m.subject != "" {
		b = append(append(b, m.subject...), " - "...)
	}
	prefix := b[start:]
	switch {
	case m.level == Error:
		b = append(append(append(b, "ERROR (version "...), m.version...), ") : "...)
	case m.warning:
		b = append(b, "WARNING : "...)
	}
	rest := strings.TrimRight(m.text, "\r\n")
	for {
		line, after, more := strings.Cut(rest, "\n")
		b = append(append(b, strings.TrimSuffix(line, "\r")...), '\n')
		if !more {
			return b
		}
		b, rest = append(b, prefix...), after
	}
}

func (m *message) writeJSON(w io.Writer) {
	logger := zerolog.New(w)
	event := logger.WithLevel(m.severity()).Str("time", m.time.Format("2006-01-02T15:04:05.000Z07:00"))
	if m.subject != "" {
		event = event.Str("subject", m.subject)
	}
	event.Msg(m.text)
}

func (m *message) severity() zerolog.Level {
	switch {
	case m.warning:
		return zerolog.WarnLevel
	case m.level == Error:
		return zerolog.ErrorLevel
	case m.level <= Basic:
		return zerolog.InfoLevel
	case m.level <= Debug:
		return zerolog.DebugLevel
	default:
		return zerolog.TraceLevel
	}
}
