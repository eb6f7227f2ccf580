package faults_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"github.com/gooseneck/gooseneck/internal/cli"
	"github.com/gooseneck/gooseneck/internal/remote/remotetest"
)

// With these in its environment, the test's program is pan or kitchen, under some restraints.
const (
	asProgram = "FAULTS_PROGRAM"
	asNobody  = "FAULTS_NOBODY"    // root gives up its powers
	fileLimit = "FAULTS_FILE_SIZE" // in bytes
	diesThere = "FAULTS_DIES"      // a write past that size ends the process at once, as a kill at that moment would
	dataLimit = "FAULTS_MEMORY"    // in bytes
	cpuLimit  = "FAULTS_CPU"       // in seconds
)

const nobody = 65534

func TestMain(m *testing.M) {
	program := map[string]func() *cli.Program{"pan": cli.Pan, "kitchen": cli.Kitchen}[os.Getenv(asProgram)]
	if program == nil {
		os.Exit(m.Run())
	}
	for name, resource := range map[string]int{fileLimit: syscall.RLIMIT_FSIZE, dataLimit: syscall.RLIMIT_DATA, cpuLimit: syscall.RLIMIT_CPU} {
		if n, err := strconv.ParseUint(os.Getenv(name), 10, 64); err == nil && syscall.Setrlimit(resource, &syscall.Rlimit{Cur: n, Max: n}) != nil {
			panic("cannot set " + name)
		}
	}
	if os.Getenv(diesThere) != "" {
		var byDefault [4]uint64 // os/signal cannot give a signal back to the system
		_, _, failure := syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(syscall.SIGXFSZ), uintptr(unsafe.Pointer(&byDefault)), 0, 8, 0, 0)
		if failure != 0 || syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{}) != nil {
			panic("cannot arrange to die")
		}
	}
	if os.Getenv(asNobody) != "" && os.Getuid() == 0 {
		if syscall.Setgroups(nil) != nil || syscall.Setgid(nobody) != nil || syscall.Setuid(nobody) != nil {
			panic("cannot give up root")
		}
	}
	os.Exit(cli.Main(program(), os.Args[1:], cli.ThisProcess()))
}

// project is a folder in which the programs run. It holds the folders out, and home for KETTLE_HOME.
type project struct {
	*testing.T
	dir string
	env []string

	starting sync.Mutex
	latest   *process
}

func newProject(t *testing.T) *project {
	dir, err := os.MkdirTemp("", "faults") // the folder above that of t.TempDir is closed to other users
	p := &project{T: t, dir: dir}
	p.must(err)
	t.Cleanup(func() { p.must(os.RemoveAll(dir)) })
	for _, folder := range []string{".", "out", "home", "home/.kettle"} {
		p.must(os.MkdirAll(p.path(folder), 0o777))
		p.must(os.Chmod(p.path(folder), 0o777))
	}
	return p
}

// capped gives the project's programs only so much memory and processor time.
func (p *project) capped(mebibytes, seconds int) *project {
	p.env = []string{fmt.Sprint(dataLimit, "=", mebibytes<<20), fmt.Sprint(cpuLimit, "=", seconds)}
	return p
}

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }

func (p *project) put(name, content string) {
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o777))
	p.must(os.WriteFile(p.path(name), []byte(content), 0o666))
}

// files gives the content of all the files under a folder, hidden ones too.
func (p *project) files(folder string) map[string]string {
	found := map[string]string{}
	_ = filepath.WalkDir(p.path(folder), func(name string, entry os.DirEntry, err error) error { // files of a run come and go
		if err == nil && entry.Type().IsRegular() {
			content, _ := os.ReadFile(name)
			found[name[len(p.dir)+1:]] = string(content)
		}
		return nil
	})
	return found
}

// process is a program that has started.
type process struct {
	*project
	command *exec.Cmd
	ended   chan struct{}

	mutex  sync.Mutex
	output bytes.Buffer // of both streams
}

