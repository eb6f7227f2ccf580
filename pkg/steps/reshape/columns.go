package reshape

import (
	"slices"

	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// without gives the columns of an input but for some.
func without(in *trans.Input, dropped trans.Columns) (kept trans.Columns) {
	for n, f := range in.Fields() {
		if !slices.ContainsFunc(dropped, func(c trans.Column) bool { return c.Index == n }) {
			kept = append(kept, trans.Column{Field: f, Index: n})
		}
	}
	return kept
}

// renamed gives a new field for values of source.
func renamed(source row.Field, name string) row.Field {
	source.Name, source.Origin, source.SortRank = name, "", 0
	return source
}
