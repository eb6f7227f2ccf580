// Package params handles a file's named parameters and a run's positional arguments.
package params

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/suggest"
	"github.com/gooseneck/gooseneck/pkg/runlog"
	"github.com/gooseneck/gooseneck/pkg/variables"
)

// Declared is a parameter as a job or transformation declares it.
type Declared struct {
	Name        string `kettle:"name"`
	Default     string `kettle:"default_value"`
	Description string `kettle:"description"`
}

// Given is a value for a parameter. An empty value stands for the default.
type Given struct {
	Name, Value string
	From        variables.Origin // variables.Param if empty
}

// Parse reads the NAME=value of a -param option. The name is trimmed, the value is not.
func Parse(text string) (Given, error) {
	name, value, found := strings.Cut(text, "=")
	if name = strings.TrimSpace(name); !found {
		return Given{}, fmt.Errorf("parameter %q has no value: write -param:NAME=value", name)
	}
	if name == "" {
		return Given{}, errors.New("a parameter has no name: write -param:NAME=value")
	}
	return Given{Name: name, Value: value, From: variables.Param}, nil
}

// Values are the values given to one run of a file. Of a name given twice, the first counts.
type Values []Given

// Get returns what was given for a name. Names are case-sensitive.
func (v Values) Get(name string) (Given, bool) {
	for _, given := range v {
		if given.Name == name {
			return given, true
		}
	}
	return Given{}, false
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

// List returns the lines that -listparam prints, with secrets masked.
func List(declared []Declared, values Values) []string {
	declared = slices.Clone(declared)
	slices.SortStableFunc(declared, func(a, b Declared) int { return strings.Compare(a.Name, b.Name) })
	lines := make([]string, len(declared))
	for i, d := range declared {
		given, _ := values.Get(d.Name)
		line := "Parameter: " + d.Name + "=" + masked(d.Name, given.Value)
		if d.Default != "" {
			line += ", default=" + masked(d.Name, d.Default)
		}
		lines[i] = line + " : " + d.Description
	}
	return lines
}

func masked(name, value string) string {
	return new(runlog.Secrets).Mask(variables.Shown(name, value))
}

// Undeclared returns a message for each given name that the file does not declare.
func Undeclared(declared []Declared, values Values) []string {
	names := make([]string, len(declared))
	for i, d := range declared {
		names[i] = d.Name
	}
	var messages []string
	for _, given := range values {
		if slices.Contains(names, given.Name) {
			continue
		}
		message := fmt.Sprintf("parameter %q is not declared in the file%s", given.Name, suggest.Hint(given.Name, names))
		if !slices.Contains(messages, message) {
			messages = append(messages, message)
		}
	}
	return messages
}

// MaxArguments is the number of positional arguments that a file can read.
const MaxArguments = 10

// Arguments are the positional arguments of a run.
type Arguments []string

// At returns argument n, counting from 1 as Kettle does, and whether it was given.
func (a Arguments) At(n int) (string, bool) {
	if n < 1 || n > len(a) {
		return "", false
	}
	return a[n-1], true
}
