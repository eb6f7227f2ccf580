package mail

import (
	"context"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/internal/filelist"
	"github.com/gooseneck/gooseneck/internal/mail"
	"github.com/gooseneck/gooseneck/internal/password"
	"github.com/gooseneck/gooseneck/internal/perrow"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Mail sends a message for each row, and passes the row on.
type Mail struct {
	mail.Options
	Server   string `kettle:"server"`             // field with the SMTP server
	Port     string `kettle:"port"`               // field with its port
	User     string `kettle:"auth_user"`          // field with the user name
	Password string `kettle:"auth_password,vars"` // field with the password

	To       string `kettle:"destination"`      // field with the recipients, with spaces between them
	Cc       string `kettle:"destinationCc"`    // field with those of a copy
	Bcc      string `kettle:"destinationBCc"`   // field with those of a blind copy
	From     string `kettle:"replyto"`          // field with the sender's address
	FromName string `kettle:"replytoname"`      // field with the sender's name
	ReplyTo  string `kettle:"replyToAddresses"` // field with the addresses for replies
	Subject  string `kettle:"subject"`          // field with the subject
	Comment  string `kettle:"comment"`          // field with the text
	Person   string `kettle:"contact_person"`   // field with a person to contact
	Phone    string `kettle:"contact_phone"`    // field with that person's telephone number

	Source         string `kettle:"sourcefilefoldername,vars"` // file, or folder of files, to attach
	Wildcard       string `kettle:"sourcewildcard,vars"`       // regular expression for the names in a folder
	Subfolders     bool   `kettle:"include_subfolders"`        // look in its folders too
	SourceInField  bool   `kettle:"isFilenameDynamic"`         // take the first two from fields
	SourceField    string `kettle:"dynamicFieldname"`          // field with the file or folder
	WildcardField  string `kettle:"dynamicWildcard"`           // field with the regular expression
	ZipNameInField bool   `kettle:"zipFilenameDynamic"`        // take the archive's name from a field
	ZipNameField   string `kettle:"dynamicZipFilename"`        // that field
	ZipAbove       int64  `kettle:"zip_limit_size,vars"`       // zip only files that have more MiB than this together

	AttachContent    bool   `kettle:"attachContentFromField"`     // attach a value in place of files
	ContentField     string `kettle:"attachContentField"`         // field with that value
	ContentNameField string `kettle:"attachContentFileNameField"` // field with its file name

	_ bool `kettle:"include_files,inert"`
}

func init() { trans.Register[Mail]("Mail", "Mail") }

// Plan implements [trans.Step].
func (m *Mail) Plan(p *trans.Planner) (engine.Operator, error) {
	p.Writes()
	s := perrow.New(p, "MAIL001")
	server, compose, attach := m.server(s), m.composer(s), m.attacher(s)
	sender := &mail.Sender{Options: &m.Options}
	operator := s.Operator(func(ctx context.Context, r perrow.Row) ([]row.Value, error) {
		to, err := server(r)
		if err != nil {
			return nil, err
		}
		message := compose(r)
		if err := attach(ctx, r, message); err != nil {
			return nil, err
		}
		for _, image := range m.Images {
			if err := message.Embed(p.Env.Files, image); errors.Is(err, fs.ErrNotExist) {
				p.Log.Warnf("The message goes without a picture: %v", err)
			} else if err != nil {
				return nil, err
			}
		}
		return nil, sender.Send(ctx, to, message)
	})
	return func(t *engine.Task) error {
		defer sender.Close()
		return operator(t)
	}, nil
}

func (m *Mail) server(s *perrow.Step) func(perrow.Row) (mail.Server, error) {
	host, port, user, secret := s.Required("server", m.Server), s.Optional(""), s.Optional(""), s.Optional("")
	if m.Port != "" {
		column := s.Input().Column(m.Port)
		column.Mask = "0"
		port = s.Column(column)
	}
	if m.Authenticate {
		field, err := password.Decode(m.Password, s.Vars, nil) // Kettle encrypts the name of the field
		s.Fail(err)
		user, secret = s.Required("user name", m.User), s.Required("password", field)
	}
	return func(r perrow.Row) (server mail.Server, err error) {
		server.Host, server.User = host(r), user(r)
		if digits := strings.TrimSpace(port(r)); digits != "" {
			if server.Port, err = strconv.Atoi(digits); err != nil {
				return server, fmt.Errorf("%s is not a port", row.Quote(digits))
			}
		}
		if server.Password, err = s.Vars.Expand(secret(r)); err == nil {
			server.Password, err = password.Reveal(&s.Call, server.Password)
		}
		return server, err
	}
}

func (m *Mail) composer(s *perrow.Step) func(perrow.Row) *mail.Message {
	to, cc, bcc := s.Required("destination", m.To), s.Optional(m.Cc), s.Optional(m.Bcc)
	from, fromName, replyTo := s.Required("sender", m.From), s.Optional(m.FromName), s.Optional(m.ReplyTo)
	subject, comment, person, phone := s.Optional(m.Subject), s.Optional(m.Comment), s.Optional(m.Person), s.Optional(m.Phone)
	return func(r perrow.Row) *mail.Message {
		var text, added string
		if text = comment(r); text != "" {
			text += "\n\n"
		}
		if m.AddDate {
			added = mail.DateLine() + "\n\n"
		}
		if !m.OnlyComment {
			added += mail.Contact(person(r), phone(r))
		}
		if m.HTML {
			added = html.EscapeString(added)
		}
		return &mail.Message{
			From: from(r), FromName: fromName(r), To: to(r), Cc: cc(r), Bcc: bcc(r), ReplyTo: replyTo(r),
			Subject: subject(r), Text: text + added,
		}
	}
}

func (m *Mail) attacher(s *perrow.Step) func(context.Context, perrow.Row, *mail.Message) error {
	if m.AttachContent {
		name, content := s.Required("attachment's name", m.ContentNameField), s.Required("attachment", m.ContentField)
		return func(_ context.Context, r perrow.Row, message *mail.Message) error {
			return message.AttachContent(name(r), content(r))
		}
	}
	source, wildcard, zipName := perrow.Constant(m.Source), perrow.Constant(m.Wildcard), perrow.Constant(m.ZipName)
	if m.SourceInField {
		source, wildcard = s.Required("file to attach", m.SourceField), s.Optional(m.WildcardField)
	}
	if m.ZipNameInField {
		zipName = s.Required("zip archive's name", m.ZipNameField)
	}
	return func(ctx context.Context, r perrow.Row, message *mail.Message) error {
		if source(r) == "" {
			return nil
		}
		path, err := s.Env.Files.Resolve(source(r))
		if err != nil {
			return err
		}
		if !path.Exists() {
			s.Log.Warnf("The message goes without %s, which does not exist", path)
			return nil
		}
		paths, err := filelist.In(ctx, path, filelist.Line{Mask: wildcard(r), Subfolders: m.Subfolders})
		if err != nil {
			return err
		}
		if m.Zip && (m.ZipAbove <= 0 || sizeOf(paths) > m.ZipAbove<<20) {
			return message.AttachZipped(ctx, zipName(r), paths)
		}
		return message.Attach(paths)
	}
}

// sizeOf leaves the error for a file that has gone to whoever reads it.
func sizeOf(paths []files.Path) (size int64) {
	for _, path := range paths {
		if info, err := path.Stat(); err == nil {
			size += info.Size()
		}
	}
	return size
}
