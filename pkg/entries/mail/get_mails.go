package mail

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/internal/filelist"
	"github.com/gooseneck/gooseneck/internal/mail"
	"github.com/gooseneck/gooseneck/internal/outfile"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// GetMails saves the messages of a mailbox and their attachments, or moves or deletes them. A message leaves its
// folder only after it is saved.
type GetMails struct {
	mail.Account
	Body    string `kettle:"bodysearch,vars"`   // text in the body
	NotBody bool   `kettle:"nottermbodysearch"` // take those without it
	Which   int    `kettle:"retrievemails"`     // POP3: 2 takes only the first messages

	Action       string `kettle:"actiontype" default:"get" oneof:"get,move,delete"`           // what to do with each message
	AfterGet     string `kettle:"aftergetimap" default:"nothing" oneof:"nothing,delete,move"` // IMAP: and after getting it
	Delete       bool   `kettle:"delete"`                                                     // POP3: delete it after getting it
	MoveTo       string `kettle:"movetoimapfolder,vars"`                                      // IMAP: the folder to move it to
	CreateMoveTo bool   `kettle:"createmovetofolder"`                                         // make that folder where it is missing

	Output      string `kettle:"outputdirectory,vars"`    // folder to save in
	MakeFolders bool   `kettle:"createlocalfolder"`       // make the folders to save in where they are missing
	SaveMessage bool   `kettle:"savemessage" default:"Y"` // save each message as it is
	// FileName is the name of its file, in which #IdFile# is its number and {SYS|mask|} the time.
	FileName string `kettle:"filenamepattern,vars" default:"name_{SYS|hhmmss_MMddyyyy|}_#IdFile#.mail"`

	SaveAttachments  bool   `kettle:"saveattachment" default:"Y"`      // save its attachments
	Wildcard         string `kettle:"attachmentwildcard,vars"`         // regular expression for their names
	AttachmentsApart bool   `kettle:"usedifferentfolderforattachment"` // save them in a folder of their own
	AttachmentFolder string `kettle:"attachmentfolder,vars"`           // that folder
}

func init() { job.Register[GetMails]("GET_POP", "Get mails (POP3/IMAP)") }

// Check implements [job.Checker].
func (g *GetMails) Check(*job.Turn) error {
	if g.IsPOP() && g.Action == "move" {
		return run.Unsupportedf("the actiontype move needs IMAP: POP3 has no folders")
	}
	return g.Refusal()
}

// fetching is one run of the entry.
type fetching struct {
	*GetMails
	turn *job.Turn
	box  *mail.Mailbox
	fate string // nothing, move or delete

	messages, attachments files.Path
	wildcard              filelist.Filter
	// taken has the names that this run has saved under, and the last number that it added to each.
	taken map[files.Path]int
}

// Run implements [job.Entry].
func (g *GetMails) Run(ctx context.Context, t *job.Turn) (_ bool, err error) {
	f := &fetching{GetMails: g, turn: t, fate: g.Action, taken: map[files.Path]int{}}
	t.Result.Lines.Written, t.Result.Lines.Deleted, t.Result.Lines.Updated = 0, 0, 0
	if err := cmp.Or(g.Check(t), f.prepare()); err != nil {
		return false, err
	}
	if f.box, err = g.Open(ctx, &t.Call); err != nil {
		return false, err
	}
	err = errors.Join(f.fetch(ctx), f.box.Close())
	return err == nil, err
}

func (f *fetching) prepare() (err error) {
	if f.Action != "get" {
		return nil
	}
	if !f.IsPOP() {
		f.fate = f.AfterGet
	} else if f.Delete {
		f.fate = "delete"
	}
	if f.wildcard, err = filelist.NewFilter(f.Wildcard, ""); err != nil {
		return err
	}
	f.messages, err = f.folder(f.Output)
	if f.attachments = f.messages; err == nil && f.SaveAttachments && f.AttachmentsApart {
		f.attachments, err = f.folder(f.AttachmentFolder)
	}
	return err
}

