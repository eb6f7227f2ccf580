package cli_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gooseneck/gooseneck/internal/cli"
)

func TestMain(m *testing.M) {
	command := func(program *cli.Program) func() {
		return func() { os.Exit(cli.Main(program, os.Args[1:], cli.ThisProcess())) }
	}
	testscript.Main(m, map[string]func(){
		"pan": command(cli.Pan()), "pan.sh": command(cli.Pan()),
		"kitchen": command(cli.Kitchen()), "kitchen.sh": command(cli.Kitchen()),
	})
}

// TestScripts runs each script in a folder that also holds the files of testdata/files.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("KETTLE_HOME", env.WorkDir)
			return os.CopyFS(env.WorkDir, os.DirFS("testdata/files"))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus},
	})
}

// expectStatus is the command "status N PROGRAM ARGUMENT...".
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the status is %d, want %s", status, args[0])
	}
}

func inProcess(t *testing.T, program *cli.Program, process cli.Process, args ...string) int {
	home := t.TempDir()
	process.Getenv = func(name string) string { return map[string]string{"KETTLE_HOME": home}[name] }
	return cli.Main(program, args, process)
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestRunOutlivesItsLog(t *testing.T) {
	folder := t.TempDir()
	var stderr bytes.Buffer
	status := inProcess(t, cli.Pan(), cli.Process{Stdout: fullDisk{}, Stderr: &stderr},
		"-file=testdata/files/write.ktr", "-param:OUT="+folder+"/out", "-logfile="+folder+"/log")
	rows, _ := os.ReadFile(folder + "/out.txt")
	log, _ := os.ReadFile(folder + "/log")
	if status != 0 || string(rows) != "n\n1\n2\n3\n" || !bytes.Contains(log, []byte("Finished!")) {
		t.Errorf("status %d, rows %q, log %q", status, rows, log)
	}
	if want := "pan: going on without a part of the log: no space left\n"; stderr.String() != want {
		t.Errorf("got %q", stderr.String())
	}
}

func TestCheckKeepsTheOrderOfManyFiles(t *testing.T) {
	folder := t.TempDir()
	var want strings.Builder
	for n := range 200 {
		name := filepath.Join(folder, fmt.Sprintf("%03d.ktr", n))
		padding := strings.Repeat("<notepads/>", n*n%997) // so that they take unequal times
		if err := os.WriteFile(name, []byte("<transformation>"+padding+"</transformation>"), 0o666); err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&want, `{"file":%q,"runnable":true,"findings":[]}`+"\n", name)
	}
	var stdout, stderr bytes.Buffer
	status := inProcess(t, cli.Kitchen(), cli.Process{Stdout: &stdout, Stderr: &stderr}, "-check", "-json", folder, folder)
	if status != 0 || stdout.String() != want.String() {
		t.Errorf("status %d:\n%s%s", status, &stdout, &stderr)
	}
}
