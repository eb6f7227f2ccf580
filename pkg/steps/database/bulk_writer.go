package database

import (
	"cmp"
	"context"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// newBulkWriter gives the work of one of Kettle's bulk loaders.
func newBulkWriter(p *trans.Planner, db *dbstep.Session, schema, name string, duplicates database.Duplicates) *tableWriter {
	if name == "" {
		p.Failf("no table is named")
	}
	table := db.Table(schema, name)
	p.KeepsOrder()
	w := &tableWriter{db: db, in: p.Input(), table: table, rejects: p.Env.Policy.Rejects != nil}
	w.on = database.OnRefusal(w.rejects) // Kettle gives a bulk loader no error hop
	w.newLoader = func(ctx context.Context) (*database.Loader, error) {
		return db.NewBulkLoader(ctx, table, w.written.columns, w.written.fields.Fields(), duplicates, w.on)
	}
	return w
}

func (w *tableWriter) addBulkColumn(name, field string, dayOnly bool) {
	column := w.in.Column(cmp.Or(field, name))
	if dayOnly && column.Type.IsTime() {
		column.Type, column.Precision = row.Date, 1 // which is Kettle's mark of a date with no time
	}
	w.written.add(name, column)
}
