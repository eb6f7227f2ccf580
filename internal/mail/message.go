package mail

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/mail"
	"net/textproto"
	"os"
	"path/filepath"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"

	"github.com/gooseneck/gooseneck/internal/archive"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// Options is the settings that the Mail step and entry share.
type Options struct {
	Authenticate bool   `kettle:"use_auth"`             // log in to the server
	Secure       bool   `kettle:"use_secure_auth"`      // encrypt the connection
	SecureType   string `kettle:"secureconnectiontype"` // TLS to start plain and demand STARTTLS, or SSL

	HTML        bool `kettle:"use_HTML"`     // the text is HTML
	AddDate     bool `kettle:"include_date"` // add the date to the text
	OnlyComment bool `kettle:"only_comment"` // add nothing else to the text

	UsePriority bool   `kettle:"use_Priority"` // send the next three
	Priority    string `kettle:"priority"`     // high, normal or low
	Importance  string `kettle:"importance"`   // high, normal or low
	Sensitivity string `kettle:"sensitivity"`  // normal, personal, private or company-confidential

	Zip     bool    `kettle:"zip_files"`                    // attach the files as one zip archive
	ZipName string  `kettle:"zip_name,vars"`                // its name
	Images  []Image `kettle:"embeddedimages>embeddedimage"` // pictures that the HTML shows

	_ string `kettle:"encoding,inert"` // the text is sent as UTF-8, which holds every character
}

// Image is a picture inside a message.
type Image struct {
	File string `kettle:"image_name,vars"` // its file
	ID   string `kettle:"content_id,vars"` // what follows cid: in the HTML
}

// Message is a mail to send. Whatever its texts hold, they add no header.
type Message struct {
	From, FromName       string
	To, Cc, Bcc, ReplyTo string // lists of addresses
	Subject, Text        string

	attached, embedded []*gomail.File
	size               int64
}

// DateLine gives the line that [Options.AddDate] adds.
func DateLine() string { return "Message date: " + time.Now().Format("2006/01/02 15:04:05.000") }

// Contact gives the lines that say whom to ask, or nothing if that is not known.
func Contact(person, phone string) string {
	if person == "" && phone == "" {
		return ""
	}
	return "Contact information :\n---------------------\nPerson to contact : " + person + "\nTelephone number : " + phone + "\n\n"
}

func (m *Message) part(name string, size int64, write func(io.Writer) (int64, error)) (*gomail.File, error) {
	if m.size += size; m.size > MaxSize {
		return nil, fmt.Errorf("with %s the attachments are larger than %d MiB", name, MaxSize>>20)
	}
	return &gomail.File{Name: oneLine(name), Header: textproto.MIMEHeader{}, Writer: write}, nil
}

func (m *Message) filePart(path files.Path) (*gomail.File, error) {
	info, err := path.Stat()
	if err != nil {
		return nil, err
	}
	return m.part(path.Base(), info.Size(), func(w io.Writer) (int64, error) {
		in, err := path.Open()
		if err != nil {
			return 0, err
		}
		defer func() { _ = in.Close() }()
		return io.Copy(w, io.LimitReader(in, info.Size())) // a log may still grow
	})
}

// AttachContent attaches content as a file of that name.
func (m *Message) AttachContent(name, content string) error {
	part, err := m.part(name, int64(len(content)), func(w io.Writer) (int64, error) {
		return io.Copy(w, strings.NewReader(content))
	})
	m.attached = append(m.attached, part)
	return err
}

// Attach attaches files, which are read when the message is sent.
func (m *Message) Attach(paths []files.Path) error {
	for _, path := range paths {
		part, err := m.filePart(path)
		if err != nil {
			return err
		}
		m.attached = append(m.attached, part)
	}
	return nil
}

// AttachZipped attaches files, if there are any, as one archive.
func (m *Message) AttachZipped(ctx context.Context, name string, paths []files.Path) error {
	if len(paths) == 0 {
		return nil
	}
	if name == "" {
		return errors.New("the zip archive has no name")
	}
	folder, err := os.MkdirTemp("", "gooseneck-mail")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	target, err := files.System{}.Resolve(filepath.Join(folder, "attached.zip"))
	if err != nil {
		return err
	}
	sources := make([]archive.Source, len(paths))
	for i, path := range paths {
		sources[i] = archive.Source{Path: path, Name: path.Base()}
	}
	if err := archive.Write(ctx, target, sources, archive.Options{Level: archive.Usual}); err != nil {
		return err
	}
	data, err := target.ReadAll(MaxSize)
	if err != nil {
		return err
	}
	return m.AttachContent(plainName(name), row.Freeze(data))
}

// Embed adds a picture. The error for a missing one matches fs.ErrNotExist.
func (m *Message) Embed(system files.System, image Image) error {
	path, err := system.Resolve(image.File)
	if err != nil {
		return err
	}
	part, err := m.filePart(path)
	if err != nil {
		return err
	}
	part.Header.Set("Content-ID", "<"+oneLine(image.ID)+">")
	m.embedded = append(m.embedded, part)
	return nil
}

func (m *Message) build(o *Options) (*gomail.Msg, error) {
	msg := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	from, err := mail.ParseAddress(m.From)
	if err != nil {
		return nil, fmt.Errorf("the sender %s is not a mail address", row.Quote(m.From))
	}
	if m.FromName != "" {
		from.Name = oneLine(m.FromName)
	}
	msg.FromMailAddress(from)
	for _, header := range []struct {
		name gomail.AddrHeader
		list string
	}{{gomail.HeaderTo, m.To}, {gomail.HeaderCc, m.Cc}, {gomail.HeaderBcc, m.Bcc}, {gomail.HeaderReplyTo, m.ReplyTo}} {
		list, err := addresses(header.list)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", header.name, err)
		}
		if len(list) > 0 {
			msg.SetAddrHeaderFromMailAddress(header.name, list...)
		} else if header.name == gomail.HeaderTo {
			return nil, errors.New("the message has no destination address")
		}
	}
	set := func(name gomail.Header, value string) {
		if value != "" {
			msg.SetGenHeader(name, oneLine(value))
		}
	}
	set(gomail.HeaderSubject, m.Subject)
	if o.UsePriority {
		set(gomail.HeaderXPriority, priorityNumber(o.Priority))
		set(gomail.HeaderImportance, o.Importance)
		set("Sensitivity", o.Sensitivity)
	}
	textType := gomail.TypeTextPlain
	if o.HTML {
		textType = gomail.TypeTextHTML
	}
	msg.SetBodyString(textType, m.Text)
	msg.SetAttachments(m.attached)
	msg.SetEmbeds(m.embedded)
	return msg, nil
}

func priorityNumber(priority string) string {
	switch priority {
	case "low":
		return "3"
	case "normal":
		return "2"
	default:
		return "1"
	}
}
