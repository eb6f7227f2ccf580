// Package logtable writes Kettle's log tables: those of transformations, jobs, steps, entries, channels and
// performance. Importing it has every run watched whose file, or whose variables, name one.
package logtable

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
)

func init() { run.RegisterWatcher(watch) }

// tables are those of one file. Any may be nil.
type tables struct {
	main        *table // of the transformation or job
	parts       *table // of its steps or entries
	channel     *table
	performance *table
}

// recorder is the [run.Watch] that writes the log tables of one run of a file.
type recorder struct {
	tables
	frame    *run.Frame
	doc      *run.Document
	log      *runlog.Logger
	tail     runlog.Tail
	id       string
	rules    rangeRules
	depends  time.Time
	progress run.Progress
	channels []*channelLog // of this file and of its callers
	sampler  sampler

	tickers sync.WaitGroup
	ended   chan struct{}

	mutex   sync.Mutex
	steps   []*run.Part
	entries map[entryCopy]record // the last turn of each
	latest  run.Result           // of a job's entries
	failure error
}

func findTables(call *run.Call, doc *run.Document) (t tables, err error) {
	holder := doc.Root
	find := func(l *layout) *table {
		found, findErr := findTable(call, doc, holder, l)
		if findErr != nil && (err == nil || run.IsDefinite(findErr)) {
			if err = fmt.Errorf("<%s>: %w", l.tag, findErr); holder.Child(l.tag) != nil {
				err = &settings.Error{Line: holder.Child(l.tag).Line, Err: err}
			}
		}
		return found
	}
	if call.Caller.IsJob {
		t = tables{main: find(&jobLayout), parts: find(&entryLayout), channel: find(&channelLayout)}
		return t, err
	}
	holder = doc.Root.Child("info", "log")
	t = tables{main: find(&transLayout), parts: find(&stepLayout), channel: find(&channelLayout)}
	if row.IsTrue(doc.Root.Value("info", "capture_step_performance")) {
		t.performance = find(&performanceLayout)
	}
	find(&metricsLayout)
	return t, err
}

func watch(call *run.Call, doc *run.Document) (run.Watch, error) {
	found, err := findTables(call, doc)
	caller := recorderOf(call.Caller.Caller)
	if err != nil || found == (tables{}) && (caller == nil || caller.channels == nil) {
		return nil, err
	}
	r := &recorder{
		tables: found, frame: call.Caller, doc: doc, id: uuid.NewString(),
		ended: make(chan struct{}), entries: map[entryCopy]record{},
	}
	call.Log = call.Log.Keep(&r.tail)
	r.log = call.Log
	r.joinChannels(caller)
	if r.main != nil && !r.frame.IsJob {
		if err := r.rules.read(call, doc); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func recorderOf(frame *run.Frame) *recorder {
	if frame != nil {
		for _, w := range frame.Watches {
			if r, ok := w.(*recorder); ok {
				return r
			}
		}
	}
	return nil
}

// Start implements [run.Watch].
func (r *recorder) Start(ctx context.Context, progress run.Progress) error {
	r.progress = progress
	if r.main != nil {
		if err := r.findRange(ctx); err != nil {
			return err
		}
		if err := r.writeStart(ctx); err != nil {
			return err
		}
		if r.main.identity() != "" {
			r.every(r.main.interval, func() { r.note(r.main.update(context.WithoutCancel(ctx), r.running())) })
		}
	}
	r.addChannel(r.ownChannel)
	if r.performance != nil {
		r.startSampling(context.WithoutCancel(ctx))
	}
	return nil
}

// writeStart takes the next batch id. It writes the record before it frees the table, so no other run gets the same.
func (r *recorder) writeStart(ctx context.Context) error {
	t := r.main
	if t.identity() == "" {
		return nil // the record could not be found again, so there is only the one at the end
	}
	var refused bool
	err := t.use(func(conn *database.Conn) error {
		insert := func() error {
			err := t.insert(ctx, conn, r.runRecord("start", run.Result{}, nil))
			refused = database.IsRefusal(err)
			return err
		}
		if !t.has(t.key) {
			return insert()
		}
		return conn.Locked(ctx, t.name, func() error {
			last, err := conn.Integer(ctx, "SELECT MAX("+t.column(t.key)+") FROM "+t.name)
			if err != nil {
				return err
			}
			if r.frame.Batch.ID = 0; last.Valid {
				r.frame.Batch.ID = max(last.Int+1, 0)
			}
			return insert()
		})
	})
	if refused && !r.strict() {
		r.note(err)
		return nil
	}
	return err
}

// every does work at an interval, unless that is 0, until the run ends.
func (r *recorder) every(interval time.Duration, work func()) {
	if interval <= 0 {
		return
	}
	r.tickers.Go(func() {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				work()
			case <-r.ended:
				return
			}
		}
	})
}

