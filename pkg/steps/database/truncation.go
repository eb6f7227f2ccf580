package database

import (
	"context"

	"github.com/gooseneck/gooseneck/pkg/trans"
)

// truncation is the emptying of a table, which the first copy of a step does within its first commit block. The other
// copies keep their rows until that is committed: Kettle lets them write at once, and loses those rows.
type truncation struct {
	schema, name string
	committed    chan struct{}
}

// planTruncate has the table emptied.
func (w *tableWriter) planTruncate(p *trans.Planner, schema, name string) {
	if w.db.Transactional() && p.Copies > 1 { // no commit comes before the end, and all copies have one session
		if p.Copy == 0 {
			p.OnStart(func(ctx context.Context) error { return w.db.Truncate(ctx, w.table) })
		}
		return
	}
	shared := trans.Shared[truncation](p, "truncation of "+p.Name)
	if shared.committed == nil {
		*shared = truncation{schema, name, make(chan struct{})}
	}
	if p.Copy == 0 {
		w.truncation, w.truncates = shared, true
	} else {
		w.mayStart = shared.committed
	}
}

// truncate empties the table, once. It waits for the first rows, so that a source that fails at once costs nothing.
func (w *tableWriter) truncate(ctx context.Context, rowsCome bool) error {
	if !w.truncates {
		return nil
	}
	if w.truncates = false; !rowsCome {
		return w.db.Truncate(ctx, w.table)
	}
	return w.blocks.Truncate(ctx, w.loader, w.truncation.schema, w.truncation.name)
}

// keepsOldRows reports whether other sessions may still see the old rows, or write among them, until the next commit.
func (w *tableWriter) keepsOldRows() bool { return w.truncation != nil && w.db.TruncateCommits() }

// isInTheWay reports whether another step may be among those sessions. The first rows are then committed at once.
func (w *tableWriter) isInTheWay() bool {
	return w.keepsOldRows() && w.db.SharesTable(w.truncation.name)
}

// awaitsBlock reports whether rows are gathered before the table is emptied, since it may be that this cannot be undone.
func (w *tableWriter) awaitsBlock() bool { return w.truncates && w.keepsOldRows() && !w.isInTheWay() }

// committed is called after each commit.
func (w *tableWriter) committed() {
	if w.truncation != nil {
		close(w.truncation.committed)
		w.truncation = nil
	}
}
