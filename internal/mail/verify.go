package mail

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/wneessen/go-mail/smtp"

	"github.com/gooseneck/gooseneck/pkg/job"
)

// Validation is the settings with which an address is checked.
type Validation struct {
	AskServer bool   `kettle:"smtpCheck"`        // also ask a mail server whether it would take mail for the address
	Server    string `kettle:"defaultSMTP,vars"` // that server; empty means those of the address's domain
	Sender    string `kettle:"emailSender,vars"` // the sender that is named to it
	Timeout   int    `kettle:"timeout,vars"`     // milliseconds for which it may be silent
}

// Invalid is why an address is not valid, in Kettle's words where those become the value of a field.
type Invalid string

func (i Invalid) Error() string { return string(i) }

// Validate gives nil for a valid address. It sends no mail.
func (v Validation) Validate(ctx context.Context, address string) error {
	address = strings.Trim(address, " \t")
	switch {
	case address == "":
		return Invalid("Email address is empty!")
	case !WellFormed(address):
		return Invalid("Malformed address " + address + "!")
	case !v.AskServer:
		return nil
	case v.Server != "":
		return v.ask(ctx, v.Server, address)
	}
	domain := address[strings.LastIndexByte(address, '@')+1:]
	exchangers, err := net.DefaultResolver.LookupMX(ctx, domain)
	if len(exchangers) == 0 { // then the domain's own address takes its mail
		exchangers = []*net.MX{{Host: domain}}
	}
	for _, exchanger := range exchangers {
		if err = v.ask(ctx, exchanger.Host, address); err == nil {
			break
		}
	}
	return err
}

func (v Validation) ask(ctx context.Context, host, address string) error {
	port := 25
	if name, digits, err := net.SplitHostPort(host); err == nil {
		if port, err = strconv.Atoi(digits); err != nil {
			return fmt.Errorf("%q is not a port", digits)
		}
		host = name
	}
	c, err := dial(ctx, host, port, false, cmp.Or(job.Duration(v.Timeout, time.Millisecond), usualPatience))
	if err != nil {
		return serverError(host, err)
	}
	defer func() { _ = c.Close() }()
	client, err := smtp.NewClient(c, host)
	if err != nil {
		return serverError(host, err)
	}
	if err := client.Mail("<" + v.Sender + ">"); err != nil {
		return serverError(host, err)
	}
	err = client.Rcpt("<" + address + ">")
	_ = client.Quit() // the answer is known
	return serverError(host, err)
}
