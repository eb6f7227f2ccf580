package httpclient_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/internal/httpclient"
	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/pkg/runlog"
)

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

// fetch gives the body or else the error.
func fetch(ctx context.Context, c *httpclient.Client, r httpclient.Request) string {
	reply, err := c.Do(ctx, &r)
	if err != nil {
		return err.Error()
	}
	defer reply.Close()
	text, err := reply.Text(charset.Charset{})
	if err != nil {
		return err.Error()
	}
	return text
}

func TestCredentialsStayWithTheirServer(t *testing.T) {
	show := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("WWW-Authenticate", "Basic")
		w.WriteHeader(http.StatusUnauthorized)
		_, _ = io.WriteString(w, r.Header.Get("Authorization")+r.Header.Get("X-Api-Key")+r.Referer())
	}
	other := serve(t, show)
	home := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if to := r.FormValue("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
			return
		}
		show(w, r)
	})
	var secrets runlog.Secrets
	c := httpclient.New(httpclient.Options{User: "u", Password: "p", Preemptive: true}, &secrets)
	for to, want := range map[string]string{"/": "Basic dTpwsesame", other.URL: ""} {
		r := httpclient.Request{Method: "GET", URL: home.URL + "?to=" + to, Headers: []httpclient.Pair{{Name: "X-Api-Key", Value: "sesame"}}}
		if got := fetch(t.Context(), c, r); got != want {
			t.Errorf("%s got %q, want %q", to, got, want)
		}
	}
	if got := secrets.Mask("dTpw sesame"); got != "*** ***" {
		t.Errorf("the log would show %q", got)
	}
}

func TestRedirects(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if status, err := strconv.Atoi(r.URL.Path[1:]); err == nil {
			w.Header().Set("Set-Cookie", "a=1")
			http.Redirect(w, r, "/end", status)
		}
		_, _ = io.WriteString(w, r.Method+r.URL.Path+r.Header.Get("Cookie"))
	})
	c := httpclient.New(httpclient.Options{}, nil)
	for _, step := range [][3]string{
		{"GET", "/302", "GET/enda=1"}, {"GET", "/end", "GET/end"}, {"POST", "/302", "POST/302"}, {"POST", "/303", "GET/enda=1"},
	} {
		if got := fetch(t.Context(), c, httpclient.Request{Method: step[0], URL: server.URL + step[1]}); got != step[2] {
			t.Errorf("%v: got %q", step, got)
		}
	}
}

func TestDigestBehindAProxyThatAsks(t *testing.T) {
	proxy := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch login := r.Header.Get("Authorization"); {
		case r.Header.Get("Proxy-Authorization") == "":
			w.WriteHeader(http.StatusProxyAuthRequired)
		case login == "":
			w.Header().Set("WWW-Authenticate", `Digest realm="r", nonce="n", qop="auth"`)
			w.WriteHeader(http.StatusUnauthorized)
		default:
			_, _ = io.WriteString(w, login)
		}
	})
	port := proxy.Listener.Addr().(*net.TCPAddr).Port
	c := httpclient.New(httpclient.Options{User: "u", Password: "p", ProxyHost: "127.0.0.1", ProxyPort: port}, nil)
	if got := fetch(t.Context(), c, httpclient.Request{Method: "GET", URL: proxy.URL}); !strings.HasPrefix(got, `Digest username="u"`) {
		t.Errorf("got %q", got)
	}
}

func TestRepliesThatDoNotEnd(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/huge" {
			w.Header().Set("Content-Length", strconv.Itoa(httpclient.MaxText+1))
		}
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	short, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	patient, hasty := httpclient.New(httpclient.Options{}, nil), httpclient.New(httpclient.Options{ReadTimeout: time.Second / 2}, nil)
	for want, got := range map[string]string{
		"deadline exceeded": fetch(short, patient, httpclient.Request{Method: "GET", URL: server.URL}),
		"sent nothing":      fetch(t.Context(), hasty, httpclient.Request{Method: "GET", URL: server.URL}),
		"larger than 256":   fetch(t.Context(), patient, httpclient.Request{Method: "GET", URL: server.URL + "/huge"}),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnyValueArrivesWholeOverOneConnection(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.RemoteAddr+r.URL.Path+r.FormValue("q"))
	})
	c := httpclient.New(httpclient.Options{}, nil)
	from := fetch(t.Context(), c, httpclient.Request{Method: "GET", URL: server.URL})
	rapid.Check(t, func(r *rapid.T) {
		v := rapid.String().Draw(r, "value")
		pairs := []httpclient.Pair{{Name: "q", Value: v}}
		got := fetch(t.Context(), c, httpclient.Request{Method: "GET", URL: server.URL, Query: pairs, Matrix: pairs})
		if want := from + ";q=" + v + v; got != want {
			r.Fatalf("got %q, want %q", got, want)
		}
	})
}
