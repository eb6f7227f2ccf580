// Package docs_test runs the examples of the manual.
package docs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const redacting = `<transformation>
<order><hop><from>Card</from><to>Hide</to></hop><hop><from>Hide</from><to>Show</to></hop></order>
<step><name>Card</name><type>RowGenerator</type><limit>1</limit>
  <fields><field><name>card</name><type>String</type><nullif>12345678</nullif></field></fields></step>
<step><name>Hide</name><type>Redact</type><field>card</field></step>
<step><name>Show</name><type>WriteToLog</type><loglevel>log_level_basic</loglevel><displayHeader>Y</displayHeader></step>
</transformation>`

func TestTheExampleStepRunsOutsideThisModule(t *testing.T) {
	_, rest, _ := strings.Cut(read(t, "writing-a-step.md"), "```go\n")
	program, _, _ := strings.Cut(rest, "```")
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	// The same requirements as ours, so that nothing has to be downloaded.
	const module = "github.com/gooseneck/gooseneck"
	goMod := strings.Replace(read(t, "../go.mod"), module, "example.com/redact", 1) +
		"\nrequire " + module + " v0.0.0\nreplace " + module + ` => "` + filepath.ToSlash(root) + "\"\n"
	folder := t.TempDir()
	for name, text := range map[string]string{"main.go": program, "go.mod": goMod, "go.sum": read(t, "../go.sum"), "t.ktr": redacting} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.CommandContext(t.Context(), "go", "run", ".", "t.ktr")
	command.Dir, command.Env = folder, append(os.Environ(), "KETTLE_HOME="+folder)
	if output, err := command.CombinedOutput(); err != nil || !strings.Contains(string(output), "card = ****5678") {
		t.Errorf("%v:\n%s", err, output)
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
