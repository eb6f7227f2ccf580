// Package jobtest is the one harness for the tests of job entries and of small jobs.
package jobtest

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gooseneck/gooseneck/internal/steptest"
	"github.com/gooseneck/gooseneck/pkg/entries/flow"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// Case is one entry, named Entry and run after Start, or else a whole job, and what it should give.
type Case struct {
	Name     string
	Type     string
	Settings string // the XML inside <entry>
	Job      string // in place of the two above: see [XML]

	Vars map[string]string
	Args []string
	// Files are made in the working folder, which is new for each run. A name that ends in "/" is a folder.
	Files       map[string]string
	Rows        steptest.Table // of the result before
	ResultFiles []string       // of the result before

	WantFalse bool   // the result is false; WantErr implies it
	WantErr   string // a part of a logged error; with none, the result must count no error
	// WantFiles, unless nil, are all the files and empty folders that the working folder holds afterwards.
	WantFiles       map[string]string
	WantResultFiles []string // unless nil, all of them in order, relative to the working folder
	WantRows        steptest.Table
	WantVars        map[string]string // in the job, at its end
	WantLog         []string
}

// Outcome is what a case did.
type Outcome struct {
	Result      run.Result
	Err         error
	Dir         string            // the working folder
	Files       map[string]string // its files and empty folders
	ResultFiles []string
	Vars        *variables.Scope // of the job, at its end
	Log         string
}

// Run runs each case as a subtest.
func Run(t *testing.T, cases ...Case) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.Name, c.Check)
	}
}

// Check runs the case and compares all that it wants.
func (c Case) Check(t *testing.T) {
	t.Helper()
	got := c.Outcome(t.Context(), t)
	wantOK, wantErrors := !c.WantFalse && c.WantErr == "", c.WantErr != ""
	if got.Result.OK != wantOK || got.Result.Errors > 0 != wantErrors {
		t.Errorf("the result is %t with %d errors; want %t", got.Result.OK, got.Result.Errors, wantOK)
	}
	for _, want := range append([]string{c.WantErr}, c.WantLog...) {
		if !strings.Contains(got.Log, want) {
			t.Errorf("the log lacks %q", want)
		}
	}
	if c.WantFiles != nil && !maps.Equal(got.Files, c.WantFiles) {
		t.Errorf("files:\n got %q\nwant %q", got.Files, c.WantFiles)
	}
	if c.WantResultFiles != nil && !slices.Equal(got.ResultFiles, c.WantResultFiles) {
		t.Errorf("result files: got %q, want %q", got.ResultFiles, c.WantResultFiles)
	}
	if c.WantRows != "" {
		fields, batch := c.WantRows.Batch()
		if rows, want := TableOf(t, got.Result.Rows), steptest.TableOf(fields, batch); rows != want {
			t.Errorf("result rows:\n%s\nwant\n%s", rows, want)
		}
	}
	for name, want := range c.WantVars {
		if value, set := got.Vars.Get(name); !set || value != want {
			t.Errorf("variable %s is %q (set: %t), want %q", name, value, set, want)
		}
	}
	if t.Failed() {
		t.Log("\n" + got.Log)
	}
}

// Outcome runs the case, for a test that makes its own assertions.
func (c Case) Outcome(ctx context.Context, t testing.TB) Outcome {
	t.Helper()
	var log bytes.Buffer
	j, call := c.Load(t)
	call.Log = runlog.New(runlog.Options{Output: &log, Level: runlog.Basic, Secrets: new(runlog.Secrets)})
	got := Outcome{Dir: call.Env.Files.WorkingDir}
	got.Result, got.Err = j.Run(ctx, call)
	got.Log, got.Files, got.Vars = log.String(), readFolder(t, got.Dir), *run.Shared[*variables.Scope](call.Env, "")
	for _, file := range got.Result.Files.All() {
		got.ResultFiles = append(got.ResultFiles, call.Env.Label(file.Path))
	}
	return got
}

