// Package resume keeps the journal of a job's finished work, and replays it in a later run.
//
// A journal is a series of frames, each a length and that many sealed bytes. It is sealed because it holds variables
// and result rows, which may be secret, and a resumed run needs them as they were.
package resume

import (
	"bufio"
	"crypto/cipher"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/gooseneck/gooseneck/internal/keyfile"
)

// The first byte of a frame says what it holds.
const (
	noteFrame byte = 'n' // a note, as JSON
	rowsFrame byte = 'r' // a batch of result rows
)

const lengthSize = 4

// maxSize bounds a journal, which a job that hands rows on in an endless loop would grow for ever.
const maxSize = 8 << 30

// frames is a journal's file.
type frames struct {
	file   *os.File
	sealer cipher.AEAD

	mu   sync.Mutex
	size int64
}

func openFrames(name string, flag int, key []byte) (*frames, error) {
	sealer, err := keyfile.Sealer(key)
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(name, os.O_RDWR|flag, 0o600)
	return &frames{file: file, sealer: sealer}, err
}

// append writes a frame in one call, and gives its offset.
func (f *frames) append(kind byte, data []byte) (int64, error) {
	frame := make([]byte, lengthSize, lengthSize+1+len(data)+f.sealer.Overhead())
	frame = f.sealer.Seal(append(frame, kind), nil, data, []byte{kind})
	binary.LittleEndian.PutUint32(frame, uint32(len(frame)-lengthSize)) //nolint:gosec // a batch is far shorter
	f.mu.Lock()
	defer f.mu.Unlock()
	offset := f.size
	if offset+int64(len(frame)) > maxSize {
		return 0, fmt.Errorf("its journal has passed the limit of %d GiB", maxSize>>30)
	}
	n, err := f.file.WriteAt(frame, offset)
	f.size += int64(n)
	return offset, err
}

var errDamaged = errors.New("it is damaged, or was written with another key")

func (f *frames) unseal(frame []byte) ([]byte, error) {
	if len(frame) > 0 {
		if data, err := f.sealer.Open(nil, nil, frame[1:], frame[:1]); err == nil {
			return data, nil
		}
	}
	return nil, errDamaged
}

func (f *frames) readAt(offset int64) ([]byte, error) {
	var length [lengthSize]byte
	if _, err := f.file.ReadAt(length[:], offset); err != nil {
		return nil, err
	}
	frame, err := io.ReadAll(io.NewSectionReader(f.file, offset+lengthSize, int64(binary.LittleEndian.Uint32(length[:]))))
	if err != nil {
		return nil, err
	}
	return f.unseal(frame)
}

// scan gives each note to use. It cuts off a last frame that a kill has left unfinished.
func (f *frames) scan(use func(note []byte) error) error {
	info, err := f.file.Stat()
	if err != nil {
		return err
	}
	in := bufio.NewReader(f.file)
	for {
		head, _ := in.Peek(lengthSize + 1) // too few bytes are the end
		if len(head) <= lengthSize {
			break
		}
		size := lengthSize + int64(binary.LittleEndian.Uint32(head))
		if f.size+size > info.Size() {
			break
		}
		if head[lengthSize] == rowsFrame {
			_, err = io.CopyN(io.Discard, in, size)
		} else {
			err = f.readNote(in, size, use)
		}
		if err != nil {
			return fmt.Errorf("at byte %d: %w", f.size, err)
		}
		f.size += size
	}
	return f.file.Truncate(f.size)
}

func (f *frames) readNote(in io.Reader, size int64, use func([]byte) error) error {
	frame := make([]byte, size)
	if _, err := io.ReadFull(in, frame); err != nil {
		return err
	}
	data, err := f.unseal(frame[lengthSize:])
	if err != nil {
		return err
	}
	return use(data)
}
