package field

import (
	"fmt"

	"github.com/gooseneck/gooseneck/internal/hashtable"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// valueSet is the allowed values of one validation. Once it is filled, it is safe for concurrent use.
type valueSet struct {
	hasher  *hashtable.Hasher
	members hashtable.Table
}

func newValueSet(rules *row.Rules, f row.Field) *valueSet {
	return &valueSet{hasher: hashtable.NewOrderedHasher(rules, row.Fields{f})}
}

func (s *valueSet) hash(v *row.Vector) hashtable.Keys {
	return s.hasher.Hash(row.Batch{Len: v.Len()}.With(v))
}

// add gives about how many bytes the set grew by.
func (s *valueSet) add(v *row.Vector) int {
	before := s.members.Size()
	s.members.Insert(s.hash(v))
	return s.members.Size() - before
}

func (s *valueSet) has(of *subject, i int) bool {
	if of.members == nil {
		of.members = s.members.Find(s.hash(of.compared))
	}
	return of.members[i] != hashtable.Missing
}

// valueSource is a step that gives allowed values, to one validation or to several.
type valueSource struct {
	input *trans.Input
	fills []fill
}

type fill struct {
	set    *valueSet
	values trans.Kernel
}

func (s *valueSource) read(memory *spill.Account) error {
	return s.input.Each(func(b row.Batch) error {
		var bad row.Faults
		for _, f := range s.fills {
			memory.Add(f.set.add(f.values(b, &bad)))
		}
		if len(bad) > 0 {
			return fmt.Errorf("the allowed values from %q: %w", s.input.From[0], engine.RowError(b, bad[0]))
		}
		return nil
	})
}
