package file

import (
	"context"
	"iter"

	"github.com/gooseneck/gooseneck/pkg/job"
)

// Success is the settings that say when an entry that works on many files is true.
type Success struct {
	Condition string `kettle:"success_condition" oneof:"success_if_no_errors,success_when_at_least,success_if_errors_less,success_if_error_files_less" default:"success_if_no_errors"` // when the entry is true
	Limit     int    `kettle:"nr_errors_less_than|nr_limit|limit_folders,vars" default:"10"`                                                                                           // the least number done, or the number of errors at which to stop
}

const (
	ifNoErrors      = "success_if_no_errors"
	ifEnoughDone    = "success_when_at_least"
	ifFewErrors     = "success_if_errors_less"
	ifFewErrorFiles = "success_if_error_files_less"
)

// tally counts what an entry has done and what has failed, and says when it must stop. With the zero Success it
// goes on after errors, and is true if there were none.
type tally struct {
	Success
	ctx  context.Context
	turn *job.Turn

	done, errors int
	badFiles     int // the errors that ifFewErrorFiles counts
	gaveUp       bool
}

func newTally(ctx context.Context, t *job.Turn, success Success) *tally {
	return &tally{Success: success, ctx: ctx, turn: t}
}

// each calls do for the items in turn, and counts its errors, for as long as the entry can still be true.
func each[T any](k *tally, items iter.Seq2[T, error], do func(T) error) {
	for item, err := range items {
		if k.gaveUp = k.gaveUp || k.tooManyErrors(); k.gaveUp || k.ctx.Err() != nil {
			return
		}
		if err == nil {
			err = do(item)
		}
		if err != nil && k.ctx.Err() == nil {
			k.errors++
			k.turn.Fail(err)
		}
	}
}

// all gives items in the form that each takes.
func all[T any](items []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	}
}

// count notes one thing as done, unless it gave an error.
func (k *tally) count(err error) error {
	if err == nil {
		k.done++
	}
	return err
}

func (k *tally) tooManyErrors() bool {
	switch k.Condition {
	case ifNoErrors:
		return k.errors > 0
	case ifFewErrors:
		return k.errors >= max(k.Limit, 1)
	case ifFewErrorFiles:
		return k.badFiles >= max(k.Limit, 1)
	}
	return false
}

// outcome gives the entry's result.
func (k *tally) outcome() (bool, error) {
	switch {
	case k.ctx.Err() != nil:
		return false, context.Cause(k.ctx)
	case k.gaveUp:
		return false, nil
	case k.Condition == ifEnoughDone:
		return k.done >= k.Limit, nil
	case k.Condition == ifFewErrors:
		return k.errors <= k.Limit, nil // as in Kettle, reaching the limit on the last item is still true
	case k.Condition == ifFewErrorFiles:
		return k.badFiles < k.Limit, nil
	}
	return k.errors == 0, nil
}
