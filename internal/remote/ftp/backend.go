package ftp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"runtime"
	"time"

	"github.com/jlaffaye/ftp"
	"golang.org/x/text/transform"

	"github.com/gooseneck/gooseneck/pkg/files"
)

func isMissing(err error) bool { return errors.Is(err, fs.ErrNotExist) }

func (b *backend) Stat(ctx context.Context, name string) (info fs.FileInfo, err error) {
	err = b.do(ctx, name, func(sent string) error {
		info, err = b.stat(path.Base(name), sent)
		return err
	})
	return info, err
}

// stat has no one command that all servers know.
func (b *backend) stat(base, name string) (fs.FileInfo, error) {
	if err := b.server.ChangeDir(name); code(err) == 0 {
		return files.Info(base, 0, fs.ModeDir, time.Time{}), err
	}
	size, err := b.server.FileSize(name)
	switch {
	case err == nil && b.server.IsGetTimeSupported():
		modified, err := b.server.GetTime(name)
		if code(err) == 0 {
			return files.Info(base, size, 0, modified), err
		}
	case code(err) == ftp.StatusFileUnavailable:
		return nil, fmt.Errorf("%w (%w)", fs.ErrNotExist, err)
	case err != nil && code(err) == 0:
		return nil, err
	}
	infos, err := b.list(path.Dir(name))
	if err != nil && code(err) != ftp.StatusFileUnavailable {
		return nil, err
	}
	for _, info := range infos {
		if info.Name() == base {
			return info, nil
		}
	}
	return nil, fs.ErrNotExist
}

func (b *backend) List(ctx context.Context, name string) (infos []fs.FileInfo, err error) {
	err = b.do(ctx, name, func(name string) error {
		infos, err = b.list(name)
		return err
	})
	return infos, err
}

// list goes into the folder, because servers read an argument of LIST as options and wildcards.
func (b *backend) list(name string) ([]fs.FileInfo, error) {
	if err := b.server.ChangeDir(name); err != nil {
		return nil, err
	}
	entries, err := b.server.List("")
	if err != nil {
		return nil, err
	}
	modes := [...]fs.FileMode{ftp.EntryTypeFolder: fs.ModeDir, ftp.EntryTypeLink: fs.ModeSymlink}
	infos := make([]fs.FileInfo, 0, len(entries))
	for _, e := range entries {
		if e.Type == ftp.EntryTypeFolder && path.IsAbs(e.Name) { // some list the folder itself, by its whole name
			continue
		}
		base, err := b.names.Decode([]byte(e.Name))
		if err != nil {
			return nil, err
		}
		infos = append(infos, files.Info(base, int64(e.Size), modes[e.Type], e.Time))
	}
	return infos, nil
}

// transfer keeps the connection in binary mode between transfers, which SIZE needs.
func (b *backend) transfer(work func() error) error {
	if !b.Text {
		return work()
	}
	if err := b.server.Type(ftp.TransferTypeASCII); err != nil {
		return err
	}
	if err := work(); err != nil {
		b.cut()
		return err
	}
	return b.server.Type(ftp.TransferTypeBinary)
}

func (b *backend) Get(ctx context.Context, name string, w io.Writer) error {
	return b.do(ctx, name, func(name string) error {
		return b.transfer(func() error {
			reply, err := b.server.Retr(name)
			if code(err) == ftp.StatusFileUnavailable {
				return fmt.Errorf("%w (%w)", fs.ErrNotExist, err)
			} else if err != nil {
				return err
			}
			var content io.Reader = reply
			if b.Text {
				content = transform.NewReader(reply, lineEnds{crlf: runtime.GOOS == "windows"})
			}
			if _, err := io.Copy(w, content); err != nil {
				return err
			}
			return reply.Close() // only this tells a whole file from one that broke off
		})
	})
}

func (b *backend) Put(ctx context.Context, name string, content *io.SectionReader, _ fs.FileMode) error {
	return b.do(ctx, name, func(name string) error {
		return b.transfer(func() error {
			if b.Text {
				return b.server.Stor(name, transform.NewReader(content, lineEnds{crlf: true}))
			}
			return b.server.Stor(name, content)
		})
	})
}

func (b *backend) Mkdir(ctx context.Context, name string) error {
	return b.do(ctx, name, func(name string) error { return b.server.MakeDir(name) })
}

func (b *backend) Remove(ctx context.Context, name string) error {
	return b.do(ctx, name, func(sent string) error {
		err := b.server.Delete(sent)
		if code(err) == 0 {
			return err
		}
		info, absent := b.stat(path.Base(name), sent)
		if absent != nil {
			return absent
		}
		if !info.IsDir() {
			return err
		}
		if err := b.server.ChangeDir(path.Dir(sent)); err != nil { // out of it, where stat has gone
			return err
		}
		return b.server.RemoveDir(sent)
	})
}

func (b *backend) Rename(ctx context.Context, from, to string) error {
	return b.do(ctx, from, func(from string) error {
		to, err := b.locate(to)
		if err != nil {
			return err
		}
		return b.server.Rename(from, to)
	})
}

// lineEnds ends every line with LF, or with CR LF. It refuses what is plainly no text, which that would damage.
type lineEnds struct {
	transform.NopResetter
	crlf bool
}

func (l lineEnds) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for ; read < len(src); read++ {
		c := src[read]
		switch {
		case c == 0:
			return written, read, errors.New("it is not plain text, and ASCII mode would damage it: choose binary mode")
		case len(dst)-written < 2:
			return written, read, transform.ErrShortDst
		case c == '\r' && read+1 == len(src) && !atEOF:
			return written, read, transform.ErrShortSrc
		case c == '\r' && read+1 < len(src) && src[read+1] == '\n':
			continue
		case c == '\n' && l.crlf:
			dst[written] = '\r'
			written++
		}
		dst[written] = c
		written++
	}
	return written, read, nil
}
