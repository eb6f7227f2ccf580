package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/internal/httpclient"
	"github.com/gooseneck/gooseneck/internal/password"
	"github.com/gooseneck/gooseneck/internal/perrow"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// exchange is the settings that say where a request goes, and which fields take its reply.
type exchange struct {
	URL        string `kettle:"url,vars"`          // the address
	URLInField bool   `kettle:"urlInField"`        // take the address from a field
	URLField   string `kettle:"urlField,vars"`     // that field
	User       string `kettle:"httpLogin,vars"`    // user name, for Basic or Digest authentication
	Password   string `kettle:"httpPassword,vars"` // its password
	ProxyHost  string `kettle:"proxyHost,vars"`    // HTTP proxy
	ProxyPort  int    `kettle:"proxyPort,vars"`    // its port; 8080 if empty

	BodyResult    string `kettle:"result>name,vars"`            // new field for the body of the reply
	StatusResult  string `kettle:"result>code,vars"`            // new field for its status
	TimeResult    string `kettle:"result>response_time,vars"`   // new field for the milliseconds that it took
	HeadersResult string `kettle:"result>response_header,vars"` // new field for its headers, as JSON
}

// timeouts are in milliseconds.
type timeouts struct {
	Connect int `kettle:"connectionTimeout,vars"`        // milliseconds to wait for a connection; 0 or less is no limit
	Socket  int `kettle:"socketTimeout,vars"`            // milliseconds for which the server may be silent
	Idle    int `kettle:"closeIdleConnectionsTime,vars"` // milliseconds after which an unused connection is closed
}

func milliseconds(n int) time.Duration { return job.Duration(n, time.Millisecond) }

func (t timeouts) options() httpclient.Options {
	return httpclient.Options{
		ConnectTimeout: milliseconds(t.Connect), ReadTimeout: milliseconds(t.Socket), IdleTimeout: milliseconds(t.Idle),
	}
}

// caller is what differs between the steps.
type caller struct {
	options httpclient.Options
	charset charset.Charset // of a reply that names none
	// needsLogin makes the status 401 a fault of the row.
	needsLogin bool
	// fill completes the request for a row.
	fill func(client *httpclient.Client, r perrow.Row, request *httpclient.Request) error
}

func (x *exchange) address(s *perrow.Step) perrow.Text {
	if x.URLInField {
		return s.Required("URL", x.URLField)
	}
	if err := httpclient.Resolved(x.URL); err != nil {
		s.Fail(trans.Doubtful(err))
	} else if x.URL == "" {
		s.Warn(errors.New("there is no URL, so every row will fail"))
	}
	return perrow.Constant(x.URL)
}

func (x *exchange) operator(s *perrow.Step, c caller) engine.Operator {
	address := x.address(s)
	s.Results(row.NewField(x.BodyResult, row.String), row.NewField(x.StatusResult, row.Integer),
		row.NewField(x.TimeResult, row.Integer), row.NewField(x.HeadersResult, row.String))
	secret, err := password.Reveal(&s.Call, x.Password)
	s.Fail(err)
	o := c.options
	o.User, o.Password, o.Preemptive = strings.TrimSpace(x.User), secret, true
	o.ProxyHost, o.ProxyPort = strings.TrimSpace(x.ProxyHost), x.ProxyPort
	client := httpclient.New(o, s.Log.Secrets())

	return closing(client, s.Operator(func(ctx context.Context, r perrow.Row) ([]row.Value, error) {
		request := httpclient.Request{Method: http.MethodGet, URL: address(r)}
		if err := c.fill(client, r, &request); err != nil {
			return nil, err
		}
		reply, err := client.Do(ctx, &request)
		if err != nil {
			return nil, err
		}
		defer reply.Close()
		if c.needsLogin && reply.Status == http.StatusUnauthorized {
			return nil, reply.StatusError()
		}
		return x.results(reply, c.charset)
	}))
}

func closing(client *httpclient.Client, operator engine.Operator) engine.Operator {
	return func(t *engine.Task) error {
		defer client.Close()
		return operator(t)
	}
}

func (x *exchange) results(reply *httpclient.Reply, usual charset.Charset) (_ []row.Value, err error) {
	var body, headers string
	if x.BodyResult != "" {
		body, err = reply.Text(usual)
	} else { // read, so that the connection can be used again
		_, err = io.Copy(io.Discard, io.LimitReader(reply, httpclient.MaxText))
	}
	if err == nil && x.HeadersResult != "" {
		headers, err = headersAsJSON(reply.Header)
	}
	return []row.Value{
		row.Text(body), row.Int(int64(reply.Status)), row.Int(reply.Took.Milliseconds()), row.Text(headers),
	}, err
}

// headersAsJSON gives a text for a header that came once, and a list for one that came more often.
func headersAsJSON(header http.Header) (string, error) {
	object := make(map[string]any, len(header))
	for name, values := range header {
		if object[name] = values; len(values) == 1 {
			object[name] = values[0]
		}
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(object)
	return strings.TrimSpace(text.String()), err
}

// argument is a header or parameter whose value is in a field.
type argument struct {
	Field string `kettle:"name"`           // field with the value
	Name  string `kettle:"parameter,vars"` // name under which it is sent
}

// pairs gives the arguments of a row.
func pairs(s *perrow.Step, arguments []argument) func(perrow.Row) []httpclient.Pair {
	values := make([]perrow.Text, len(arguments))
	for i, a := range arguments {
		values[i] = s.Required(fmt.Sprintf("value of %q", a.Name), a.Field)
	}
	return func(r perrow.Row) []httpclient.Pair {
		list := make([]httpclient.Pair, 0, len(arguments))
		for i, a := range arguments {
			if a.Name != "" {
				list = append(list, httpclient.Pair{Name: a.Name, Value: values[i](r)})
			}
		}
		return list
	}
}
