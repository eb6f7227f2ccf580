package flow

import (
	"math"
	"time"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Delay waits before it passes on each row.
type Delay struct {
	Time int64  `kettle:"timeout,vars"`                                                           // how long
	Unit string `kettle:"scaletime" oneof:"milliseconds,seconds,minutes,hours" default:"seconds"` // in what
}

func init() { trans.Register[Delay]("Delay", "Delay row") }

// Plan implements [trans.Step].
func (s *Delay) Plan(p *trans.Planner) (engine.Operator, error) {
	in := p.Input()
	p.KeepsOrder()
	unit := map[string]time.Duration{
		"milliseconds": time.Millisecond, "seconds": time.Second, "minutes": time.Minute, "hours": time.Hour,
	}[s.Unit]
	pause := min(time.Duration(s.Time), math.MaxInt64/unit) * unit
	return func(t *engine.Task) error {
		if s.Time <= 0 {
			return in.Each(t.Send)
		}
		return in.Each(func(b row.Batch) error {
			for i := range b.Len {
				if err := t.Sleep(pause); err != nil {
					return err
				}
				if err := t.Send(b.Slice(i, i+1)); err != nil {
					return err
				}
			}
			return nil
		})
	}, nil
}
