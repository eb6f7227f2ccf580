package job

import (
	"context"

	"github.com/gooseneck/gooseneck/pkg/run"
)

// Journal is one position in a record of finished work, from which a later run can go on. The walker is the same in
// that run: it starts at Start, and the journal gives it the results that it has in place of doing the work.
type Journal interface {
	// Call gives the position before the Start of a job that is called here.
	Call(j *Job) Journal
	// Do leaves in t.Result the result of a piece of work: the entry's turn, or a round of it if round is not 0.
	// It calls work unless an earlier run has finished that, and gives the position after it.
	Do(t *Turn, round int, work func(inside Journal) (finished bool)) (after Journal)
}

type journalKey struct{}

// WithJournal has the job that runs with the context keep a journal, with the jobs that its entries call.
func WithJournal(ctx context.Context, j Journal) context.Context {
	return context.WithValue(ctx, journalKey{}, j)
}

// JournalIn gives the position of the work that has the context, which may be one that records nothing.
func JournalIn(ctx context.Context) Journal {
	if at, ok := ctx.Value(journalKey{}).(Journal); ok {
		return at
	}
	return noJournal{}
}

// journalOf gives the position at which a call of j starts.
func journalOf(ctx context.Context, j *Job, call *run.Call) Journal {
	// A transformation is finished as a whole or not at all, so what one of its steps calls keeps no journal.
	if call.Caller == nil || call.Caller.IsJob {
		return JournalIn(ctx).Call(j)
	}
	return noJournal{}
}

type noJournal struct{}

func (noJournal) Call(*Job) Journal { return noJournal{} }

func (noJournal) Do(_ *Turn, _ int, work func(Journal) bool) Journal {
	work(noJournal{})
	return noJournal{}
}