// Load makes the working folder and the job, test.kjb, and gives a call of it that logs nothing.
func (c Case) Load(t testing.TB) (*job.Job, run.Call) {
	t.Helper()
	env := run.NewEnv(variables.New())
	dir, err := os.MkdirTemp("", "jobtest") // not t.TempDir, which puts the test's name, and any ${X} in it, in the path
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	t.Cleanup(env.Close)
	env.Files.WorkingDir = dir
	for name, value := range c.Vars {
		env.Global.Set(name, value, variables.KettleProperties)
	}
	xml := cmp.Or(c.Job, XML(Entry("Entry", c.Type, c.Settings), "Start > Entry"))
	// The test's job starts with an entry that shows the harness its variables.
	xml = strings.Replace(xml, "<type>SPECIAL</type>", "<type>TEST_START</type>", 1)
	writeFolder(t, env.Files.WorkingDir, c.Files)
	writeFolder(t, env.Files.WorkingDir, map[string]string{"test.kjb": xml})
	path, err := env.Files.Resolve("test.kjb")
	must(t, err)
	j, err := job.Load(env, run.Source{Path: path})
	must(t, err)
	must(t, path.Remove())

	call := env.Call(runlog.Discard())
	call.Args = c.Args
	if c.Rows != "" {
		fields, batch := c.Rows.Batch()
		call.Previous.Rows = run.NewRows(fields, env.Engine.Memory)
		must(t, call.Previous.Rows.Append(batch))
	}
	for _, name := range c.ResultFiles {
		call.Previous.Files = call.Previous.Files.With(run.File{Path: path.Dir().Join(name)})
	}
	return j, call
}

type start struct{ flow.Special }

func init() { job.Register[start]("TEST_START", "Start") }

func (s *start) Run(ctx context.Context, t *job.Turn) (bool, error) {
	*run.Shared[*variables.Scope](t.Env, "") = t.Vars
	return s.Special.Run(ctx, t)
}

// Entry gives the XML of an entry.
func Entry(name, kind, settings string) string {
	return fmt.Sprintf("<entry><name>%s</name><type>%s</type>%s</entry>\n", name, kind, settings)
}

// XML gives a job of Start and the given entries. A hop is "a > b" if unconditional, "a + b" on success and "a - b"
// on failure, and may go on: "Start > a + b".
func XML(entries string, hops ...string) string {
	var xml strings.Builder
	xml.WriteString("<job><entries>" + Entry("Start", "SPECIAL", "<start>Y</start>") + entries + "</entries><hops>")
	for _, chain := range hops {
		for words := strings.Fields(chain); len(words) >= 3; words = words[2:] {
			fmt.Fprintf(&xml, "<hop><from>%s</from><to>%s</to><unconditional>%t</unconditional><evaluation>%t</evaluation></hop>",
				words[0], words[2], words[1] == ">", words[1] == "+")
		}
	}
	return xml.String() + "</hops></job>"
}

// TableOf writes the rows of a result as a table.
func TableOf(t testing.TB, rows *run.Rows) steptest.Table {
	t.Helper()
	if rows == nil {
		return ""
	}
	var batches []row.Batch
	for b, err := range rows.Batches() {
		must(t, err)
		batches = append(batches, b)
	}
	return steptest.TableOf(rows.Fields, batches...)
}

func writeFolder(t testing.TB, dir string, content map[string]string) {
	t.Helper()
	for name, text := range content {
		folder, file := filepath.Split(dir + "/" + name)
		must(t, os.MkdirAll(folder, 0o750))
		if file != "" {
			must(t, os.WriteFile(folder+file, []byte(text), 0o600))
		}
	}
}

func readFolder(t testing.TB, dir string) map[string]string {
	t.Helper()
	content, root := map[string]string{}, os.DirFS(dir)
	must(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		delete(content, filepath.ToSlash(filepath.Dir(name))+"/")
		if entry.IsDir() {
			content[name+"/"] = ""
			return nil
		}
		data, err := fs.ReadFile(root, name)
		content[name] = string(data)
		return err
	}))
	return content
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
