package file

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// CompareFiles is true if two files have the same bytes.
type CompareFiles struct {
	Pair
	AddToResult bool `kettle:"add_filename_result"` // add both to the result
}

// Pair is the settings that name two things to compare.
type Pair struct {
	First  string `kettle:"filename1,vars"` // one of the two
	Second string `kettle:"filename2,vars"` // the other
}

func init() { job.Register[CompareFiles]("FILE_COMPARE", "File compare") }

// Run implements [job.Entry].
func (c *CompareFiles) Run(ctx context.Context, t *job.Turn) (bool, error) {
	first, second, err := c.paths(t)
	if err != nil {
		return false, err
	}
	same, err := new(comparer).sameContent(ctx, first, second)
	if err == nil && c.AddToResult {
		t.AddFile(first, run.GeneralFile)
		t.AddFile(second, run.GeneralFile)
	}
	return same, err
}

func (p Pair) paths(t *job.Turn) (first, second files.Path, err error) {
	if first, err = existing(t, p.First); err == nil {
		second, err = existing(t, p.Second)
	}
	return first, second, err
}

// comparer holds the buffers through which any number of files are compared.
type comparer [2][128 << 10]byte

func (c *comparer) sameContent(ctx context.Context, first, second files.Path) (bool, error) {
	a, err := first.Open()
	if err != nil {
		return false, err
	}
	defer a.Close()
	b, err := second.Open()
	if err != nil {
		return false, err
	}
	defer b.Close()
	if a.Size() != b.Size() && min(a.Size(), b.Size()) >= 0 {
		return false, nil
	}
	for ctx.Err() == nil {
		n, errA := fill(a, c[0][:])
		m, errB := fill(b, c[1][:])
		if err := errors.Join(errA, errB); err != nil || !bytes.Equal(c[0][:n], c[1][:m]) {
			return false, err
		}
		if n < len(c[0]) {
			return true, nil
		}
	}
	return false, context.Cause(ctx)
}

// fill reads until the buffer is full or the input ends.
func fill(in io.Reader, buffer []byte) (int, error) {
	n, err := io.ReadFull(in, buffer)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return n, err
}
