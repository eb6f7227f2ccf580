package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/console"
	"github.com/gooseneck/gooseneck/pkg/job"
	"github.com/gooseneck/gooseneck/pkg/params"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

func (s *session) listVariables(scope *variables.Scope) int {
	var lines []string
	for _, description := range scope.Describe() {
		lines = append(lines, description.String())
	}
	s.printMasked(lines)
	return statusOK
}

func (s *session) listKinds() int {
	var rows [][]string
	add := func(noun string, kinds []run.Kind) {
		for _, kind := range kinds {
			rows = append(rows, []string{noun, kind.IDs[0], kind.Title, strings.Join(kind.IDs[1:], ", ")})
		}
	}
	add("step", trans.Kinds())
	add("entry", job.Kinds())
	s.print(console.Table([]console.Column{{Title: "Kind"}, {Title: "Type"}, {Title: "Title"}, {Title: "Other ids"}}, rows)...)
	return statusOK
}

// parameterLines gives what -listparam prints.
func (s *session) parameterLines(file *loaded) (lines []string) {
	for _, d := range slices.SortedStableFunc(slices.Values(file.parameters), func(a, b params.Declared) int { return cmp.Compare(a.Name, b.Name) }) {
		given, _ := s.options.Params.Get(d.Name)
		line := "Parameter: " + d.Name + "=" + variables.Shown(d.Name, given.Value)
		if d.Default != "" {
			line += ", default=" + variables.Shown(d.Name, d.Default)
		}
		lines = append(lines, s.log.Secrets().Mask(line+" : "+d.Description))
	}
	return lines
}
