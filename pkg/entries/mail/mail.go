package mail

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/mail"
	"github.com/gooseneck/gooseneck/internal/password"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// Mail sends a message, with a report on the job and with files of the result, such as the log of an earlier entry.
type Mail struct {
	mail.Options
	Server   string `kettle:"server,vars"`        // the SMTP server
	Port     int    `kettle:"port,vars"`          // its port; empty means 25, or 465 for SSL
	User     string `kettle:"auth_user,vars"`     // user name
	Password string `kettle:"auth_password,vars"` // its password

	To       string `kettle:"destination,vars"`      // the recipients, with spaces between them
	Cc       string `kettle:"destinationCc,vars"`    // those of a copy
	Bcc      string `kettle:"destinationBCc,vars"`   // those of a blind copy
	From     string `kettle:"replyto,vars"`          // the sender's address
	FromName string `kettle:"replytoname,vars"`      // the sender's name
	ReplyTo  string `kettle:"replyToAddresses,vars"` // the addresses for replies
	Subject  string `kettle:"subject,vars"`          // the subject
	Comment  string `kettle:"comment,vars"`          // the text
	Person   string `kettle:"contact_person,vars"`   // a person to contact
	Phone    string `kettle:"contact_phone,vars"`    // that person's telephone number

	AttachFiles bool           `kettle:"include_files"`      // attach files of the result
	FileTypes   []run.FileType `kettle:"filetypes>filetype"` // those of these types
}

func init() { job.Register[Mail]("MAIL", "Mail") }

// Run implements [job.Entry].
func (m *Mail) Run(ctx context.Context, t *job.Turn) (bool, error) {
	secret, err := password.Reveal(&t.Call, m.Password)
	if err != nil {
		return false, err
	}
	message := &mail.Message{
		From: m.From, FromName: m.FromName, To: m.To, Cc: m.Cc, Bcc: m.Bcc, ReplyTo: m.ReplyTo,
		Subject: m.Subject, Text: m.text(t),
	}
	if err := m.attach(ctx, t, message); err != nil {
		return false, err
	}
	sender := mail.Sender{Options: &m.Options}
	defer sender.Close()
	err = sender.Send(ctx, mail.Server{Host: m.Server, Port: m.Port, User: m.User, Password: secret}, message)
	return err == nil, err
}

func (m *Mail) attach(ctx context.Context, t *job.Turn, message *mail.Message) error {
	for _, image := range m.Images {
		if !strings.Contains(message.Text, "cid:"+image.ID) {
			continue
		}
		if err := message.Embed(t.Env.Files, image); errors.Is(err, fs.ErrNotExist) {
			t.Log.Warnf("The message goes without a picture: %v", err)
		} else if err != nil {
			return err
		}
	}
	var paths []files.Path
	for _, file := range t.Result.Files.All() {
		switch {
		case !m.AttachFiles || !slices.Contains(m.FileTypes, file.Type):
		case !file.Path.Exists() || file.Path.IsDir():
			t.Log.Warnf("The message goes without %s: there is no such file", file.Path)
		default:
			t.Log.Basicf("Attaching %s", t.Env.Label(file.Path))
			paths = append(paths, file.Path)
		}
	}
	if m.Zip {
		return message.AttachZipped(ctx, m.ZipName, paths)
	}
	return message.Attach(paths)
}

func (m *Mail) text(t *job.Turn) string {
	var comment, added string
	if m.Comment != "" {
		comment = m.Comment + "\n\n"
	}
	if m.AddDate {
		added = "\n" + mail.DateLine() + "\n\n"
	}
	if !m.OnlyComment {
		added = fmt.Sprintf("Job:\n-----\nJobName    : %s\nDirectory  : %s\nJobEntry   : %s\n\n",
			t.Job.Name, cmp.Or(t.Job.Folder, "/"), t.Entry.Name) +
			added + results(t.Previous) + mail.Contact(m.Person, m.Phone) +
			"Path to this job entry:\n------------------------\n" + route(t.Caller) + t.Entry.Name + "\n"
	}
	switch {
	case !m.HTML:
		return comment + added
	case m.OnlyComment:
		return comment + strings.ReplaceAll(added, "\n", "<br>")
	default:
		return strings.ReplaceAll(comment+html.EscapeString(added), "\n", "<br>")
	}
}

func results(r run.Result) string {
	var text strings.Builder
	text.WriteString("Previous results:\n-----------------\n")
	for _, line := range []struct {
		label string
		count int64
	}{
		{"Job entry Nr", int64(r.Depth)}, {"Errors", r.Errors}, {"Lines read", r.Lines.Read},
		{"Lines written", r.Lines.Written}, {"Lines input", r.Lines.Input}, {"Lines output", r.Lines.Output},
		{"Lines updated", r.Lines.Updated}, {"Lines rejected", r.Lines.Rejected}, {"Script exit status", int64(r.ExitStatus)},
	} {
		fmt.Fprintf(&text, "%-20s : %d\n", line.label, line.count)
	}
	fmt.Fprintf(&text, "%-20s : %t\n\n", "Result", r.OK)
	return text.String()
}

// route names the files that led to the entry, from the top.
func route(frame *run.Frame) string {
	if frame == nil {
		return ""
	}
	return route(frame.Caller) + frame.Name + " > "
}
