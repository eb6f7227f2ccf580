package group

import (
	"cmp"
	"strings"

	"github.com/gooseneck/gooseneck/internal/aggregate"
	"github.com/gooseneck/gooseneck/internal/partition"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// AggregateRows makes one row of all rows. Its sums, averages and counts are Numbers.
type AggregateRows struct {
	Fields []struct {
		Subject string `kettle:"name"`   // field to aggregate
		Name    string `kettle:"rename"` // new field; empty keeps the name
		Kind    string `kettle:"type"`   // SUM, AVERAGE, COUNT, MIN, MAX, FIRST, LAST, FIRST INCLUDING NULL or LAST INCLUDING NULL
	} `kettle:"fields>field"`
}

func init() { trans.Register[AggregateRows]("AggregateRows", "Aggregate rows") }

// Plan implements [trans.Step].
func (s *AggregateRows) Plan(p *trans.Planner) (engine.Operator, error) {
	p.MakesRows()
	kinds := map[string]aggregate.Kind{
		"SUM": aggregate.Sum, "AVERAGE": aggregate.Average, "COUNT": aggregate.CountValues, "MIN": aggregate.Min, "MAX": aggregate.Max,
		"FIRST": aggregate.First, "LAST": aggregate.Last, "FIRST INCLUDING NULL": aggregate.FirstOrNull,
		"LAST INCLUDING NULL": aggregate.LastOrNull, "NONE(=FIRST VALUE)": aggregate.First, "": aggregate.First,
	}
	g := &hashGrouping{}
	var fields row.Fields
	var forNoRows []row.Value
	for _, f := range s.Fields {
		kind, known := kinds[strings.ToUpper(f.Kind)]
		if !known {
			p.Failf("field %q: there is no aggregate %q", f.Subject, f.Kind)
			continue
		}
		a := g.add(p, p.Input().Column(f.Subject), aggregate.Spec{Kind: kind, AsNumber: true, SkipsEmpty: true})
		field := like(a.Subject, cmp.Or(f.Name, f.Subject))
		if !kind.Picks() {
			field = p.Rules.NewField(field.Name, row.Number)
		}
		fields, forNoRows = fields.With(field), append(forNoRows, row.Value{Valid: kind.Counts()})
	}
	p.Output(fields)
	p.Input().Consume()
	rows := g.narrow(p.Input())
	return func(t *engine.Task) error {
		result := forNoRows
		_, err := g.hashed(p.Rules).Group(t, rows, func(all partition.Rows, _ *engine.Output) error {
			result = all.AppendRow(nil, 0)
			for n, a := range g.list {
				if a.Kind.Counts() {
					result[n] = row.Float(float64(result[n].Int))
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		return t.NewRowWriter(fields).Write(result...)
	}, nil
}
