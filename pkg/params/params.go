// Package params gives a file's named parameters their values.
package params

import (
	"cmp"
	"fmt"

	"github.com/gooseneck/gooseneck/internal/suggest"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// Declared is a parameter as a job or transformation declares it.
type Declared struct {
	Name        string `kettle:"name"`
	Default     string `kettle:"default_value"`
	Description string `kettle:"description"`
}

// Values are the values given to one run of a file. Of a name given twice, the first counts. An empty value stands
// for the default, and an empty origin for [variables.Param].
type Values []variables.Given

// Get returns what was given for a name. Names are case-sensitive.
func (v Values) Get(name string) (variables.Given, bool) {
	for _, given := range v {
		if given.Name == name {
			return given, true
		}
	}
	return variables.Given{}, false
}

// Apply sets every declared parameter in scope: to its value, else its default, else the empty text.
// Values are stored unresolved, so they may refer to each other.
func Apply(scope *variables.Scope, declared []Declared, values Values) {
	for _, d := range declared {
		if given, _ := values.Get(d.Name); given.Value != "" {
			scope.Set(d.Name, given.Value, cmp.Or(given.From, variables.Param))
		} else {
			scope.Set(d.Name, d.Default, variables.Default)
		}
	}
}

// Undeclared returns a message for each given name that the file does not declare.
func Undeclared(declared []Declared, values Values) []string {
	names, seen := make([]string, len(declared)), map[string]bool{}
	for i, d := range declared {
		names[i], seen[d.Name] = d.Name, true
	}
	var messages []string
	for _, given := range values {
		if !seen[given.Name] {
			seen[given.Name] = true
			messages = append(messages, fmt.Sprintf("parameter %q is not declared in the file%s", given.Name, suggest.Hint(given.Name, names)))
		}
	}
	return messages
}
