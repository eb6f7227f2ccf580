package archive_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/klauspost/compress/zip"

	"github.com/gooseneck/gooseneck/internal/archive"
	"github.com/gooseneck/gooseneck/pkg/files"
)

func folder(t testing.TB) files.Path {
	t.Helper()
	path, err := files.System{}.Resolve(t.TempDir())
	must(t, err)
	return path
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// forge writes an archive whose members have the given headers, and each three stored bytes.
func forge(t testing.TB, path files.Path, headers ...zip.FileHeader) {
	t.Helper()
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for _, header := range headers {
		header.CompressedSize64 = 3
		member, err := w.CreateRaw(&header)
		must(t, err)
		_, _ = member.Write([]byte("abc")) // a folder refuses them
	}
	must(t, w.Close())
	must(t, os.WriteFile(path.String(), data.Bytes(), 0o600))
}

func TestSizeLimit(t *testing.T) {
	path := folder(t).Join("z")
	half := zip.FileHeader{Name: "a", UncompressedSize64: archive.FreeSize/2 + 1}
	forge(t, path, half, half)
	if _, err := archive.Open(path); err == nil || !strings.Contains(err.Error(), "expands past the limit") {
		t.Errorf("got %v", err)
	}
}

func TestBadMembersLeaveNoFile(t *testing.T) {
	dir := folder(t)
	forge(t, dir.Join("z"), zip.FileHeader{Name: "understated", UncompressedSize64: 1}, zip.FileHeader{Name: "encrypted", Flags: 1})
	r, err := archive.Open(dir.Join("z"))
	must(t, err)
	defer r.Close()
	for _, member := range r.Members {
		if err := r.Extract(t.Context(), member, dir.Join("out")); err == nil || dir.Join("out").Exists() {
			t.Errorf("%s: got %v", member.Name, err)
		}
	}
}

func TestCancellationLeavesNoFile(t *testing.T) {
	dir := folder(t)
	source, whole, out := dir.Join("a"), dir.Join("z"), dir.Join("out")
	must(t, os.WriteFile(source.String(), []byte("abc"), 0o600))
	sources := []archive.Source{{Path: source, Name: "a"}}
	must(t, archive.Write(t.Context(), whole, sources, archive.Options{}))
	r, err := archive.Open(whole)
	must(t, err)
	defer r.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for n, err := range []error{
		archive.Write(ctx, out, sources, archive.Options{}), r.Extract(ctx, r.Members[0], out), source.CopyTo(ctx, out), dir.RemoveAll(ctx),
	} {
		if !errors.Is(err, context.Canceled) || out.Exists() || !source.Exists() {
			t.Errorf("call %d: got %v", n, err)
		}
	}
}

func FuzzNamesStayInside(f *testing.F) {
	for _, name := range []string{"a/b", "../a", `..\a`, "/../a", "c:/../a", "a/../..", "//a"} {
		f.Add(name)
	}
	dir := folder(f)
	f.Fuzz(func(t *testing.T, name string) {
		forge(t, dir.Join("z"), zip.FileHeader{Name: name[:min(len(name), 1000)]})
		r, err := archive.Open(dir.Join("z"))
		if err != nil {
			return
		}
		defer r.Close()
		for _, member := range r.Members {
			if _, inside := dir.Join(member.Name).Rel(dir); !inside {
				t.Errorf("%q became %q", name, member.Name)
			}
		}
	})
}
