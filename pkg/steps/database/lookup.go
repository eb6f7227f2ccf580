package database

import (
	"slices"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/internal/hashtable"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// lookup reads the first row of a table that each key matches, for Database lookup and Dimension lookup.
type lookup struct {
	db         *dbstep.Session
	rules      *row.Rules
	table      string // quoted
	conditions []database.Condition
	keys       row.Fields // the operands
	list       []string   // the columns to read, as SQL
	orderBy    string
	// most is how many matches of a key are counted.
	most        int
	cacheSize   int // as for [keyCache]
	keepsMisses bool
	// loadsAll has the table read whole and compared in memory. The keys must have the types of their columns.
	loadsAll bool
	// openRanges says that then a null passes any test of range.
	openRanges bool
}

// matcher gives the matches of a batch of keys.
type matcher func(keys row.Batch) (matches, error)

// run gives work a matcher, which starts with the first keys.
func (l *lookup) run(t *engine.Task, work func(matcher) error) error {
	cache := newKeyCache(l.rules, l.keys, t.Memory(), l.cacheSize)
	defer cache.close()
	cache.keepsMisses = l.keepsMisses
	var match matcher
	return work(func(keys row.Batch) (_ matches, err error) {
		switch {
		case match != nil:
		case l.loadsAll && !slices.ContainsFunc(l.conditions, onlyInSQL):
			match, err = l.load(t, cache)
		default:
			match = cache.find
			cache.ask, err = l.asking(t, l.conditions, l.keys, l.list, l.most)
		}
		if err != nil {
			return matches{}, err
		}
		return match(keys)
	})
}

func onlyInSQL(c database.Condition) bool {
	return !slices.Contains([]database.Test{"<", "<=", ">", ">=", "<>", database.Between, database.AtMostOrNull}, c.Test) &&
		!c.Test.IsEquality() && c.Test.Operands() > 0
}

// asking gives the way to ask the database.
func (l *lookup) asking(t *engine.Task, conditions []database.Condition, keys row.Fields, list []string, most int) (func(row.Batch) (*database.Found, error), error) {
	keyed, err := l.db.Keyed(t.Context(), l.table, conditions, keys)
	if err != nil {
		return nil, err
	}
	finder, err := keyed.Finder(t.Context(), list, l.orderBy)
	return func(keys row.Batch) (*database.Found, error) {
		found, err := finder.Find(t.Context(), keys, most)
		if err == nil {
			t.Counters.Input.Add(int64(found.Rows.Len))
		}
		return found, err
	}, err
}

// wholeTable is a table that is compared in memory.
type wholeTable struct {
	rowIndex
	list []string // the columns that the keys are compared with, then those to give
	// The conditions that hold for every match of a key, and those that need no key.
	equalities, filters []database.Condition
	equalKeys           row.Fields
}

func (l *lookup) wholeTable() *wholeTable {
	w := &wholeTable{}
	for _, c := range l.conditions {
		at := len(w.list)
		addRange := func(test database.Test) {
			compare := l.rules.Comparer(row.NewField("", l.keys[len(w.list)].Type))
			w.ranges, w.list = append(w.ranges, rangeTest{len(w.list), test, compare, l.openRanges}), append(w.list, l.db.Quote(c.Column))
		}
		switch c.Test {
		case database.IsNull, database.IsNotNull:
			w.filters = append(w.filters, c)
		case database.Equal, database.EqualOrNull:
			w.equals, w.equalKeys, w.list = append(w.equals, at), append(w.equalKeys, l.keys[at]), append(w.list, l.db.Quote(c.Column))
			w.equalities = append(w.equalities, database.Condition{Column: c.Column, Test: database.EqualOrNull})
		case database.Between:
			addRange(">=")
			addRange("<=")
		case database.AtMostOrNull:
			addRange("<=")
		default:
			addRange(c.Test)
		}
	}
	w.list, w.hasher = append(w.list, l.list...), hashtable.NewHasher(l.rules, w.equalKeys)
	return w
}

func (w *wholeTable) match(keys row.Batch) (matches, error) {
	found := w.find(keys)
	values := row.Batch{Len: w.rows.Len, Columns: w.rows.Columns[len(keys.Columns):]}
	m := matches{rows: values.Take(found), count: make([]int32, keys.Len)}
	for i, j := range found {
		if j >= 0 {
			m.count[i] = 1
		}
	}
	return m, nil
}

// load reads the whole table, at the cost of the cache's account.
func (l *lookup) load(t *engine.Task, cache *keyCache) (matcher, error) {
	const indexPerRow = 64
	w := l.wholeTable()
	keyed, err := l.db.Keyed(t.Context(), l.table, w.filters, nil)
	if err != nil {
		return nil, err
	}
	finder, err := keyed.Finder(t.Context(), w.list, l.orderBy)
	if err != nil {
		return nil, err
	}
	var parts []row.Batch
	fits := true
	err = finder.Scan(t.Context(), func(b row.Batch) {
		// The rows are there twice while they are joined.
		if fits = fits && cache.account.Grow(2*b.Size()+indexPerRow*b.Len); fits {
			parts = append(parts, b)
		}
	})
	if err != nil {
		return nil, err
	}
	if !fits {
		cache.account.Release()
		t.Log.Detailedf("Table %s does not fit in memory, and is read as the keys need it", l.table)
		return l.loadAsNeeded(t, w)
	}
	w.build(row.Concat(parts))
	t.Counters.Input.Add(int64(w.rows.Len))
	cache.account.Release()
	cache.account.Add(w.rows.Size() + indexPerRow*w.rows.Len)
	return w.match, nil
}

// loadAsNeeded reads for each batch the rows that the database takes for equal, and compares those in memory.
func (l *lookup) loadAsNeeded(t *engine.Task, w *wholeTable) (matcher, error) {
	if len(w.equals) == 0 {
		cache := newKeyCache(l.rules, l.keys, t.Memory(), -1)
		var err error
		cache.ask, err = l.asking(t, l.conditions, l.keys, l.list, 1)
		return cache.find, err
	}
	ask, err := l.asking(t, slices.Concat(w.equalities, w.filters), w.equalKeys, w.list, 0)
	return func(keys row.Batch) (matches, error) {
		var seen hashtable.Table
		_, distinct := seen.Insert(w.hasher.Hash(keys.Pick(w.equals)))
		found, err := ask(keys.Pick(w.equals).Filter(distinct))
		if err != nil {
			return matches{}, err
		}
		w.build(found.Rows)
		return w.match(keys)
	}, err
}

// tableColumns gives the named columns of a quoted table while planning, or false: see [dbstep.Session.Reach].
func tableColumns(p *trans.Planner, db *dbstep.Session, table string, names []string) (row.Fields, bool) {
	if len(names) == 0 {
		return nil, db.Reach()
	}
	fields, ok := db.Describe(db.Prepare("SELECT "+db.ColumnList(names)+" FROM "+table+" WHERE 1 = 0", nil))
	if ok {
		p.Fail(db.AddLengths(p.Context(), table, names, fields))
	}
	return fields, ok
}

// applyKernels gives the batch of the columns that the kernels compute.
func applyKernels(kernels []trans.Kernel, b row.Batch, bad *row.Faults) row.Batch {
	computed := row.Batch{Len: b.Len, Columns: make([]*row.Vector, len(kernels))}
	for n, kernel := range kernels {
		computed.Columns[n] = kernel(b, bad)
	}
	return computed
}