// hung only keeps a test that would fail anyway from waiting for ever.
const hung = 3 * time.Minute

func (p *project) start(program string, args ...string) *process {
	ctx, cancel := context.WithTimeout(p.Context(), hung)
	self, err := os.Executable()
	p.must(err)
	r := &process{project: p, command: exec.CommandContext(ctx, self, args...), ended: make(chan struct{})}
	r.command.Dir, r.command.Stdout, r.command.Stderr = p.dir, r, r
	r.command.Env = append([]string{asProgram + "=" + program, "KETTLE_HOME=" + p.path("home"), "HOME=" + p.path("home"), "PATH=" + os.Getenv("PATH")}, p.env...)
	p.starting.Lock()
	defer p.starting.Unlock()
	p.latest = r
	p.must(r.command.Start())
	go func() {
		_ = r.command.Wait() // the status tells
		cancel()
		close(r.ended)
	}()
	p.Cleanup(func() { <-r.ended })
	return r
}

func (r *process) Write(text []byte) (int, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.output.Write(text)
}

func (r *process) log() string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.output.String()
}

// await gives the first match of a pattern in the log, or the empty text if the program ends without one.
func (r *process) await(pattern string) string {
	for expression := regexp.MustCompile(pattern); ; {
		if found := expression.FindString(r.log()); found != "" {
			return found
		}
		select {
		case <-r.ended:
			return expression.FindString(r.log())
		case <-time.After(2 * time.Millisecond):
		}
	}
}

// status waits for an orderly end.
func (r *process) status() int {
	r.Helper()
	<-r.ended
	state, log := r.command.ProcessState, r.log()
	if !state.Exited() || strings.Contains(log, "internal error") || strings.Contains(log, "goroutine ") {
		r.Fatalf("it crashed or hung: %v\n%.3000s", state, log)
	}
	return state.ExitCode()
}

func (r *process) succeeds() string {
	r.Helper()
	if status := r.status(); status != 0 {
		r.Fatalf("the status is %d:\n%.3000s", status, r.log())
	}
	return r.log()
}

// killed is the cause of a failure that leaves no message.
const killed = "killed"

// fails wants a status other than 0, and a log that matches a pattern.
func (r *process) fails(pattern string) {
	r.Helper()
	if pattern == killed {
		if <-r.ended; r.command.ProcessState.Exited() {
			r.Errorf("it ended before the kill:\n%.3000s", r.log())
		}
	} else if status := r.status(); status == 0 || !regexp.MustCompile(pattern).MatchString(r.log()) {
		r.Errorf("the status is %d; want a failure with %q:\n%.3000s", status, pattern, r.log())
	}
}

// killAt kills the program once a pattern is in its log.
func (r *process) killAt(pattern string) {
	r.Helper()
	if r.await(pattern) == "" {
		r.Fatalf("it ended before the kill:\n%s", r.log())
	}
	r.must(r.command.Process.Kill())
	<-r.ended
}

// killsAtCut kills the latest program when a server has spent its budget.
func (p *project) killsAtCut(server *remotetest.Server) {
	kill := func() {
		p.starting.Lock()
		defer p.starting.Unlock()
		_ = p.latest.command.Process.Kill() // the status tells
		<-p.latest.ended
	}
	server.BeforeCut.Store(&kill)
}

// run starts a transformation or a job.
func (p *project) run(xml string, args ...string) *process {
	program, file := "pan", "main.ktr"
	if strings.HasPrefix(xml, "<job>") {
		program, file = "kitchen", "main.kjb"
	}
	p.put(file, xml)
	return p.start(program, append([]string{"-file=" + file}, args...)...)
}

// captured runs a transformation, and gives the rows of its last steps as JSON Lines.
func (p *project) captured(xml string, args ...string) string {
	p.Helper()
	p.run(xml, append(args, "-capture=captured.jsonl", "-nohistory")...).succeeds()
	rows, err := os.ReadFile(p.path("captured.jsonl"))
	p.must(err)
	return string(rows)
}
