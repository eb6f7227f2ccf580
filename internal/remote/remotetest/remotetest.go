// Package remotetest starts file servers on 127.0.0.1 that end with their test.
package remotetest

import (
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/gliderlabs/ssh"
	"github.com/pkg/sftp"
	ftp "goftp.io/server/v2"
	"goftp.io/server/v2/driver/file"
)

// The login that the servers take.
const (
	User     = "loader"
	Password = "s3/cr@t!" //nolint:gosec // of servers that live for one test
)

// Server serves a folder, in which its user starts.
type Server struct {
	Dir     string
	Address string
	// Connections counts those that are made, and Open those not yet closed.
	Connections, Open atomic.Int32
	// Budget, if positive, is how many more bytes a connection carries before it is cut. Of FTP's data, uploads count.
	Budget atomic.Int64
	// BeforeCut, if set, is called when the budget is spent.
	BeforeCut atomic.Pointer[func()]
}

// Put makes a file on the server.
func (s *Server) Put(t testing.TB, name, content string) {
	t.Helper()
	name = filepath.Join(s.Dir, name)
	must(t, os.MkdirAll(filepath.Dir(name), 0o700))
	must(t, os.WriteFile(name, []byte(content), 0o600))
}

// Files gives the content of all files on the server, by name.
func (s *Server) Files(t testing.TB) map[string]string {
	t.Helper()
	found := map[string]string{}
	must(t, filepath.WalkDir(s.Dir, func(name string, e os.DirEntry, err error) error {
		if err != nil || e.IsDir() {
			return err
		}
		content, err := os.ReadFile(name) //nolint:gosec // in the test's own folder
		found[filepath.ToSlash(name[len(s.Dir)+1:])] = string(content)
		return err
	}))
	return found
}

// Settings gives the XML that names the server and its login, under the tags of all steps and entries.
func (s *Server) Settings() string {
	host, port, _ := net.SplitHostPort(s.Address)
	return "<servername>" + host + "</servername><serverport>" + port + "</serverport><port>" + port + "</port>" +
		"<username>" + User + "</username><password>" + Password + "</password>"
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func listen(t testing.TB) (*Server, net.Listener) {
	t.Helper()
	l, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { l.Close() })
	s := &Server{Dir: t.TempDir(), Address: l.Addr().String()}
	return s, listener{l, s}
}

// SSH starts a server of SFTP and commands, with a new host key. It takes the password, or the given keys.
func SSH(t testing.TB, keys ...ssh.PublicKey) *Server {
	t.Helper()
	s, l := listen(t)
	server := &ssh.Server{
		PasswordHandler: func(c ssh.Context, password string) bool { return c.User() == User && password == Password },
		PublicKeyHandler: func(_ ssh.Context, key ssh.PublicKey) bool {
			return len(keys) > 0 && ssh.KeysEqual(key, keys[0])
		},
		Handler: func(session ssh.Session) {
			command := exec.CommandContext(session.Context(), "sh", "-c", session.RawCommand()) //nolint:gosec // the test's own
			command.Dir, command.Stdout, command.Stderr = s.Dir, session, session.Stderr()
			_ = command.Run() // the status tells
			_ = session.Exit(command.ProcessState.ExitCode())
		},
		SubsystemHandlers: map[string]ssh.SubsystemHandler{"sftp": func(session ssh.Session) {
			if server, err := sftp.NewServer(session, sftp.WithServerWorkingDirectory(s.Dir)); err == nil {
				_ = server.Serve() // until the client goes
			}
		}},
	}
	t.Cleanup(func() { server.Close() })
	go func() { _ = server.Serve(l) }()
	return s
}

// FTP starts an FTP server.
func FTP(t testing.TB) *Server {
	t.Helper()
	return FTPFor(t, User, Password)
}

// FTPFor starts an FTP server that takes another login.
func FTPFor(t testing.TB, user, password string) *Server {
	t.Helper()
	s, l := listen(t)
	driver, err := file.NewDriver(s.Dir)
	must(t, err)
	server, err := ftp.NewServer(&ftp.Options{
		Driver: uploads{driver, s}, Auth: &ftp.SimpleAuth{Name: user, Password: password}, Perm: ftp.NewSimplePerm("u", "g"),
		Hostname: "127.0.0.1", Logger: new(ftp.DiscardLogger),
	})
	must(t, err)
	go func() { _ = server.Serve(l) }()
	return s
}

// uploads makes FTP's uploads spend a server's budget.
type uploads struct {
	ftp.Driver
	server *Server
}

func (u uploads) PutFile(ctx *ftp.Context, name string, data io.Reader, offset int64) (int64, error) {
	return u.Driver.PutFile(ctx, name, upload{data, u.server}, offset)
}

type upload struct {
	io.Reader
	server *Server
}

func (u upload) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	if !u.server.spend(n) {
		return 0, io.ErrUnexpectedEOF
	}
	return n, err
}

// spend reports whether the budget covers more bytes.
func (s *Server) spend(n int) bool {
	if s.Budget.Load() <= 0 || s.Budget.Add(-int64(n)) > 0 {
		return true
	}
	if before := s.BeforeCut.Load(); before != nil {
		(*before)()
	}
	return false
}

type listener struct {
	net.Listener
	server *Server
}

func (l listener) Accept() (net.Conn, error) {
	c, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	l.server.Connections.Add(1)
	l.server.Open.Add(1)
	return &conn{Conn: c, server: l.server}, nil
}

type conn struct {
	net.Conn
	server *Server
	closed atomic.Bool
}

func (c *conn) spend(n int, err error) (int, error) {
	if !c.server.spend(n) {
		c.Close()
		return 0, io.ErrUnexpectedEOF
	}
	return n, err
}

func (c *conn) Read(p []byte) (int, error)  { return c.spend(c.Conn.Read(p)) }
func (c *conn) Write(p []byte) (int, error) { return c.spend(c.Conn.Write(p)) }

// CloseWrite is how a proxy passes on the end of a transfer.
func (c *conn) CloseWrite() error { return c.Close() }

func (c *conn) Close() error {
	if !c.closed.Swap(true) {
		c.server.Open.Add(-1)
	}
	return c.Conn.Close()
}

// Silent starts a server that sends a text, and then nothing more.
func Silent(t testing.TB, start string) (host string, port int) {
	t.Helper()
	_, l := listen(t)
	go func() {
		for c, err := l.Accept(); err == nil; c, err = l.Accept() {
			go func() {
				defer c.Close()
				_, _ = io.WriteString(c, start)
				_, _ = io.Copy(io.Discard, c) // until the client gives up
			}()
		}
	}()
	return "127.0.0.1", l.Addr().(*net.TCPAddr).Port
}
