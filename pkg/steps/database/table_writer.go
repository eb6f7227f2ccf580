package database

import (
	"context"
	"errors"
	"io"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// mostPending is how many bytes of rows wait for the end of their commit block before they are inserted.
const mostPending = 8 << 20

// tableWriter is the work of Table output and of the bulk loaders.
type tableWriter struct {
	db      *dbstep.Session
	in      *trans.Input
	table   string // quoted
	written assignments
	blame   *blame
	commit  int
	on      database.OnRefusal
	// newLoader, if set, gives the loader in place of the usual one.
	newLoader func(context.Context) (*database.Loader, error)
	// rejects says that a refused row is a bad row, and is not passed on.
	// holdsRows says that rows go on only once they are committed, and so need not be inserted before.
	// isFollowed says that there is a step to go on to.
	rejects, holdsRows, isFollowed bool
	// gathers, if set, is how many bytes of rows wait for each load, in a database that suffers from small ones.
	gathers int
	// truncation is set until this copy has committed it, and truncates until it has been done.
	truncation *truncation
	truncates  bool
	mayStart   <-chan struct{} // of a copy that waits for another's truncation

	task     *engine.Task
	blocks   *database.Blocks
	loader   *database.Loader
	warnings int
	finished bool // the blocks are
	// pending are the rows that wait to be inserted, and loads is what goes into the table of them.
	pending     []row.Batch
	loads       []database.Load
	rows, bytes int
	uncommitted *spill.List
}

// planTarget applies the run's policy to the columns that are written. See [planTarget] for an empty name.
func (w *tableWriter) planTarget(p *trans.Planner, schema, table string) {
	t := planTarget(p, w.db, schema, table)
	w.written = t.arrange(w.written, true)
	t.screen(w.in, w.written, nil, t.required(w.in, w.written))
	w.blame = planBlame(p, w.db, schema, table, w.written)
}

// run does work within commit blocks.
func (w *tableWriter) run(t *engine.Task, work func(ctx context.Context) error) error {
	ctx := t.Context()
	w.task, w.blocks, w.uncommitted = t, w.db.Blocks(w.commit), t.Memory().NewList()
	defer w.uncommitted.Close()
	if w.mayStart != nil {
		if err := w.in.HoldUntil(w.mayStart); err != nil {
			return err
		}
	}
	err := work(ctx)
	if !w.finished {
		err = w.blocks.Finish(ctx, err)
	}
	if err != nil {
		return err
	}
	w.committed()
	return w.uncommitted.Drain(t.Send)
}

// load writes to one table. Other cores format rows while the server takes those before.
func (w *tableWriter) load(t *engine.Task) error {
	return w.run(t, func(ctx context.Context) (err error) {
		if w.newLoader != nil {
			w.loader, err = w.newLoader(ctx)
		} else {
			w.loader, err = w.db.NewLoader(ctx, w.table, w.written.columns, w.written.fields.Fields(), w.on)
		}
		if err != nil {
			return err
		}
		if w.holdsRows && w.on == database.Stop {
			err = engine.Parallel(t, w.nextBlock, w.write)
		} else {
			err = w.in.Parallel(func(b row.Batch, out *engine.Output) error { return w.write([]row.Batch{b}, out) })
		}
		if err != nil {
			return err
		}
		return w.insert(ctx, &t.Output)
	})
}

// nextBlock gives the batches up to the end of a commit block, so that all of it is ready when the server is.
func (w *tableWriter) nextBlock() (batches []row.Batch, err error) {
	for size := 0; size < mostPending; {
		b, err := w.in.Next()
		if err == io.EOF && len(batches) > 0 { //nolint:errorlint // the end of the rows is never wrapped
			break
		} else if err != nil {
			return nil, err
		}
		batches, size = append(batches, b), size+b.Size()
		if commit := int64(w.commit); b.Start/commit != (b.Start+int64(b.Len))/commit {
			break
		}
	}
	return batches, nil
}

// write formats batches, and adds them in their turn.
func (w *tableWriter) write(batches []row.Batch, out *engine.Output) error {
	loads := make([]database.Load, len(batches))
	for n, b := range batches {
		loads[n] = w.loader.Format(w.written.fields.In(b))
	}
	if err := out.Turn(); err != nil {
		return err
	}
	for n, b := range batches {
		// An error here ends the run at once, so it has to tell the rows committed already.
		if err := w.add(w.task.Context(), b, loads[n], out); err != nil {
			w.finished = true
			return w.blocks.Finish(w.task.Context(), err)
		}
	}
	return nil
}

func (w *tableWriter) add(ctx context.Context, b row.Batch, load database.Load, out *engine.Output) error {
	for start := 0; start < b.Len; {
		end := start + min(b.Len-start, w.blocks.Room()-w.rows)
		part := b.Slice(start, end)
		w.pending, w.loads = append(w.pending, part), append(w.loads, load.Slice(start, end))
		w.rows, w.bytes = w.rows+part.Len, w.bytes+w.loads[len(w.loads)-1].Size()
		if start = end; w.rows == w.blocks.Room() || w.bytes >= max(mostPending, w.gathers) || !w.holdsRows && w.gathers == 0 && !w.awaitsBlock() {
			if err := w.insert(ctx, out); err != nil {
				return err
			}
		}
	}
	return nil
}

// insert inserts the pending rows.
func (w *tableWriter) insert(ctx context.Context, out *engine.Output) error {
	pending, loads, rows := w.pending, w.loads, w.rows
	w.pending, w.loads, w.rows, w.bytes = nil, nil, 0, 0
	var skipped row.Faults
	err := w.truncate(ctx, rows > 0)
	if err == nil && rows > 0 {
		skipped, err = w.loader.Insert(ctx, loads)
	}
	if failed, ok := errors.AsType[*database.CallError](err); ok {
		i := failed.Index
		for _, b := range pending {
			if i < b.Len {
				return engine.RowError(b, row.Fault{Row: i, Err: failed.Err})
			}
			i -= b.Len
		}
	}
	if err != nil || rows == 0 {
		return err
	}
	written, before := rows-len(skipped), 0
	for _, b := range pending {
		var bad row.Faults
		for ; len(skipped) > 0 && skipped[0].Row < before+b.Len; skipped = skipped[1:] {
			bad.Add(skipped[0].Row-before, "", skipped[0].Err)
		}
		before += b.Len
		if err := w.passOn(b, b, bad, out); err != nil {
			return err
		}
	}
	return w.count(ctx, written, out)
}

// passOn rejects the rows of b that were refused, and sends the rest of its image.
func (w *tableWriter) passOn(b, image row.Batch, bad row.Faults, out *engine.Output) error {
	if w.rejects && len(bad) > 0 {
		w.blame.name(b, bad)
		if err := out.Reject(b, bad); err != nil {
			return err
		}
		image, bad = image.Filter(bad.SoundRows(b.Len)), nil
	}
	const mostWarnings = 20
	for _, fault := range bad {
		if w.warnings++; w.warnings <= mostWarnings {
			w.task.Log.Warnf("not inserted: %v", engine.RowError(b, fault))
		} else if w.warnings == mostWarnings+1 {
			w.task.Log.Warnf("more rows were not inserted, and are not shown")
		}
	}
	w.task.Counters.Output.Add(int64(image.Len))
	if (w.holdsRows || w.keepsOldRows() && w.isFollowed) && image.Len > 0 {
		return w.uncommitted.Append(image)
	}
	return out.Send(image)
}

// count adds rows to the open block and, if that commits it, lets its rows go on.
func (w *tableWriter) count(ctx context.Context, rows int, out *engine.Output) error {
	full := rows == w.blocks.Room()
	err := w.blocks.Add(ctx, rows)
	if err == nil && !full && w.isInTheWay() {
		full, err = true, w.blocks.Commit(ctx)
	}
	if err != nil || !full {
		return err
	}
	w.committed()
	return w.uncommitted.Drain(out.Send)
}
