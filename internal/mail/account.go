package mail

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/internal/password"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// Account is the settings that say which mailbox is read, and which of its messages.
type Account struct {
	Protocol  string `kettle:"protocol" default:"POP3"` // POP3 or IMAP
	Host      string `kettle:"servername,vars"`         // the server
	Port      int    `kettle:"sslport,vars"`            // its port; empty means the protocol's
	SSL       bool   `kettle:"usessl"`                  // encrypt the connection from its start
	User      string `kettle:"username,vars"`           // user name
	Password  string `kettle:"password,vars"`           // its password
	ActAs     bool   `kettle:"useproxy"`                // IMAP: read the mailbox of another user
	OtherUser string `kettle:"proxyusername,vars"`      // that user

	Folder     string `kettle:"imapfolder,vars"`     // IMAP: the folder, with / between its parts; empty means INBOX
	Subfolders bool   `kettle:"includesubfolders"`   // IMAP: read the folders in it too
	State      string `kettle:"valueimaplist"`       // IMAP: which messages, such as imaplistunread
	FirstIMAP  int    `kettle:"imapfirstmails,vars"` // IMAP: the most messages to take
	First      int    `kettle:"firstmails,vars"`     // POP3: the most messages to take

	Sender       string `kettle:"sendersearch,vars"`                              // text in the sender
	NotSender    bool   `kettle:"nottermsendersearch"`                            // take those without it
	Recipient    string `kettle:"recipientsearch|receipientsearch,vars"`          // text in the recipients
	NotRecipient bool   `kettle:"nottermrecipientsearch|nottermreceipientsearch"` // take those without it
	Subject      string `kettle:"subjectsearch,vars"`                             // text in the subject
	NotSubject   bool   `kettle:"nottermsubjectsearch"`                           // take those without it

	Received    string `kettle:"conditionreceiveddate"`     // IMAP: ignore, equal, smaller, greater or between
	NotReceived bool   `kettle:"nottermreceiveddatesearch"` // take the others
	Date        string `kettle:"receivedDate1,vars"`        // the date, as yyyy-MM-dd HH:mm:ss
	EndDate     string `kettle:"receivedDate2,vars"`        // the later date, for between
}

// IsPOP reports whether the protocol is POP3, which has no folders, flags or dates.
func (a *Account) IsPOP() bool { return strings.EqualFold(a.Protocol, "POP3") }

// Refusal gives an error for a setting that the protocol cannot honour.
func (a *Account) Refusal() error {
	switch {
	case !a.IsPOP() && !strings.EqualFold(a.Protocol, "IMAP"):
		return run.Unsupportedf("the protocol %s is not supported: use POP3 or IMAP", a.Protocol)
	case a.IsPOP() && a.Received != "" && a.Received != "ignore":
		return run.Unsupportedf("conditionreceiveddate needs IMAP: POP3 does not tell when a message came")
	case a.IsPOP() && a.ActAs:
		return run.Unsupportedf("useproxy needs IMAP")
	}
	return nil
}

// Query narrows what an [Account] selects.
type Query struct {
	Body     string // text in the body
	NotBody  bool
	From, To int  // numbers of messages; 0 sets no bound
	Write    bool // messages will be marked, moved or deleted
	Content  Content
}

// Content is how much of each message is wanted.
type Content int

// The amounts. A message may come with more.
const (
	Nothing Content = iota
	Headers
	Whole
)

// term is a text that a header or, with none named, the body must or must not hold.
type term struct {
	header, text string
	not          bool
}

// store is what a protocol does.
type store interface {
	// folders lists a folder, and those in it if deep.
	folders(name string, deep bool) ([]string, error)
	// list opens a folder and gives its messages without content, and the terms that it has not applied.
	list(folder string, write bool, terms []term) ([]*Received, []term, error)
	fetch(m *Received, content Content) ([]byte, error)
	remove(m *Received) error
	// purge carries out the removals from the open folder.
	purge() error
	close() error
}

// Mailbox is an account that is logged in to.
type Mailbox struct {
	account *Account
	store   store
	imap    *imapStore // nil for POP3
	inTime  func(time.Time) bool
}

