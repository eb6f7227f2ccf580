//go:debug x509usefallbackroots=1

package mail_test

import (
	"context"
	"io"
	"maps"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/jobtest"
	"github.com/gooseneck/gooseneck/internal/mail"
	"github.com/gooseneck/gooseneck/internal/mail/mailtest"
	"github.com/gooseneck/gooseneck/internal/steptest"
	_ "github.com/gooseneck/gooseneck/pkg/entries/mail"
)

type files = map[string]string

func send(port, more string) string {
	return steptest.Tags(more + "|server=127.0.0.1|replyto=me@example.org|destination=a@example.org b@example.org|port=" + port)
}

func TestMailIsEncryptedOrNotSent(t *testing.T) {
	const login = "|use_secure_auth=Y|use_auth=Y|auth_user=u|auth_password=" + mailtest.Password
	for _, c := range []struct {
		name, settings, wantErr string
		server                  mailtest.Security
	}{
		{"STARTTLS", "secureconnectiontype=TLS", "", mailtest.StartTLS},
		{"SSL", "secureconnectiontype=SSL", "", mailtest.SSL},
		{"no STARTTLS", "secureconnectiontype=TLS", "does not support STARTTLS", mailtest.Plain},
		{"untrusted, STARTTLS", "secureconnectiontype=TLS", "unknown authority", mailtest.Untrusted | mailtest.StartTLS},
		{"untrusted, SSL", "secureconnectiontype=SSL", "unknown authority", mailtest.Untrusted | mailtest.SSL},
		{"wrong password", "secureconnectiontype=SSL|auth_password=sesame", "***", mailtest.SSL},
		{"one bad recipient", "secureconnectiontype=SSL|destinationCc=nobody@example.org", "no such user", mailtest.SSL},
	} {
		t.Run(c.name, func(t *testing.T) {
			server := mailtest.NewSMTP(t, c.server)
			jobtest.Case{Type: "MAIL", Settings: send(server.Port, c.settings+login), WantErr: c.wantErr}.Check(t)
			if got := server.Take(); (len(got) == 1 && got[0].User == "u") != (c.wantErr == "") {
				t.Errorf("the server took %v", got)
			}
		})
	}
}

func TestMailContent(t *testing.T) {
	server := mailtest.NewSMTP(t, mailtest.Plain)
	for more, want := range map[string][]string{"zip_files=N": {"logo.png", "a.csv"}, "zip_files=Y": {"logo.png", "all.zip"}} {
		jobtest.Case{
			Type: "MAIL", Files: files{"a.csv": "1", "logo.png": "2"}, ResultFiles: []string{"a.csv", "gone.csv"},
			Settings: send(server.Port, more+"|zip_name=all.zip|include_files=Y|subject=Grüße|destinationBCc=c@example.org|"+
				"use_HTML=Y|comment=<img src=cid:logo>|contact_person=<Ann>|use_Priority=Y|priority=low") +
				"<filetypes><filetype>GENERAL</filetype></filetypes><embeddedimages>" +
				steptest.Items("embeddedimage", "image_name=logo.png|content_id=logo") + "</embeddedimages>",
			WantLog: []string{"gone.csv"},
		}.Check(t)
		got := server.Take()[0]
		m := mail.Received{Raw: []byte(got.Data)}
		var names []string
		_ = m.Attachments(func(name string, _ io.Reader) error { names = append(names, name); return nil })
		text, _, _ := m.Body()
		if !slices.Equal(names, want) || len(got.To) != 3 || m.Header("Bcc") != "" || m.Header("Subject") != "Grüße" ||
			m.Header("X-Priority") != "3" || !strings.Contains(got.Data, ": <logo>") ||
			!strings.HasPrefix(text, "<img src=cid:logo><br><br>Job:") || !strings.Contains(text, "&lt;Ann&gt;") {
			t.Errorf("%s: got %v with %v", more, got, names)
		}
	}
}

