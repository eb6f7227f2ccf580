package file_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/jobtest"
)

type tree = map[string]string

// tags gives the XML of settings written as "tag=value", or as "tag" for Y.
func tags(settings ...string) string {
	var xml strings.Builder
	for _, setting := range settings {
		tag, value, hasValue := strings.Cut(setting, "=")
		if !hasValue {
			value = "Y"
		}
		fmt.Fprintf(&xml, "<%s>%s</%[1]s>", tag, value)
	}
	return xml.String()
}

// lines gives the XML of a table, from the settings of each line with spaces between.
func lines(table ...string) string {
	xml := "<fields>"
	for _, line := range table {
		xml += "<field>" + tags(strings.Fields(line)...) + "</field>"
	}
	return xml + "</fields>"
}

func route(source, destination string) string {
	return "source_filefolder=" + source + " destination_filefolder=" + destination
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// runWithLink runs a case in whose folder name is a link to target, and gives that folder.
func runWithLink(t *testing.T, c jobtest.Case, name, target string) (dir string, ok bool) {
	t.Helper()
	j, call := c.Load(t)
	dir = call.Env.Files.WorkingDir
	if err := os.Symlink(filepath.Join(dir, target), filepath.Join(dir, name)); err != nil {
		t.Skip("this user cannot make links: ", err)
	}
	result, err := j.Run(t.Context(), call)
	must(t, err)
	return dir, result.OK
}

func wantContent(t *testing.T, dir, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(filepath.Join(dir, name)); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}
