package flow

import (
	"github.com/gooseneck/gooseneck/internal/javarand"
	"github.com/gooseneck/gooseneck/internal/sorter"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// ReservoirSampling keeps a random sample of a given size. A seed gives the same rows as in Kettle.
type ReservoirSampling struct {
	Size int64 `kettle:"reservoir_sampling>sample_size,vars" default:"100"` // rows to keep; 0 keeps all, and less none
	Seed int64 `kettle:"reservoir_sampling>seed,vars" default:"1"`          // seed of the random numbers
}

func init() { trans.Register[ReservoirSampling]("ReservoirSampling", "Reservoir sampling") }

// Plan implements [trans.Step].
func (s *ReservoirSampling) Plan(p *trans.Planner) (engine.Operator, error) {
	in := p.Input()
	switch {
	case s.Size == 0:
		return p.PassOn(), nil
	case s.Size < 0:
		return func(*engine.Task) error { return nil }, nil
	}
	// Every row that enters the reservoir is sorted by its slot, the latest first. That lets a sample of any size spill.
	slot, arrival := row.NewField("slot", row.Integer), row.NewField("arrival", row.Integer)
	arrival.Descending = true
	keys, width := p.Rules.Keys(row.Fields{slot, arrival}), len(in.Fields())
	return func(t *engine.Task) error {
		entrants := sorter.New(t, keys, []int{width, width + 1})
		defer entrants.Close()
		random := javarand.New(s.Seed)
		for range 100 {
			random.Float64() // Kettle throws these away
		}
		if err := in.Each(func(b row.Batch) error { return entrants.Add(s.entrants(b, random)) }); err != nil {
			return err
		}
		return sendFirstOfEachSlot(entrants, width)
	}, nil
}

// entrants gives the rows of b that enter the reservoir, each with its slot and its number in the stream.
func (s *ReservoirSampling) entrants(b row.Batch, random *javarand.Random) row.Batch {
	var rows []int32
	var slots, arrivals []int64
	for i := range b.Len {
		arrival := b.Start + int64(i)
		slot := arrival
		if arrival >= s.Size {
			if random.Float64() >= float64(s.Size)/float64(arrival) {
				continue
			}
			slot = int64(float64(s.Size) * random.Float64())
		}
		rows, slots, arrivals = append(rows, int32(i)), append(slots, slot), append(arrivals, arrival)
	}
	return b.Filter(rows).With(row.Ints(row.Integer, slots, nil), row.Ints(row.Integer, arrivals, nil))
}

func sendFirstOfEachSlot(entrants *sorter.Sorter, width int) error {
	var next int64
	return entrants.Each(func(b row.Batch, out *engine.Output) error {
		if err := out.Turn(); err != nil {
			return err
		}
		var rows []int32
		for i, slot := range b.Columns[width].Ints() {
			if slot == next {
				rows, next = append(rows, int32(i)), next+1
			}
		}
		b.Columns = b.Columns[:width]
		return out.Send(b.Filter(rows))
	})
}
