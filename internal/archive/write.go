package archive

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"

	"github.com/gooseneck/gooseneck/internal/compress"
	"github.com/gooseneck/gooseneck/pkg/files"
)

// Level says how hard files are compressed.
type Level int

// The levels.
const (
	Uncompressed Level = flate.NoCompression
	Fastest      Level = flate.BestSpeed
	Usual        Level = flate.DefaultCompression
	Smallest     Level = flate.BestCompression
)

// ErrHasMember is the error for a name that is taken.
var ErrHasMember = errors.New("the archive has a member")

// Source is a file to pack, and its name in the archive.
type Source struct {
	Path files.Path
	Name string
}

// Options say how Write makes an archive.
type Options struct {
	Level  Level
	Append bool // keep the members of an archive that is there
}

// Write packs the sources into the archive at target, which appears whole or stays as it was. Two members of one
// name are an error.
func Write(ctx context.Context, target files.Path, sources []Source, options Options) error {
	return target.Write(files.WriteOptions{}, func(out io.Writer) error {
		w := writer{zip: zip.NewWriter(out), names: make(map[string]bool, len(sources)), buffer: make([]byte, bufferSize)}
		w.zip.RegisterCompressor(zip.Deflate, compress.Deflater(int(options.Level)))
		if options.Append && target.Exists() {
			if err := w.keep(ctx, target); err != nil {
				return err
			}
		}
		for _, source := range sources {
			if err := w.add(ctx, source); err != nil {
				return fmt.Errorf("cannot add %s to %s: %w", source.Path, target, err)
			}
		}
		return w.zip.Close()
	})
}

type writer struct {
	zip    *zip.Writer
	names  map[string]bool
	buffer []byte
}

// keep copies the members of an archive without unpacking them.
func (w *writer) keep(ctx context.Context, archive files.Path) error {
	if info, err := archive.Stat(); err != nil || info.Size() == 0 {
		return err
	}
	in, old, err := open(archive)
	if err != nil {
		return err
	}
	defer in.Close()
	for _, file := range old.File {
		w.names[file.Name] = true
		if err := w.copyPacked(ctx, file); err != nil {
			return fmt.Errorf("cannot keep %s in %s: %w", file.Name, archive, err)
		}
	}
	return w.zip.SetComment(old.Comment)
}

func (w *writer) copyPacked(ctx context.Context, file *zip.File) error {
	packed, err := file.OpenRaw()
	if err != nil {
		return err
	}
	member, err := w.zip.CreateRaw(&file.FileHeader)
	if err == nil && !file.FileInfo().IsDir() { // Java gives a folder two bytes, which the writer refuses
		_, err = files.Copy(ctx, member, packed, w.buffer)
	}
	return err
}

func (w *writer) add(ctx context.Context, source Source) error {
	if w.names[source.Name] {
		return fmt.Errorf("%w %s already", ErrHasMember, source.Name)
	}
	w.names[source.Name] = true
	info, err := source.Path.Stat()
	if err != nil {
		return err
	}
	in, err := source.Path.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	header := &zip.FileHeader{Name: source.Name, Method: zip.Deflate, Modified: info.ModTime()}
	header.SetMode(info.Mode().Perm())
	member, err := w.zip.CreateHeader(header)
	if err == nil {
		_, err = files.Copy(ctx, member, in, w.buffer)
	}
	return err
}

// NameAtDepth gives the last parts of a file's path as its name in an archive. depth starts with their number, as in
// "2 : work/a.txt", which is how Kettle's editor saves it; 0 keeps the whole path, and no number keeps one part.
func NameAtDepth(file files.Path, depth string) string {
	number, _, _ := strings.Cut(depth, ":")
	n, err := strconv.Atoi(strings.TrimSpace(number))
	if err != nil || n < 0 {
		n = 1
	}
	parts := strings.Split(filepath.ToSlash(file.String()), "/")
	if n > 0 {
		parts = parts[max(len(parts)-n, 0):]
	}
	return strings.Join(parts, "/")
}
