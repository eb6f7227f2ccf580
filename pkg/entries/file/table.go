package file

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/job"
)

// table gives the lines of an entry's table or, with fromRows, a line that read makes from each result row.
// needed has the tags of the first columns. A line in which one of them was left blank is passed over, unlike one
// in which a variable turned out empty.
func table[L any](t *job.Turn, fromRows bool, typed []L, read func(cells) L, needed ...string) iter.Seq2[L, error] {
	return func(yield func(L, error) bool) {
		if fromRows {
			linesOfRows(t, read, len(needed), yield)
			return
		}
		if len(typed) == 0 {
			return
		}
		for n, node := range slices.Collect(t.Entry.XML.Child("fields").All("field")) {
			blank := slices.ContainsFunc(needed, func(tag string) bool { return isBlank(node.Value(tag)) })
			if !blank && !yield(typed[n], nil) {
				return
			}
		}
	}
}

func linesOfRows[L any](t *job.Turn, read func(cells) L, needed int, yield func(L, error) bool) {
	for r, err := range t.Rows() {
		var texts cells
		if err == nil {
			texts = r.Texts()
			if len(texts) < needed {
				err = fmt.Errorf("the result rows have %d fields, and this entry needs %d", len(texts), needed)
			} else if slices.ContainsFunc(texts[:needed], isBlank) {
				continue
			}
		}
		for n := 0; n < len(texts) && err == nil; n++ {
			texts[n], err = t.Vars.ExpandNames(texts[n])
		}
		if !yield(read(texts), err) {
			return
		}
	}
}

// cells are the values of a result row, with variables replaced.
type cells []string

// at gives the empty text for a column that the row lacks.
func (c cells) at(column int) string {
	if column < 0 || column >= len(c) {
		return ""
	}
	return c[column]
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// Sources is the settings of an entry that has a table of files, and of folders with wildcards.
type Sources struct {
	Lines      []SourceLine `kettle:"fields>field"`       // the files and folders
	FromRows   bool         `kettle:"arg_from_previous"`  // take name and wildcard from the result rows instead
	Subfolders bool         `kettle:"include_subfolders"` // look in subfolders too
}

// SourceLine names a file, or the files of a folder.
type SourceLine struct {
	Name     string `kettle:"name,vars"`     // file or folder
	Wildcard string `kettle:"filemask,vars"` // regular expression for whole names in the folder; empty takes all
}

// Check implements [job.Checker].
func (s *Sources) Check(t *job.Turn) error {
	for _, line := range s.Lines {
		warnOfWildcards(t, line.Wildcard)
	}
	return nil
}

func (s *Sources) lines(t *job.Turn, needed ...string) iter.Seq2[SourceLine, error] {
	return table(t, s.FromRows, s.Lines, func(c cells) SourceLine { return SourceLine{c.at(0), c.at(1)} }, needed...)
}
