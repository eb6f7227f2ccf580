package httpclient

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"time"

	"github.com/gooseneck/gooseneck/internal/charset"
)

// MaxText is the most bytes, once unpacked, that a reply may have to become the value of a field.
const MaxText = 256 << 20

// Reply is a server's answer. Reading it gives the body.
type Reply struct {
	Status int
	Header http.Header
	Took   time.Duration // until the headers came

	what     string
	response *http.Response
	cancel   context.CancelCauseFunc
	timeout  time.Duration
}

// Read implements io.Reader.
func (r *Reply) Read(p []byte) (int, error) {
	if r.timeout > 0 {
		silence := time.AfterFunc(r.timeout, func() { r.cancel(fmt.Errorf("the server sent nothing for %v", r.timeout)) })
		defer silence.Stop()
	}
	n, err := r.response.Body.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("%s: the reply broke off: %w", r.what, err)
	}
	return n, err
}

// Close ends the exchange. The connection is kept if the body was read to its end.
func (r *Reply) Close() {
	_ = r.response.Body.Close()
	r.cancel(nil)
}

// StatusError gives the status as an error.
func (r *Reply) StatusError() error {
	if asked := r.Header.Get("WWW-Authenticate"); asked != "" && r.Status == http.StatusUnauthorized {
		return fmt.Errorf("%s: the server answered %s and asks for %q: check the login, which can be Basic, Digest or NTLM",
			r.what, r.response.Status, asked)
	}
	return fmt.Errorf("%s: the server answered %s", r.what, r.response.Status)
}

// Text reads the body in the character set that the reply names, or else in usual.
func (r *Reply) Text(usual charset.Charset) (string, error) {
	if _, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); parameters["charset"] != "" {
		var err error
		if usual, err = charset.Lookup(parameters["charset"]); err != nil {
			return "", fmt.Errorf("%s: %w", r.what, err)
		}
	}
	tooLarge := r.response.ContentLength > MaxText && r.response.Request.Method != http.MethodHead
	var data []byte
	if !tooLarge {
		var err error
		if data, err = io.ReadAll(io.LimitReader(r, MaxText+1)); err != nil {
			return "", err
		}
	}
	if tooLarge || len(data) > MaxText {
		return "", fmt.Errorf("%s: the reply is larger than %d MiB, the most that a field takes; "+
			"save it to a file with the HTTP job entry", r.what, MaxText>>20)
	}
	return usual.Decode(data)
}
