package nested

import (
	"slices"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// rename changes the name of a field as it crosses into or out of a mapping.
type rename struct {
	From string `kettle:"parent"` // the name before
	To   string `kettle:"child"`  // the name after
}

// renamed gives the fields under their new names, and what it changed. The renamings count all at once, so two fields
// may swap names. A field whose name is taken in this way gets a free one, or a step could read it by mistake.
func renamed(fields row.Fields, renames []rename) (row.Fields, []rename) {
	result := slices.Clone(fields)
	chosen := make([]bool, len(fields))
	for _, r := range renames {
		n := fields.Index(r.From)
		if n < 0 {
			n = result.Index(r.From)
		}
		if n >= 0 && r.To != "" {
			result[n].Name, chosen[n] = r.To, true
		}
	}
	var done []rename
	for n := range result {
		for other := range result {
			if !chosen[n] && chosen[other] && result[other].Is(result[n].Name) {
				result[n].Name = result.FreeName(result[n].Name)
			}
		}
		if result[n].Name != fields[n].Name {
			done = append(done, rename{fields[n].Name, result[n].Name})
		}
	}
	return result, done
}

func undo(renames []rename) []rename {
	back := make([]rename, len(renames))
	for n, r := range renames {
		back[n] = rename{r.To, r.From}
	}
	return back
}
