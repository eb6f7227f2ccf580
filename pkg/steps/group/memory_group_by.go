package group

import (
	"github.com/gooseneck/gooseneck/internal/aggregate"
	"github.com/gooseneck/gooseneck/internal/hashtable"
	"github.com/gooseneck/gooseneck/internal/partition"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// MemoryGroupBy aggregates the rows that have equal keys, wherever they stand. The groups leave in the order of their
// first rows. Those that do not fit in memory are worked out on disk.
type MemoryGroupBy struct {
	Keys []struct {
		Name string `kettle:"name" inject:"GROUPFIELD"` // field to group by
	} `kettle:"group>field"`
	Fields       []aggregateField `kettle:"fields>field"`
	GivesBackRow string           `kettle:"give_back_row" inject:"ALWAYSGIVINGBACKONEROW"` // Y gives one row for no input; empty means Y if anything is counted
}

func init() { trans.Register[MemoryGroupBy]("MemoryGroupBy", "Memory group by") }

// Plan implements [trans.Step].
func (s *MemoryGroupBy) Plan(p *trans.Planner) (engine.Operator, error) {
	p.MakesRows()
	in := p.Input()
	g := &hashGrouping{}
	var fields row.Fields
	for _, key := range s.Keys {
		c := in.Column(key.Name)
		g.keys, fields = append(g.keys, c), fields.With(like(c.Field, c.Name))
	}
	asNumber := p.Vars.Enabled("KETTLE_COMPATIBILITY_MEMORY_GROUP_BY_SUM_AVERAGE_RETURN_NUMBER_TYPE")
	forNoRows := make([]row.Value, len(g.keys))
	for _, f := range s.Fields {
		if f.Kind.Cumulates() {
			p.Failf("field %q: only Group by has cumulative aggregates", f.Name)
		}
		a := g.plan(p, f, aggregate.Spec{AsNumber: asNumber, SkipsEmpty: true})
		field := resultField(p.Rules, f.Name, a)
		if f.Kind.Adds() && a.Subject.Type.IsNumeric() && !asNumber {
			field = like(a.Subject, f.Name)
			field.Cuts = false
		}
		fields, forNoRows = fields.With(field), append(forNoRows, row.Value{Valid: f.Kind.Counts()})
	}
	p.Output(fields)
	in.Consume()
	rows := g.narrow(in)
	hashed := g.hashed(p.Rules)

	return func(t *engine.Task) error {
		groups, err := hashed.Group(t, rows, partition.Send)
		if err != nil || groups > 0 || !givesBackRow(s.GivesBackRow, s.Fields) {
			return err
		}
		return t.NewRowWriter(fields).Write(forNoRows...)
	}, nil
}

type hashGrouping struct {
	aggregates
	keys trans.Columns
}

func (g *hashGrouping) hashed(rules *row.Rules) *aggregate.Hashed {
	return &aggregate.Hashed{Keys: g.keys, Hasher: hashtable.NewHasher(rules, g.keys.Fields()), Firsts: g.keys, List: g.list, Values: g.values}
}

// narrow gives the values of just the columns that are read, and makes the keys and subjects refer to those.
func (g *hashGrouping) narrow(in *trans.Input) partition.Source {
	var read []int
	places := map[int]int{-1: -1}
	place := func(column int) int {
		if _, ok := places[column]; !ok {
			places[column], read = len(read), append(read, column)
		}
		return places[column]
	}
	for n := range g.keys {
		g.keys[n].Index = place(g.keys[n].Index)
	}
	for n, column := range g.subjects {
		g.subjects[n] = place(column)
	}
	return partition.From(in.Input).Map(func(b row.Batch, _ *row.Faults) row.Batch {
		b = b.Pick(read)
		for c, v := range b.Columns {
			b.Columns[c] = v.ValuesOnly()
		}
		return b
	})
}
