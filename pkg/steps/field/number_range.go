package field

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// NumberRange labels a number by the ranges that it lies in, with commas between the labels where they overlap.
type NumberRange struct {
	In       string        `kettle:"inputField"`    // field with the number
	Out      string        `kettle:"outputField"`   // new field for the label
	Fallback string        `kettle:"fallBackValue"` // label for null and for a number in no range
	Ranges   []numberRange `kettle:"rules>rule"`
}

type numberRange struct {
	Lower float64 `kettle:"lower_bound" default:"-Inf"` // lowest number in the range
	Upper float64 `kettle:"upper_bound" default:"Inf"`  // lowest number above the range
	Label string  `kettle:"value"`                      // its label
}

func init() { trans.Register[NumberRange]("NumberRange", "Number range") }

// Plan implements [trans.Step].
func (s *NumberRange) Plan(p *trans.Planner) (engine.Operator, error) {
	p.ErrorCode("NumberRange001")
	e := p.Edit()
	number := p.As(e.Column(s.In), row.Number)
	bounds, labels := s.stretches()
	out := row.NewTextField(s.Out, 255)
	e.Add(out, func(b row.Batch, bad *row.Faults) *row.Vector {
		v, picks := number(b, bad), make([]int32, b.Len)
		for i, x := range v.Floats() {
			if !v.IsNull(i) {
				picks[i] = boundsUpTo(bounds, x)
			}
		}
		return labels.Take(picks)
	})
	return e.Operator(), nil
}

// stretches gives all bounds in order. Label n is that of a number that has reached n of them.
func (s *NumberRange) stretches() (bounds []float64, labels *row.Vector) {
	for _, r := range s.Ranges {
		bounds = append(bounds, r.Lower, r.Upper)
	}
	slices.Sort(bounds)
	bounds = slices.Compact(bounds)
	within := make([][]string, len(bounds)+1)
	for _, r := range s.Ranges {
		for n := boundsUpTo(bounds, r.Lower); r.Label != "" && n < boundsUpTo(bounds, r.Upper); n++ {
			within[n] = append(within[n], r.Label)
		}
	}
	all := row.NewBuilder(row.String, len(within))
	for _, names := range within {
		label := cmp.Or(strings.Join(names, ","), s.Fallback)
		all.Append(row.TextOrNull(label))
	}
	return bounds, all.Vector()
}

// boundsUpTo counts the bounds that x has reached, which for NaN is none.
func boundsUpTo(bounds []float64, x float64) int32 {
	low, high := 0, len(bounds)
	for low < high {
		if middle := (low + high) / 2; bounds[middle] <= x {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return int32(low)
}
