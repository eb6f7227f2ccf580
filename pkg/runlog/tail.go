package runlog

import (
	"math"
	"strings"
	"sync"
)

// The most that a [Tail] holds.
const (
	tailMessages = 5000
	tailBytes    = 4 << 20
)

// Tail holds the last messages of a logger, up to 5,000 or 4 MiB, and renders them only if asked. The zero value is empty and safe for
// concurrent use; a nil *Tail stays empty.
type Tail struct {
	outer   *Tail // gets the same messages
	secrets *Secrets
	before  string // see TailOf

	mu       sync.Mutex
	messages []*message
	size     int
}

// TailOf gives a tail whose lines are those that [Tail.String] gave in another process.
func TailOf(lines string) *Tail { return &Tail{before: lines} }

// Keep returns a logger that also keeps the messages of its main output in tail, which no other logger may have.
func (l *Logger) Keep(tail *Tail) *Logger {
	keeping := *l
	tail.outer, tail.secrets, keeping.tail = l.tail, l.secrets, tail
	return &keeping
}

func (t *Tail) add(m *message) {
	for ; t != nil; t = t.outer {
		t.mu.Lock()
		t.messages, t.size = append(t.messages, m), t.size+len(m.text)
		for len(t.messages) > tailMessages || t.size > tailBytes && len(t.messages) > 1 {
			t.size -= len(t.messages[0].text)
			t.messages[0], t.messages = nil, t.messages[1:]
		}
		t.mu.Unlock()
	}
}

// Empty reports whether nothing has been logged.
func (t *Tail) Empty() bool {
	if t == nil {
		return true
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.messages) == 0 && t.before == ""
}

// String returns the lines as text. It also masks the secrets that became known after they were logged.
func (t *Tail) String() string { return t.Last(math.MaxInt) }

// Last is [Tail.String] for the last messages that make up about size bytes. Of a longer one it gives the start.
func (t *Tail) Last(size int) string {
	if t == nil {
		return ""
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	first := len(t.messages)
	for left := size; first > 0 && left > 0; first-- {
		left -= len(t.messages[first-1].text) + len(t.messages[first-1].subject)
	}
	text := []byte(t.before)
	for _, kept := range t.messages[first:] {
		m := *kept
		if m.text = t.secrets.Mask(m.text); len(m.text) > size && !m.rendered {
			m.text = strings.ToValidUTF8(m.text[:size], "") + "…"
		}
		text = m.appendText(text)
	}
	return string(text)
}
