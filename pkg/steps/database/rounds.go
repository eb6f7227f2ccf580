package database

import (
	"errors"
	"slices"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// rounds takes rows in rounds, each of which looks up its rows at once, and stops before the first that an earlier one
// of them may have changed. It keeps the length of the next round near that of the last, so that few rows are looked up
// in vain.
type rounds struct{ length int }

func (r *rounds) each(b row.Batch, round func(part row.Batch) (done int, err error)) error {
	for start := 0; start < b.Len; {
		end := b.Len
		if r.length > 0 {
			end = min(end, start+r.length)
		}
		part := b.Slice(start, end)
		done, err := round(part)
		if err != nil {
			return err
		}
		if done < part.Len {
			r.length = done + done/2 + 1
		} else if done == r.length {
			r.length *= 2
		}
		start += done
	}
	return nil
}

// inBlocks does a step's work in commit blocks. As in Kettle, a size of 0 commits each statement. table is
// empty if each row names its own.
func inBlocks(t *engine.Task, db *dbstep.Session, table string, size int, work func(*database.Blocks) error) error {
	blocks := db.Blocks(max(size, 1))
	blocks.MayJoin = table != "" && db.HasToItself(table)
	return blocks.Finish(t.Context(), work(blocks))
}

// applyChanges makes changes, and adds those that the database refused to bad. Under [database.Stop] that is the last
// that it tries, and the fault has to end the run.
func applyChanges(t *engine.Task, blocks *database.Blocks, changes []database.Change, on database.OnRefusal, bad *row.Faults) ([]database.Outcome, error) {
	outcomes, err := blocks.Apply(t.Context(), changes, on)
	if failed, ok := errors.AsType[*database.CallError](err); ok && database.IsRefusal(err) {
		outcomes, err = append(outcomes[:failed.Index], database.Outcome{Err: failed.Err}), nil
	}
	for n := range outcomes {
		if outcomes[n].Err != nil {
			bad.Add(changes[n].Row, "", outcomes[n].Err)
		}
	}
	return outcomes, err
}

// sendSound rejects the bad rows of b, and sends the image of the others that keep lets through, if it is set. Without an
// error hop, the rows before the first fault go on.
func sendSound(t *engine.Task, b, image row.Batch, bad row.Faults, keep func(i int) bool) error {
	if len(bad) == 0 && keep == nil {
		return t.Send(image)
	}
	bad = bad.FirstOfEachRow()
	rows := slices.DeleteFunc(bad.SoundRows(b.Len), func(i int32) bool {
		return keep != nil && !keep(int(i)) || !t.SurvivesBadRows() && len(bad) > 0 && int(i) > bad[0].Row
	})
	if err := t.Send(image.Filter(rows)); err != nil {
		return err
	}
	return t.Reject(b, bad)
}
