package database

import (
	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// countNames names the fields for the counts of a script, in Kettle's order. One that is empty is left out.
type countNames struct{ updated, inserted, deleted, read string }

func (names countNames) fields() (fields row.Fields) {
	for _, name := range []string{names.updated, names.inserted, names.deleted, names.read} {
		if name != "" {
			f := row.NewField(name, row.Integer)
			f.Length, f.Precision, f.Mask = 10, 0, new(row.Rules).DefaultMask(row.Integer)
			fields = append(fields, f)
		}
	}
	return fields
}

func (names countNames) values(c database.Counts) (values []row.Value) {
	counts := []int64{c.Updated, c.Inserted, c.Deleted, c.Read}
	for n, name := range []string{names.updated, names.inserted, names.deleted, names.read} {
		if name != "" {
			values = append(values, row.Int(counts[n]))
		}
	}
	return values
}
