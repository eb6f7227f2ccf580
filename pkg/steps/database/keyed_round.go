package database

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// survey is what a round knows of one table. It numbers that table's rows from 0.
type survey struct {
	table      *keyedTable
	err        error // the table cannot be used
	rows       []int32
	found      *database.Found
	comparison comparison
	trail      *database.Trail
	done       []action // for the rows so far
	bound      [actions]*database.Bound
}

func (w *keyedWriter) survey(s *survey, name string, b row.Batch) (err error) {
	if s.table, s.err = w.table(name); s.err != nil {
		if s.err = fmt.Errorf("table %q: %w", name, s.err); database.IsRefusal(s.err) {
			return nil
		}
		return s.err
	}
	ctx, b := w.task.Context(), b.Filter(s.rows)
	keys := w.keys.operands.In(b)
	if s.trail, err = s.table.Trail(ctx, keys, w.keys.stable(w.inserted, w.updated)); err != nil || !w.looksUp {
		return err
	}
	if s.found, err = s.table.finder.Find(ctx, keys.Slice(0, s.trail.Len), 1); err == nil {
		s.comparison = s.table.difference.between(b, s.found.Rows.Columns)
	}
	return err
}

// surveys gives the survey of each row's table, and how many tables there are.
func (w *keyedWriter) surveys(b row.Batch, names *row.Vector) ([]*survey, int, error) {
	byName, of := map[string]*survey{}, make([]*survey, b.Len)
	for i := range of {
		if i > 0 && names.Text(i) == names.Text(i-1) {
			of[i] = of[i-1]
		} else if of[i] = byName[names.Text(i)]; of[i] == nil {
			of[i] = &survey{}
			byName[names.Text(i)] = of[i]
		}
		of[i].rows = append(of[i].rows, int32(i))
	}
	for name, s := range byName {
		if err := w.survey(s, name, b); err != nil {
			return nil, 0, err
		}
	}
	return of, len(byName), nil
}

// sighting is what a lookup would give for a row, once the rows before it are written.
type sighting struct{ known, exists, differs bool }

// see gives the sighting of the survey's next row.
func (w *keyedWriter) see(s *survey) sighting {
	i := len(s.done)
	match, earlier := int(s.found.First[i]), s.trail.Earlier(i)
	switch {
	case earlier < 0 && match < 0:
		return sighting{known: !s.trail.MayHaveAppeared(i)}
	case earlier < 0:
		return sighting{true, true, s.comparison.fromStored(i, match)}
	case w.on == database.Skip || !s.trail.Exact || s.done[earlier] == doInsert && (match >= 0 || s.trail.Bent(i)):
		return sighting{} // the earlier write may be refused, or not be what this row finds
	case s.done[earlier] == doDelete:
		return sighting{known: true}
	}
	return sighting{true, true, s.comparison.fromEarlier(i, earlier)}
}

// roundPlan is what a round does for its rows.
type roundPlan struct {
	changes []database.Change
	actions []action // of the changes
	found   []int64  // a Boolean for each row that the round takes
	bad     row.Faults
	leftOut row.Faults // by -onnull
}

// decide gives the action for the survey's next row, or false if that has to wait for the next round.
func (w *keyedWriter) decide(s *survey, b row.Batch, asked action, plan *roundPlan) (action, bool) {
	i, found := len(plan.found), int64(1)
	switch {
	case s.err != nil:
		asked = doNothing
		plan.bad.Add(i, "", s.err)
	case len(s.done) == s.trail.Len:
		return asked, false
	case !w.looksUp || asked == doInsert:
	case s.found.Refusal(len(s.done)) != nil:
		asked = doNothing
		plan.bad.Add(i, "", s.found.Refusal(len(s.done)))
	default:
		switch seen := w.see(s); {
		case !seen.known:
			return asked, false
		case !seen.exists && w.insertsMissing:
			asked = doInsert
		case !seen.exists:
			if asked, found = doNothing, 0; !w.passesMissing {
				err := fmt.Errorf("table %s has no row for the key %s", s.table.name, w.keys.describe(b, i))
				plan.bad.Add(i, strings.Join(w.keys.operands.Fields().Names(), ", "), err)
			}
		case asked == doUpdate && !seen.differs:
			asked = doNothing
		}
		w.task.Counters.Input.Add(1)
	}
	plan.found = append(plan.found, found)
	return asked, true
}

func (w *keyedWriter) plan(b row.Batch, asked []action, names *row.Vector) (*roundPlan, error) {
	surveys, tables, err := w.surveys(b, names)
	plan := &roundPlan{changes: make([]database.Change, 0, b.Len)}
	for i := 0; i < b.Len && err == nil && (w.on == database.Skip || len(plan.bad) == 0); i++ {
		s := surveys[i]
		what, decided := w.decide(s, b, asked[i], plan)
		if !decided {
			break
		}
		if w.required[what].lacks(b, i, &plan.bad, &plan.leftOut) {
			what = doNothing
		}
		at := len(s.done)
		if s.done = append(s.done, what); what == doNothing {
			continue
		}
		if s.bound[what] == nil {
			s.bound[what], err = w.bind(s.table, what, b)
		}
		// Tables may refer to each other, so the order among them has to stay.
		change := database.Change{Bound: s.bound[what], Row: i, Follows: tables > 1 || s.trail.Earlier(at) >= 0}
		// Kettle's count runs one past the commit size.
		if s.table.open[what]++; w.commitsEachAction && s.table.open[what] > w.commit {
			change.Commits, s.table.open[what] = true, 0
		}
		s.trail.Wrote(at, what == doInsert)
		plan.changes, plan.actions = append(plan.changes, change), append(plan.actions, what)
	}
	return plan, err
}

func (w *keyedWriter) round(b row.Batch, asked []action, names *row.Vector) (int, error) {
	plan, err := w.plan(b, asked, names)
	if err != nil {
		return 0, err
	}
	outcomes, err := applyChanges(w.task, w.blocks, plan.changes, w.on, &plan.bad)
	if err != nil {
		return 0, err
	}
	var counts [actions]int64
	for n := range outcomes {
		if outcomes[n].Err == nil {
			counts[plan.actions[n]]++
		}
	}
	w.task.Counters.Output.Add(counts[doInsert])
	w.task.Counters.Updated.Add(counts[doUpdate] + counts[doDelete]) // as Kettle counts them
	done := b.Slice(0, len(plan.found))
	image := done
	if w.flagsFound {
		image = done.With(row.Ints(row.Boolean, plan.found, nil))
	}
	w.blame.name(done, plan.bad)
	if err := w.task.SetAside(w.required[doInsert].leaveOut, done, plan.leftOut); err != nil {
		return 0, err
	}
	return done.Len, sendSound(w.task, done, image, plan.bad, allBut(plan.leftOut))
}

// allBut gives the test for the rows that have none of the sorted faults, or nil if there are none.
func allBut(faults row.Faults) func(i int) bool {
	if len(faults) == 0 {
		return nil
	}
	return func(i int) bool {
		_, found := slices.BinarySearchFunc(faults, i, func(f row.Fault, i int) int { return f.Row - i })
		return !found
	}
}
