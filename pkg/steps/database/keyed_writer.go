package database

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// action is what is done to a table for one row.
type action uint8

const (
	doNothing action = iota
	doInsert
	doUpdate
	doDelete
	actions // how many there are
)

// keyedWriter is the work of Insert / update, Update, Delete and Synchronize after merge.
type keyedWriter struct {
	db                *dbstep.Session
	in                *trans.Input
	rules             *row.Rules
	on                database.OnRefusal
	schema            string
	keys              tableKeys
	inserted, updated assignments
	commit            int
	// commitsEachAction counts the statements of each action and table apart.
	commitsEachAction bool
	// looksUp says that a row is sought before any action but an insert, and is updated only if it differs.
	looksUp, comparesAsField bool
	// A row that is sought in vain is inserted, or passed on, or else is an error row.
	insertsMissing, passesMissing bool
	flagsFound                    bool
	// required is what each action asks of a row.
	required [actions]required
	blame    *blame

	task   *engine.Task
	blocks *database.Blocks
	tables map[string]*keyedTable
}

func newKeyedWriter(p *trans.Planner, connection, schema string, commit int, errorCode string) *keyedWriter {
	p.ErrorCode(errorCode)
	p.KeepsOrder()
	p.NeedsRows()
	db := dbstep.OpenToWrite(p, connection)
	return &keyedWriter{db: db, in: p.Input(), rules: p.Rules, on: db.OnRefusal(), schema: schema, commit: commit}
}

// addValue has a field fill a column. The field has the column's name unless it is named.
func (w *keyedWriter) addValue(p *trans.Planner, column, field string, inserts, updates bool) {
	if w.inserted.index(column) >= 0 {
		p.Failf("column %q is listed twice", column)
	}
	source := w.in.Column(cmp.Or(field, column))
	if inserts {
		w.inserted.add(column, source)
	}
	if updates {
		w.updated.add(column, source)
	}
}

// planTarget applies the run's policy to the columns that are written. See [planTarget] for an empty name.
func (w *keyedWriter) planTarget(p *trans.Planner, table string) {
	p.TargetLayout("the step finds rows by the names of columns", run.MustMatch, run.ByName)
	t, written := planTarget(p, w.db, w.schema, table), &w.inserted
	if len(w.inserted.columns) == 0 {
		written = &w.updated
	}
	*written = t.arrange(*written, written == &w.inserted)
	if w.updated = t.only(w.updated); len(written.columns) == 0 && t != nil {
		p.Failf("table %s has none of the columns to write", t.name)
	}
	// Whether a null matters is known only once the row has been looked up.
	w.required[doInsert], w.required[doUpdate] = t.required(w.in, w.inserted), t.required(w.in, w.updated)
	t.screen(w.in, *written, w.keys.operands, required{})
	w.blame = planBlame(p, w.db, w.schema, table, *written)
}

// orders gives for the rows of a batch what is asked, and in which tables.
type orders func(b row.Batch) (asked []action, tables *row.Vector, err error)

// always asks for the same for every row.
func always(asked action, table string) orders {
	return func(b row.Batch) ([]action, *row.Vector, error) {
		return slices.Repeat([]action{asked}, b.Len), row.Repeat(row.String, row.Text(table), b.Len), nil
	}
}

func (w *keyedWriter) operator(ordersOf orders) engine.Operator {
	return func(t *engine.Task) error {
		size := w.commit
		if w.commitsEachAction && size > 0 {
			size = 1 << 30
		}
		var pace rounds
		return inBlocks(t, w.db.Conn, size, func(blocks *database.Blocks) error {
			w.task, w.blocks, w.tables = t, blocks, map[string]*keyedTable{}
			return w.in.Each(func(b row.Batch) error {
				// The rows before one that has no orders are still written.
				asked, tables, failure := ordersOf(b)
				sound := b.Slice(0, len(asked))
				err := pace.each(sound, func(part row.Batch) (int, error) {
					start := int(part.Start - b.Start)
					return w.round(part, asked[start:], tables.Slice(start, start+part.Len))
				})
				return cmp.Or(err, failure)
			})
		})
	}
}

// keyedTable is a table and its statements, each of which is made when it is first needed.
type keyedTable struct {
	*database.Keyed
	name       string
	finder     *database.Finder
	difference *difference
	writes     [actions]*database.Write
	open       [actions]int // statements since the last commit that they caused
}

func (w *keyedWriter) table(name string) (table *keyedTable, err error) {
	if table = w.tables[name]; table != nil {
		return table, nil
	}
	ctx := w.task.Context()
	table = &keyedTable{name: w.db.Table(w.schema, strings.Clone(name))}
	table.Keyed, err = w.db.Keyed(ctx, table.name, w.keys.conditions, w.keys.operands.Fields())
	if err == nil && w.looksUp {
		if table.finder, err = table.Finder(ctx, w.db.QuoteAll(w.updated.columns), ""); err == nil {
			table.difference, err = newDifference(w.rules, w.updated.fields, table.finder.Fields, w.comparesAsField)
		}
	}
	if err != nil {
		return nil, err
	}
	w.tables[strings.Clone(name)] = table
	return table, nil
}

// bind gives an action on a table the rows of a round.
func (w *keyedWriter) bind(table *keyedTable, what action, b row.Batch) (_ *database.Bound, err error) {
	ctx, values := w.task.Context(), [actions]assignments{doInsert: w.inserted, doUpdate: w.updated}[what]
	switch write := &table.writes[what]; {
	case *write != nil:
	case what == doInsert:
		*write, err = table.Inserting(ctx, values.columns, values.fields.Fields(), "", w.on)
	case what == doUpdate:
		*write, err = table.Updating(ctx, values.columns, values.fields.Fields())
	default:
		*write, err = table.Deleting(ctx)
	}
	if err != nil {
		return nil, err
	}
	return table.writes[what].Bind(values.fields.In(b), w.keys.operands.In(b)), nil
}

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
