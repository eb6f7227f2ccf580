package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime/pprof"
	"strings"

	"golang.org/x/term"

	"github.com/gooseneck/gooseneck/internal/cli/option"
	"github.com/gooseneck/gooseneck/internal/console"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

// session is one call of a program.
type session struct {
	Process
	program *Program
	options *option.Values
	output  *logOutput
	log     *runlog.Logger
	live    *console.Live // nil unless the log goes to a terminal
	env     *run.Env

	controls []control
	// lastWord, if set, may fail a run whose work has succeeded. Whoever sets it reports its error.
	lastWord func() error
}

func newSession(program *Program, options *option.Values, process Process) *session {
	s := &session{Process: process, program: program, options: options}
	screen, defaultLevel := s.Stdout, runlog.Basic
	if options.Check || options.Preview != "" { // standard output is for what they show
		screen, defaultLevel = s.Stderr, runlog.Minimal
	} else if writesToStdout(options) {
		screen = s.Stderr
	}
	if file, ok := screen.(*os.File); ok && term.IsTerminal(int(file.Fd())) && s.Getenv("TERM") != "dumb" {
		s.live = console.NewLive(file)
		screen = s.live
	}
	s.output = newLogOutput(screen, func(err error) {
		fmt.Fprintf(s.Stderr, "%s: going on without a part of the log: %v\n", program.name, err)
	})
	level, known := runlog.ParseLevel(cmp.Or(options.Level, defaultLevel.String()))
	s.log = runlog.New(runlog.Options{
		Output: s.output, Level: level, Format: options.LogFormat, Secrets: secretsOf(options), Version: Version(),
	}).Named(program.subject)
	s.openLogFiles()
	if !known {
		s.log.Warnf("there is no level %q, so the log is at level Basic", options.Level)
	}
	for _, warning := range options.Warnings {
		s.log.Warnf("%s", warning)
	}
	return s
}

func (s *session) closeLog() {
	if s.live != nil {
		s.live.Hide()
	}
	s.output.close()
}

// failf reports why nothing runs, even when the log is off, and gives status back.
func (s *session) failf(status int, format string, args ...any) int {
	if s.log.Enabled(runlog.Error) {
		s.log.Errorf(format, args...)
	} else {
		fmt.Fprintf(s.Stderr, "%s: %s\n", s.program.name, s.log.Secrets().Mask(fmt.Sprintf(format, args...)))
	}
	return status
}

// print writes lines that are no part of the log.
func (s *session) print(lines ...string) {
	s.output.flush()
	if len(lines) > 0 {
		fmt.Fprintln(s.Stdout, strings.Join(lines, "\n"))
	}
}

// printMasked is print for lines that hold values of the run.
func (s *session) printMasked(lines []string) {
	for n, line := range lines {
		lines[n] = console.Printable(s.log.Secrets().Mask(line))
	}
	s.print(lines...)
}

func (s *session) main(ctx context.Context) int {
	o := s.options
	if o.Version {
		s.print(VersionLine())
	}
	if o.CPUProfile != "" {
		stop, err := startProfile(o.CPUProfile)
		if err != nil {
			return s.failf(statusMalformed, "-cpuprofile: %v", err)
		}
		defer stop()
	}
	if o.MaxMemory == 0 {
		o.MaxMemory = DefaultBudget()
	}
	spill.TuneCollector(o.MaxMemory)
	s.controls = s.newControls()
	var err error
	if s.env, err = s.newEnv(s.log); err != nil {
		return s.failf(statusUnexpected, "%v", err)
	}
	s.env.Files.Mounts.Context = ctx
	defer s.env.Close()
	if err := s.prepare(s.env); err != nil {
		return s.failf(statusMalformed, "%v", err)
	}
	return s.dispatch(ctx)
}

func (s *session) dispatch(ctx context.Context) int {
	for _, c := range s.controls {
		if c.instead != nil {
			return c.instead(ctx)
		}
	}
	o := s.options
	switch {
	case o.ListKinds:
		return s.listKinds()
	case o.ListRepositories:
		return s.listRepositories()
	case o.Version && o.File == "" && o.Name == "" && !o.Check && !o.List && !o.ListDirs && !o.ListVariables:
		return statusVersion
	}
	if err := s.connect(s.env, s.log); err != nil {
		return s.failf(statusNotLoaded, "%v", err)
	}
	switch {
	case o.List || o.ListDirs || o.Name != "" && (o.File == "" || s.env.Repository != nil):
		return s.useRepository(ctx)
	case o.File != "":
		return s.useFile(ctx)
	case o.Check:
		return s.check(ctx)
	case o.ListVariables:
		return s.listVariables(s.env.Global)
	case o.Package.Base != "":
		return s.failf(statusNotLoaded, "-base is no package: write -file=FILE for a file in it, or -packagename=NAME for a package")
	default:
		return s.failf(statusNotLoaded, "there is no %s to run: write -file=%s", s.program.extension.Noun(), s.probableFile())
	}
}

func startProfile(name string) (stop func(), err error) {
	file, err := os.Create(name)
	if err != nil {
		return nil, err
	}
	if err := pprof.StartCPUProfile(file); err != nil {
		_ = file.Close()
		return nil, err
	}
	return func() {
		pprof.StopCPUProfile()
		_ = file.Close() // a profile is no result of the run
	}, nil
}
