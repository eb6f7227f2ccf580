package mail

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
	"github.com/emersion/go-sasl"
)

type imapStore struct {
	client    *imapclient.Client
	separator string
	removed   imap.UIDSet
}

func openIMAP(ctx context.Context, a *Account, secret string) (*imapStore, error) {
	port := 143
	if a.SSL {
		port = 993
	}
	c, err := dial(ctx, strings.TrimSpace(a.Host), cmp.Or(max(a.Port, 0), port), a.SSL, imapPatience)
	if err != nil {
		return nil, err
	}
	s := &imapStore{client: imapclient.New(c, nil), separator: "/"}
	if err := s.logIn(a, secret); err != nil {
		_ = s.client.Close()
		return nil, fmt.Errorf("cannot log in as %q: %w", a.User, err)
	}
	return s, nil
}

func (s *imapStore) logIn(a *Account, secret string) error {
	err := s.client.WaitGreeting()
	if err == nil && a.ActAs {
		err = s.client.Authenticate(sasl.NewPlainClient(a.OtherUser, a.User, secret))
	} else if err == nil {
		err = s.client.Login(a.User, secret).Wait()
	}
	if err != nil {
		return err
	}
	root, err := s.client.List("", "", nil).Collect()
	if len(root) > 0 && root[0].Delim != 0 {
		s.separator = string(root[0].Delim)
	}
	return err
}

func (s *imapStore) folderName(name string) string {
	return strings.ReplaceAll(strings.Trim(name, "/"), "/", s.separator)
}

func (s *imapStore) folders(name string, deep bool) ([]string, error) {
	names := []string{s.folderName(name)}
	if !deep {
		return names, nil
	}
	found, err := s.client.List("", names[0]+s.separator+"*", nil).Collect()
	for _, folder := range found {
		if !slices.Contains(folder.Attrs, imap.MailboxAttrNoSelect) {
			names = append(names, folder.Mailbox)
		}
	}
	slices.Sort(names[1:])
	return names, err
}

func (s *imapStore) list(folder string, write bool, terms []term) ([]*Received, []term, error) {
	if _, err := s.client.Select(folder, &imap.SelectOptions{ReadOnly: !write}).Wait(); err != nil {
		return nil, nil, err
	}
	var all imap.SearchCriteria
	for _, t := range terms {
		one := imap.SearchCriteria{Body: []string{t.text}}
		if t.header != "" {
			one = imap.SearchCriteria{Header: []imap.SearchCriteriaHeaderField{{Key: t.header, Value: t.text}}}
		}
		if t.not {
			one = imap.SearchCriteria{Not: []imap.SearchCriteria{one}}
		}
		all.And(&one)
	}
	found, err := s.client.UIDSearch(&all, nil).Wait()
	if err != nil {
		return nil, nil, err
	}
	var messages []*Received
	for some := range slices.Chunk(found.AllUIDs(), 500) { // servers limit the length of a command
		wanted := &imap.FetchOptions{UID: true, Flags: true, InternalDate: true, RFC822Size: true}
		fetched, err := s.client.Fetch(imap.UIDSetNum(some...), wanted).Collect()
		if err != nil {
			return nil, nil, err
		}
		for _, m := range fetched {
			if !m.InternalDate.IsZero() { // else it is only news of a changed flag
				messages = append(messages,
					&Received{Number: int(m.SeqNum), Size: m.RFC822Size, Arrived: m.InternalDate, flags: m.Flags, uid: m.UID})
			}
		}
	}
	slices.SortFunc(messages, func(a, b *Received) int { return a.Number - b.Number })
	return messages, nil, nil
}

func (s *imapStore) fetch(m *Received, content Content) ([]byte, error) {
	section := &imap.FetchItemBodySection{Peek: true}
	if content == Headers {
		section.Specifier = imap.PartSpecifierHeader
	}
	wanted := &imap.FetchOptions{BodySection: []*imap.FetchItemBodySection{section}}
	fetched, err := s.client.Fetch(imap.UIDSetNum(m.uid), wanted).Collect()
	if err != nil {
		return nil, err
	}
	for _, answer := range fetched {
		if raw := answer.FindBodySection(section); raw != nil {
			return raw, nil
		}
	}
	return nil, errors.New("it is no longer there")
}

func (s *imapStore) mark(m *Received, flag imap.Flag) error {
	change := &imap.StoreFlags{Op: imap.StoreFlagsAdd, Silent: true, Flags: []imap.Flag{flag}}
	return s.client.Store(imap.UIDSetNum(m.uid), change, nil).Close()
}

func (s *imapStore) remove(m *Received) error {
	s.removed.AddNum(m.uid)
	return s.mark(m, Deleted)
}

func (s *imapStore) purge() error {
	removed := s.removed
	s.removed = nil
	switch {
	case len(removed) == 0:
		return nil
	case s.client.Caps().Has(imap.CapUIDPlus): // spares what others have marked as deleted
		return s.client.UIDExpunge(removed).Close()
	default:
		return s.client.Expunge().Close()
	}
}

func (s *imapStore) close() error {
	_ = s.client.Logout().Wait() // every change has had its answer
	_ = s.client.Close()
	return nil
}

// MarkRead marks a message as read, where the protocol can.
func (b *Mailbox) MarkRead(m *Received) error {
	if b.imap == nil {
		return nil
	}
	return b.named(b.imap.mark(m, Seen))
}

// Destination gives the server's name of an IMAP folder that exists, or that it makes if create is set.
func (b *Mailbox) Destination(name string, create bool) (string, error) {
	name = b.imap.folderName(name)
	found, err := b.imap.client.List("", name, nil).Collect()
	switch {
	case err != nil || len(found) > 0:
	case create:
		err = b.imap.client.Create(name, nil).Wait()
	default:
		err = fmt.Errorf("there is no folder %q", name)
	}
	return name, b.named(err)
}

// Move moves a message to a folder that Destination gave. It deletes only once the copy is made.
func (b *Mailbox) Move(m *Received, folder string) error {
	if _, err := b.imap.client.Copy(imap.UIDSetNum(m.uid), folder).Wait(); err != nil {
		return b.named(err)
	}
	return b.Delete(m)
}
