package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/gooseneck/gooseneck/internal/history"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// recovery is the control that records, retries, repeats and resumes runs.
type recovery struct {
	*session
	// earlier is the run that the next attempt goes on with, or nil.
	earlier *history.Run
	// recorder is that of the attempt in hand, or nil.
	recorder *history.Recorder
	// shared is the run of a record that stays open for the next round, or nil.
	shared   *history.Run
	attempts int
	// stuck gets the cause of a time-out that work has not heeded.
	stuck chan error
}

func (s *session) recoveryControl() control {
	switch r := (&recovery{session: s, stuck: make(chan error, 1)}); {
	case s.options.Recovery.History.Given:
		return control{instead: s.showHistory}
	case s.options.Check || s.options.Preview != "":
		return control{}
	default:
		return control{prepare: r.prepare, around: r.around}
	}
}

func (r *recovery) prepare(env *run.Env) error {
	if len(r.options.Entries) > 0 {
		job.Intercept(env, r.attemptEntry)
	}
	if o := &r.options.Recovery; !o.NoHistory {
		env.Watchers = append(env.Watchers, r.watch)
	} else if o.Retries > 0 && r.program.extension == run.JobFile {
		return errors.New("-retries resumes a job, and so needs the history, which -nohistory turns off")
	}
	if id := r.options.Recovery.Resume.ID; id != "" {
		if err := r.chooseRun(id); err != nil {
			return fmt.Errorf("-resume: %w", err)
		}
	}
	return nil
}

func (r *recovery) watch(call *run.Call, doc *run.Document) (run.Watch, error) {
	if r.recorder == nil {
		return nil, nil //nolint:nilnil // no interest
	}
	return r.recorder.Watch(call, doc)
}

func (r *recovery) around(ctx context.Context, file *loaded, call run.Call, next runner) int {
	o := &r.options.Recovery
	if o.Exclusive {
		release, err := r.claim(file)
		if err != nil {
			return r.failf(statusFailed, "-exclusive: %v", err)
		}
		defer release()
	}
	if o.Resume.Given {
		if err := r.findEarlier(file, call); err != nil {
			return r.failf(statusNotLoaded, "-resume: %v", err)
		}
	}
	if name := r.pidFile(file); name != "" {
		remove, err := writePID(name)
		if err != nil {
			return r.failf(statusFailed, "-pidfile: %v", err)
		}
		defer remove()
	}
	defer r.endSharedRecord()
	for round := 1; ; round++ {
		status := r.attemptRun(ctx, file, call, next)
		if status != statusOK || !o.Repeats || round == o.Repeat || ctx.Err() != nil {
			return status
		}
	}
}

// claim also looks for runs of the file that were not exclusive themselves.
func (r *recovery) claim(file *loaded) (release func(), err error) {
	store := r.store()
	target, realErr := file.Path.Real() // cron and a person may reach it by different links
	if realErr != nil {
		target = file.Path
	}
	release, err = store.Claim(target.String() + "\x00" + file.name)
	if err != nil && !errors.Is(err, history.ErrTaken) {
		return nil, err
	}
	for _, id := range store.Live() {
		if record, readErr := store.Read(id); readErr == nil && record.Run.Name == file.name && r.isFile(record.Run.File, file) {
			if err == nil {
				release()
			}
			return nil, fmt.Errorf("%s is already running, as run %s in process %d", file.Label, id, record.Run.PID)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s is already running", file.Label)
	}
	return release, nil
}

func (r *recovery) isFile(recorded string, file *loaded) bool {
	if recorded == file.Path.String() {
		return true
	} else if !filepath.IsAbs(recorded) || !file.Path.IsLocal() {
		return false
	}
	path, err := r.env.Files.Resolve(recorded)
	return err == nil && path.Same(file.Path)
}
