package compress

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zip"

	"github.com/gooseneck/gooseneck/pkg/files"
)

// Members calls read with the content of a file: once for each member of a zip archive, with its name, and else once.
func (f Format) Members(in *files.Input, read func(name string, content io.Reader) error) error {
	switch {
	case f == None || in.Size() == 0:
		return read("", in)
	case f == Zip:
		return zipMembers(in, read)
	case f == Snappy:
		return read("", snappy.NewReader(in))
	case f == HadoopSnappy:
		return read("", &hadoopReader{source: bufio.NewReader(in)})
	}
	content, err := gzip.NewReader(bufio.NewReaderSize(in, 64<<10))
	if err != nil {
		return &FormatError{f, err}
	}
	return read("", content)
}

// FormatError says that a file is not compressed in the way that it should be.
type FormatError struct {
	Format Format
	Err    error
}

func (e *FormatError) Error() string {
	return fmt.Sprintf("it cannot be read as %s (%v): is the compression setting right?", e.Format, e.Err)
}

func (e *FormatError) Unwrap() error { return e.Err }

func zipMembers(in *files.Input, read func(string, io.Reader) error) error {
	if in.Size() < 0 {
		return &FormatError{Zip, errors.New("an archive cannot come through a pipe")}
	}
	archive, err := zip.NewReader(in, in.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // names are never used as paths
		return &FormatError{Zip, err}
	}
	for _, member := range archive.File {
		// macOS adds a binary twin of each file.
		if member.FileInfo().IsDir() || strings.HasPrefix(member.Name, "__MACOSX/") {
			continue
		}
		content, err := member.Open()
		if err != nil {
			return &FormatError{Zip, fmt.Errorf("%s: %w", member.Name, err)}
		}
		err = read(member.Name, content)
		content.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

// maxHadoopBlock is far above the 256 KB that Hadoop writes by default.
const maxHadoopBlock = 64 << 20

// hadoopReader reads Hadoop's framing: each block is its plain length, and then pieces of Snappy that each follow
// their own length.
type hadoopReader struct {
	source        io.Reader
	packed, plain []byte
	unread        []byte // of plain
	left          int    // of the block
}

func (r *hadoopReader) Read(p []byte) (int, error) {
	for len(r.unread) == 0 {
		var err error
		if r.left == 0 {
			r.left, err = r.length()
		} else if err = r.piece(); errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return 0, err
		}
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func (r *hadoopReader) length() (int, error) {
	var n uint32
	if err := binary.Read(r.source, binary.BigEndian, &n); err != nil {
		return 0, err
	}
	if n > maxHadoopBlock {
		return 0, &FormatError{HadoopSnappy, fmt.Errorf("a block is larger than the limit of %d MiB", maxHadoopBlock>>20)}
	}
	return int(n), nil
}

func (r *hadoopReader) piece() error {
	n, err := r.length()
	if err != nil {
		return err
	}
	r.packed = append(r.packed[:0], make([]byte, n)...)
	if _, err := io.ReadFull(r.source, r.packed); err != nil {
		return err
	}
	if n, err := snappy.DecodedLen(r.packed); err != nil || n > r.left {
		return &FormatError{HadoopSnappy, snappy.ErrCorrupt}
	}
	if r.plain, err = snappy.Decode(r.plain[:cap(r.plain)], r.packed); err != nil {
		return &FormatError{HadoopSnappy, err}
	}
	r.unread, r.left = r.plain, r.left-len(r.plain)
	return nil
}
