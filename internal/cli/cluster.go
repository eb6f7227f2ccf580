package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/gooseneck/gooseneck/internal/cli/option"
	"github.com/gooseneck/gooseneck/internal/override"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// Remote is a run of a job that is to be sent to workers.
type Remote struct {
	Job     *job.Job
	Call    run.Call
	Cluster *option.Cluster
	// Options are for [WorkerEnv], and Entries are what the walker itself has to know of them.
	Options *option.Carried
	Entries map[string]EntryRules
	// Skips is the run's own [EntryRules.Skips].
	Skips bool
}

// EntryRules is what a run configuration asks of the walker for one entry.
type EntryRules struct {
	job.Attempts
	Level     *runlog.Level
	Variables []variables.Given
	Queue     string // it may hold variables
	AtOnce    int
	// Skips, if set, says whether work that was cut off is left undone.
	Skips *bool
}

// Sender runs a job on workers, and reports whether it succeeded.
type Sender func(context.Context, *Remote) (ok bool, err error)

var sender Sender

// RegisterSender makes -temporal work. It is called in init, by a package that pan has no need to link.
func RegisterSender(s Sender) { sender = s }

// clusterControl lets the rounds of a loop overlap, and sends the job to workers.
func (s *session) clusterControl() control {
	o, overlaps := &s.options.Cluster, false
	for _, entry := range s.options.Entries {
		overlaps = overlaps || entry.Own.Cluster.AtOnce > 0
	}
	return control{
		prepare: func(env *run.Env) error {
			if o.EntryQueue != "" || o.AtOnce != 0 {
				return errors.New("cluster and parallel are for one entry, under entries in a run configuration; the job's own queue is -queue")
			}
			if o.Temporal != "" {
				job.AllowServers(env)
				env.Watchers = nil // -trace, which the workers see to
			}
			if len(s.options.Entries) > 0 {
				job.Intercept(env, s.placeEntry)
			}
			return nil
		},
		around: func(ctx context.Context, file *loaded, call run.Call, next runner) int {
			var err error
			if overlaps {
				err = file.follow(&override.Reach{Enter: s.fitsParallel}, call)
			}
			if err == nil && o.Temporal != "" {
				err = s.makeRemote(file)
			}
			if err != nil {
				return s.failf(statusMalformed, "%v", err)
			}
			return next(ctx)
		},
	}
}

func (s *session) placeEntry(ctx context.Context, t *job.Turn, next job.Work) (bool, error) {
	if entry := s.options.Entries[t.Entry.Name]; entry != nil {
		if entry.Own.Cluster.EntryQueue != "" && !t.Delegated {
			return false, errors.New("it is given a cluster, and has to stay on one worker with the step, or the entry with a log file, that runs its job")
		}
		if err := s.fitsParallel(t.Entry, &t.Call); err != nil {
			return false, err
		}
		t.AtOnce = entry.Own.Cluster.AtOnce
	}
	return next(ctx, t)
}

func (s *session) fitsParallel(e *job.EntryNode, call *run.Call) error {
	if entry := s.options.Entries[e.Name]; entry != nil && entry.Own.Cluster.AtOnce > 0 && !e.Parts(call.Vars).EachRow {
		return fmt.Errorf("%s: entry %q does not run for each row, so it cannot be parallel", entry.Own.Outside.Place, e.Name)
	}
	return nil
}

// makeRemote has a file run on the workers.
func (s *session) makeRemote(file *loaded) error {
	carried, err := s.options.Carry()
	if err != nil {
		return err
	} else if sender == nil {
		return errors.New("-temporal is not built into this program")
	}
	s.log.Secrets().Add(s.options.Cluster.Key)
	remote := &Remote{
		Job: file.job, Cluster: &s.options.Cluster, Options: carried, Entries: map[string]EntryRules{},
		Skips: s.options.Recovery.Recover == "skip",
	}
	for name, entry := range s.options.Entries {
		remote.Entries[name] = rulesOf(entry)
	}
	file.job = nil // there is no walker here to keep a journal
	file.run = func(ctx context.Context, call run.Call) int {
		return s.logged(ctx, func() int {
			remote.Call = call
			ok, err := sender(ctx, remote)
			if err != nil {
				return s.failf(statusFailed, "%v", err)
			} else if !ok {
				return statusFailed
			}
			return statusOK
		})
	}
	return nil
}

func rulesOf(entry *option.Values) EntryRules {
	own := entry.Own
	rules := EntryRules{Attempts: own.Recovery.Attempts, Queue: own.Cluster.EntryQueue, AtOnce: own.Cluster.AtOnce, Variables: ownVariables(entry)}
	if level, _ := runlog.ParseLevel(entry.Level); own.Level != "" {
		rules.Level = &level
	}
	if own.Recovery.Recover != "" {
		rules.Skips = new(entry.Recovery.Recover == "skip")
	}
	return rules
}

// WorkerEnv gives a worker the environment that the options of a [Remote] gave its sender. It calls adopt before any
// file is read in it.
func WorkerEnv(options *option.Values, log *runlog.Logger, adopt func(*run.Env)) (*run.Env, error) {
	s := &session{Process: ThisProcess(), program: Kitchen(), options: options, output: new(logOutput), log: log}
	s.controls = s.newControls()
	var err error
	if s.env, err = s.newEnv(log); err != nil {
		return nil, err
	}
	adopt(s.env)
	if err = s.prepare(s.env); err == nil {
		err = s.connect(s.env, runlog.Discard())
	}
	if err != nil {
		s.env.Close()
		return nil, err
	}
	return s.env, nil
}
