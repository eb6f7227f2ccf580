// Package mail sends mail over SMTP and reads it over IMAP and POP3, for steps and job entries.
package mail

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/internal/remote"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// How long a server may be silent; tests shorten it. The IMAP client reads also while it waits for nothing, so it is
// as patient as servers have to be with an idle client.
var usualPatience, imapPatience = 5 * time.Minute, 30 * time.Minute

// MaxSize is the most bytes that the attachments of a message to send, or a whole message to read, may have.
const MaxSize = 256 << 20

// dial connects, with verified TLS from the start if secure.
func dial(ctx context.Context, host string, port int, secure bool, patience time.Duration) (net.Conn, error) {
	if host == "" {
		return nil, errors.New("no mail server is given")
	}
	if name, unset := variables.FindReference(host); unset {
		return nil, fmt.Errorf("the mail server holds the variable %s, which is not set", name)
	}
	dialer := net.Dialer{Timeout: patience}
	raw, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	c := remote.Watch(ctx, raw, patience)
	if secure {
		return tls.Client(c, &tls.Config{ServerName: host}), nil
	}
	return c, nil
}

// serverError names the server. It does not wrap err, since io.EOF must not pass for the end of a step's rows.
func serverError(host string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("mail server %s: %s", host, err.Error())
}

func hasLineBreak(s string) bool { return strings.ContainsAny(s, "\r\n\x00") }

// oneLine makes text fit for a header.
func oneLine(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(c rune) bool { return c < ' ' }), " ")
}
