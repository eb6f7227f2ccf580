package variables

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/runlog"
)

// Definition is one value that a variable was given.
type Definition struct {
	Value string // as it was set, with any references in it
	From  Origin
	Scope string // the name of the scope that holds it
}

// Description is a variable as -listvars shows it, with secrets masked.
type Description struct {
	Name string
	Definition
	Resolved string       // Value after Expand
	Err      error        // why Value cannot be resolved
	Hides    []Definition // the values in the scopes above, nearest first
}

// String returns the description as one line.
func (d Description) String() string {
	var line strings.Builder
	switch {
	case d.Err != nil:
		fmt.Fprintf(&line, "%s=%s (%s; %v", d.Name, d.Value, d.From, d.Err)
	case d.Resolved != d.Value:
		fmt.Fprintf(&line, "%s=%s (%s, written %s", d.Name, d.Resolved, d.From, d.Value)
	default:
		fmt.Fprintf(&line, "%s=%s (%s", d.Name, d.Value, d.From)
	}
	for _, hidden := range d.Hides {
		fmt.Fprintf(&line, "; hides %q from %s", hidden.Value, hidden.From)
	}
	return strings.NewReplacer("\n", `\n`, "\r", `\r`).Replace(line.String()) + ")"
}

// All yields each variable's name and its value as it was set, sorted by name.
func (s *Scope) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		definitions := s.definitions()
		for _, name := range slices.Sorted(maps.Keys(definitions)) {
			if !yield(name, definitions[name][0].Value) {
				return
			}
		}
	}
}

// Describe returns every variable, sorted by name. Secrets are masked, also inside other variables' values.
func (s *Scope) Describe() []Description {
	definitions := s.definitions()
	var secrets runlog.Secrets
	watch := secretWatch{report: secrets.Add}
	for name, all := range definitions {
		if IsSecret(name) {
			for _, d := range all {
				resolved, _ := s.ExpandNames(d.Value)
				watch.tell(resolved)
			}
		}
	}
	descriptions := make([]Description, 0, len(definitions))
	for _, name := range slices.Sorted(maps.Keys(definitions)) {
		mask := func(value string) string { return secrets.Mask(Shown(name, value)) }
		all := definitions[name]
		resolved, err := s.Expand(all[0].Value)
		for i := range all {
			all[i].Value = mask(all[i].Value)
		}
		descriptions = append(descriptions,
			Description{Name: name, Definition: all[0], Resolved: mask(resolved), Err: err, Hides: all[1:]})
	}
	return descriptions
}

// definitions returns the values of each variable that is set, the one in force first.
func (s *Scope) definitions() map[string][]Definition {
	all := map[string][]Definition{}
	removed := map[string]bool{}
	for ; s != nil; s = s.parent {
		s.mu.RLock()
		for _, b := range s.bindings {
			if b.removed {
				removed[b.name] = true
			} else if !removed[b.name] {
				all[b.name] = append(all[b.name], Definition{b.value, b.from, s.name})
			}
		}
		s.mu.RUnlock()
	}
	return all
}
