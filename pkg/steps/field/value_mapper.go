package field

import (
	"slices"

	"github.com/gooseneck/gooseneck/internal/hashtable"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// ValueMapper replaces values by a list of pairs. A number is matched in Java's plain spelling, and a date as
// yyyy/MM/dd HH:mm:ss.SSS.
type ValueMapper struct {
	In      string    `kettle:"field_to_use" inject:"FIELDNAME"`              // field to map
	Out     string    `kettle:"target_field" inject:"TARGET_FIELDNAME"`       // new field; empty maps in place
	Default string    `kettle:"non_match_default" inject:"NON_MATCH_DEFAULT"` // for a value that is not listed
	Pairs   []mapping `kettle:"fields>field"`
}

type mapping struct {
	From string `kettle:"source_value" inject:"SOURCE"` // the value; empty for null
	To   string `kettle:"target_value" inject:"TARGET"` // what it becomes; empty for null
}

func init() { trans.Register[ValueMapper]("ValueMapper", "Value mapper") }

// Plan implements [trans.Step].
func (s *ValueMapper) Plan(p *trans.Planner) (engine.Operator, error) {
	e := p.Edit()
	in := e.Column(s.In)
	pick := s.picker(p, in)
	targets, longest := s.targets()
	if s.Out != "" {
		out := row.NewTextField(s.Out, longest)
		e.Add(out, func(b row.Batch, bad *row.Faults) *row.Vector { return targets.Take(pick(b, bad)) })
		return e.Operator(), nil
	}
	// A target that does not suit the field's type is a fault only for a row that is mapped to it.
	var unfit row.Faults
	if convert := p.Converter(row.NewField(in.Name, row.String), in.Type); !p.Failed() {
		targets = convert(targets, &unfit)
	}
	e.Replace(in, in.Field, func(b row.Batch, bad *row.Faults) *row.Vector {
		picks := pick(b, bad)
		for _, fault := range unfit {
			for i, n := range picks {
				if int(n) == fault.Row {
					bad.Add(i, in.Name, fault.Err)
				}
			}
		}
		return in.In(b).Overlay(targets, picks)
	})
	return e.Operator(), nil
}

// targets gives the target of each pair and then the default, and the length of the longest or -1.
func (s *ValueMapper) targets() (_ *row.Vector, longest int) {
	targets := row.NewBuilder(row.String, len(s.Pairs)+1)
	longest = -1
	for _, m := range append(slices.Clip(s.Pairs), mapping{To: s.Default}) {
		if m.To == "" {
			targets.AppendNull()
			continue
		}
		targets.AppendText(m.To)
		longest = max(longest, row.Length(m.To))
	}
	return targets.Vector(), longest
}

// picker gives the function that finds each row's place among the targets, or -1.
func (s *ValueMapper) picker(p *trans.Planner, in trans.Column) func(row.Batch, *row.Faults) []int32 {
	var sources hashtable.Choices
	places := make([]int32, len(s.Pairs)) // of the last pair with each source
	forNull, forOthers := int32(-1), int32(-1)
	for n, m := range s.Pairs {
		switch {
		case m.From != "":
			places[sources.Add(m.From)] = int32(n)
		case forNull >= 0:
			p.Failf("more than one pair has an empty source value")
		default:
			forNull = int32(n)
		}
	}
	if s.Default != "" {
		forOthers = int32(len(s.Pairs))
	}
	text := p.MatchedText(in)
	return func(b row.Batch, bad *row.Faults) []int32 {
		v, picks := text(b, bad), make([]int32, b.Len)
		for i := range picks {
			if key := v.Text(i); key == "" {
				picks[i] = forNull
			} else if n := sources.Find(key); n != hashtable.Missing {
				picks[i] = places[n]
			} else {
				picks[i] = forOthers
			}
		}
		return picks
	}
}
