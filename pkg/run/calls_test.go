package run_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

func projectEnv(t *testing.T) *run.Env {
	t.Helper()
	env := run.NewEnv(variables.New())
	env.Files.WorkingDir = t.TempDir()
	env.Global.Set("KETTLE_HOME", env.Files.WorkingDir, variables.Environment)
	for _, name := range []string{".kettle/repositories.xml", "here.ktr", "repo/sales/a.ktr", "repo/sales/j.kjb", "repo/.meta/x"} {
		name = filepath.Join(env.Files.WorkingDir, name)
		const list = `<repositories><repository><id>KettleFileRepository</id><name>files</name><base_directory>repo</base_directory>
			</repository><repository><name>db</name></repository></repositories>`
		if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(name, []byte(list), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return env
}

func TestRepository(t *testing.T) {
	env := projectEnv(t)
	for name, want := range map[string]string{"db": "only file repositories", "filez": `did you mean "files"`, "FILES": "<nil>"} {
		if err := env.Connect(name); !strings.Contains(fmt.Sprint(err), want) {
			t.Fatalf("%s: %v, want %s", name, err, want)
		}
	}
	if got := fmt.Sprint(env.Repository.Folders("/")) + fmt.Sprint(env.Repository.Names("sales", run.JobFile)); got != "[sales] <nil>[j] <nil>" {
		t.Error(got)
	}
	if _, err := env.Repository.Find("..", "here", run.TransformationFile); err == nil {
		t.Error("a name led out of the repository")
	}
}

func TestLocate(t *testing.T) {
	for _, c := range []struct {
		callee    run.Callee
		connected bool
		want      string
	}{
		{run.Callee{File: "here.ktr", Name: "stale"}, false, "here.ktr "},
		{run.Callee{File: `repo\sales\a`}, false, "repo/sales/a.ktr "},
		{run.Callee{File: "a.ktr"}, false, "repo/sales/a.ktr "},
		{run.Callee{Method: "rep_name", Name: "a", Folder: "repo/sales/"}, false, "repo/sales/a.ktr "},
		{run.Callee{File: "stale", Name: "a", Folder: "/sales"}, true, "repo/sales/a.ktr /sales"},
		{run.Callee{File: "/sales/a.ktr"}, true, "repo/sales/a.ktr /sales"},
		{run.Callee{Method: "rep_ref", Reference: "/sales/a.ktr"}, true, "repo/sales/a.ktr /sales"},
		{run.Callee{File: "here"}, true, "here.ktr "},
		{run.Callee{Name: "b", Folder: "/sales"}, true, `there is no transformation "b" in folder /sales`},
		{run.Callee{File: "${DIR}/a.ktr"}, false, `the transformation ${DIR}/a.ktr cannot be found, because variable "DIR"`},
		{run.Callee{}, false, "no transformation is named"},
	} {
		env := projectEnv(t)
		if c.connected && env.Connect("files") != nil {
			t.Fatal("cannot connect")
		}
		caller, _ := env.Files.Resolve("repo/sales/j.kjb")
		source, err := c.callee.Locate(&run.Call{Env: env, Caller: &run.Frame{Source: run.Source{Path: caller}}}, run.TransformationFile)
		if got := env.Label(source.Path) + " " + source.Folder; got != c.want && !strings.HasPrefix(fmt.Sprint(err), c.want) {
			t.Errorf("%+v: got %q, %v; want %q", c.callee, got, err, c.want)
		}
	}
}

func TestSetVariableThroughExecutors(t *testing.T) {
	for reach, want := range map[run.Reach]string{
		run.ThisJob: "---JTT", run.ParentJob: "-JTJTT", run.RootJob: "-JTJTT", run.WholeRun: "GJTJTT",
	} {
		call := run.NewEnv(variables.New()).Call(runlog.Discard())
		scopes := []*variables.Scope{call.Vars}
		for _, kind := range "JTJTT" {
			call.Vars = call.Vars.Copy("")
			call.Caller, scopes = &run.Frame{IsJob: kind == 'J', Vars: call.Vars, Caller: call.Caller}, append(scopes, call.Vars)
		}
		err := call.SetVariable("X", "1", reach, variables.Script)
		got := []byte("GJTJTT")
		for n, scope := range scopes {
			if _, set := scope.Get("X"); !set {
				got[n] = '-'
			}
		}
		if err != nil || string(got) != want {
			t.Errorf("reach %d: %s, %v; want %s", reach, got, err, want)
		}
	}
}

func TestFileSetEqualsAList(t *testing.T) {
	root, _ := files.System{}.Resolve("/")
	with := func(list []run.File, more ...run.File) []run.File {
		list = slices.Clone(list)
		for _, file := range more {
			if n := slices.IndexFunc(list, func(f run.File) bool { return f.Path == file.Path }); n >= 0 {
				list[n] = file
			} else {
				list = append(list, file)
			}
		}
		return list
	}
	rapid.Check(t, func(r *rapid.T) {
		sets, lists := []run.FileSet{{}}, [][]run.File{nil}
		for step := range 100 {
			a := max(0, step-rapid.IntRange(0, 3).Draw(r, "back"))
			if rapid.Bool().Draw(r, "union") {
				b := rapid.IntRange(0, step).Draw(r, "other")
				sets, lists = append(sets, sets[a].Union(sets[b])), append(lists, with(lists[a], lists[b]...))
			} else {
				file := run.File{Path: root.Join(fmt.Sprint(rapid.IntRange(0, 9).Draw(r, "name"))), Origin: fmt.Sprint(step)}
				sets, lists = append(sets, sets[a].With(file)), append(lists, with(lists[a], file))
			}
		}
		for n := range sets {
			if !slices.Equal(sets[n].All(), lists[n]) {
				r.Fatalf("set %d: %v, want %v", n, sets[n].All(), lists[n])
			}
		}
	})
}
