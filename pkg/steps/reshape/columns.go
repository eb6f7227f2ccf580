package reshape

import "github.com/gooseneck/gooseneck/pkg/row"

// renamed gives a new field for values of source.
func renamed(source row.Field, name string) row.Field {
	source.Name, source.Origin, source.SortRank = name, "", 0
	return source
}
