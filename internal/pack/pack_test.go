package pack_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"filippo.io/age"
	"github.com/klauspost/compress/zip"

	"github.com/gooseneck/gooseneck/internal/pack"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

const content = "<transformation/>"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func stored(t testing.TB, folder, name string, data []byte) files.Path {
	t.Helper()
	path, err := files.System{}.Resolve(filepath.Join(folder, name))
	must(t, errors.Join(err, os.WriteFile(path.String(), data, 0o600)))
	return path
}

func packed(t testing.TB, version string, key pack.Key) []byte {
	t.Helper()
	call := run.NewEnv(variables.New()).Call(runlog.Discard())
	project, err := pack.Collect(call, run.Source{Path: stored(t, t.TempDir(), "main.ktr", []byte(content))})
	must(t, err)
	var plain, sealed bytes.Buffer
	_, err = project.Write(&plain, "app", version)
	if must(t, err); key == "" {
		return plain.Bytes()
	}
	w, err := key.Encrypt(&sealed)
	must(t, err)
	_, err = w.Write(plain.Bytes())
	must(t, errors.Join(err, w.Close()))
	return sealed.Bytes()
}

// expectWholeOrRefused is what holds for any bytes at all.
func expectWholeOrRefused(t *testing.T, folder string, data []byte, key pack.Key) (opens bool) {
	t.Helper()
	p, err := pack.Open(stored(t, folder, "a.zip", data), key)
	if err != nil {
		return false
	}
	var got bytes.Buffer
	if err := p.Get(t.Context(), "/main.ktr", &got); p.Files["main.ktr"] != "" && (err != nil || got.String() != content) {
		t.Errorf("it opens, and holds %q: %v", &got, err)
	}
	return true
}

func TestNoDamageGoesUnseen(t *testing.T) {
	identity, err := age.GenerateX25519Identity()
	must(t, err)
	secret, folder := pack.Key(identity.String()), t.TempDir()
	for _, key := range []pack.Key{"", secret, pack.Key(identity.Recipient().String())} {
		data := packed(t, "1", key)
		if !expectWholeOrRefused(t, folder, data, secret) {
			t.Fatal("a whole package does not open")
		}
		for n := range data {
			data[n] ^= 4
			expectWholeOrRefused(t, folder, data, secret)
			expectWholeOrRefused(t, folder, data[:n], secret)
			data[n] ^= 4
		}
	}
}

func TestAChangedMemberIsNamed(t *testing.T) {
	data := packed(t, "1", "")
	for name, want := range map[string]string{"main.ktr": "main.ktr is not the file", "more.ktr": "more.ktr is not the file", "": "main.ktr is missing"} {
		var changed bytes.Buffer
		w := zip.NewWriter(&changed)
		r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		must(t, errors.Join(err, w.Copy(r.File[1]))) // the manifest
		if name != "" {
			member, err := w.Create(name)
			must(t, err)
			_, err = io.WriteString(member, "<job/>")
			must(t, err)
		}
		must(t, w.Close())
		if _, err := pack.Open(stored(t, t.TempDir(), "a.zip", changed.Bytes()), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPassphrase(t *testing.T) {
	t.Parallel()
	if !expectWholeOrRefused(t, t.TempDir(), packed(t, "1", "three plain words"), "three plain words") {
		t.Error("it does not open")
	}
}

func TestPickNeverFallsBackToAnOlderVersion(t *testing.T) {
	folder := t.TempDir()
	var path files.Path
	for _, version := range []string{"9", "10.0", "10.0-rc1"} {
		path = stored(t, folder, version+".zip", packed(t, version, ""))
	}
	p, err := pack.Pick(path.Dir(), "app", "", "")
	if must(t, err); p.Version != "10.0" {
		t.Errorf("got %s", p.Version)
	}
	stored(t, folder, "11.zip", packed(t, "11", "")[:100])
	if _, err := pack.Pick(path.Dir(), "app", "", ""); err == nil || !strings.Contains(err.Error(), "11.zip: it is damaged") {
		t.Errorf("got %v", err)
	}
	_, err = pack.Pick(path.Dir(), "app", "9", "")
	must(t, err)
}

// The stored packages are what releases wrote, and are never made anew.
func TestFormat1Opens(t *testing.T) {
	path, err := files.System{}.Resolve("testdata/format1.zip")
	must(t, err)
	p, err := pack.Open(path, "")
	if must(t, err); p.Name != "app" || p.Version != "1.2" || p.Main != "main.ktr" || len(p.Files) != 1 {
		t.Errorf("got %+v", p.Manifest)
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(packed(f, "1", ""))
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		defer os.Remove(filepath.Join(folder, "a.zip")) // writing over a file waits for the disk
		expectWholeOrRefused(t, folder, data, "")
	})
}
