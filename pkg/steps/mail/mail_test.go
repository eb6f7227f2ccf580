package mail_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/mail"
	"github.com/gooseneck/gooseneck/internal/mail/mailtest"
	"github.com/gooseneck/gooseneck/internal/steptest"
	_ "github.com/gooseneck/gooseneck/pkg/steps/mail"
)

func TestMail(t *testing.T) {
	server := mailtest.NewSMTP(t, mailtest.Plain)
	const header = "host | port:Integer(#,##0) | to | text"
	line := func(to, text string) string { return "\n127.0.0.1 | " + server.Port + " | " + to + " | " + text }
	const sending = "server=host|port=port|destination=to|replyto=to|subject=text|replytoname=text|comment=text|"
	first, bad, rest := line("a@example.org", `"x\r\nX-Evil: 1"`), line("nobody@example.org", "x"), line("b@example.org", "y")
	rest = strings.Repeat(rest, mailtest.PerConnection+1)
	steptest.Case{
		Type: "Mail", Settings: steptest.Tags(sending + "attachContentFromField=Y|attachContentField=text|attachContentFileNameField=text"),
		Input: steptest.Table(header + first + bad + rest), Want: steptest.Table(header + first + rest),
		Rejected: steptest.Table(header + " | field | code" + bad + " | null | MAIL001"),
		After: func() {
			got := server.Take()
			if len(got) != 4 || got[1].Client != got[2].Client {
				t.Fatalf("want 4 messages, some over one connection, and got %v", got)
			}
			if n := strings.Count(got[0].Data, "\nX-Evil: 1"); n != 1 { // in the text alone
				t.Errorf("a value became a header:\n%s", got[0].Data)
			}
		},
	}.Check(t)

	for more, want := range map[string][]string{
		"sourcewildcard=.*csv":                          {"a.csv"},
		"include_subfolders=Y":                          {"a.csv", "b.txt", "c.csv"},
		"zip_files=Y|zip_name=all.zip":                  {"all.zip"},
		"zip_files=Y|zip_name=all.zip|zip_limit_size=1": {"a.csv", "b.txt"},
	} {
		rows := steptest.Table(header + line("a@example.org", "x"))
		steptest.Case{
			Type: "Mail", Settings: steptest.Tags(sending + "sourcefilefoldername=d|" + more), Input: rows, Want: rows,
			Files: map[string]string{"d/a.csv": "1", "d/b.txt": "2", "d/e/c.csv": "3"},
			After: func() {
				var names []string
				m := mail.Received{Raw: []byte(server.Take()[0].Data)}
				_ = m.Attachments(func(name string, _ io.Reader) error { names = append(names, name); return nil })
				if !slices.Equal(names, want) {
					t.Errorf("%s: got %v, want %v", more, names, want)
				}
			},
		}.Check(t)
	}
}

func TestValidator(t *testing.T) {
	const in = "a\nann@example.org\nann\nnull"
	steptest.Run(t,
		steptest.Case{Name: "reasons", Type: "MailValidator", Input: in,
			Settings: steptest.Tags("emailfield=a|resultfieldname=ok|errorsFieldName=why"),
			Want:     "a | ok:Boolean | why\nann@example.org | Y | null\nann | N | Malformed address ann!\nnull | N | Email address is empty!"},
		steptest.Case{Name: "asking a server", Type: "MailValidator", Input: "a\nann@example.org\nnobody@example.org",
			Settings: steptest.Tags("emailfield=a|resultfieldname=ok|smtpCheck=Y|defaultSMTP=127.0.0.1:" +
				mailtest.NewSMTP(t, mailtest.Plain).Port),
			Want: "a | ok:Boolean\nann@example.org | Y\nnobody@example.org | N"},
		steptest.Case{Name: "texts", Type: "MailValidator", Input: in, Want: "a | ok\nann@example.org | yes\nann | no\nnull | no",
			Settings: steptest.Tags("emailfield=a|resultfieldname=ok|ResultAsString=Y|emailValideMsg=yes|emailNotValideMsg=no")},
	)
}

func TestInput(t *testing.T) {
	one, two, three := mailtest.Message("one", "x.csv"), mailtest.Message("two", ""), mailtest.Message("three", "")
	imap := mailtest.NewIMAP(t, mailtest.Plain, map[string][]string{"INBOX": {one, two, three}, "INBOX/old": {two}}).Settings
	pop := mailtest.NewPOP(t, mailtest.Plain, one, two, three).Settings
	read := func(name, settings, columns string, want steptest.Table) steptest.Case {
		var fields []string
		for column := range strings.FieldsSeq(columns) {
			fields = append(fields, "name="+column+"|column="+column)
		}
		return steptest.Case{Name: name, Type: "MailInput", Settings: steptest.Tags(settings) + steptest.Fields(fields...), Want: want}
	}
	for _, box := range []string{imap, pop} {
		wrong := read("wrong password", "password=sesame|"+box, "subject", "")
		wrong.WantErr = "cannot log in"
		steptest.Run(t, wrong,
			read("content", box+"|rowlimit=1", "sender recipients body attached_files_count",
				"sender | recipients | body | attached_files_count:Integer\nRené <rene@example.org> | a@example.org;b@example.org | café | 1"),
			read("search", box+"|subjectsearch=T", "messagenumber subject", "messagenumber:Integer | subject\n2 | two\n3 | three"),
			read("range", box+"|useBatch=Y|startMsg=2|endMsg=2", "subject", "subject\ntwo"),
		)
	}
	dynamic := read("folder in a field", imap+"|usedynamicfolder=Y|folderfield=f", "subject", "f | subject\nINBOX/old | two")
	dynamic.Input = "f\nINBOX/old"
	mbox := read("MBOX", "protocol=MBOX", "subject", "")
	mbox.WantErr = "MBOX is not supported"
	steptest.Run(t, dynamic, mbox,
		read("subfolders", imap+"|includesubfolders=Y", "folder flag_read",
			"folder | flag_read:Boolean\nINBOX | Y\nINBOX | N\nINBOX | N\nold | Y"),
		read("dates", imap+"|conditionreceiveddate=between|receivedDate1=2024-01-02 11:00:00|receivedDate2=2024-01-03 11:00:00",
			"receiveddate", "receiveddate:Date\n2024-01-02 12:00:00"),
	)
}
