// Package archive reads and writes zip archives of files, for the entries and steps that pack and unpack them.
package archive

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/klauspost/compress/zip"
	"golang.org/x/text/encoding/charmap"

	"github.com/gooseneck/gooseneck/pkg/files"
)

// An archive is refused if its content is both larger than FreeSize and more than MaxRatio times its own size.
const (
	FreeSize = 4 << 30
	MaxRatio = 500
)

const (
	bufferSize    = 256 << 10
	encryptedFlag = 1
)

// Member is a file or folder in an archive. A link counts as a file that holds the name of its target.
type Member struct {
	// Name is clean and relative, has "/" between its parts, and never leads upwards.
	Name     string
	IsDir    bool
	Size     int64
	Modified time.Time

	file *zip.File
}

func (m Member) open() (io.ReadCloser, error) {
	if m.file.Flags&encryptedFlag != 0 {
		return nil, errors.New("it is encrypted, which is not supported")
	}
	return m.file.Open()
}

// Reader is an archive that is open for unpacking. It is not safe for concurrent use.
type Reader struct {
	Members []Member

	in     *files.Input
	buffer []byte
}

// Open reads the list of an archive. It refuses the whole archive if a name leads out of it, or if it expands too far.
func Open(archive files.Path) (*Reader, error) {
	in, content, err := open(archive)
	if err != nil {
		return nil, err
	}
	members, err := list(content, in.Size())
	if err != nil {
		in.Close()
		return nil, fmt.Errorf("cannot unpack %s: %w", archive, err)
	}
	return &Reader{Members: members, in: in, buffer: make([]byte, bufferSize)}, nil
}

func open(archive files.Path) (*files.Input, *zip.Reader, error) {
	in, err := archive.Open()
	if err != nil {
		return nil, nil, err
	}
	content, err := zip.NewReader(in, in.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // list judges the names
		in.Close()
		return nil, nil, fmt.Errorf("%s is not a zip archive, or is damaged: %w", archive, err)
	}
	return in, content, nil
}

// CheckExpansion refuses an archive of some size whose content is past [FreeSize] and [MaxRatio].
func CheckExpansion(content *zip.Reader, size int64) error {
	// The stated sizes can be trusted: the zip package fails a member that gives more.
	room := uint64(max(FreeSize, min(size, math.MaxInt64/MaxRatio)*MaxRatio))
	for _, file := range content.File {
		if file.UncompressedSize64 > room {
			return errExpands()
		}
		room -= file.UncompressedSize64
	}
	return nil
}

func errExpands() error {
	return fmt.Errorf("it expands past the limit of %d GiB and %d times its own size", FreeSize>>30, MaxRatio)
}

func list(content *zip.Reader, size int64) ([]Member, error) {
	if err := CheckExpansion(content, size); err != nil {
		return nil, err
	}
	members := make([]Member, 0, len(content.File))
	for _, file := range content.File {
		name, isDir, err := memberName(file.Name)
		if err != nil {
			return nil, err
		}
		if name != "." {
			members = append(members, Member{name, isDir, int64(file.UncompressedSize64), modified(file), file})
		}
	}
	return members, nil
}

// memberName makes a stored name relative, as unzip does. The top of the archive is ".".
func memberName(stored string) (name string, isDir bool, err error) {
	if !utf8.ValidString(stored) { // then it is in the format's own character set
		if stored, err = charmap.CodePage437.NewDecoder().String(stored); err != nil {
			return "", false, err
		}
	}
	name = strings.ReplaceAll(stored, `\`, "/")
	isDir = strings.HasSuffix(name, "/")
	if len(name) > 2 && name[1:3] == ":/" {
		name = name[2:]
	}
	name = path.Clean(strings.TrimLeft(name, "/"))
	if name == ".." || strings.HasPrefix(name, "../") {
		return "", false, fmt.Errorf("its member %q leads out of the target folder", stored)
	}
	return name, isDir, nil
}

func modified(file *zip.File) time.Time {
	t := file.Modified
	if t.Location() != time.UTC {
		return t
	}
	// UTC is how the zip package marks a time that has no zone, which is a local one.
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, time.Local)
}

// Extract writes a member to target, where it appears only if it is whole and its checksum is right.
func (r *Reader) Extract(ctx context.Context, member Member, target files.Path) error {
	content, err := member.open()
	if err != nil {
		return fmt.Errorf("cannot unpack %s: %w", member.Name, err)
	}
	defer content.Close()
	return target.Write(files.WriteOptions{}, func(out io.Writer) error {
		if _, err := files.Copy(ctx, out, content, r.buffer); err != nil {
			return fmt.Errorf("cannot unpack %s: %w", member.Name, err)
		}
		return nil
	})
}

// Close closes the archive's file.
func (r *Reader) Close() error { return r.in.Close() }
