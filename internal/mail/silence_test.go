package mail

import (
	"strings"
	"testing"
	"time"

	"github.com/gooseneck/gooseneck/internal/remote/remotetest"
)

func TestASilentServerIsGivenUp(t *testing.T) {
	defer func(usual, imap time.Duration) { usualPatience, imapPatience = usual, imap }(usualPatience, imapPatience)
	usualPatience, imapPatience = 50*time.Millisecond, 50*time.Millisecond
	for _, greeting := range []string{"", "220 ready\r\n", "+OK\r\n", "* OK [CAPABILITY IMAP4rev1] ready\r\n"} {
		host, port := remotetest.Silent(t, greeting)
		account := &Account{Host: host, Port: port, User: "u"}
		var err error
		switch {
		case strings.HasPrefix(greeting, "+"):
			_, err = openPOP(t.Context(), account, "p")
		case strings.HasPrefix(greeting, "*"):
			_, err = openIMAP(t.Context(), account, "p")
		default:
			err = (&Sender{Options: &Options{}}).Send(t.Context(), Server{Host: host, Port: port}, &Message{From: "a@example.org", To: "b@example.org"})
		}
		if err == nil || !strings.Contains(err.Error(), "silent for 50ms") {
			t.Errorf("after %q: %v", greeting, err)
		}
	}
}
