package mail

import (
	"cmp"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/internal/mail"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Input gives a row for each message of a mailbox, which it leaves as it is.
type Input struct {
	mail.Account
	Fields        []inputField `kettle:"fields>field"`
	Limit         int          `kettle:"rowlimit,vars"`    // the most rows; 0 is no limit
	FolderInField bool         `kettle:"usedynamicfolder"` // read the folder that each row names
	FolderField   string       `kettle:"folderfield"`      // field with that name
	InRange       bool         `kettle:"useBatch"`         // read only a range of each folder
	Start         int          `kettle:"startMsg,vars"`    // number of its first message
	End           int          `kettle:"endMsg,vars"`      // number of its last
	StopOnError   bool         `kettle:"stopOnError"`      // fail on a message that cannot be read, instead of giving nulls

	_ string `kettle:"batchSize,inert"`
	_ string `kettle:"retrievemails,inert"`
	_ bool   `kettle:"delete,inert"` // Kettle's step never deletes either
}

type inputField struct {
	Name   string `kettle:"name,vars"`                      // new field; also the name of a header
	Column string `kettle:"column" default:"messagenumber"` // what it holds, such as subject, sender, body or header
}

// property is something that a field can hold.
type property struct {
	kind  row.Type
	needs mail.Content
	read  func(*mail.Received) (row.Value, error)
}

func init() { trans.Register[Input]("MailInput", "Email messages input") }

// Plan implements [trans.Step].
func (s *Input) Plan(p *trans.Planner) (engine.Operator, error) {
	if err := s.Refusal(); err != nil {
		return nil, err
	}
	r := &reader{Input: s, query: mail.Query{To: s.First}}
	if s.InRange {
		r.query.From, r.query.To = s.Start, s.End
	}
	var fields row.Fields
	var folder trans.Column
	if s.FolderInField {
		fields, folder = p.Input().BindAll().Fields().Unsorted(), p.Input().Column(s.FolderField)
		for i := range fields {
			fields[i].Lazy = false
		}
		if folder.Type != row.String {
			p.Failf("field %q is not a String", s.FolderField)
		}
	} else if r.limit = s.Limit; !s.IsPOP() {
		r.limit = cmp.Or(s.Limit, s.FirstIMAP)
	}
	for _, f := range s.Fields {
		found := f.property()
		if found.read == nil {
			p.Failf("field %q: a message has no %q", f.Name, f.Column)
		}
		field := row.NewField(f.Name, found.kind)
		switch found.kind {
		case row.String:
			field.Length = 250
		case row.Integer:
			field.Length, field.Precision = row.CountLength, 0
		default:
		}
		fields, r.properties = fields.With(field), append(r.properties, found)
		r.query.Content = max(r.query.Content, found.needs)
	}
	p.Output(fields)
	if s.FolderInField && !p.Input().FieldsKnown() {
		p.OutputUnknown()
	}
	return func(t *engine.Task) (err error) {
		if r.box, err = s.Open(t.Context(), &p.Call); err != nil {
			return err
		}
		defer func() { _ = r.box.Close() }() // nothing was changed
		r.task, r.out = t, t.NewRowWriter(fields)
		if !s.FolderInField {
			return r.read(s.Folder, nil)
		}
		return p.Input().EachRow(func(values []row.Value) error { return r.read(values[folder.Index].Text, values) })
	}, nil
}

type reader struct {
	*Input
	properties []property
	query      mail.Query
	limit      int
	box        *mail.Mailbox
	task       *engine.Task
	out        *engine.RowWriter
}

func (r *reader) read(folder string, before []row.Value) error {
	folders, err := r.box.Folders(folder)
	full := func() bool { return r.limit > 0 && r.task.Counters.Input.Load() >= int64(r.limit) }
	for i := 0; i < len(folders) && err == nil && !full(); i++ {
		err = r.box.Each(folders[i], r.query, func(m *mail.Received) error {
			if err := r.write(m, slices.Clone(before)); err != nil || !full() {
				return err
			}
			return mail.ErrEnough
		})
	}
	return err
}

func (r *reader) write(m *mail.Received, values []row.Value) error {
	for _, p := range r.properties {
		value, err := p.read(m)
		if err != nil && r.StopOnError {
			return err
		} else if err != nil {
			r.task.Log.Warnf("%v", err)
			value = row.Value{}
		}
		values = append(values, value)
	}
	r.task.Counters.Input.Add(1)
	return r.out.Write(values...)
}

func (f inputField) property() property {
	type message = *mail.Received
	plain := func(kind row.Type, needs mail.Content, read func(message) row.Value) property {
		return property{kind, needs, func(m message) (row.Value, error) { return read(m), nil }}
	}
	header := func(read func(message) string) property {
		return plain(row.String, mail.Headers, func(m message) row.Value { return row.TextOrNull(read(m)) })
	}
	list := func(m message, names ...string) string { return strings.Join(m.Addresses(names...), ";") }

	switch column := strings.ToLower(f.Column); column {
	case "messagenumber":
		return plain(row.Integer, mail.Nothing, func(m message) row.Value { return row.Int(int64(m.Number)) })
	case "size":
		return plain(row.Integer, mail.Nothing, func(m message) row.Value { return row.Int(m.Size) })
	case "folder":
		return plain(row.String, mail.Nothing, func(m message) row.Value { return row.Text(path.Base(m.Folder)) })
	case "receiveddate":
		return plain(row.Date, mail.Nothing, func(m message) row.Value { return dateOrNull(m.Arrived) })
	case "sendeddate":
		return plain(row.Date, mail.Headers, func(m message) row.Value { return dateOrNull(m.Sent()) })
	case "flag_new", "flag_read", "flag_flagged", "flag_draft", "flag_deleted":
		flag := map[string]mail.Flag{
			"flag_new": mail.Recent, "flag_read": mail.Seen, "flag_flagged": mail.Flagged,
			"flag_draft": mail.Draft, "flag_deleted": mail.Deleted,
		}[column]
		return plain(row.Boolean, mail.Nothing, func(m message) row.Value { return row.Bool(m.Has(flag)) })
	case "subject":
		return header(func(m message) string { return m.Header("Subject") })
	case "description":
		return header(func(m message) string { return m.Header("Content-Description") })
	case "contenttype":
		return header(func(m message) string { return cmp.Or(m.Header("Content-Type"), "text/plain") })
	case "header":
		return header(func(m message) string { return strings.Join(m.Values(f.Name), ";") })
	case "sender":
		return header(func(m message) string { return cmp.Or(list(m, "From"), list(m, "Sender")) })
	case "replyto":
		return header(func(m message) string { return cmp.Or(list(m, "Reply-To"), list(m, "From")) })
	case "recipients":
		return header(func(m message) string { return list(m, "To", "Cc", "Bcc") })
	case "body", "body_contenttype":
		return property{row.String, mail.Whole, func(m message) (row.Value, error) {
			text, contentType, err := m.Body()
			if column != "body" {
				text = contentType
			}
			return row.TextOrNull(text), err
		}}
	case "attached_files_count":
		return property{row.Integer, mail.Whole, func(m message) (row.Value, error) {
			var count int64
			err := m.Attachments(func(string, io.Reader) error { count++; return nil })
			return row.Int(count), err
		}}
	default:
		return property{kind: row.String}
	}
}

func dateOrNull(t time.Time) row.Value {
	if t.IsZero() {
		return row.Value{}
	}
	return row.Time(t)
}
