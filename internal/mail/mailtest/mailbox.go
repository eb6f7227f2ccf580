package mailtest

import (
	"fmt"
	"io"
	"log"
	"net/textproto"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"
	"github.com/emersion/go-imap/v2/imapserver/imapmemserver"
)

// Message gives a message with a text in Latin-1 and, if it is named, an attachment in Latin-1 too.
func Message(subject, attachment string) string {
	text := "From: =?ISO-8859-1?Q?Ren=E9?= <rene@example.org>\nTo: a@example.org, b@example.org\nSubject: " + subject +
		"\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: text/plain; charset=ISO-8859-1\n" +
		"Content-Transfer-Encoding: quoted-printable\n\ncaf=E9\n"
	if attachment != "" {
		text += "--B\nContent-Type: text/csv; charset=ISO-8859-1\nContent-Transfer-Encoding: base64\n" +
			"Content-Disposition: attachment; filename=\"" + attachment + "\"\n\n6Q==\n"
	}
	return strings.ReplaceAll(text+"--B--\n", "\n", "\r\n")
}

// Mailbox is an IMAP or POP3 server.
type Mailbox struct {
	// Settings reach it, in the spelling of steptest.Tags.
	Settings string
	// Count gives how many messages a folder holds.
	Count func(folder string) int
}

func settings(protocol, port string, security Security) string {
	text := "servername=127.0.0.1|username=u|password=" + Password + "|protocol=" + protocol + "|sslport=" + port
	if security == SSL {
		text += "|usessl=Y"
	}
	return text
}

// NewIMAP starts a server with folders. Their nth message came at noon on n January 2024, and their first is read.
func NewIMAP(t testing.TB, security Security, folders map[string][]string) Mailbox {
	store, user := imapmemserver.New(), imapmemserver.NewUser("u", "password")
	store.AddUser(user)
	for name, messages := range folders {
		if err := user.Create(name, nil); err != nil {
			t.Fatal(err)
		}
		for i, m := range messages {
			options := &imap.AppendOptions{Time: time.Date(2024, 1, i+1, 12, 0, 0, 0, time.Local)}
			if i == 0 {
				options.Flags = []imap.Flag{imap.FlagSeen}
			}
			if _, err := user.Append(name, strings.NewReader(m), options); err != nil {
				t.Fatal(err)
			}
		}
	}
	server := imapserver.New(&imapserver.Options{
		NewSession: func(*imapserver.Conn) (imapserver.Session, *imapserver.GreetingData, error) {
			return store.NewSession(), nil, nil
		},
		Caps: imap.CapSet{imap.CapIMAP4rev1: {}, imap.CapUIDPlus: {}}, InsecureAuth: true, Logger: log.New(io.Discard, "", 0),
	})
	listener, port := listen(t, security)
	go func() { _ = server.Serve(listener) }()
	return Mailbox{settings("IMAP", port, security), func(folder string) int {
		status, err := user.Status(folder, &imap.StatusOptions{NumMessages: true})
		if err != nil {
			t.Fatal(err)
		}
		return int(*status.NumMessages)
	}}
}

// NewPOP starts a server that knows the commands of RFC 1939 that reading and deleting need.
func NewPOP(t testing.TB, security Security, messages ...string) Mailbox {
	listener, port := listen(t, security)
	var locked sync.Mutex
	go func() {
		for c, err := listener.Accept(); err == nil; c, err = listener.Accept() {
			locked.Lock()
			messages = servePOP(textproto.NewConn(c), messages)
			locked.Unlock()
			_ = c.Close()
		}
	}()
	return Mailbox{settings("POP3", port, security), func(string) int {
		locked.Lock()
		defer locked.Unlock()
		return len(messages)
	}}
}

// servePOP gives the messages that are left after a session.
func servePOP(c *textproto.Conn, messages []string) []string {
	left := slices.Clone(messages)
	_ = c.PrintfLine("+OK")
	for line, err := c.ReadLine(); err == nil; line, err = c.ReadLine() {
		words := append(strings.Fields(line), "")
		if words[0] == "PASS" && words[1] != "password" {
			_ = c.PrintfLine("-ERR wrong password")
			break
		}
		_ = c.PrintfLine("+OK")
		number, _ := strconv.Atoi(words[1])
		var lines string
		switch words[0] {
		case "LIST":
			for i, m := range messages {
				lines += fmt.Sprintf("%d %d\r\n", i+1, len(m))
			}
		case "RETR":
			lines = messages[number-1]
		case "TOP":
			lines = strings.SplitAfter(messages[number-1], "\r\n\r\n")[0]
		case "DELE":
			left[number-1] = ""
			continue
		case "QUIT":
			return slices.DeleteFunc(left, func(m string) bool { return m == "" })
		default:
			continue
		}
		w := c.DotWriter()
		_, _ = io.WriteString(w, lines)
		_ = w.Close()
	}
	return messages
}
