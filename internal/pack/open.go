package pack

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// Package is a package that has been read and found whole.
type Package struct {
	Manifest
	File      files.Path
	Encrypted bool

	content *zip.Reader
}

// ErrNoManifest is the error for a zip archive that is no package.
var ErrNoManifest = errors.New("it has no manifest")

func damaged(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("it is damaged: %w", cause)
}

// Open reads a package, and checks every file in it.
func Open(file files.Path, key Key) (*Package, error) {
	p := &Package{File: file}
	if err := p.read(key); err != nil {
		return nil, fmt.Errorf("the package %s: %w", file, err)
	}
	return p, nil
}

func (p *Package) read(key Key) error {
	in, err := p.File.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	const ageHeader = "age-encryption.org/"
	start := make([]byte, len(ageHeader))
	_, _ = in.ReadAt(start, 0) // a shorter file is refused below
	if p.Encrypted = string(start) == ageHeader; !p.Encrypted {
		// An archive of another kind may be far larger than a package.
		list, err := zip.NewReader(in, in.Size())
		if err != nil {
			return damaged(err)
		} else if _, err := fs.Stat(list, manifestName); err != nil {
			return ErrNoManifest
		}
	}
	if in.Size() > 2*MaxSize {
		return errTooLarge
	}
	var data []byte
	if whole := io.NewSectionReader(in, 0, in.Size()); p.Encrypted {
		data, err = key.decrypt(whole)
	} else {
		data, err = io.ReadAll(whole)
	}
	if err != nil {
		return err
	}
	return p.verify(data)
}

func (p *Package) verify(data []byte) (err error) {
	if p.content, err = zip.NewReader(bytes.NewReader(data), int64(len(data))); err != nil {
		return damaged(err)
	}
	sizes := map[bool]uint64{} // of the manifest, and of the rest
	for _, member := range p.content.File {
		isManifest := member.Name == manifestName
		if sizes[isManifest] += min(member.UncompressedSize64, 2*MaxSize); sizes[false] > MaxSize || sizes[true] > MaxSize/8 {
			return errTooLarge
		}
	}
	manifest, err := fs.ReadFile(p.content, manifestName)
	if err = cmp.Or(err, json.Unmarshal(manifest, &p.Manifest)); err != nil {
		return damaged(err)
	} else if p.Format > Format {
		return fmt.Errorf("it has format %d, from a later version of Gooseneck", p.Format)
	}
	unseen := maps.Clone(p.Files)
	for _, member := range p.content.File {
		if member.Name == manifestName || member.Mode().IsDir() {
			continue
		}
		hash := sha256.New()
		if err := p.Get(context.Background(), "/"+member.Name, hash); err != nil {
			return damaged(fmt.Errorf("%s: %w", member.Name, err))
		} else if hex.EncodeToString(hash.Sum(nil)) != unseen[member.Name] {
			return damaged(fmt.Errorf("%s is not the file that was packed", member.Name))
		}
		delete(unseen, member.Name)
	}
	if len(unseen) > 0 {
		return damaged(fmt.Errorf("%s is missing", slices.Min(slices.Collect(maps.Keys(unseen)))))
	}
	return nil
}

// Mount makes the zip: URLs of the package's file lead to what was checked and decrypted, and gives its top folder.
func (p *Package) Mount(system files.System) files.Path {
	return system.Mounts.Archive("zip", p.File, p)
}

// Outside implements [files.Partial]: data lies where it would if the package were its main file. A job or
// transformation never does, since it would run unchecked.
func (p *Package) Outside(name string) (files.Path, bool) {
	own := path.Dir(p.Main)
	beside := name == "." || strings.HasPrefix(own+"/", name+"/") || slices.Contains(p.Beside, name)
	if _, err := fs.Stat(p.content, name); err == nil && !beside {
		return files.Path{}, false
	}
	relative, err := filepath.Rel(own, name)
	outside := p.File.Dir().Join(filepath.ToSlash(relative))
	_, runs := run.ExtensionOf(outside)
	return outside, err == nil && !runs
}

func member(name string) string { return cmp.Or(name[1:], ".") }

// Stat implements [files.Backend].
func (p *Package) Stat(_ context.Context, name string) (fs.FileInfo, error) {
	return fs.Stat(p.content, member(name))
}

// List implements [files.Backend].
func (p *Package) List(_ context.Context, name string) ([]fs.FileInfo, error) {
	entries, err := fs.ReadDir(p.content, member(name))
	infos := make([]fs.FileInfo, len(entries))
	for n := 0; n < len(entries) && err == nil; n++ {
		infos[n], err = entries[n].Info()
	}
	return infos, err
}

// Get implements [files.Backend].
func (p *Package) Get(_ context.Context, name string, w io.Writer) error {
	file, err := p.content.Open(member(name))
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file) //nolint:gosec // verify has bounded the sizes, which the reader holds a member to
	return err
}

// Close implements [files.Backend].
func (*Package) Close() {}
