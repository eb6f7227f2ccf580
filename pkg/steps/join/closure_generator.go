package join

import (
	"fmt"

	"github.com/gooseneck/gooseneck/internal/aggregate"
	"github.com/gooseneck/gooseneck/internal/partition"
	"github.com/gooseneck/gooseneck/internal/sorter"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// ClosureGenerator turns rows of parent and child into a row for each child and each of its ancestors, itself included
// at distance 0. They leave in the order of child and distance. Of several parents of a child, the last counts.
type ClosureGenerator struct {
	Parent     string `kettle:"parent_id_field"` // field of the parent, which is null for a root
	Child      string `kettle:"child_id_field"`  // field of the child
	Distance   string `kettle:"distance_field"`  // new field for the number of levels between them
	RootIsZero bool   `kettle:"is_root_zero"`    // a parent of 0 also marks a root
}

func init() { trans.Register[ClosureGenerator]("ClosureGenerator", "Closure generator") }

// Plan implements [trans.Step].
func (s *ClosureGenerator) Plan(p *trans.Planner) (engine.Operator, error) {
	in := p.Input()
	parent, child := in.Column(s.Parent), in.Column(s.Child)
	if parent.Type != child.Type {
		p.Failf("the parent %q is of type %s and the child %q of type %s; they must be alike", s.Parent, parent.Type, s.Child, child.Type)
	}
	distance := p.Rules.NewField(s.Distance, row.Integer)
	distance.Length, parent.Lazy, child.Lazy = 10, false, false
	p.Output(row.Fields{}.With(parent.Field, child.Field, distance))

	c := &closure{rules: p.Rules, id: row.NewField(child.Name, child.Type)}
	c.compare = p.Rules.Comparer(c.id)
	if s.RootIsZero && parent.Type.IsNumeric() {
		c.root = row.Repeat(parent.Type, p.Constant(c.id, "0"), 1)
	}
	return func(t *engine.Task) error {
		edges := t.Memory().NewList()
		defer edges.Close()
		if err := c.readEdges(t, in.Input, trans.Columns{child, parent}, edges); err != nil {
			return err
		}
		return c.climb(t, edges)
	}, nil
}

// closure works on pairs of a child and an ancestor, in that order.
type closure struct {
	rules   *row.Rules
	id      row.Field
	compare row.Comparer
	root    *row.Vector // a parent that stands for none, or nil
}

// readEdges keeps the last pair of each child.
func (c *closure) readEdges(t *engine.Task, in *engine.Input, pair trans.Columns, edges *spill.List) error {
	byChild := sorter.New(t, c.rules.Keys(row.Fields{c.id}), []int{0})
	defer byChild.Close()
	if err := in.Parallel(func(b row.Batch, out *engine.Output) error { return byChild.AddInTurn(pair.In(b), out) }); err != nil {
		return err
	}
	runs := aggregate.NewRuns(c.rules, trans.Columns{{Field: c.id}})
	var open row.Batch
	err := byChild.Each(func(b row.Batch, out *engine.Output) error {
		_, ends := runs.Number(b)
		if err := out.Turn(); err != nil {
			return err
		}
		lasts := b.Filter(ends)
		if runs.Breaks(b) {
			lasts = row.Concat([]row.Batch{open, lasts})
		}
		if open = lasts.Slice(lasts.Len-1, lasts.Len); lasts.Len == 1 {
			return nil
		}
		return edges.Append(lasts.Slice(0, lasts.Len-1))
	})
	if err != nil || open.Len == 0 {
		return err
	}
	return edges.Append(open)
}

// climb moves all children up one level at a time, by looking up the parents of the ancestors found so far.
func (c *closure) climb(t *engine.Task, edges *spill.List) error {
	found := sorter.New(t, c.rules.Keys(row.Fields{c.id}), []int{1})
	defer found.Close()
	level, next := t.Memory().NewList(), t.Memory().NewList()
	defer level.Close()
	defer next.Close()
	var distance int64
	note := func(rows partition.Rows, out *engine.Output) error {
		pairs, err := c.withoutRoots(rows.Batch, distance)
		if err == nil {
			distances := row.Repeat(row.Integer, row.Int(distance), pairs.Len)
			err = found.AddInTurn(pairs.Pick([]int{1, 0}).With(distances), out)
		}
		if err != nil || pairs.Len == 0 {
			return err
		}
		return next.Append(pairs) // adding to the sorter has waited for the turn
	}

	all := partition.FromList(t, edges)
	parents := newLookup(c.rules, row.Fields{c.id}, row.NullRows(row.Fields{c.id}, 1))
	err := all.Map(func(b row.Batch, _ *row.Faults) row.Batch { return b.Pick([]int{0, 0}) })(note)
	for err == nil && next.Len() > 0 {
		level.Close()
		level, next, distance = next, level, distance+1
		err = parents.join(t, all, partition.FromList(t, level), note)
	}
	if err != nil {
		return err
	}
	return found.Each(func(b row.Batch, out *engine.Output) error { return out.Send(b) })
}

// withoutRoots drops the pairs that have climbed past their root.
func (c *closure) withoutRoots(pairs row.Batch, distance int64) (row.Batch, error) {
	if distance == 0 {
		return pairs, nil
	}
	children, ancestors := pairs.Columns[0], pairs.Columns[1]
	rows := make([]int32, 0, pairs.Len)
	for i := range pairs.Len {
		switch {
		case c.rules.IsNull(ancestors, i) || c.root != nil && c.compare(ancestors, i, c.root, 0) == 0:
		case c.compare(ancestors, i, children, i) == 0:
			return pairs, fmt.Errorf("the parents form a loop: %s %s is its own ancestor, at distance %d",
				c.id.Name, row.Quote(string(row.AppendPlain(nil, children, i))), distance)
		default:
			rows = append(rows, int32(i))
		}
	}
	return pairs.Filter(rows), nil
}
