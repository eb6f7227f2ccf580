package compress

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/snappy"
)

// maxSnappyBlock is far above the 256 KB that Hadoop writes by default.
const maxSnappyBlock = 64 << 20

// snappyReader reads pieces of Snappy that each follow their length. Hadoop groups them into blocks that follow their
// plain length; snappy-java has a mark wherever a file starts.
type snappyReader struct {
	packing       Packing
	source        *bufio.Reader
	packed, plain []byte
	unread        []byte // of plain
	left          int    // of Hadoop's block
}

func (r *snappyReader) Read(p []byte) (int, error) {
	for len(r.unread) == 0 {
		start, err := r.source.Peek(len(snappyJavaStart))
		switch {
		case len(start) == 0 && r.left == 0:
			return 0, err
		case string(start) == snappyJavaStart:
			_, err = r.source.Discard(len(start))
		case r.packing == PackHadoopSnappy && r.left == 0:
			r.left, err = r.length()
		default:
			err = r.piece()
		}
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return 0, &FormatError{r.packing, err}
		}
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func (r *snappyReader) length() (int, error) {
	var n uint32
	err := binary.Read(r.source, binary.BigEndian, &n)
	if n > maxSnappyBlock {
		return 0, fmt.Errorf("a block is larger than the limit of %d MiB", maxSnappyBlock>>20)
	}
	return int(n), err
}

func (r *snappyReader) piece() error {
	n, err := r.length()
	if err != nil {
		return err
	}
	r.packed = slices.Grow(r.packed[:0], n)[:n]
	if _, err := io.ReadFull(r.source, r.packed); err != nil {
		return err
	}
	if n, err = snappy.DecodedLen(r.packed); err != nil || n > maxSnappyBlock {
		return snappy.ErrCorrupt
	}
	if r.packing == PackHadoopSnappy {
		if r.left -= n; r.left < 0 {
			return snappy.ErrCorrupt
		}
	}
	r.plain, err = snappy.Decode(r.plain[:cap(r.plain)], r.packed)
	r.unread = r.plain
	return err
}
