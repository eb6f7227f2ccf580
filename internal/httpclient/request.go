package httpclient

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// Pair is a header or a parameter, not yet escaped.
type Pair struct{ Name, Value string }

// Request is what to send.
type Request struct {
	Method string
	URL    string
	// Matrix parameters are added to the URL's path, and Query ones to its query.
	Matrix, Query []Pair
	Headers       []Pair
	ContentType   string // unless Headers have one
	Body          string
	File          files.Path // if set, is sent in place of Body
}

// Form gives pairs as a query, or as the body of a form.
func Form(pairs []Pair) string {
	parts := make([]string, len(pairs))
	for i, p := range pairs {
		parts[i] = url.QueryEscape(p.Name) + "=" + url.QueryEscape(p.Value)
	}
	return strings.Join(parts, "&")
}

// Resolved gives an error for a URL of the settings that still holds a variable.
func Resolved(address string) error {
	if name, unset := variables.FindReference(address); unset {
		return fmt.Errorf("the URL holds the variable %s, which is not set", name)
	}
	return nil
}

// escape leaves no character of s with a meaning in any part of a URL.
func escape(s string) string { return strings.ReplaceAll(url.QueryEscape(s), "+", "%20") }

func (r *Request) address() (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(r.URL))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		shown, _, _ := strings.Cut(r.URL[strings.LastIndex(r.URL, "@")+1:], "?")
		return nil, fmt.Errorf("%s is not a valid http or https URL", row.Quote(shown))
	}
	for _, p := range r.Matrix {
		u.RawPath = "/" + strings.TrimPrefix(u.EscapedPath(), "/") + ";" + escape(p.Name) + "=" + escape(p.Value)
		u.Path = "/" + strings.TrimPrefix(u.Path, "/") + ";" + p.Name + "=" + p.Value
	}
	var query strings.Builder
	for _, c := range []byte(u.RawQuery) {
		if c == ' ' || c >= 0x80 { // net/url escapes these in a path alone
			fmt.Fprintf(&query, "%%%02X", c)
		} else {
			query.WriteByte(c)
		}
	}
	for _, p := range r.Query {
		if query.Len() > 0 {
			query.WriteByte('&')
		}
		query.WriteString(escape(p.Name) + "=" + escape(p.Value))
	}
	u.RawQuery = query.String()
	return u, nil
}

// build makes the request. net/http refuses a header that holds a line break.
func (c *Client) build(ctx context.Context, r *Request) (*http.Request, error) {
	for _, pairs := range [][]Pair{r.Headers, r.Query, r.Matrix} {
		c.Hide(pairs)
	}
	u, err := r.address()
	if err != nil {
		return nil, err
	}
	request := (&http.Request{Method: r.Method, URL: u, Header: http.Header{}}).WithContext(ctx)
	for _, h := range r.Headers {
		switch name := http.CanonicalHeaderKey(strings.TrimSpace(h.Name)); name {
		case "Host":
			request.Host = h.Value
		default:
			request.Header.Add(name, h.Value)
		}
	}
	if r.ContentType != "" && request.Header.Get("Content-Type") == "" {
		request.Header.Set("Content-Type", r.ContentType)
	}
	if request.Header.Get("User-Agent") == "" {
		request.Header.Set("User-Agent", "Gooseneck")
	}
	// Left to net/http, which then also unpacks the reply.
	if strings.Contains(request.Header.Get("Accept-Encoding"), "gzip") {
		request.Header.Del("Accept-Encoding")
	}
	switch {
	case !r.File.IsZero():
		info, err := r.File.Stat()
		if err != nil {
			return nil, err
		}
		request.ContentLength = info.Size()
		request.GetBody = func() (io.ReadCloser, error) { return r.File.Open() }
	case r.Body != "":
		request.ContentLength = int64(len(r.Body))
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(r.Body)), nil }
	}
	return request, nil
}

// Hide keeps out of the log those values whose names say that they are secret.
func (c *Client) Hide(pairs []Pair) {
	for _, p := range pairs {
		name := strings.ToLower(p.Name)
		if strings.HasSuffix(name, "authorization") {
			c.secrets.Add(p.Value[strings.IndexByte(p.Value, ' ')+1:])
		} else if name == "cookie" || name == "key" || strings.HasSuffix(name, "-key") || variables.IsSecret(name) {
			c.secrets.Add(p.Value)
		}
	}
}