func (f *fetching) folder(name string) (files.Path, error) {
	folder, err := f.turn.Path(name)
	if err != nil {
		return folder, err
	}
	return folder, outfile.NeedFolder(folder, f.MakeFolders)
}

func (f *fetching) fetch(ctx context.Context) error {
	folders, err := f.box.Folders(f.Folder)
	if err == nil && f.fate == "move" {
		if f.MoveTo == "" {
			return errors.New("no folder is given to move the messages to")
		}
		f.MoveTo, err = f.box.Destination(f.MoveTo, f.CreateMoveTo)
	}
	query, limit := mail.Query{Body: f.Body, NotBody: f.NotBody, Write: true}, 0
	if f.Action == "get" {
		query.Content = mail.Whole
	}
	if !f.IsPOP() {
		limit = f.FirstIMAP
	} else if f.Which == 2 {
		limit = f.First
	}
	for i := 0; i < len(folders) && err == nil; i++ {
		if i > 0 && f.fate == "move" && folders[i] == f.MoveTo {
			continue // what it holds has been dealt with
		}
		count := 0
		err = f.box.Each(folders[i], query, func(m *mail.Received) error {
			count++
			if err := f.take(ctx, m, count); err != nil || count != limit {
				return err
			}
			return mail.ErrEnough
		})
	}
	return err
}

func (f *fetching) take(ctx context.Context, m *mail.Received, number int) error {
	lines := &f.turn.Result.Lines
	if f.Action == "get" {
		if err := f.saveAll(ctx, m, number); err != nil {
			return err
		}
	}
	switch f.fate {
	case "move":
		lines.Updated++
		lines.Deleted++
		return f.box.Move(m, f.MoveTo)
	case "delete":
		lines.Deleted++
		return f.box.Delete(m)
	default:
		return nil
	}
}

func (f *fetching) saveAll(ctx context.Context, m *mail.Received, number int) error {
	if f.SaveMessage {
		name, err := f.nameOf(number)
		if err != nil {
			return err
		}
		// A file of an earlier run may be the only copy of its message.
		if err := f.save(ctx, f.messages.Join(name), f.fate != "delete", bytes.NewReader(m.Raw)); err != nil {
			return err
		}
		f.turn.Result.Lines.Written++
	}
	if f.SaveAttachments {
		err := m.Attachments(func(name string, content io.Reader) error {
			if wanted, err := f.wildcard.Takes(name); !wanted {
				return err
			}
			return f.save(ctx, f.attachments.Join(name), false, content)
		})
		if err != nil {
			return err
		}
	}
	return f.box.MarkRead(m)
}

func (f *fetching) nameOf(number int) (string, error) {
	name, rest, _ := strings.Cut(strings.ReplaceAll(f.FileName, "#IdFile#", strconv.Itoa(number)), "{SYS|")
	for rest != "" {
		mask, after, _ := strings.Cut(rest, "|}")
		now, err := outfile.Now(f.turn.Rules, mask)
		if err != nil {
			return "", err
		}
		after, rest, _ = strings.Cut(after, "{SYS|")
		name += now + after
	}
	return name, nil
}

// save writes a file, with a number added to a name that is in use. With replace, only this run's files count.
func (f *fetching) save(ctx context.Context, wanted files.Path, replace bool, content io.Reader) error {
	target, extension := wanted, path.Ext(wanted.Base())
	for {
		if _, own := f.taken[target]; !own && (replace || !target.Exists() && !target.IsLink()) {
			break
		}
		f.taken[wanted]++
		target = wanted.Dir().Join(strings.TrimSuffix(wanted.Base(), extension) + strconv.Itoa(f.taken[wanted]) + extension)
	}
	f.taken[target] = 0
	return target.Write(files.WriteOptions{MakeFolders: true}, func(out io.Writer) error {
		_, err := files.Copy(ctx, out, content, nil)
		return err
	})
}
