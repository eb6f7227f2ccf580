// Package server is carte: from a command line to schedules that run and handlers that answer.
package server

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gooseneck/gooseneck/internal/cli"
	"github.com/gooseneck/gooseneck/internal/cli/option"
	"github.com/gooseneck/gooseneck/internal/history"
	"github.com/gooseneck/gooseneck/internal/pause"
	"github.com/gooseneck/gooseneck/internal/server/catalogue"
	"github.com/gooseneck/gooseneck/internal/server/guard"
	"github.com/gooseneck/gooseneck/internal/server/kettle"
	"github.com/gooseneck/gooseneck/internal/server/runs"
	"github.com/gooseneck/gooseneck/internal/server/schedule"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

const (
	// lastReports is how long mails and webhooks may take once the runs have ended.
	lastReports = 5 * time.Second
	// followInterval is how often the history and the file of users are looked at.
	followInterval = 500 * time.Millisecond
)

// Server is one carte, with the parts that its handlers use.
type Server struct {
	Log       *runlog.Logger
	Catalogue *catalogue.Catalogue
	Store     history.Store
	Index     *runs.Index
	Launcher  *runs.Launcher
	Scheduler *schedule.Scheduler
	Guard     *guard.Guard

	options *option.Values
	getenv  func(name string) string
	folder  string // for what carte keeps about this root
	kettle  *kettle.API
	metrics *metrics
	release func()
}

// Open makes a server ready. Nothing runs by schedule until [Server.Run].
func Open(o *option.Values, getenv func(name string) string, log *runlog.Logger) (_ *Server, err error) {
	s := &Server{Log: log, options: o, getenv: getenv}
	if s.Catalogue, err = catalogue.Open(o.Server.Root); err != nil {
		return nil, fmt.Errorf("-root: %w", err)
	}
	global, err := variables.Root(variables.Options{Getenv: getenv, OnSecret: log.Secrets().Add})
	if err != nil {
		return nil, err
	}
	home, err := filepath.Abs(global.KettleDir())
	if err != nil {
		return nil, err
	}
	root := s.Catalogue.Root()
	s.Store, s.folder = history.In(home), filepath.Join(home, "carte", fmt.Sprintf("%.8x", sha256.Sum256([]byte(root))))
	if s.release, err = s.Store.Claim("carte " + root); errors.Is(err, history.ErrTaken) {
		return nil, fmt.Errorf("another carte serves %s, and each would start every scheduled run", root)
	} else if err != nil {
		return nil, err
	}
	if err := s.openParts(home); err != nil {
		s.release()
		return nil, err
	}
	return s, nil
}

func (s *Server) openParts(home string) (err error) {
	o := &s.options.Server
	if s.Guard, err = s.openGuard(home); err != nil {
		return err
	}
	if s.Index, err = runs.OpenIndex(s.Store, runs.MaxIndexed); err != nil {
		return fmt.Errorf("the history cannot be read: %w", err)
	}
	limit := o.Places()
	s.Launcher = &runs.Launcher{
		Store: s.Store, Index: s.Index, Log: s.Log, Limit: limit, Folder: s.Catalogue.Root(),
		// A run's configuration beats these.
		Environment: []string{"KETTLE_HOME=" + filepath.Dir(home), "GOOSENECK_NO_HISTORY=N"},
	}
	if share := cmp.Or(s.options.MaxMemory, cli.DefaultBudget()) / int64(limit); share > 0 {
		s.Launcher.Environment = append(s.Launcher.Environment, fmt.Sprintf("GOOSENECK_MAXMEM=%dK", max(share>>10, 1)))
	}
	if s.Launcher.Executable, err = ownExecutable(); err != nil {
		return err
	}
	if s.kettle, err = kettle.New(s.Catalogue, s.Launcher, s.getenv, filepath.Join(s.folder, "posted")); err != nil {
		return err
	}
	s.metrics = newMetrics(s)
	s.Index.OnEnd, s.Launcher.OnStart = s.metrics.ended, s.metrics.started
	if _, err := os.Stat(o.Schedules); o.Schedules != "" && err != nil {
		return fmt.Errorf("-schedules: %w", err)
	}
	s.Scheduler, err = schedule.Open(schedule.Options{
		File: schedulesFile(o), StateFile: filepath.Join(s.folder, "schedules.json"),
		Catalogue: s.Catalogue, Runner: runner{s.Launcher}, Getenv: s.getenv, Log: s.Log, Now: time.Now,
	})
	return err
}

func schedulesFile(o *option.Server) string {
	return cmp.Or(o.Schedules, filepath.Join(o.Root, "schedules.yaml"))
}

// ownExecutable prefers the name that stays this very program when an upgrade replaces or removes its file.
func ownExecutable() (string, error) {
	const own = "/proc/self/exe"
	if _, err := os.Stat(own); err == nil {
		return own, nil
	}
	return os.Executable()
}

func (s *Server) openGuard(home string) (*guard.Guard, error) {
	file := s.options.Server.Users
	if file == "" {
		file = filepath.Join(home, "carte.users")
		if made, err := guard.MakeUsers(file); err != nil {
			return nil, err
		} else if made {
			s.Log.Printf(runlog.Minimal, "Made the users admin and viewer, with random passwords")
		}
	}
	g, err := guard.Open(file, s.Log)
	if err == nil {
		s.Log.Printf(runlog.Minimal, "The passwords are in %s", file)
	}
	return g, err
}

// runner is a launcher as the scheduler wants it.
type runner struct{ *runs.Launcher }

func (r runner) LastAttempt(id history.ID) (history.Run, bool) { return r.Index.LastAttempt(id) }

func (r runner) Start(request runs.Request) (func() (history.Run, bool), error) {
	launch, err := r.Launcher.Start(request)
	if err != nil {
		return nil, err
	}
	return launch.Wait, nil
}

// Run follows the schedules, the history and the users until ctx ends. Then it ends the runs, and closes the server.
func (s *Server) Run(ctx context.Context) {
	defer s.release()
	var following sync.WaitGroup
	draining, drained := context.WithCancel(context.WithoutCancel(ctx))
	following.Go(func() { s.follow(draining) })
	s.Scheduler.Run(ctx)

	drain := s.options.Server.DrainTime()
	if running, _ := s.Launcher.Launches(); len(running) > 0 {
		s.Log.Printf(runlog.Minimal, "Stopping. The %d runs that go on have %v to end", len(running), drain)
	}
	within(drain, s.Launcher.Close)
	within(lastReports, s.Scheduler.Close)
	drained()
	following.Wait()
}

func within(limit time.Duration, work func(context.Context)) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	work(ctx)
}

func (s *Server) follow(ctx context.Context) {
	for failing := false; pause.For(ctx, followInterval); {
		s.Guard.Reload()
		err := s.Index.Refresh()
		if err != nil && !failing {
			s.Log.Errorf("the history cannot be read: %v", err)
		}
		failing = err != nil
	}
}
