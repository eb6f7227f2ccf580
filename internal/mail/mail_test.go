package mail_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	_ "github.com/gooseneck/gooseneck/internal/fuzztest"
	"github.com/gooseneck/gooseneck/internal/mail"
	"github.com/gooseneck/gooseneck/internal/mail/mailtest"
)

func TestWellFormed(t *testing.T) {
	for want, list := range map[bool][]string{
		true:  {"a@b.co", "o'neil+x.y@a-b.example.org", `"a b"@example.org`, "a@[10.0.0.1]"},
		false: {"a", "a@b", "@b.co", "a..b@c.de", "a@b.co.", "a b@c.de", "a@b@c.de", "é@b.co", "A <a@b.co>", "a@b.c", "a@b.co\r\nRSET"},
	} {
		for _, address := range list {
			if mail.WellFormed(address) != want {
				t.Errorf("%q: want %t", address, want)
			}
		}
	}
}

func FuzzAttachmentNamesHaveNoFolder(f *testing.F) {
	for _, name := range []string{"../../x", `..\\x`, "..", "C:x", "=?utf-8?b?Li4vYQ==?=", strings.Repeat("é", 300)} {
		f.Add(mailtest.Message("s", name))
	}
	f.Fuzz(func(t *testing.T, raw string) {
		m := mail.Received{Raw: []byte(raw)}
		_, _, _ = m.Body()
		m.Addresses("From", "To")
		m.Sent()
		_ = m.Attachments(func(name string, _ io.Reader) error {
			if strings.ContainsAny(name, "/\\:\x00") || strings.Trim(name, ".") == "" || len(name) > 255 {
				t.Errorf("an attachment is called %q", name)
			}
			return nil
		})
	})
}

func TestPartsNestedPastTheLimit(t *testing.T) {
	var raw strings.Builder
	for n := range mail.MaxNesting + 1 {
		fmt.Fprintf(&raw, "Content-Type: multipart/mixed; boundary=B%dx\r\n\r\n--B%[1]dx\r\n", n)
	}
	m := mail.Received{Raw: []byte(raw.String() + "\r\ntext\r\n")}
	if _, _, err := m.Body(); err == nil || !strings.Contains(err.Error(), "more than 50 deep") {
		t.Errorf("the error is %v", err)
	}
}
