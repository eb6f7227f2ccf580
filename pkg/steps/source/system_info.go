package source

import (
	"sync"
	"time"

	"github.com/gooseneck/gooseneck/internal/sysinfo"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// SystemInfo adds dates, arguments and facts about the run to each row. With no input, it makes one row.
type SystemInfo struct {
	Fields []systemField `kettle:"fields>field"`
}

type systemField struct {
	Name string `kettle:"name" inject:"FIELD_NAME"` // new field
	Type string `kettle:"type" inject:"FIELD_TYPE"` // what it holds, such as "today start" or "command line argument 1"
}

func init() { trans.Register[SystemInfo]("SystemInfo", "Get system info") }

// Plan implements [trans.Step].
func (s *SystemInfo) Plan(p *trans.Planner) (engine.Operator, error) {
	in := p.Input()
	fields := in.Fields()
	var values []func(now time.Time) row.Value
	for _, own := range s.Fields {
		item, err := sysinfo.Find(own.Type)
		p.Fail(err)
		f := p.Rules.NewField(own.Name, item.Type)
		if f.Type == row.Integer {
			f.Length, f.Precision = row.CountLength, 0
		}
		value := func(now time.Time) row.Value { return item.Value(p, now) }
		if !item.Varies {
			once := sync.OnceValue(func() row.Value { return item.Value(p, time.Now()) })
			value = func(time.Time) row.Value { return once() }
		}
		fields, values = fields.With(f), append(values, value)
	}
	p.Output(fields)
	p.KeepsOrder()
	extend := func(b row.Batch, _ *row.Faults) row.Batch {
		now, added := time.Now(), make([]*row.Vector, len(values))
		for n, value := range values {
			added[n] = row.Repeat(fields[len(b.Columns)+n].Type, value(now), b.Len)
		}
		return b.With(added...)
	}
	if p.HasInput() {
		return func(*engine.Task) error { return in.MapInOrder(extend) }, nil // so that time never runs backwards
	}
	return func(t *engine.Task) error {
		t.Counters.Read.Add(1)
		return t.Send(extend(row.Batch{Len: 1}, nil))
	}, nil
}
