package sftp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/pkg/sftp"
	"golang.org/x/crypto/ssh"

	"github.com/gooseneck/gooseneck/internal/password"
	"github.com/gooseneck/gooseneck/internal/remote"
	"github.com/gooseneck/gooseneck/pkg/files"
)

func init() { files.Register(files.Scheme{Server: open}, "sftp") }

// grace is how long cancelled work may take to end by itself, before the connection that it shares is cut.
const grace = 2 * time.Second

type backend struct {
	login    Login
	fromHome bool // names start at the user's folder

	mu      sync.Mutex
	current *connection
}

type connection struct {
	*sftp.Client
	secure *ssh.Client
	home   string
	lost   chan struct{}
}

func open(site files.Site) (files.Backend, error) {
	l := Login{address: remote.Address(site.Host, usualPort), user: site.User, knownHosts: knownHostsFile(site.Vars)}
	host := (&url.URL{Host: site.Host}).Hostname()
	option := func(name string) string {
		value, set := site.Vars.Get("vfs.sftp." + name + "." + host)
		if !set {
			value, _ = site.Vars.Get("vfs.sftp." + name)
		}
		return value
	}
	var errs [3]error
	l.password, errs[0] = password.Decode(site.Password, site.Vars, site.Secrets)
	l.passphrase, errs[1] = password.Decode(option("authkeypassphrase"), site.Vars, site.Secrets)
	site.Secrets.Add(l.passphrase)
	if key := option("identity"); key != "" {
		l.key, errs[2] = files.System{}.Resolve(key)
	}
	return &backend{login: l, fromHome: strings.EqualFold(option("userDirIsRoot"), "true")}, errors.Join(errs[:]...)
}

// Folder gives a folder of the server, over the run's connection. A relative name starts at the user's folder.
func (l Login) Folder(ctx context.Context, mounts *files.Mounts, name string) (files.Path, error) {
	root := mounts.Root(l, "sftp://"+url.User(l.user).String()+"@"+l.address, func() files.Backend { return &backend{login: l} })
	return root.From(ctx, name)
}

// Home implements [files.Homed].
func (b *backend) Home(ctx context.Context) (string, error) {
	c, err := b.connect(ctx)
	if err != nil {
		return "", err
	}
	return c.home, nil
}

func (b *backend) connect(ctx context.Context) (*connection, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current != nil {
		select {
		case <-b.current.lost:
		default:
			return b.current, nil
		}
	}
	secure, err := b.login.Dial(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, remote.ConnectTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { secure.Close() })()
	c := &connection{secure: secure, lost: make(chan struct{})}
	if c.Client, err = sftp.NewClient(secure); err == nil {
		c.home, err = c.Getwd()
	}
	if err != nil {
		secure.Close()
		return nil, fmt.Errorf("%s does not start SFTP: %s", b.login.address, err.Error())
	}
	go func() {
		_ = c.Wait() // the work in hand gets the cause
		close(c.lost)
		secure.Close()
	}()
	b.current = c
	return c, nil
}

func (b *backend) do(ctx context.Context, name string, work func(c *connection, name string) error) error {
	c, err := b.connect(ctx)
	if err != nil {
		return err
	}
	done := make(chan struct{})
	defer close(done)
	defer context.AfterFunc(ctx, func() {
		select {
		case <-done:
		case <-time.After(grace):
			c.secure.Close()
		}
	})()
	if err = context.Cause(ctx); err == nil {
		err = work(c, b.locate(c, name))
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if named, ok := errors.AsType[*fs.PathError](err); ok && strings.HasPrefix(named.Path, b.locate(c, name)) {
		return named.Err // the caller names the file
	}
	return err
}

func (b *backend) locate(c *connection, name string) string {
	if b.fromHome {
		return path.Join(c.home, name)
	}
	return name
}

func (b *backend) Stat(ctx context.Context, name string) (info fs.FileInfo, err error) {
	err = b.do(ctx, name, func(c *connection, name string) error {
		info, err = c.Stat(name)
		return err
	})
	return info, err
}

func (b *backend) List(ctx context.Context, name string) (infos []fs.FileInfo, err error) {
	err = b.do(ctx, name, func(c *connection, name string) error {
		infos, err = c.ReadDirContext(ctx, name)
		return err
	})
	return infos, err
}

func (b *backend) Get(ctx context.Context, name string, w io.Writer) error {
	return b.do(ctx, name, func(c *connection, name string) error {
		file, err := c.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			if info, err = c.Stat(name); err != nil { // some servers describe no open file
				return err
			}
		}
		size, err := file.WriteTo(w)
		if err == nil && size < info.Size() { // a connection that ends can look like the end of the file
			err = fmt.Errorf("only %d of its %d bytes came", size, info.Size())
		}
		return err
	})
}

func (b *backend) Put(ctx context.Context, name string, content *io.SectionReader, mode fs.FileMode) error {
	return b.do(ctx, name, func(c *connection, name string) error {
		file, err := c.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
		if err != nil {
			return err
		}
		if mode != 0 {
			_ = file.Chmod(mode) // not every server has permissions
		}
		_, err = file.ReadFromWithConcurrency(content, 0)
		return errors.Join(err, file.Close())
	})
}

func (b *backend) Mkdir(ctx context.Context, name string) error {
	return b.do(ctx, name, (*connection).Mkdir)
}

func (b *backend) Remove(ctx context.Context, name string) error {
	return b.do(ctx, name, (*connection).Remove)
}

func (b *backend) Rename(ctx context.Context, from, to string) error {
	return b.do(ctx, from, func(c *connection, from string) error {
		if _, replaces := c.HasExtension("posix-rename@openssh.com"); replaces && c.PosixRename(from, b.locate(c, to)) == nil {
			return nil
		}
		return c.Rename(from, b.locate(c, to))
	})
}

func (b *backend) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current != nil {
		b.current.secure.Close()
		<-b.current.lost
		b.current = nil
	}
}
