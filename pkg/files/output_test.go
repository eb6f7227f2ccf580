package files_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/pkg/files"
)

type failer interface {
	Helper()
	Fatal(args ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tempFolder(t testing.TB) files.Path {
	t.Helper()
	folder, err := files.System{}.Resolve(t.TempDir())
	must(t, err)
	return folder
}

func write(p files.Path, options files.WriteOptions, content string) error {
	out, err := p.Create(options)
	if err != nil {
		return err
	}
	_, _ = out.Write([]byte(content)) // Commit returns the error
	return out.Commit()
}

func put(t failer, p files.Path, content string) {
	t.Helper()
	must(t, write(p, files.WriteOptions{MakeFolders: true}, content))
}

func wantContent(t failer, p files.Path, want string) {
	t.Helper()
	got, err := p.ReadAll(1 << 30)
	must(t, err)
	if string(got) != want {
		t.Fatal(p, "has", len(got), "bytes, want", len(want), "others:", string(got[:min(len(got), 40)]))
	}
}

func TestOutputsFollowModel(t *testing.T) {
	folder := tempFolder(t)
	rapid.Check(t, func(t *rapid.T) {
		file, link := folder.Join("new/out"), folder.Join("new/link")
		must(t, file.Dir().RemoveAll(t.Context()))
		sizes := rapid.SampledFrom([]int{0, 1, 100, 40_000, 70_000})
		old, names := strings.Repeat("o", sizes.Draw(t, "old")), 1
		put(t, file, old)
		if rapid.Bool().Draw(t, "hard link") && os.PathSeparator == '/' {
			must(t, os.Link(file.String(), link.String()))
			names++
		}
		options := files.WriteOptions{Append: rapid.Bool().Draw(t, "append"), Header: []byte("head")}
		want := "head"
		if options.Append && old != "" {
			want = old
		}
		out, err := file.Create(options)
		must(t, err)
		var spool files.Spool
		for i, size := range rapid.SliceOfN(sizes, 0, 6).Draw(t, "writes") {
			piece := bytes.Repeat([]byte{'a' + byte(i)}, size)
			_, err := out.Write(piece)
			must(t, err)
			want += string(piece)
			if rapid.IntRange(0, 3).Draw(t, "park") == 3 {
				must(t, out.Park(&spool))
			}
		}
		wantContent(t, file, old)
		if rapid.Bool().Draw(t, "commit") {
			must(t, out.Commit())
		} else {
			want = old
		}
		out.Discard()
		entries, err := file.Dir().List()
		if err != nil || len(entries) != names {
			t.Fatal(entries, err)
		}
		for _, e := range entries {
			wantContent(t, e.Path, want)
		}
	})
}

func TestParallelAppendsLoseNothing(t *testing.T) {
	file := tempFolder(t).Join("log")
	var group sync.WaitGroup
	line := strings.Repeat("x", 70_000) + "\n"
	for range 20 {
		group.Go(func() {
			if err := write(file, files.WriteOptions{Append: true, Header: []byte("head\n")}, line); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	wantContent(t, file, "head\n"+strings.Repeat(line, 20))
}

func TestCreateFailsEarly(t *testing.T) {
	folder := tempFolder(t)
	must(t, os.WriteFile(folder.Join("locked").String(), nil, 0o444))
	for name, want := range map[string]string{
		"no/out": "does not exist", "${DAY}.csv": `"DAY" is not set`, "%%DAY%%": `"DAY" is not set`,
		".": "is a folder", "locked": "read-only",
	} {
		if _, err := folder.Join(name).Create(files.WriteOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestEndedOutputRefusesUse(t *testing.T) {
	file := tempFolder(t).Join("out")
	out, err := file.Create(files.WriteOptions{})
	must(t, err)
	out.Discard()
	if err := out.Commit(); !errors.Is(err, fs.ErrClosed) || file.Exists() {
		t.Errorf("got %v", err)
	}
}

func BenchmarkSmallAppend(b *testing.B) {
	file := tempFolder(b).Join("out")
	for b.Loop() {
		must(b, write(file, files.WriteOptions{Append: true}, "one line\n"))
	}
}

func BenchmarkLargeWrite(b *testing.B) {
	const pieces = 512
	piece, file := make([]byte, 256<<10), tempFolder(b).Join("out")
	b.Run("Output", func(b *testing.B) {
		for b.Loop() {
			out, err := file.Create(files.WriteOptions{})
			must(b, err)
			for range pieces {
				_, err = out.Write(piece)
			}
			must(b, errors.Join(err, out.Commit()))
		}
	})
	b.Run("os.File", func(b *testing.B) {
		for b.Loop() {
			out, err := os.Create(file.String())
			must(b, err)
			for range pieces {
				_, err = out.Write(piece)
			}
			must(b, errors.Join(err, out.Close()))
		}
	})
}