// Open logs in. ctx must last until Close.
func (a *Account) Open(ctx context.Context, call *run.Call) (*Mailbox, error) {
	secret, secretErr := password.Reveal(call, a.Password)
	inTime, dateErr := a.period()
	err := cmp.Or(a.Refusal(), secretErr, dateErr)
	if err != nil {
		return nil, err
	}
	b := &Mailbox{account: a, inTime: inTime}
	if a.IsPOP() {
		b.store, err = openPOP(ctx, a, secret)
	} else {
		b.imap, err = openIMAP(ctx, a, secret)
		b.store = b.imap
	}
	if err != nil {
		return nil, b.named(err)
	}
	return b, nil
}

func (b *Mailbox) named(err error) error { return serverError(b.account.Host, err) }

// Close logs out, which is when POP3 deletes.
func (b *Mailbox) Close() error { return b.named(b.store.close()) }

// Folders lists a folder and, if the account says so, all those in it.
func (b *Mailbox) Folders(name string) ([]string, error) {
	names, err := b.store.folders(cmp.Or(name, "INBOX"), b.account.Subfolders)
	return names, b.named(err)
}

// ErrEnough ends [Mailbox.Each] early, and without an error.
var ErrEnough = errors.New("enough messages")

// Each calls use with the selected messages of a folder that Folders gave, oldest first.
func (b *Mailbox) Each(folder string, q Query, use func(*Received) error) (err error) {
	a := b.account
	terms := slices.DeleteFunc([]term{
		{"From", a.Sender, a.NotSender}, {"To", a.Recipient, a.NotRecipient}, {"Subject", a.Subject, a.NotSubject},
		{"", q.Body, q.NotBody},
	}, func(t term) bool { return t.text == "" })
	messages, terms, err := b.store.list(folder, q.Write, terms)
	if err != nil {
		return b.named(fmt.Errorf("folder %q: %w", folder, err))
	}
	defer func() { err = cmp.Or(err, b.named(b.store.purge())) }()
	if len(terms) > 0 {
		q.Content = Whole
	}
	for _, listed := range messages {
		m := *listed // so that the list keeps no content alive
		if m.Number < q.From || q.To > 0 && m.Number > q.To || !a.IsPOP() && (!a.inState(&m) || !b.inTime(m.Arrived)) {
			continue
		}
		m.Folder = folder
		if q.Content == Whole && m.Size > MaxSize {
			return fmt.Errorf("message %d of %s is larger than %d MiB", m.Number, folder, MaxSize>>20)
		}
		if q.Content != Nothing {
			if m.Raw, err = b.store.fetch(&m, q.Content); err != nil {
				return b.named(fmt.Errorf("message %d of %s: %w", m.Number, folder, err))
			}
		}
		if slices.ContainsFunc(terms, func(t term) bool { return m.holds(t.header, t.text) == t.not }) {
			continue
		}
		if err := use(&m); errors.Is(err, ErrEnough) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

// Delete deletes a message that Each has given.
func (b *Mailbox) Delete(m *Received) error { return b.named(b.store.remove(m)) }

func (a *Account) inState(m *Received) bool {
	state := strings.TrimPrefix(strings.ToLower(a.State), "imaplist")
	switch state {
	case "new", "old":
		return m.Has(Recent) == (state == "new")
	case "read", "unread":
		return m.Has(Seen) == (state == "read")
	case "flagged", "notflagged":
		return m.Has(Flagged) == (state == "flagged")
	case "draft", "notdraft":
		return m.Has(Draft) == (state == "draft")
	case "answered", "notanswered":
		return m.Has(Answered) == (state == "answered")
	default:
		return true
	}
}

// period gives the test of when a message came.
func (a *Account) period() (func(time.Time) bool, error) {
	var err error
	parse := func(text string) time.Time {
		t, bad := time.ParseInLocation("2006-1-2 15:4:5", strings.TrimSpace(text), time.Local)
		if bad != nil {
			err = fmt.Errorf("the received date %q is not like 2024-12-31 23:59:00", text)
		}
		return t
	}
	var test func(time.Time) bool
	switch a.Received {
	case "equal":
		day := parse(a.Date).Format(time.DateOnly)
		test = func(t time.Time) bool { return t.Local().Format(time.DateOnly) == day }
	case "smaller":
		test = parse(a.Date).After
	case "greater":
		test = parse(a.Date).Before
	case "between":
		from, to := parse(a.Date), parse(a.EndDate)
		test = func(t time.Time) bool { return t.After(from) && t.Before(to) }
	default:
		return func(time.Time) bool { return true }, nil
	}
	return func(t time.Time) bool { return test(t) != a.NotReceived }, err
}
