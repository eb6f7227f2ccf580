package archive

import (
	"archive/tar"
	"bufio"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"

	"github.com/gooseneck/gooseneck/pkg/files"
)

func init() {
	register(indexZip, nil, "zip", "jar")
	register(indexTar(nil), nil, "tar")
	register(indexTar(gunzip), nil, "tgz")
	register(indexTar(bunzip), nil, "tbz2")
	register(indexSingle(gunzip), unpackedName, "gz")
	register(indexSingle(bunzip), unpackedName, "bz2")
}

func register(read indexer, member func(files.Path) string, schemes ...string) {
	open := func(file files.Path) files.Backend { return &backend{file: file, read: read} }
	files.Register(files.Scheme{Archive: open, Member: member}, schemes...)
}

// backend is the tree that a URL such as zip:file:///a.zip!/ leads into.
type backend struct {
	file files.Path
	read indexer

	readers atomic.Int32
	mu      sync.Mutex
	current *index
}

// indexer reads the list of an archive into x, which has the archive open.
type indexer func(ctx context.Context, x *index, file files.Path) error

// index is the list of one version of an archive.
type index struct {
	of     fs.FileInfo
	in     *files.Input
	nodes  map[string]*node
	single *node // as in Kettle, any name within a compressed file means its content
}

type node struct {
	info     fs.FileInfo
	open     func() (io.ReadCloser, error)
	children []*node
}

func (x *index) add(name string, info fs.FileInfo, open func() (io.ReadCloser, error)) *node {
	n := x.nodes[name]
	if n == nil {
		n = new(node)
		x.nodes[name] = n
		if name != "/" {
			folder := x.nodes[path.Dir(name)]
			if folder == nil {
				folder = x.add(path.Dir(name), files.Info("", 0, fs.ModeDir, x.of.ModTime()), nil)
			}
			folder.children = append(folder.children, n)
		}
	}
	n.info, n.open = files.Info(path.Base(name), info.Size(), info.Mode()&fs.ModeDir|0o444, info.ModTime()), open
	return n
}

// find reads the archive's list anew if the run has changed the archive since.
func (b *backend) find(ctx context.Context, name string) (*node, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	info, err := b.file.Stat()
	if err != nil {
		return nil, err
	}
	if x := b.current; x == nil || x.of.Size() != info.Size() || !x.of.ModTime().Equal(info.ModTime()) ||
		b.file.IsLocal() && !os.SameFile(x.of, info) {
		b.current = nil // its file is closed by the collector, once no reader has it
		x = &index{of: info, nodes: map[string]*node{}}
		if x.in, err = b.file.Open(); err != nil {
			return nil, err
		}
		x.add("/", files.Info("", 0, fs.ModeDir, info.ModTime()), nil)
		if err := b.read(ctx, x, b.file); err != nil {
			x.in.Close()
			return nil, fmt.Errorf("cannot unpack %s: %w", b.file, err)
		}
		b.current = x
	}
	if n := b.current.nodes[name]; n != nil {
		return n, nil
	}
	if b.current.single != nil && path.Dir(name) == "/" {
		return b.current.single, nil
	}
	return nil, fs.ErrNotExist
}

func (b *backend) Stat(ctx context.Context, name string) (fs.FileInfo, error) {
	n, err := b.find(ctx, name)
	if err != nil {
		return nil, err
	}
	return n.info, nil
}

func (b *backend) List(ctx context.Context, name string) ([]fs.FileInfo, error) {
	n, err := b.find(ctx, name)
	if err != nil {
		return nil, err
	}
	if !n.info.IsDir() {
		return nil, errors.New("it is not a folder")
	}
	infos := make([]fs.FileInfo, len(n.children))
	for i, child := range n.children {
		infos[i] = child.info
	}
	return infos, nil
}

func (b *backend) Get(ctx context.Context, name string, w io.Writer) error {
	b.readers.Add(1)
	defer b.readers.Add(-1)
	n, err := b.find(ctx, name)
	if err != nil {
		return err
	}
	if n.info.IsDir() {
		return errors.New("it is a folder")
	}
	content, err := n.open()
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = files.Copy(ctx, w, content, nil)
	return err
}

// Close leaves an archive that is being read open.
func (b *backend) Close() {
	if !b.mu.TryLock() {
		return
	}
	defer b.mu.Unlock()
	if b.current != nil && b.readers.Load() == 0 {
		b.current.in.Close()
		b.current = nil
	}
}

func gunzip(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }
func bunzip(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil }

// expand puts what the archive decompresses to in its place.
func (x *index) expand(ctx context.Context, decompress func(io.Reader) (io.Reader, error)) error {
	content, err := decompress(bufio.NewReaderSize(x.in, bufferSize))
	if err != nil {
		return err
	}
	room := max(FreeSize, x.in.Size()*MaxRatio)
	plain, err := files.Gather(func(w io.Writer) error {
		size, err := files.Copy(ctx, w, io.LimitReader(content, room+1), nil)
		if size > room {
			return errExpands()
		}
		return err
	})
	if err == nil {
		x.in.Close()
		x.in = plain
	}
	return err
}

func (x *index) section(start, size int64) func() (io.ReadCloser, error) {
	return func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(x.in, start, size)), nil }
}

func unpackedName(file files.Path) string {
	if strings.EqualFold(file.Ext(), "tgz") {
		return strings.TrimSuffix(file.Base(), file.Ext()) + "tar"
	}
	return strings.TrimSuffix(file.Base(), "."+file.Ext())
}

func indexSingle(decompress func(io.Reader) (io.Reader, error)) indexer {
	return func(ctx context.Context, x *index, file files.Path) error {
		if err := x.expand(ctx, decompress); err != nil {
			return err
		}
		x.single = x.add("/"+unpackedName(file), files.Info("", x.in.Size(), 0, x.of.ModTime()), x.section(0, x.in.Size()))
		return nil
	}
}

func indexZip(_ context.Context, x *index, _ files.Path) error {
	content, err := zip.NewReader(x.in, x.in.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // list judges the names
		return err
	}
	members, err := list(content, x.in.Size())
	for _, m := range members {
		var mode fs.FileMode
		if m.IsDir {
			mode = fs.ModeDir
		}
		x.add("/"+m.Name, files.Info("", m.Size, mode, m.Modified), m.open)
	}
	return err
}

func indexTar(decompress func(io.Reader) (io.Reader, error)) indexer {
	return func(ctx context.Context, x *index, _ files.Path) error {
		if decompress != nil {
			if err := x.expand(ctx, decompress); err != nil {
				return err
			}
		}
		whole := io.NewSectionReader(x.in, 0, x.in.Size())
		for members := tar.NewReader(whole); ; {
			header, err := members.Next()
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			name, _, err := memberName(header.Name)
			if err != nil {
				return err
			}
			start, _ := whole.Seek(0, io.SeekCurrent) // which cannot fail
			open := x.section(start, header.Size)
			if !isPlain(header) {
				open = func() (io.ReadCloser, error) { return nil, errors.New("it is a link, a device or a sparse file") }
			}
			if name != "." && header.Typeflag != tar.TypeXGlobalHeader {
				x.add("/"+name, header.FileInfo(), open)
			}
		}
	}
}

// isPlain reports whether a member's content is the bytes that follow its header.
func isPlain(header *tar.Header) bool {
	for key := range header.PAXRecords {
		if strings.HasPrefix(key, "GNU.sparse.") {
			return false
		}
	}
	return header.Typeflag == tar.TypeReg
}
