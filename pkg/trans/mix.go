package trans

import (
	"slices"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// Mix gives the fields of a stream that holds the rows of all the inputs, and binds those that cannot stay lazy in it.
func (p *Planner) Mix(inputs []*Input) row.Fields {
	fields := slices.Clone(inputs[0].Fields())
	for _, in := range inputs[1:] {
		if err := SameLayout(fields, in.Fields()); err != nil {
			p.Failf("the rows of %q and %q come together, and %w", inputs[0].FirstStep(), in.FirstStep(), err)
			return fields
		}
		fields = Merged(fields, in.Fields())
	}
	for _, in := range inputs {
		for c, f := range in.Fields() {
			if !fields[c].Lazy {
				in.Bind(Column{Field: f, Index: c})
			}
		}
	}
	return fields
}

// FirstStep names the first of the steps that the rows come from, or is empty if there is none.
func (in *Input) FirstStep() string {
	if len(in.From) == 0 {
		return ""
	}
	return in.From[0]
}
