// Package variables holds Kettle's variables: a chain of scopes in which each value knows where it came from,
// and the replacement of ${X}, %%X%% and $[hex] in text.
package variables

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// Origin says where a value came from, in the words that -listvars prints.
type Origin string

// The origins of values. A caller may also use words of its own.
const (
	BuiltIn          Origin = "built-in"
	KettleProperties Origin = "kettle.properties"
	Environment      Origin = "environment"
	JavaOption       Origin = "-D option"
	Default          Origin = "default"
	Param            Origin = "-param"
	PassedDown       Origin = "passed down"
	SetVariables     Origin = "Set variables"
	Script           Origin = "script"
)

// A scope of up to this many variables is searched in order, which costs less than making a map.
const smallScope = 24

// Scope is a set of variables that hides those of its parent. It is safe for concurrent use.
type Scope struct {
	name   string
	parent *Scope
	run    *run

	mu       sync.RWMutex
	bindings []binding
	index    map[string]int // into bindings; nil while the scope is small
	frozen   *Scope         // a snapshot that shares bindings and index, until the next write
}

type binding struct {
	name, value string
	from        Origin
	removed     bool
}

// run is what all scopes under one root share.
type run struct {
	top     *Scope
	secrets secretWatch
}

// New returns an empty scope with no parent.
func New() *Scope {
	s := &Scope{run: &run{}}
	s.run.top = s
	return s
}

// Child returns a scope that sees the values of s as they change, and keeps its own writes to itself.
func (s *Scope) Child(name string) *Scope { return &Scope{name: name, parent: s, run: s.run} }

// Copy returns a scope that starts with the values that s has now, and sees no later change to them.
// Nothing is copied until s or a scope above it is written to.
func (s *Scope) Copy(name string) *Scope { return s.snapshot().Child(name) }

func (s *Scope) snapshot() *Scope {
	if s == nil {
		return nil
	}
	parent := s.parent.snapshot()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.frozen == nil || s.frozen.parent != parent {
		s.frozen = &Scope{name: s.name, parent: parent, run: s.run, bindings: s.bindings, index: s.index}
		s.frozen.frozen = s.frozen
	}
	return s.frozen
}

// Name returns the name that Child or Copy gave to the scope.
func (s *Scope) Name() string { return s.name }

// Top returns the scope that Root or New made. It holds what Kettle calls the JVM's variables.
func (s *Scope) Top() *Scope { return s.run.top }

// Get returns a variable's value as it was set, with any references in it.
func (s *Scope) Get(name string) (string, bool) {
	for ; s != nil; s = s.parent {
		s.mu.RLock()
		if i := s.find(name); i >= 0 {
			b := s.bindings[i]
			s.mu.RUnlock()
			return b.value, !b.removed
		}
		s.mu.RUnlock()
	}
	return "", false
}

// Set gives a variable a value in this scope.
func (s *Scope) Set(name, value string, from Origin) {
	s.bind(binding{name: name, value: value, from: from})
	if from != BuiltIn {
		s.noticeSecrets(name, value)
	}
}

// Unset makes a variable unknown in this scope, even if a scope above has it.
func (s *Scope) Unset(name string) { s.bind(binding{name: name, removed: true}) }

// Enabled reports whether a switch such as KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL is Y, yes, true or 1.
func (s *Scope) Enabled(name string) bool {
	value, _ := s.Get(name)
	value, _ = s.Expand(value) // a value that cannot be resolved is not a yes
	value = strings.TrimSpace(value)
	return value == "1" || strings.EqualFold(value, "y") || strings.EqualFold(value, "yes") ||
		strings.EqualFold(value, "true")
}

func (s *Scope) find(name string) int {
	if s.index != nil {
		if i, found := s.index[name]; found {
			return i
		}
		return -1
	}
	for i := range s.bindings {
		if s.bindings[i].name == name {
			return i
		}
	}
	return -1
}

func (s *Scope) bind(b binding) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.frozen != nil {
		s.bindings, s.index, s.frozen = slices.Clone(s.bindings), maps.Clone(s.index), nil
	}
	if i := s.find(b.name); i >= 0 {
		s.bindings[i] = b
		return
	}
	if s.bindings == nil {
		s.bindings = make([]binding, 0, 8)
	}
	s.bindings = append(s.bindings, b)
	switch {
	case s.index != nil:
		s.index[b.name] = len(s.bindings) - 1
	case len(s.bindings) > smallScope:
		s.index = make(map[string]int, 2*smallScope)
		for i, b := range s.bindings {
			s.index[b.name] = i
		}
	}
}
