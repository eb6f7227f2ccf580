//go:build unix

package files_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/gooseneck/gooseneck/pkg/files"
)

func TestResolve(t *testing.T) {
	system := files.System{WorkingDir: "/work"}
	for name, want := range map[string]string{
		`in\a.csv`: "/work/in/a.csv", "../a%20b": "/a%20b", "run:7.csv": "/work/run:7.csv", "//tmp//a/": "/tmp/a",
		`file:///a%20b\c`: "/a b/c", "FILE:/a/100%": "/a/100%", "file://tmp/a": "/tmp/a", "file://localhost/a": "/a",
		"file:///%%DAY%%.csv": "/%%DAY%%.csv", "file:///a%5cb#c?d": `/a\b#c?d`,
	} {
		got, err := system.Resolve(name)
		if got.String() != want || err != nil {
			t.Errorf("%s: got %s, %v, want %s", name, got, err, want)
		}
		if again, _ := system.Resolve(got.URL()); again != got {
			t.Errorf("%s: %s came back as %s", name, got.URL(), again)
		}
	}
	for name, want := range map[string]string{
		"": "empty", `C:\in`: "drive C:", "file:///d:/in": "drive d:", `\\host\share`: "UNC",
		"sftp://me:pw@host/a": "sftp: URLs", "zip:a.zip!/b": "zip: URLs",
	} {
		_, err := system.Resolve(name)
		if err == nil || !strings.Contains(err.Error(), want) ||
			errors.Is(err, errors.ErrUnsupported) != strings.HasSuffix(want, "URLs") {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestNameParts(t *testing.T) {
	p, err := files.System{}.Resolve("/my data/#é.tar.gz")
	if p.URL() != "file:///my%20data/%23é.tar.gz" || p.Ext() != "gz" || p.Dir().Join(".hidden").Ext() != "" || err != nil {
		t.Errorf("got %s, %s, %v", p.URL(), p.Ext(), err)
	}
}

func TestWalkPassesLoops(t *testing.T) {
	folder := tempFolder(t)
	put(t, folder.Join("b/x"), "")
	put(t, folder.Join("C"), "")
	must(t, os.Symlink("..", folder.Join("b/up").String()))
	var got []string
	for e, err := range folder.Walk(true) {
		must(t, err)
		name, _ := e.Path.Rel(folder)
		got = append(got, fmt.Sprint(name, " ", e.Depth, e.IsDir))
	}
	if want := []string{"C 1 false", "b 1 true", "b/up 2 true", "b/x 2 false"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWritingKeepsLinkAndMode(t *testing.T) {
	folder := tempFolder(t)
	link, file := folder.Join("link"), folder.Join("file")
	must(t, os.Symlink("file", link.String()))
	put(t, link, "through a dangling link")
	must(t, os.Chmod(file.String(), 0o660))
	put(t, link, "new")
	wantContent(t, file, "new")
	if info, err := file.Stat(); err != nil || info.Mode() != 0o660 {
		t.Errorf("got %v, %v", info.Mode(), err)
	}
}

func TestWritableFileInUnwritableFolder(t *testing.T) {
	file := tempFolder(t).Join("in/out")
	put(t, file, "old")
	must(t, os.Chmod(file.Dir().String(), 0o500))
	defer func() { must(t, os.Chmod(file.Dir().String(), 0o700)) }()
	for _, content := range []string{strings.Repeat("large", 20_000), "small"} {
		put(t, file, content)
		wantContent(t, file, content)
	}
}

func TestPipeIsWrittenDirectly(t *testing.T) {
	pipe := tempFolder(t).Join("pipe")
	must(t, syscall.Mkfifo(pipe.String(), 0o600))
	reader, err := os.OpenFile(pipe.String(), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	defer reader.Close()
	must(t, write(pipe, files.WriteOptions{Append: true, Header: []byte("head ")}, "row"))
	if got, err := io.ReadAll(reader); string(got) != "head row" {
		t.Errorf("got %q, %v", got, err)
	}
}

// A limit on file size stands in for a full disk. It is above the size of the log that go test keeps of opened files.
func TestFailedCommitLeavesOldFile(t *testing.T) {
	folder := tempFolder(t)
	put(t, folder.Join("old"), "old")
	put(t, folder.Join("linked"), "old")
	must(t, os.Link(folder.Join("linked").String(), folder.Join("other").String()))
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 5_000_000, Max: limit.Max}))
	defer func() { must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)) }()
	for _, name := range []string{"old", "linked", "missing"} {
		for _, appending := range []bool{true, false} {
			err := write(folder.Join(name), files.WriteOptions{Append: appending}, strings.Repeat("x", 5_010_000))
			if !errors.Is(err, syscall.EFBIG) {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
	entries, err := folder.List()
	if err != nil || len(entries) != 3 {
		t.Fatal(entries, err)
	}
	for _, e := range entries {
		wantContent(t, e.Path, "old")
	}
}

func TestCopyAndMove(t *testing.T) {
	folder := tempFolder(t)
	// On Linux this is another device.
	far, err := os.MkdirTemp("/dev/shm", "")
	if err != nil {
		far = t.TempDir()
	}
	defer os.RemoveAll(far)
	target, err := files.System{}.Resolve(far)
	must(t, err)
	put(t, folder.Join("tree/sub/a"), "content")
	must(t, folder.Join("tree/sub/a").CopyTo(t.Context(), folder.Join("b")))
	must(t, folder.Join("b").CopyTo(t.Context(), folder.Join("b")))
	must(t, os.Symlink("sub/a", folder.Join("tree/link").String()))
	must(t, folder.Join("tree").Rename(t.Context(), target.Join("tree")))
	must(t, folder.Join("b").Rename(t.Context(), target.Join("b")))
	wantContent(t, target.Join("tree/link"), "content")
	wantContent(t, target.Join("b"), "content")
	if left, err := folder.List(); len(left) != 0 || err != nil {
		t.Errorf("left %v, %v", left, err)
	}
	if _, err := target.Join("b").ReadAll(6); err == nil {
		t.Error("read past the limit")
	}
}

func TestALinkMovedOntoItsFileLeavesTheFile(t *testing.T) {
	folder := tempFolder(t)
	put(t, folder.Join("file"), "only copy")
	must(t, os.Symlink("file", folder.Join("link").String()))
	must(t, folder.Join("link").Rename(t.Context(), folder.Join("file")))
	if content, err := folder.Join("file").ReadAll(100); string(content) != "only copy" {
		t.Errorf("got %q, %v", content, err)
	}
}
