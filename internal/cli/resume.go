package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/cli/option"
	"github.com/gooseneck/gooseneck/internal/history"
	"github.com/gooseneck/gooseneck/internal/resume"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// taskOf leaves out secrets, since a wrong password is a common reason to resume.
func taskOf(key []byte, file *loaded, call run.Call) string {
	words, values := []string{file.Path.String(), file.name}, givenValues(file, call)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !variables.IsSecret(name) {
			words = append(words, name+"="+values[name])
		}
	}
	return history.TaskOf(key, slices.Concat(words, []string{""}, call.Args)...)
}

// newJournal starts the journal of a run, and names it in the summary.
func (r *recovery) newJournal(summary *history.Run, file *loaded, call run.Call) (*resume.Journal, error) {
	key, err := r.store().Key()
	if err = cmp.Or(err, r.store().MakeFolder(summary.ID)); err != nil {
		return nil, err
	}
	header := resume.Header{File: file.Path.SecretURL(), Changes: changesOf(r.options)}
	if r.env.Repository != nil {
		header.Job, header.Dir = r.options.Name, r.options.Dir
	}
	header.Folder, _ = os.Getwd() // without it, a resumed run stays in its own
	for name, value := range summary.Parameters {
		header.Parameters = append(header.Parameters, resume.Parameter{Name: name, Value: []byte(value)})
	}
	for _, argument := range call.Args {
		header.Arguments = append(header.Arguments, []byte(argument))
	}
	summary.Task, summary.Journal = taskOf(key, file, call), summary.ID
	return resume.Create(r.store().JournalFile(summary.ID), key, header)
}

// changesOf names the variables, overrides and policies among the options. A resumed run may give them other values, but one
// that forgot them would go on with other sources and targets.
func changesOf(options *option.Values) (changes []string) {
	for _, given := range options.Outside.Variables {
		if given.Name != option.ConfigFolderVariable {
			changes = append(changes, "the variable "+given.Name)
		}
	}
	for _, change := range options.Overrides.All() {
		target := strings.ToLower(change.Target)
		changes = append(changes, fmt.Sprintf("%s of %q", change.Kind(), target), fmt.Sprintf("a change of %q", target)) // some journals have only the second
	}
	for _, name := range options.Lasting {
		changes = append(changes, "-"+name)
	}
	for name, entry := range options.Entries {
		for _, change := range changesOf(entry.Own) {
			changes = append(changes, fmt.Sprintf("%s in entry %q", change, name))
		}
	}
	slices.Sort(changes)
	return slices.Compact(changes)
}

// hasChanges refuses options that lack a change which the journal's first run had.
func (r *recovery) hasChanges(header resume.Header) error {
	changes := changesOf(r.options)
	missing := slices.DeleteFunc(slices.Clone(header.Changes), func(change string) bool {
		_, given := slices.BinarySearch(changes, change)
		return given
	})
	if len(missing) > 0 {
		return fmt.Errorf("it was given %s: give the same options again", strings.Join(missing, ", "))
	}
	return nil
}

// chooseRun lets the run that -resume names supply the file, parameters and arguments that the command line omits.
func (r *recovery) chooseRun(id history.ID) error {
	record, err := r.store().Read(id)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("there is no run %s; -history lists them", id)
	case err != nil:
		return err
	case record.Run.Journal == "":
		return fmt.Errorf("run %s is not that of a job, or was sent to workers", id)
	}
	r.earlier = record.Run
	if err := r.findLatest(func(run *history.Run) bool { return run.Journal == record.Run.Journal }); err != nil {
		return err
	}
	key, err := r.store().Key()
	if err != nil {
		return err
	}
	header, err := resume.ReadHeader(r.store().JournalFile(r.earlier.Journal), key)
	if err != nil {
		return journalError(err)
	}
	o := r.options
	switch {
	case o.File != "" || o.Name != "" || o.Move.From != "":
	case slices.Contains(header.Changes, "-replicate"): // it has no file
		return r.hasChanges(header)
	case header.Job != "":
		o.Name, o.Dir = header.Job, header.Dir
	default:
		o.File = cmp.Or(header.File, r.earlier.File)
	}
	for _, p := range header.Parameters {
		if _, given := o.Params.Get(p.Name); !given {
			o.Params = append(o.Params, variables.Given{Name: p.Name, Value: string(p.Value)})
		}
	}
	if len(o.Arguments) == 0 {
		for _, argument := range header.Arguments {
			o.Arguments = append(o.Arguments, string(argument))
		}
	}
	return nil
}

// findEarlier finds the run to resume, or sees that the one chosen is of this job.
func (r *recovery) findEarlier(file *loaded, call run.Call) error {
	key, err := r.store().Key()
	if err != nil {
		return err
	}
	task := taskOf(key, file, call)
	if r.earlier == nil {
		err = r.findLatest(func(run *history.Run) bool { return run.Task == task })
	}
	switch {
	case err != nil:
		return err
	case r.earlier == nil:
		return fmt.Errorf("no run of %s with these parameters and arguments is recorded; -history lists the runs", file.Label)
	case r.earlier.Task != task:
		return fmt.Errorf("run %s was of another file, or had other parameters or arguments; -history=%[1]s shows them", r.earlier.ID)
	default:
		return nil
	}
}

// findLatest leaves in r.earlier the latest run that matches, if any does, and refuses one that needs no resuming.
func (r *recovery) findLatest(matches func(*history.Run) bool) error {
	for run, err := range r.store().Runs() {
		switch {
		case err != nil:
			return err
		case !matches(run):
			continue
		case run.Outcome == history.Succeeded:
			return fmt.Errorf("there is nothing to resume: run %s succeeded", run.ID)
		case run.Outcome == history.Running:
			return fmt.Errorf("run %s is still going on, in process %d", run.ID, run.PID)
		}
		r.earlier = run
		break
	}
	return nil
}

// reopen makes the journal of an earlier run ready for this process alone to go on with.
func (r *recovery) reopen(earlier *history.Run, j *job.Job, call run.Call) (journal *resume.Journal, release func(), err error) {
	key, err := r.store().Key()
	if err != nil {
		return nil, nil, err
	}
	if release, err = r.store().Claim(earlier.Task); err != nil {
		return nil, nil, err
	}
	if journal, err = resume.Open(r.store().JournalFile(earlier.Journal), key); err != nil {
		release()
		return nil, nil, journalError(err)
	}
	journal.Skips = r.skips
	if err = r.hasChanges(journal.Header); err == nil {
		err = journal.Prepare(call, j, earlier.Outcome == history.Failed)
	}
	if err != nil {
		journal.Close()
		release()
		return nil, nil, err
	}
	if here, _ := os.Getwd(); here != journal.Header.Folder { // relative names must mean what they meant
		r.env.Files.WorkingDir = journal.Header.Folder
	}
	return journal, release, nil
}

func journalError(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("its journal has been pruned, or could not be written")
	}
	return err
}

// skips applies the run's own -recovery only to innermost entries, since a whole job is too much to skip unasked.
func (r *recovery) skips(entry string, holdsEntries bool) bool {
	if values := r.options.Entries[entry]; values != nil && values.Own.Recovery.Recover != "" {
		return values.Recovery.Recover == "skip"
	}
	return r.options.Recovery.Recover == "skip" && !holdsEntries
}
