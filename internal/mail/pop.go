package mail

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/knadh/go-pop3"
)

type popStore struct{ session *pop3.Conn }

// dialled hands the library a connection that is open already, and bounds an answer, which the library holds whole.
type dialled struct {
	net.Conn
	answered int
}

func (d *dialled) Dial(string, string) (net.Conn, error) { return d, nil }

func (d *dialled) Write(command []byte) (int, error) {
	d.answered = 0
	return d.Conn.Write(command)
}

func (d *dialled) Read(p []byte) (int, error) {
	if d.answered > MaxSize {
		return 0, fmt.Errorf("it is larger than %d MiB", MaxSize>>20)
	}
	n, err := d.Conn.Read(p)
	d.answered += n
	return n, err
}

func openPOP(ctx context.Context, a *Account, secret string) (*popStore, error) {
	if hasLineBreak(a.User + secret) {
		return nil, errors.New("the user name or the password holds a line break")
	}
	port := 110
	if a.SSL {
		port = 995
	}
	c, err := dial(ctx, strings.TrimSpace(a.Host), cmp.Or(max(a.Port, 0), port), a.SSL, usualPatience)
	if err != nil {
		return nil, err
	}
	session, err := pop3.New(pop3.Opt{Dialer: &dialled{Conn: c}}).NewConn()
	if err == nil {
		err = session.Auth(a.User, secret)
	}
	if err != nil {
		_ = c.Close()
		return nil, fmt.Errorf("cannot log in as %q: %w", a.User, err)
	}
	return &popStore{session}, nil
}

func (s *popStore) folders(string, bool) ([]string, error) { return []string{"INBOX"}, nil }

func (s *popStore) list(_ string, _ bool, terms []term) ([]*Received, []term, error) {
	listed, err := s.session.List(0)
	messages := make([]*Received, len(listed))
	for i, m := range listed {
		messages[i] = &Received{Number: m.ID, Size: int64(m.Size)}
	}
	return messages, terms, err
}

func (s *popStore) fetch(m *Received, content Content) ([]byte, error) {
	command := fmt.Sprintf("RETR %d", m.Number)
	if content == Headers {
		command = fmt.Sprintf("TOP %d 0", m.Number)
	}
	raw, err := s.session.Cmd(command, true)
	if err != nil {
		return nil, err
	}
	return raw.Bytes(), nil
}

func (s *popStore) remove(m *Received) error { return s.session.Dele(m.Number) }
func (s *popStore) purge() error             { return nil }
func (s *popStore) close() error             { return s.session.Quit() }
