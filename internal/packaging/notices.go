package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const noticesFile = "THIRD-PARTY-NOTICES.txt"

// systems are those that .goreleaser.yaml builds for. Each links packages that the others do not.
var systems = []string{"linux", "darwin", "windows"}

var noticeName = regexp.MustCompile(`(?i)^(.*-)?((un)?licen[cs]e|copying|copyright|notice|patents)([-._].*)?$`)

// library is a module that is linked in.
type library struct {
	root    string
	folders map[string]bool // those of its linked packages, and all above them
}

// notices gives the licences of all that the programs of the module in a folder link.
func notices(folder string) (string, error) {
	libraries := map[string]*library{}
	for _, system := range systems {
		for _, processor := range []string{"amd64", "arm64"} {
			if err := addLinked(libraries, folder, "GOOS="+system, "GOARCH="+processor); err != nil {
				return "", err
			}
		}
	}
	var text strings.Builder
	text.WriteString("pan, kitchen and carte hold the works below, unchanged. \"go mod download NAME@VERSION\" gets the source of a module.\n")
	for _, name := range slices.Sorted(maps.Keys(libraries)) {
		if err := libraries[name].write(&text, name); err != nil {
			return "", err
		}
	}
	return text.String(), nil
}

func addLinked(libraries map[string]*library, folder string, target ...string) error {
	const format = `{{if .Standard}}Go{{"\t"}}{{context.GOROOT}}{{"\t"}}{{context.GOROOT}}{{else if not .Module.Main}}{{.Module.Path}}@{{.Module.Version}}{{"\t"}}{{.Module.Dir}}{{"\t"}}{{.Dir}}{{end}}`
	list := exec.Command("go", "list", "-deps", "-f", format, "./cmd/...")
	list.Dir, list.Stderr = folder, os.Stderr
	list.Env = append(append(list.Environ(), target...), "CGO_ENABLED=0")
	lines, err := list.Output()
	if err != nil {
		return fmt.Errorf("cannot list the modules: %w", err)
	}
	for line := range strings.Lines(string(lines)) {
		parts := strings.Split(strings.TrimSpace(line), "\t")
		name, root, at := parts[0], parts[1], parts[2]
		if libraries[name] == nil {
			libraries[name] = &library{root, map[string]bool{}}
		}
		for ; len(at) >= len(root); at = filepath.Dir(at) {
			libraries[name].folders[at] = true
		}
	}
	return nil
}

// write adds the library's notices. One that has none stops the release.
func (l *library) write(text *strings.Builder, name string) error {
	before := text.Len()
	for _, folder := range slices.Sorted(maps.Keys(l.folders)) {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if entry.IsDir() || !noticeName.MatchString(entry.Name()) || filepath.Ext(entry.Name()) == ".go" {
				continue
			}
			file := filepath.Join(folder, entry.Name())
			notice, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			fmt.Fprintf(text, "\n\n======== %s: %s\n\n%s", name, filepath.ToSlash(file[len(l.root)+1:]), notice)
		}
	}
	if text.Len() == before {
		return fmt.Errorf("%s has no licence in %s", name, l.root)
	}
	return nil
}
