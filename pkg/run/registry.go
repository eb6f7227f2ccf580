package run

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/gooseneck/gooseneck/internal/suggest"
)

// Kind is a type of step or job entry.
type Kind struct {
	IDs      []string     // as the XML has it: today's first, then those of older files
	Title    string       // as Kettle's editor shows it
	Settings reflect.Type // the struct that declares its settings
}

// Registry holds kinds by their ids. The zero value is ready, and safe for concurrent use.
type Registry struct {
	mutex sync.RWMutex
	kinds []Kind
}

// Add registers a kind, in place of any that has one of its ids.
func (r *Registry) Add(kind Kind) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.kinds = append(r.kinds, kind)
}

// Find gives the kind that has an id, in any case, or an error that matches errors.ErrUnsupported.
func (r *Registry) Find(id string) (Kind, error) {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	for _, kind := range slices.Backward(r.kinds) {
		if slices.ContainsFunc(kind.IDs, func(known string) bool { return strings.EqualFold(known, id) }) {
			return kind, nil
		}
	}
	var ids []string
	for _, kind := range r.kinds {
		ids = append(ids, kind.IDs[0])
	}
	return Kind{}, Unsupportedf("the type %s is not supported%s", cmp.Or(id, "(none)"), suggest.Hint(id, ids))
}

// All lists the kinds by id.
func (r *Registry) All() []Kind {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	return slices.SortedFunc(slices.Values(r.kinds), func(a, b Kind) int {
		return cmp.Compare(strings.ToLower(a.IDs[0]), strings.ToLower(b.IDs[0]))
	})
}
