package database

import (
	"cmp"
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
	schema, only      string // the one table, or empty if each row names its own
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

func newKeyedWriter(p *trans.Planner, connection, schema, table string, commit int, errorCode string) *keyedWriter {
	p.ErrorCode(errorCode)
	p.KeepsOrder()
	p.NeedsRows()
	db := dbstep.OpenToWrite(p, connection)
	db.Table(schema, table) // so that other steps know of it before any row moves
	return &keyedWriter{db: db, in: p.Input(), rules: p.Rules, on: db.OnRefusal(), schema: schema, only: table, commit: commit}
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

// planTarget applies the run's policy to the columns that are written.
func (w *keyedWriter) planTarget(p *trans.Planner) {
	p.TargetLayout("the step finds rows by the names of columns", run.MustMatch, run.ByName)
	t, written := planTarget(p, w.db, w.schema, w.only), &w.inserted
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
	w.blame = planBlame(p, w.db, w.schema, w.only, *written)
}

// orders gives for the rows of a batch what is asked, and in which tables.
type orders func(b row.Batch) (asked []action, tables *row.Vector, err error)

// always asks for the same for every row.
func (w *keyedWriter) always(asked action) orders {
	return func(b row.Batch) ([]action, *row.Vector, error) {
		return slices.Repeat([]action{asked}, b.Len), row.Repeat(row.String, row.Text(w.only), b.Len), nil
	}
}

func (w *keyedWriter) operator(ordersOf orders) engine.Operator {
	return func(t *engine.Task) error {
		size := w.commit
		if w.commitsEachAction && size > 0 {
			size = 1 << 30
		}
		var pace rounds
		return inBlocks(t, w.db, w.only, size, func(blocks *database.Blocks) error {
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