func TestASilentServerDoesNotHoldUpCancelling(t *testing.T) {
	for _, kind := range []string{"MAIL", "POP3", "IMAP"} {
		listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			defer func() { _ = listener.Close() }()
			if c, err := listener.Accept(); err == nil {
				cancel()
				_, _ = io.Copy(io.Discard, c)
			}
		}()
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		c := jobtest.Case{Type: "MAIL", Settings: send(port, "subject=s")}
		if kind != "MAIL" {
			c.Type, c.Settings = "GET_POP", steptest.Tags("actiontype=delete|servername=127.0.0.1|protocol="+kind+"|sslport="+port)
		}
		if got := c.Outcome(ctx, t); !got.Result.Stopped {
			t.Errorf("%s: got %+v", kind, got)
		}
		cancel()
	}
}

func TestValidator(t *testing.T) {
	asking := "smtpCheck=Y|emailSender=me@example.org|defaultSMTP=127.0.0.1:" + mailtest.NewSMTP(t, mailtest.Plain).Port
	jobtest.Run(t,
		jobtest.Case{Name: "known", Type: "MAIL_VALIDATOR", Settings: steptest.Tags(asking + "|emailAddress=a@example.org")},
		jobtest.Case{Name: "unknown", Type: "MAIL_VALIDATOR", WantErr: "no such user",
			Settings: steptest.Tags(asking + "|emailAddress=a@example.org nobody@example.org")},
	)
}

func TestGetMails(t *testing.T) {
	one, two := mailtest.Message("one", "../../x.csv"), mailtest.Message("two", "x.csv")
	broken := strings.Replace(two, "6Q==", "6Q=!!", 1)
	saved := files{"in/1.eml": one, "in/2.eml": two, "in/x.csv": "\xe9", "in/x1.csv": "\xe9"}
	second := files{"in/1.eml": two, "in/x.csv": "\xe9"}
	const deleting = "delete=Y|aftergetimap=delete"
	for _, c := range []struct {
		name, settings, wantErr string
		last                    string
		before, want            files
		left                    int
		imapOnly                bool
	}{
		{name: "keep", settings: "delete=N", last: two, want: saved, left: 2},
		{name: "delete", settings: deleting, last: two, want: saved},
		{name: "search", settings: deleting + "|subjectsearch=ONE|nottermsubjectsearch=Y", last: two, want: second, left: 1},
		{name: "first", settings: "actiontype=delete|retrievemails=2|firstmails=1|imapfirstmails=1", last: two, want: files{}, left: 1},
		{name: "an earlier file stays", settings: deleting + "|saveattachment=N", last: two, before: files{"in/1.eml": "old"},
			want: files{"in/1.eml": "old", "in/11.eml": one, "in/2.eml": two}},
		{name: "not saved, not deleted", settings: deleting + "|savemessage=N", last: broken, wantErr: "message 2",
			want: files{"in/x.csv": "\xe9"}, left: 1},
		{name: "unread", settings: "valueimaplist=imaplistunread", last: two, want: second, left: 2, imapOnly: true},
		{name: "no folder to move to", settings: "actiontype=move|movetoimapfolder=done", last: two, wantErr: "no folder",
			want: files{}, left: 2, imapOnly: true},
		{name: "move", settings: "aftergetimap=move|movetoimapfolder=done|createmovetofolder=Y", last: two, want: saved, imapOnly: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			boxes := []mailtest.Mailbox{mailtest.NewIMAP(t, mailtest.SSL, map[string][]string{"INBOX": {one, c.last}})}
			if !c.imapOnly {
				boxes = append(boxes, mailtest.NewPOP(t, mailtest.SSL, one, c.last))
			}
			for _, box := range boxes {
				jobtest.Case{
					Type: "GET_POP", Files: maps.Clone(c.before), WantFiles: c.want, WantErr: c.wantErr,
					Settings: steptest.Tags(c.settings+"|outputdirectory=in|createlocalfolder=Y|"+box.Settings) +
						"<filenamepattern>#IdFile#{SYS|'.e'|}ml</filenamepattern>",
				}.Check(t)
				if got := box.Count("INBOX"); got != c.left {
					t.Errorf("%s: %d messages are left, want %d", box.Settings, got, c.left)
				}
				if c.name == "move" && box.Count("done") != 2 {
					t.Error("the messages did not arrive")
				}
			}
		})
	}
}
