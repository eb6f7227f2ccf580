package mail

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/mail"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-message"

	"github.com/gooseneck/gooseneck/internal/charset"
)

// Flag is a mark on a message.
type Flag = imap.Flag

// The flags of a message.
const (
	Recent   Flag = `\Recent`
	Seen          = imap.FlagSeen
	Flagged       = imap.FlagFlagged
	Draft         = imap.FlagDraft
	Answered      = imap.FlagAnswered
	Deleted       = imap.FlagDeleted
)

// MaxNesting is how deeply the parts of a message may lie in one another.
const MaxNesting = 50

// Received is a message in a mailbox.
type Received struct {
	Number  int // its position in the folder, from 1
	Folder  string
	Size    int64
	Arrived time.Time // zero for POP3
	Raw     []byte    // as the server sent it

	flags  []imap.Flag
	uid    imap.UID
	header *message.Header
}

// Has reports whether the message has a flag.
func (m *Received) Has(flag Flag) bool {
	return slices.ContainsFunc(m.flags, func(f imap.Flag) bool { return strings.EqualFold(string(f), string(flag)) })
}

// entity parses the message anew. Its parts stay in their own character sets, so that attachments are not changed.
func (m *Received) entity() (*message.Entity, error) {
	entity, err := message.Read(bytes.NewReader(m.Raw))
	if entity == nil {
		return nil, err
	}
	return entity, nil
}

// Values gives each occurrence of a header, not decoded. A message whose headers cannot be read has none.
func (m *Received) Values(name string) []string {
	if m.header == nil {
		m.header = new(message.Header)
		if entity, err := m.entity(); err == nil {
			m.header = &entity.Header
		}
	}
	return m.header.Values(name)
}

// Header gives a header, decoded.
func (m *Received) Header(name string) string { return decodeWords(strings.Join(m.Values(name), ", ")) }

// Addresses gives the addresses of some headers, each with its name if it has one.
func (m *Received) Addresses(names ...string) (all []string) {
	parser := mail.AddressParser{WordDecoder: wordDecoder()}
	for _, name := range names {
		for _, value := range m.Values(name) {
			list, err := parser.ParseList(value)
			if err != nil {
				all = append(all, decodeWords(value))
			}
			for _, a := range list {
				switch {
				case a.Name == "":
					all = append(all, a.Address)
				case strings.ContainsAny(a.Name, `()<>@,;:\".[]`):
					all = append(all, fmt.Sprintf("%q <%s>", a.Name, a.Address))
				default:
					all = append(all, a.Name+" <"+a.Address+">")
				}
			}
		}
	}
	return all
}

// Sent gives the date that the sender wrote, or the zero time.
func (m *Received) Sent() time.Time {
	sent, _ := mail.ParseDate(m.Header("Date"))
	return sent
}

func wordDecoder() *mime.WordDecoder {
	return &mime.WordDecoder{CharsetReader: func(name string, r io.Reader) (io.Reader, error) {
		set, err := charset.Lookup(name)
		return set.Reader(r), err
	}}
}

func decodeWords(text string) string {
	if decoded, err := wordDecoder().DecodeHeader(text); err == nil {
		return decoded
	}
	return text
}

// walk calls use with each part that holds no others, and with its file name if it is an attachment.
func (m *Received) walk(use func(part *message.Entity, fileName string) error) error {
	root, err := m.entity()
	if err == nil {
		err = root.Walk(func(path []int, part *message.Entity, err error) error {
			kind, parameters, _ := part.Header.ContentType()
			switch {
			case err != nil && !message.IsUnknownCharset(err):
				return err
			case len(path) > MaxNesting:
				return fmt.Errorf("its parts are nested more than %d deep", MaxNesting)
			case strings.HasPrefix(kind, "multipart/"):
				return nil
			}
			disposition, more, _ := part.Header.ContentDisposition()
			name := decodeWords(cmp.Or(more["filename"], parameters["name"]))
			if name != "" || strings.HasPrefix(strings.ToLower(disposition), "attachment") {
				name = plainName(name)
			}
			return use(part, name)
		})
	}
	if err != nil && !errors.Is(err, ErrEnough) {
		return fmt.Errorf("message %d of %s: %s", m.Number, m.Folder, err.Error())
	}
	return nil
}

// Attachments calls use with each attached file. Its name has no folder in it.
func (m *Received) Attachments(use func(name string, content io.Reader) error) error {
	return m.walk(func(part *message.Entity, name string) error {
		if name == "" {
			return nil
		}
		return use(name, part.Body)
	})
}

// Body gives the first text that is no attachment, and its type.
func (m *Received) Body() (text, contentType string, err error) {
	err = m.walk(func(part *message.Entity, name string) error {
		kind, parameters, _ := part.Header.ContentType()
		if name != "" || !strings.HasPrefix(strings.ToLower(kind), "text/") {
			return nil
		}
		set, err := charset.Lookup(parameters["charset"])
		if err != nil {
			return err
		}
		data, err := io.ReadAll(set.Reader(part.Body))
		text, contentType = string(data), cmp.Or(part.Header.Get("Content-Type"), kind)
		return cmp.Or(err, ErrEnough)
	})
	return text, contentType, err
}

// holds reports whether a header or, with none named, the body holds a text in any letter case.
func (m *Received) holds(header, text string) bool {
	in := m.Header(header)
	if header == "" {
		in, _, _ = m.Body() // one that cannot be read holds nothing
	}
	return strings.Contains(strings.ToLower(in), strings.ToLower(text))
}

// plainName makes the name of one file, on any system, from a name that a stranger chose.
func plainName(name string) string {
	const longest = 200 // bytes, which leaves room for a number
	name = strings.Map(func(c rune) rune {
		if c < ' ' || strings.ContainsRune(`<>:"|?*`, c) {
			return '_'
		}
		return c
	}, name[strings.LastIndexAny(name, `/\`)+1:])
	name = strings.ToValidUTF8(name[max(len(name)-longest, 0):], "")
	return cmp.Or(strings.TrimRight(name, ". "), "attachment")
}
