package database

import (
	"context"
	"fmt"
	"math"
	"strings"
	"sync"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// technicalKeys numbers the new rows of a dimension.
type technicalKeys struct {
	db            *dbstep.Session
	table, column string
	// generated is the column if the database fills it, and else empty.
	generated string
	sequence  string // the query for the next value, or empty
	highest   *highestKey
}

// highestKey is the last key given for a table, by any step of the run.
type highestKey struct {
	sync.Mutex
	known bool
	key   int64
}

// newTechnicalKeys follows a step's method where the database has it, and else counts on from the table's highest key.
func newTechnicalKeys(p *trans.Planner, db *dbstep.Session, schema, table, column, method, sequence string) *technicalKeys {
	k := &technicalKeys{db: db, table: db.Table(schema, table), column: column}
	k.highest = trans.Shared[highestKey](p, strings.ToLower(db.Name+"\x00"+k.table+"\x00"+column))
	next, noSequences := db.NextValueSQL(db.Table(schema, sequence))
	switch {
	case column == "":
		p.Failf("the column of the technical key is not named")
	case method == "autoinc" && db.Dialect.GeneratesKeys():
		k.generated = column
	case method == "sequence" && noSequences == nil:
		if k.sequence = next; sequence == "" {
			p.Failf("the sequence for the technical key is not named")
		}
	}
	return k
}

// assign sets keys at the listed rows to new keys, unless the database will generate them.
func (k *technicalKeys) assign(ctx context.Context, keys []int64, rows []int) error {
	if len(rows) == 0 || k.generated != "" {
		return nil
	}
	if k.sequence != "" {
		how := database.Reading{As: row.Fields{row.NewField("key", row.Integer)}}
		result, err := k.db.Prepare(k.sequence, nil).All(ctx, row.Batch{Len: len(rows)}, how)
		for n := 0; n < len(rows) && err == nil; n++ {
			keys[rows[n]] = result.Rows.Columns[0].Ints()[n]
		}
		return err
	}
	h := k.highest
	h.Lock()
	defer h.Unlock()
	if !h.known {
		highest, err := k.db.Integer(ctx, "SELECT MAX("+k.db.Quote(k.column)+") FROM "+k.table)
		if err != nil {
			return err
		}
		h.known, h.key = true, highest.Int
	}
	if h.key > math.MaxInt64-int64(len(rows)) {
		return fmt.Errorf("column %q has no keys left above %d", k.column, h.key)
	}
	for _, i := range rows {
		h.key++
		keys[i] = h.key
	}
	return nil
}

// learn sets the key of a row from the outcome of its insert, if the database has generated it.
func (k *technicalKeys) learn(key *int64, outcome database.Outcome) error {
	if k.generated == "" || outcome.Err != nil {
		return nil
	}
	if *key = outcome.Key.Int; !outcome.Key.Valid {
		return fmt.Errorf("the database generated no key in column %q", k.column)
	}
	return nil
}

// workingColumn describes a column that a step adds to its batch for its own use.
func workingColumn(index int, t row.Type) trans.Column {
	return trans.Column{Field: row.NewField("", t), Index: index}
}
