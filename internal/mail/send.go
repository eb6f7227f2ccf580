package mail

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"
)

// Server is an SMTP server and the login for it.
type Server struct {
	Host           string
	Port           int // 0 means 25, or 465 for SSL
	User, Password string
}

// Sender sends messages one at a time, over one connection for as long as the server stays the same.
type Sender struct {
	Options *Options

	server  Server
	conn    net.Conn
	client  *gomail.Client
	session *smtp.Client
}

// Send sends a message to all its recipients, or to none. ctx must last until Close.
func (s *Sender) Send(ctx context.Context, server Server, m *Message) error {
	msg, err := m.build(s.Options)
	if err != nil {
		return err
	}
	server.Host = strings.TrimSpace(server.Host)
	if s.server != server {
		s.Close()
	}
	if s.session != nil {
		// A server may have ended a connection that was kept. It then fails before any of the message has gone.
		err := s.deliver(msg)
		if failure, ok := errors.AsType[*gomail.SendError](err); !ok ||
			failure.Reason != gomail.ErrConnCheck && failure.Reason != gomail.ErrSMTPMailFrom {
			return serverError(server.Host, err)
		}
	}
	if err := s.connect(ctx, server); err != nil {
		s.drop()
		return serverError(server.Host, err)
	}
	return serverError(server.Host, s.deliver(msg))
}

func (s *Sender) deliver(msg *gomail.Msg) error {
	err := s.client.SendWithSMTPClient(s.session, msg)
	if err != nil {
		s.drop() // any further command would end a half-written message, and so send it
	}
	if msg.IsDelivered() {
		return nil
	}
	return err
}

func (s *Sender) connect(ctx context.Context, server Server) (err error) {
	policy, port, ssl := gomail.NoTLS, 25, false
	if s.Options.Secure && s.Options.SecureType == "TLS" {
		policy = gomail.TLSMandatory
	} else if s.Options.Secure {
		port, ssl = 465, true
	}
	if s.conn, err = dial(ctx, server.Host, cmp.Or(server.Port, port), ssl, usualPatience); err != nil {
		return err
	}
	s.client, err = gomail.NewClient(server.Host, gomail.WithTLSPolicy(policy), gomail.WithoutNoop(), gomail.WithoutRset(),
		gomail.WithDialContextFunc(func(context.Context, string, string) (net.Conn, error) { return s.conn, nil }))
	if err != nil {
		return err
	}
	if s.session, err = s.client.DialToSMTPClientWithContext(ctx); err != nil {
		return err
	}
	s.server = server
	if asks, methods := s.session.Extension("AUTH"); asks && s.Options.Authenticate {
		return s.logIn(strings.Fields(strings.ToUpper(methods)))
	}
	return nil
}

// logIn needs no encryption: whether there is any is the file's own choice.
func (s *Sender) logIn(methods []string) error {
	var auth smtp.Auth
	switch user, secret := s.server.User, s.server.Password; {
	case slices.Contains(methods, "LOGIN"):
		auth = smtp.LoginAuth(user, secret, s.server.Host, true)
	case slices.Contains(methods, "PLAIN"):
		auth = smtp.PlainAuth("", user, secret, s.server.Host, true)
	case slices.Contains(methods, "CRAM-MD5"):
		auth = smtp.CRAMMD5Auth(user, secret)
	case slices.Contains(methods, "NTLM"):
		auth = smtp.NTLMAuth(user, secret, "")
	default:
		return fmt.Errorf("it offers the logins %v, and none of LOGIN, PLAIN, CRAM-MD5 and NTLM", methods)
	}
	if err := s.session.Auth(auth); err != nil {
		return fmt.Errorf("cannot log in as %q: %w", s.server.User, err)
	}
	return nil
}

// Close ends the connection, if there is one.
func (s *Sender) Close() {
	if s.session != nil {
		c := s.conn
		defer time.AfterFunc(2*time.Second, func() { _ = c.Close() }).Stop()
		_ = s.session.Quit() // every message has had its answer
	}
	s.drop()
}

func (s *Sender) drop() {
	if s.conn != nil {
		_ = s.conn.Close()
	}
	s.conn, s.session = nil, nil
}
