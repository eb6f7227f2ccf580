package workbook

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/gooseneck/gooseneck/pkg/row"
)

const (
	mostSharedStrings = 1 << 26
	mostSharedInCore  = 32 << 20
	sharedPage        = 4 << 10
	sharedPages       = 1024
)

// sharedStrings is the table of texts of an xlsx file. The first ones, which tend to be those used again and again,
// stay in memory, and the rest go to a temporary file.
type sharedStrings struct {
	ends  []int64
	first []byte
	rest  spool
	pages map[int64]string // of rest, as lately read
}

func (t *sharedStrings) add(text []byte) error {
	if len(t.ends) == mostSharedStrings {
		return fmt.Errorf("it has more than the limit of %d different texts", mostSharedStrings)
	}
	var err error
	if t.rest.size == 0 && len(t.first) < mostSharedInCore {
		t.first = append(t.first, text...)
	} else {
		err = t.rest.write(text)
	}
	t.ends = append(t.ends, int64(len(t.first))+t.rest.size)
	return err
}

func (t *sharedStrings) finish() error { return t.rest.flush() }

func (t *sharedStrings) close() { t.rest.close() }

func (t *sharedStrings) get(n int) (string, error) {
	if n < 0 || n >= len(t.ends) {
		return "", errors.New("the file is damaged: the cell's text is not in its table of texts")
	}
	start, end, inCore := int64(0), t.ends[n], int64(len(t.first))
	if n > 0 {
		start = t.ends[n-1]
	}
	if end <= inCore {
		return row.Freeze(t.first[start:end]), nil
	}
	start, end = start-inCore, end-inCore
	base := start - start%sharedPage
	page := t.pages[base]
	if int64(len(page)) < end-base {
		data := make([]byte, max(sharedPage, end-base))
		if _, err := t.rest.file.ReadAt(data, base); err != nil && !errors.Is(err, io.EOF) {
			return "", err
		}
		if t.pages == nil || len(t.pages) == sharedPages {
			t.pages = map[int64]string{}
		}
		page = row.Freeze(data)
		t.pages[base] = page
	}
	return page[start-base : end-base], nil
}

// spool gathers bytes, in a temporary file once they are many.
type spool struct {
	folder  string // empty for the system's
	pending []byte
	file    *os.File
	size    int64
}

func (s *spool) write(data []byte) error {
	s.size += int64(len(data))
	if s.pending = append(s.pending, data...); len(s.pending) < 1<<20 {
		return nil
	}
	return s.flush()
}

func (s *spool) flush() (err error) {
	if len(s.pending) == 0 {
		return nil
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp(s.folder, "gooseneck-sheet-"); err != nil {
			return err
		}
		_ = os.Remove(s.file.Name()) // so that a killed run leaves nothing; where this fails, close removes it
	}
	_, err = s.file.Write(s.pending)
	s.pending = s.pending[:0]
	return err
}

func (s *spool) copyTo(w io.Writer) error {
	if s.file != nil {
		if _, err := io.Copy(w, io.NewSectionReader(s.file, 0, s.size)); err != nil {
			return err
		}
	}
	_, err := w.Write(s.pending)
	return err
}

func (s *spool) close() {
	if s.file != nil {
		s.file.Close()
		_ = os.Remove(s.file.Name())
		s.file = nil
	}
}
