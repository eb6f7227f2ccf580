package field

import (
	"fmt"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// valueSet is the allowed values of one validation. Once it is filled, it is safe for concurrent use.
type valueSet struct {
	keys    *row.Keys
	members map[string]struct{}
}

func newValueSet(rules *row.Rules, f row.Field) *valueSet {
	return &valueSet{keys: rules.Keys(row.Fields{f}), members: map[string]struct{}{}}
}

func (s *valueSet) encode(v *row.Vector) *row.Vector {
	return s.keys.Encode(row.Batch{Columns: []*row.Vector{v}, Len: v.Len()})
}

// add gives about how many bytes the set grew by.
func (s *valueSet) add(v *row.Vector) (size int) {
	const entrySize = 48
	keys := s.encode(v)
	for i := range keys.Len() {
		if _, known := s.members[keys.Text(i)]; !known {
			s.members[strings.Clone(keys.Text(i))] = struct{}{}
			size += entrySize + len(keys.Text(i))
		}
	}
	return size
}

func (s *valueSet) has(of *subject, i int) bool {
	if of.keys == nil {
		of.keys = s.encode(of.compared)
	}
	_, ok := s.members[of.keys.Text(i)]
	return ok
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
