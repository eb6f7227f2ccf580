package cli

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/gooseneck/gooseneck/internal/history"
	"github.com/gooseneck/gooseneck/internal/resume"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
)

const (
	defaultKeepDays = 60
	// After ownRecords rounds of -repeat, those that start within sharedFor share a record.
	ownRecords = 100
	sharedFor  = 10 * time.Minute
)

// recorded makes one attempt, with its record in the history. It leaves in r.earlier a job that failed and can go on.
func (r *recovery) recorded(ctx context.Context, file *loaded, call run.Call, work runner) int {
	if r.options.Recovery.NoHistory {
		return work(ctx)
	}
	summary, earlier := r.summary(file, call), r.earlier
	if r.earlier = nil; r.shared == nil {
		r.recorder = nil
	} else {
		summary, r.shared = *r.shared, nil
		r.recorder.Repeat()
	}

	var journal *resume.Journal
	var err error
	if earlier != nil {
		var release func()
		if journal, release, err = r.reopen(earlier, file.job, call); err != nil {
			return r.failf(statusNotLoaded, "run %s cannot be resumed: %v", earlier.ID, err)
		}
		defer release()
		summary.Task, summary.Journal = earlier.Task, earlier.Journal
		r.log.Printf(runlog.Minimal, "Resuming run %s", earlier.ID)
	} else if file.job != nil {
		journal, err = r.newJournal(&summary, file, call)
	}
	if err == nil && r.recorder == nil {
		r.recorder, err = r.store().Begin(summary, r.log.Secrets())
	}
	if errors.Is(err, fs.ErrExist) && r.options.Recovery.RunID == summary.ID && earlier == nil {
		return r.failf(statusMalformed, "-runid: there is a run %s already", summary.ID)
	} else if err != nil {
		r.log.Warnf("this run is not recorded: %v", err)
	}

	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if journal != nil {
		journal.OnFault = stop
		journal.OnLoss = func(err error) { r.log.Warnf("this run can no longer be resumed: %v", err) }
		running = job.WithJournal(running, journal.Top())
	}
	status := work(running)
	if status == statusOK && r.lastWord != nil {
		if err := r.lastWord(); err != nil {
			status = statusFailed
			stop(err)
		}
	}

	switch summary.Outcome = history.Failed; {
	case status == statusOK:
		summary.Outcome = history.Succeeded
	case ctx.Err() != nil:
		summary.Outcome = history.Interrupted
	}
	if status == statusOK && earlier == nil && r.attempts > ownRecords && r.recorder != nil && r.recorder.Age() < sharedFor {
		r.shared = &summary
	} else {
		r.endRecord(summary.Outcome, status, context.Cause(running))
	}
	switch {
	case journal == nil:
	case status == statusOK:
		journal.Discard()
	default:
		journal.Close()
		r.earlier = &summary
	}
	return status
}

// recordUnloaded records as failed a run that found nothing to run, such as a move whose source is missing.
func (s *session) recordUnloaded(status int, file, name string, cause error) {
	if s.options.Recovery.NoHistory || !s.meansToRun() {
		return
	}
	r, summary := &recovery{session: s}, history.Run{ID: s.runID(), Program: string(s.program.name), File: file, Name: name, Label: s.options.Recovery.Label}
	r.recorder, _ = s.store().Begin(summary, s.log.Secrets()) // without one, the log has said all
	r.endRecord(history.Failed, status, cause)
}

func (r *recovery) summary(file *loaded, call run.Call) history.Run {
	id, first := r.runID(), history.ID("")
	if r.attempts++; r.attempts > 1 {
		id, first = history.NewID(), id
	}
	return history.Run{
		ID: id, First: first, Program: string(r.program.name), File: file.Path.String(), Name: file.name, Label: r.options.Recovery.Label,
		Parameters: givenValues(file, call), Arguments: call.Args,
	}
}

// givenValues gives the values that a file's parameters were given.
func givenValues(file *loaded, call run.Call) map[string]string {
	values := map[string]string{}
	for _, declared := range file.parameters {
		if given, _ := call.Params.Get(declared.Name); given.Value != "" {
			values[declared.Name] = given.Value
		}
	}
	return values
}

func (r *recovery) endSharedRecord() {
	if r.shared != nil {
		r.endRecord(history.Succeeded, statusOK, nil)
	}
}

func (r *recovery) endRecord(outcome history.Outcome, status int, cause error) {
	if r.recorder == nil {
		return
	}
	if err := r.recorder.End(outcome, status, cause); err != nil {
		r.log.Warnf("the record of this run is not whole: %v", err)
	}
	if r.recorder.OpensDay() {
		keep := time.Duration(min(cmp.Or(r.options.Recovery.KeepDays, defaultKeepDays), 100_000)) * 24 * time.Hour
		if err := r.store().Prune(time.Now(), keep); err != nil {
			r.log.Warnf("old records could not be removed: %v", err)
		}
	}
}

// runID gives the id under which the session's first run is recorded.
func (s *session) runID() history.ID {
	if s.options.Recovery.RunID == "" {
		s.options.Recovery.RunID = history.NewID()
	}
	return s.options.Recovery.RunID
}

func (s *session) store() history.Store { return history.In(s.env.Global.KettleDir()) }
