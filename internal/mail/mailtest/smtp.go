// Package mailtest starts mail servers on 127.0.0.1 for tests. Each knows the user "u" with the password "password".
package mailtest

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// Password is the user's password as Kettle saves it.
const Password = "Encrypted 2be98afc86aa7f2e4bb18bd63c99dbdde" //nolint:gosec // of the tests' own servers

// Security is how a server encrypts.
type Security int

// The ways. A test that encrypts needs the line //go:debug x509usefallbackroots=1.
const (
	Plain    Security = 0
	StartTLS Security = 1
	SSL      Security = 2
	// Untrusted is added to one of the last two for a certificate that no one vouches for.
	Untrusted Security = 4
)

func (s Security) config(t testing.TB) *tls.Config {
	if config := trusted(); s&Untrusted == 0 {
		return config
	}
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	template := &x509.Certificate{IPAddresses: []net.IP{{127, 0, 0, 1}}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		t.Fatal(err)
	}
	return &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}}
}

var trusted = sync.OnceValue(func() *tls.Config {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	x509.SetFallbackRoots(roots)
	return &tls.Config{Certificates: server.TLS.Certificates}
})

func listen(t testing.TB, security Security) (net.Listener, string) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	if security&SSL != 0 {
		return tls.NewListener(listener, security.config(t)), port
	}
	return listener, port
}

// Delivery is a message that an SMTP server took.
type Delivery struct {
	User, From string
	To         []string
	Data       string
	Client     string // the address that it came from
}

// SMTP is a server that refuses recipients called nobody, and takes only [PerConnection] messages on a connection.
type SMTP struct {
	Port string

	mu    sync.Mutex
	taken []Delivery
}

// PerConnection is how many messages an SMTP connection takes.
const PerConnection = 2

// NewSMTP starts a server for as long as the test runs.
func NewSMTP(t testing.TB, security Security) *SMTP {
	listener, port := listen(t, security)
	s := &SMTP{Port: port}
	server := smtp.NewServer(smtp.BackendFunc(func(c *smtp.Conn) (smtp.Session, error) {
		return &session{server: s, next: Delivery{Client: c.Conn().RemoteAddr().String()}}, nil
	}))
	server.AllowInsecureAuth, server.ErrorLog = true, log.New(io.Discard, "", 0)
	if security&StartTLS != 0 {
		server.TLSConfig = security.config(t)
	}
	go func() { _ = server.Serve(listener) }()
	return s
}

// Take gives the messages that came since the last call.
func (s *SMTP) Take() []Delivery {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := s.taken
	s.taken = nil
	return taken
}

type session struct {
	server *SMTP
	next   Delivery
	count  int
}

func (s *session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if s.next.User = user; password != "password" {
			return errors.New("wrong password " + strconv.Quote(password))
		}
		return nil
	}), nil
}

func (s *session) Mail(from string, _ *smtp.MailOptions) error {
	if s.count++; s.count > PerConnection {
		return &smtp.SMTPError{Code: 421, Message: "too many messages"}
	}
	s.next.From, s.next.To = from, nil
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	if strings.HasPrefix(to, "nobody@") {
		return &smtp.SMTPError{Code: 550, Message: "no such user"}
	}
	s.next.To = append(slices.Clip(s.next.To), to)
	return nil
}

func (s *session) Data(r io.Reader) error {
	data, err := io.ReadAll(r)
	if err == nil {
		s.next.Data = string(data)
		s.server.mu.Lock()
		defer s.server.mu.Unlock()
		s.server.taken = append(s.server.taken, s.next)
	}
	return err
}

func (s *session) Reset()        {}
func (s *session) Logout() error { return nil }
