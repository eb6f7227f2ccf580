package web

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/internal/httpclient"
	"github.com/gooseneck/gooseneck/internal/javaregex"
	"github.com/gooseneck/gooseneck/internal/password"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// HTTP saves what a URL gives in a file, which appears only when it is whole. With a file to upload the request is a
// POST. Any status but 200 is a failure.
type HTTP struct {
	URL       string `kettle:"url,vars"`                                               // the address: http, https or file
	Upload    string `kettle:"uploadfilename,vars"`                                    // file to send
	Target    string `kettle:"targetfilename,vars"`                                    // file for the reply
	Append    bool   `kettle:"file_appended"`                                          // add to that file instead of replacing it
	AddTime   bool   `kettle:"date_time_added"`                                        // add the date and time to its name
	Extension string `kettle:"targetfilename_extension|targetfilename_extention,vars"` // comes after the date and time
	AddResult bool   `kettle:"addfilenameresult" default:"Y"`                          // add the file to the result

	EveryRow    bool   `kettle:"run_every_row"`                        // make a request for each result row
	URLField    string `kettle:"url_fieldname" default:"URL"`          // their field with the address
	UploadField string `kettle:"upload_fieldname" default:"UPLOAD"`    // their field with the file to send
	TargetField string `kettle:"dest_fieldname" default:"DESTINATION"` // their field with the file for the reply

	User        string   `kettle:"username,vars"`        // user name, for Basic or Digest authentication
	Password    string   `kettle:"password,vars"`        // its password
	ProxyHost   string   `kettle:"proxy_host,vars"`      // HTTP proxy
	ProxyPort   int      `kettle:"proxy_port,vars"`      // its port
	DirectHosts string   `kettle:"non_proxy_hosts,vars"` // regular expression for the hosts that are reached without it
	Headers     []header `kettle:"headers>header"`       // headers of the request
}

type header struct {
	Name  string `kettle:"header_name,vars"`  // name of the header
	Value string `kettle:"header_value,vars"` // its value; with none it is not sent
}

// transfer is one request.
type transfer struct{ address, upload, target string }

func init() { job.Register[HTTP]("HTTP", "HTTP") }

// Run implements [job.Entry].
func (h *HTTP) Run(ctx context.Context, t *job.Turn) (bool, error) {
	client, err := h.client(t)
	if err != nil {
		return false, err
	}
	defer client.Close()
	if !h.EveryRow {
		err := h.download(ctx, t, client, transfer{h.URL, h.Upload, h.Target})
		return err == nil, err
	}
	done := false
	for r, err := range t.Rows() {
		if err != nil {
			return false, err
		}
		next, err := h.transferOf(t, r)
		if err == nil {
			err = h.download(ctx, t, client, next)
		}
		if err != nil {
			return false, err
		}
		done = true
	}
	return done, nil
}

func (h *HTTP) client(t *job.Turn) (*httpclient.Client, error) {
	secret, err := password.Reveal(&t.Call, h.Password)
	if err != nil {
		return nil, err
	}
	options := httpclient.Options{
		User: h.User, Password: secret, Preemptive: h.ProxyHost != "", ProxyHost: h.ProxyHost, ProxyPort: h.ProxyPort,
	}
	if h.ProxyHost != "" && h.DirectHosts != "" {
		direct, err := javaregex.Compile(h.DirectHosts, 0)
		if err != nil {
			return nil, err
		}
		options.Direct = direct.Matches
	}
	return httpclient.New(options, t.Log.Secrets()), nil
}

func (h *HTTP) transferOf(t *job.Turn, r run.Row) (next transfer, err error) {
	for _, name := range []string{h.URLField, h.TargetField} {
		if r.Fields.Index(name) < 0 {
			return next, fmt.Errorf("the result rows have no field %q", name)
		}
	}
	value := func(name string) (text string) {
		if at := r.Fields.Index(name); at >= 0 && err == nil {
			text, err = t.Vars.Expand(r.Text(at))
		}
		return text
	}
	next = transfer{value(h.URLField), value(h.UploadField), value(h.TargetField)}
	return next, err
}

func (h *HTTP) download(ctx context.Context, t *job.Turn, client *httpclient.Client, what transfer) error {
	if err := httpclient.Resolved(what.address); err != nil {
		return err
	}
	if h.AddTime {
		what.target += time.Now().Format("_20060102_150405")
		if h.Extension != "" {
			what.target += "." + h.Extension
		}
	}
	target, err := t.Path(what.target)
	if err != nil {
		return err
	}
	var size int64
	err = target.Write(files.WriteOptions{Append: h.Append, OnAppend: t.OnAppend}, func(out io.Writer) error {
		body, done, err := h.open(ctx, t, client, what)
		if err != nil {
			return err
		}
		defer done()
		size, err = files.Copy(ctx, out, body, nil)
		return err
	})
	if err != nil {
		return err
	}
	t.Log.Basicf("Wrote %d bytes to %s", size, t.Env.Label(target))
	if h.AddResult {
		t.AddFile(target, run.GeneralFile)
	}
	return nil
}

func (h *HTTP) open(ctx context.Context, t *job.Turn, client *httpclient.Client, what transfer) (io.Reader, func(), error) {
	if strings.HasPrefix(strings.ToLower(what.address), "file:") {
		path, err := t.Path(what.address)
		if err != nil {
			return nil, nil, err
		}
		in, err := path.Open()
		return in, func() { _ = in.Close() }, err
	}
	request := httpclient.Request{Method: http.MethodGet, URL: what.address}
	for _, header := range h.Headers {
		if header.Value != "" {
			request.Headers = append(request.Headers, httpclient.Pair(header))
		}
	}
	if what.upload != "" {
		path, err := t.Path(what.upload)
		if err != nil {
			return nil, nil, err
		}
		request.Method, request.File, request.ContentType = http.MethodPost, path, "application/x-www-form-urlencoded"
	}
	reply, err := client.Do(ctx, &request)
	if err != nil {
		return nil, nil, err
	}
	if reply.Status != http.StatusOK {
		reply.Close()
		return nil, nil, reply.StatusError()
	}
	return reply, reply.Close, nil
}