func (r *recorder) strict() bool { return r.frame.Vars.Enabled("KETTLE_FAIL_ON_LOGGING_ERROR") }

// note takes the error of writing a record. As in Kettle, that fails the run only if a variable says so.
func (r *recorder) note(err error) {
	if err == nil {
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.strict() && r.failure == nil {
		r.failure = err
	} else {
		r.log.Errorf("%v", r.doc.Errorf(0, "%w", err))
	}
}

// Began implements [run.Watch].
func (r *recorder) Began(part *run.Part) {
	r.addChannel(func() record { return r.partChannel(part) })
	if part.Counters != nil {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.steps = append(r.steps, part)
	}
}

// Ended implements [run.Watch].
func (r *recorder) Ended(part *run.Part, result run.Result) {
	if part.Counters != nil {
		return // the counters stay, and are read at the end
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.latest = result; r.parts != nil {
		r.entries[entryCopy{part.Name, part.Copy}] = r.entryRecord(part, result)
	}
}

func (r *recorder) running() record {
	r.mutex.Lock()
	result := r.latest
	r.mutex.Unlock()
	if r.progress != nil {
		result.Lines = r.progress()
	}
	return r.runRecord("running", result, nil)
}

// End implements [run.Watch].
func (r *recorder) End(result run.Result, cause error) error {
	close(r.ended)
	r.tickers.Wait()
	ctx := context.Background() // a run that was cancelled is recorded too
	if r.parts != nil && r.frame.IsJob {
		r.note(r.parts.add(ctx, r.entryRecords()))
	} else if r.parts != nil {
		r.note(r.parts.add(ctx, r.stepRecords(cause)))
	}
	if r.performance != nil {
		r.sample()
		r.writeSamples(ctx)
	}
	if r.channel != nil {
		r.note(r.channel.add(ctx, r.channels[len(r.channels)-1].take(0)))
	}
	if r.main != nil {
		r.writeEnd(ctx, result, cause)
	}
	for _, t := range [...]*table{r.main, r.parts, r.channel, r.performance} {
		if t != nil {
			r.note(t.expire(ctx, r.frame.Name))
		}
	}
	return r.failure
}

func (r *recorder) writeEnd(ctx context.Context, result run.Result, cause error) {
	var stepErrors int64
	for _, step := range r.steps {
		stepErrors += step.SoFar().Errors
	}
	if result.Errors = max(result.Errors, stepErrors); r.failure != nil {
		result.Errors = cmp.Or(result.Errors, 1)
	}
	status := "end"
	if result.Stopped || !r.frame.IsJob && result.Errors > 0 {
		status = "stop"
	}
	if last := r.runRecord(status, result, cause); r.main.identity() == "" {
		r.note(r.main.add(ctx, []record{last}))
	} else {
		r.note(r.main.update(ctx, last))
	}
}

// logWith gives a log, and adds the cause of a failure that the caller has yet to log.
func (r *recorder) logWith(tail *runlog.Tail, cause error) string {
	text := tail.String()
	if cause != nil {
		message := r.log.Secrets().Mask(cause.Error())
		if first, _, _ := strings.Cut(message, "\n"); !strings.Contains(text, first) {
			text += "ERROR : " + message + "\n"
		}
	}
	return text
}
