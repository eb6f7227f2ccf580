package nested

import (
	"fmt"
	"time"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// grouping says where one run of a child ends and the next begins. With nothing set, all rows are one group.
type grouping struct {
	size    int64
	period  time.Duration
	key     int
	differs row.Comparer // of the key, or nil
}

// group is the rows for one run, within the memory budget.
type group struct {
	*run.Rows
	first, last row.Batch // one row each
	before      int64     // rows of earlier groups
}

// each cuts an input into groups. It calls passed, if that is not nil, when it has dealt with a batch.
func (g *grouping) each(t *engine.Task, in *trans.Input, fields row.Fields, use func(*group) error, passed func(row.Batch) error) error {
	var open group
	defer func() { open.Close() }()
	since := time.Now()
	finish := func() error {
		if open.Len() == 0 {
			return nil
		}
		err := use(&open)
		open.Close()
		open, since = group{}, time.Now()
		if err == nil {
			err = t.Context().Err()
		}
		return err
	}
	err := in.Each(func(b row.Batch) error {
		for start := 0; start < b.Len; {
			if open.Len() > 0 && g.endsBefore(&open, b, start, since) {
				if err := finish(); err != nil {
					return err
				}
			}
			end := g.end(&open, b, start)
			if open.Rows == nil {
				open = group{Rows: run.NewRows(fields, t.Memory()), first: b.Slice(start, start+1), before: b.Start + int64(start)}
			}
			open.last = b.Slice(end-1, end)
			err := open.Append(b.Slice(start, end))
			if err == nil && open.Len() == g.size {
				err = finish()
			}
			if err != nil {
				return err
			}
			start = end
		}
		if passed == nil {
			return nil
		}
		return passed(b)
	})
	if err != nil {
		return err
	}
	return finish()
}

func (g *grouping) endsBefore(open *group, b row.Batch, i int, since time.Time) bool {
	if g.differs != nil {
		return g.differs(open.last.Columns[g.key], 0, b.Columns[g.key], i) != 0
	}
	return g.period > 0 && time.Since(since) >= g.period
}

// end gives the end of the rows from start that belong to the open group.
func (g *grouping) end(open *group, b row.Batch, start int) int {
	switch {
	case g.size > 0:
		return start + int(min(int64(b.Len-start), g.size-open.Len()))
	case g.differs == nil:
		return b.Len
	}
	keys, end := b.Columns[g.key], start+1
	for end < b.Len && g.differs(keys, start, keys, end) == 0 {
		end++
	}
	return end
}

// describe names the group by the numbers of its rows.
func (g *group) describe() string {
	if g.Len() == 1 {
		return fmt.Sprintf("row %d", g.before+1)
	}
	return fmt.Sprintf("rows %d to %d", g.before+1, g.before+g.Len())
}

func eachBatch(rows *run.Rows, use func(row.Batch) error) error {
	for b, err := range rows.Batches() {
		if err == nil {
			err = use(b)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
