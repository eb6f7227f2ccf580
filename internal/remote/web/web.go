// Package web reads files at http: and https: URLs.
package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"

	"github.com/gooseneck/gooseneck/internal/httpclient"
	"github.com/gooseneck/gooseneck/internal/password"
	"github.com/gooseneck/gooseneck/internal/remote"
	"github.com/gooseneck/gooseneck/pkg/files"
)

func init() { files.Register(files.Scheme{Server: open, Verbatim: true}, "http", "https") }

type site struct {
	origin string

	mu     sync.Mutex // the client sends one request at a time
	client *httpclient.Client
}

func open(s files.Site) (files.Backend, error) {
	secret, err := password.Decode(s.Password, s.Vars, s.Secrets)
	options := httpclient.Options{
		User: s.User, Password: secret, ConnectTimeout: remote.ConnectTimeout, ReadTimeout: remote.SilenceTimeout,
	}
	return &site{origin: s.Scheme + "://" + s.Host, client: httpclient.New(options, s.Secrets)}, err
}

func (s *site) ask(ctx context.Context, method, name string, use func(*httpclient.Reply) error) error {
	if err := httpclient.Resolved(name); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// Asking for no encoding keeps a file that is stored compressed as it is.
	headers := []httpclient.Pair{{Name: "Accept-Encoding", Value: "identity"}}
	reply, err := s.client.Do(ctx, &httpclient.Request{Method: method, URL: s.origin + name, Headers: headers})
	if err != nil {
		return err
	}
	defer reply.Close()
	switch {
	case reply.Status == http.StatusNotFound || reply.Status == http.StatusGone:
		return fmt.Errorf("%w: %w", fs.ErrNotExist, reply.StatusError())
	case reply.Status >= http.StatusMultipleChoices:
		return reply.StatusError()
	}
	return use(reply)
}

func (s *site) Stat(ctx context.Context, name string) (info fs.FileInfo, err error) {
	describe := func(reply *httpclient.Reply) error {
		// A server need tell neither, and then they are zero.
		size, _ := strconv.ParseInt(reply.Header.Get("Content-Length"), 10, 64)
		modified, _ := http.ParseTime(reply.Header.Get("Last-Modified"))
		file, _, _ := strings.Cut(name, "?")
		info = files.Info(path.Base(file), size, 0o444, modified)
		return nil
	}
	if err = s.ask(ctx, http.MethodHead, name, describe); err != nil { // signed URLs and many programs answer only GET
		err = s.ask(ctx, http.MethodGet, name, describe)
	}
	return info, err
}

func (s *site) List(context.Context, string) ([]fs.FileInfo, error) {
	return nil, errors.New("a web server has no folders to list")
}

func (s *site) Get(ctx context.Context, name string, w io.Writer) error {
	return s.ask(ctx, http.MethodGet, name, func(reply *httpclient.Reply) error {
		_, err := io.Copy(w, reply)
		return err
	})
}

func (s *site) Close() { s.client.Close() }
