package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/gooseneck/gooseneck/internal/console"
	"github.com/gooseneck/gooseneck/pkg/files"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// Summary sums verdicts up for someone who plans a migration. Its zero value is ready.
type Summary struct {
	files, warnings int
	blocked         []files.Path
	callers         map[files.Path][]files.Path
	blockers        map[string]blocker // by type
}

// blocker counts the files in which a type has an error, and those in which no other type has one.
type blocker struct{ files, alone int }

// Add counts a verdict.
func (s *Summary) Add(v *Verdict) {
	if s.files++; s.callers == nil {
		s.callers, s.blockers = map[files.Path][]files.Path{}, map[string]blocker{}
	}
	for _, called := range v.calls {
		s.callers[called.Path] = append(s.callers[called.Path], v.path)
	}
	types := map[string]bool{}
	for _, f := range v.Findings {
		if f.Severity == run.SeverityError {
			types[cmp.Or(f.Type, "(the file itself)")] = true
		} else {
			s.warnings++
		}
	}
	for name := range types {
		b := s.blockers[name]
		if b.files++; len(types) == 1 {
			b.alone++
		}
		s.blockers[name] = b
	}
	if !v.Runnable {
		s.blocked = append(s.blocked, v.path)
	}
}

// Blocked reports whether any file has an error.
func (s *Summary) Blocked() bool { return len(s.blocked) > 0 }

// Lines gives the summary.
func (s *Summary) Lines() []string {
	lines := []string{fmt.Sprintf("%d of %d files can run. Warnings: %d.", s.files-len(s.blocked), s.files, s.warnings)}
	if !s.Blocked() {
		return lines
	}
	if n := s.heldUp(); n > 0 {
		lines = append(lines, fmt.Sprintf("Of those that can, %d may call one that cannot.", n))
	}
	var rows [][]string
	for _, name := range slices.SortedFunc(maps.Keys(s.blockers), func(a, b string) int {
		return cmp.Or(s.blockers[b].files-s.blockers[a].files, cmp.Compare(a, b))
	}) {
		rows = append(rows, []string{name, strconv.Itoa(s.blockers[name].files), strconv.Itoa(s.blockers[name].alone)})
	}
	columns := []console.Column{{Title: "Blocked by"}, {Title: "Files", Right: true}, {Title: "By this alone", Right: true}}
	return slices.Concat(lines, []string{""}, console.Table(columns, rows))
}

// heldUp counts the files that have no error of their own, but lead to a file that has.
func (s *Summary) heldUp() int {
	reached := map[files.Path]bool{}
	for next := slices.Clone(s.blocked); len(next) > 0; next = next[1:] {
		if path := next[0]; !reached[path] {
			reached[path], next = true, append(next, s.callers[path]...)
		}
	}
	return len(reached) - len(s.blocked)
}
