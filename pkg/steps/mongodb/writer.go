package mongodb

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/writeconcern"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Writing is the settings that say when a write counts as done.
type Writing struct {
	Concern string `kettle:"write_concern,vars"`                                       // members that must have it: a number, majority or a tag set's name; at least one always answers
	Timeout int    `kettle:"w_timeout,vars"`                                           // milliseconds to wait for them; empty is no limit
	Journal bool   `kettle:"journaled_writes"`                                         // wait until it is in the journal
	Retries int    `kettle:"write_retries,vars" default:"5" inject:"RETRY_NUMBER"`     // further tries when the server cannot be reached
	Delay   int    `kettle:"write_retry_delay,vars" default:"10" inject:"RETRY_DELAY"` // seconds between them
}

const (
	// maxRequest is the most changes in one request, and maxDocument MongoDB's own limit.
	maxRequest  = 2000
	maxDocument = 16 << 20
)

// writer makes the change of each row, in order.
type writer struct {
	*Writing
	name       string
	collection func() *mongo.Collection
	concern    *writeconcern.WriteConcern // nil is the server's own
	// change gives nil for a row that has no value to write, or to match by.
	change func(b row.Batch, i int) (mongo.WriteModel, error)
	// first, if set, is called before the first change is sent.
	first func(context.Context) error
	// rowByRow says that change reads the collection, and so must see the changes of earlier rows.
	rowByRow bool
	// counts says that a change may give another result if it is made twice.
	counts  bool
	skipped atomic.Int64
}

func (s *Writing) newWriter(p *trans.Planner, c *Collection, errorCode string) *writer {
	p.Writes()
	p.ErrorCode(errorCode)
	w := &writer{Writing: s, name: c.Database + "." + c.Name}
	w.collection = c.open(p, func(settings *options.ClientOptions) {
		if w.concern = settings.WriteConcern; !c.UseURI {
			w.concern = s.writeConcern()
		}
		if w.concern != nil {
			if members, ok := w.concern.W.(int); ok {
				w.concern.W = max(members, 1) // with no answer, a failure would go unseen
			}
		}
		settings.SetWriteConcern(w.concern)
	})
	return w
}

func (s *Writing) writeConcern() *writeconcern.WriteConcern {
	if s.Concern == "" && !s.Journal {
		return nil
	}
	concern := new(writeconcern.WriteConcern)
	if members, err := strconv.Atoi(s.Concern); err == nil {
		concern.W = members
	} else if s.Concern != "" {
		concern.W = s.Concern
	}
	if s.Journal {
		concern.Journal = &s.Journal
	}
	return concern
}

func (w *writer) failure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write to %s: %w", w.name, err)
}

func (w *writer) run(t *engine.Task, in *trans.Input) error {
	err := in.Parallel(func(b row.Batch, out *engine.Output) error {
		step := b.Len
		if w.rowByRow {
			step = 1
			if err := w.turn(t, out); err != nil {
				return err
			}
		}
		var bad row.Faults
		for start := 0; start < b.Len && (bad == nil || t.SurvivesBadRows()); start += step {
			c := changes{writer: w, task: t, bad: &bad}
			if err := c.gather(b, start, start+step); err != nil {
				return err
			}
			if len(c.models) == 0 && bad != nil && !t.SurvivesBadRows() {
				break // and no collection is emptied for a first row that cannot be written
			}
			if err := w.turn(t, out); err != nil {
				return err
			}
			if err := c.send(); err != nil {
				return err
			}
		}
		if bad.Sort(); bad == nil {
			return out.Send(b)
		}
		if err := out.Reject(b, bad); err != nil {
			return err
		}
		return out.Send(b.Filter(bad.SoundRows(b.Len)))
	})
	if n := w.skipped.Load(); n > 0 {
		t.Log.Warnf("%d rows changed nothing: they had no value to write, or to match by", n)
	}
	return err
}

func (w *writer) turn(t *engine.Task, out *engine.Output) error {
	if err := out.Turn(); err != nil || w.first == nil {
		return err
	}
	return w.first(t.Context())
}

// changes are those of some rows of a batch.
type changes struct {
	*writer
	task   *engine.Task
	models []mongo.WriteModel
	rows   []int
	bad    *row.Faults
}

// reject reports whether the step goes on to the next row.
func (c *changes) reject(i int, field string, err error) bool {
	c.bad.Add(i, field, err)
	return c.task.SurvivesBadRows()
}

func (c *changes) gather(b row.Batch, start, end int) error {
	for i := start; i < end; i++ {
		model, err := c.change(b, i)
		if insert, ok := model.(*mongo.InsertOneModel); ok && len(documentOf(insert)) > maxDocument {
			err = &engine.BadRow{Err: errors.New("the document is larger than MongoDB's limit of 16 MiB")}
		}
		switch bad, isBad := errors.AsType[*engine.BadRow](err); {
		case isBad:
			if !c.reject(i, bad.Field, bad.Err) {
				return nil
			}
		case err != nil:
			return err
		case model == nil:
			c.skipped.Add(1)
		default:
			c.models, c.rows = append(c.models, model), append(c.rows, i)
		}
	}
	return nil
}

// send makes the changes. A request ends at the first that the server refuses, and the next is then a small one, so
// that many refusals do not have the rest sent many times.
func (c *changes) send() error {
	size, retries := maxRequest, c.Retries
	for len(c.models) > 0 {
		done, err := c.request(c.models[:min(size, len(c.models))])
		switch refusal, refused := refusalIn(err); {
		case err == nil:
			size, retries = min(2*size, maxRequest), c.Retries
			c.task.Counters.Output.Add(int64(done))
		case refused:
			done = refusal.Index
			c.task.Counters.Output.Add(int64(done))
			// Kettle tries a refused document again in place of any that has its _id.
			if c.Retries > 0 && mongo.IsDuplicateKeyError(refusal) && replaceInserts(c.models[done:]) {
				break
			}
			if !c.reject(c.rows[done], "", errors.New(refusal.Message)) {
				return nil
			}
			done, size = done+1, 1
		case retries > 0 && !c.counts && c.task.Context().Err() == nil && mayPass(err):
			c.task.Log.Warnf("%v; trying again in %d s", c.failure(err), c.Delay)
			if err := c.task.Sleep(time.Duration(c.Delay) * time.Second); err != nil {
				return err
			}
			replaceInserts(c.models[:done])
			done, retries = 0, retries-1
		default:
			return c.failure(err)
		}
		c.models, c.rows = c.models[done:], c.rows[done:]
	}
	return nil
}
