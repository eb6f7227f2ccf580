package aggregate

import (
	"errors"
	"io"

	"github.com/gooseneck/gooseneck/internal/sorter"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

// ordered collects values, on disk if need be, and gives them back group by group. Its batches are pairs: the group,
// then the value.
type ordered struct {
	*sorter.Sorter
	rest row.Batch // read from the sorter, and not yet visited
	used bool
}

// newOrdered keeps the values of a group in their order, or sorts them too when it is given their field.
func newOrdered(t *engine.Task, rules *row.Rules, by ...row.Field) *ordered {
	keys := append(row.Fields{row.NewField("", row.Integer)}, by...)
	return &ordered{Sorter: sorter.New(t, rules.Keys(keys), []int{0, 1}[:len(keys)])}
}

// pairs puts the values that are not null beside their groups.
func pairs(groups []int32, v *row.Vector, isNull func(*row.Vector, int) bool) row.Batch {
	rows, numbers := make([]int32, 0, len(groups)), make([]int64, 0, len(groups))
	for i, g := range groups {
		if !isNull(v, i) {
			rows, numbers = append(rows, int32(i)), append(numbers, int64(g))
		}
	}
	if len(rows) < len(groups) {
		v = v.Take(rows)
	}
	return row.Batch{Columns: []*row.Vector{row.Ints(row.Integer, numbers, nil), v}, Len: len(rows)}
}

func (o *ordered) add(pairs row.Batch) error {
	o.used = true
	return o.Add(pairs)
}

// visit calls use with each value of the groups before end that it has not visited yet.
func (o *ordered) visit(end int, use func(group int, v *row.Vector, i int)) error {
	for o.used {
		if o.rest.Len == 0 {
			var err error
			if o.rest, err = o.Next(); errors.Is(err, io.EOF) {
				o.reset()
				return nil
			} else if err != nil {
				return err
			}
		}
		for i, group := range o.rest.Columns[0].Ints() {
			if int(group) >= end {
				o.rest = o.rest.Slice(i, o.rest.Len)
				return nil
			}
			use(int(group), o.rest.Columns[1], i)
		}
		o.rest = row.Batch{}
	}
	return nil
}

func (o *ordered) reset() {
	o.Close()
	o.rest, o.used = row.Batch{}, false
}

// collection holds pairs as they came while they fit in memory, for its owner to arrange by group. After that it has
// them all sorted on disk.
type collection struct {
	held    []row.Batch
	account *spill.Account
	spilled *ordered
}

func newCollection(t *engine.Task, rules *row.Rules, by ...row.Field) collection {
	return collection{account: t.Memory().Account(), spilled: newOrdered(t, rules, by...)}
}

// add takes the bytes that arranging the pairs will need.
func (c *collection) add(pairs row.Batch, arranged int) error {
	c.held = append(c.held, pairs)
	if c.account.Add(pairs.Size() + arranged); !c.spilled.used && !c.account.Over() {
		return nil
	}
	held := c.held
	c.held = nil
	c.account.Release()
	for n, b := range held {
		held[n] = row.Batch{}
		if err := c.spilled.add(b); err != nil {
			return err
		}
	}
	return nil
}

func (c *collection) reset() {
	c.held = nil
	c.account.Release()
	c.spilled.reset()
}
