package field

import (
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// StringCut keeps a part of each string.
type StringCut struct {
	Fields []cut `kettle:"fields>field"`
}

type cut struct {
	In   string `kettle:"in_stream_name" inject:"FIELD_IN_STREAM"`        // field to cut
	Out  string `kettle:"out_stream_name,vars" inject:"FIELD_OUT_STREAM"` // new field; empty cuts in place
	From int    `kettle:"cut_from,vars" inject:"CUT_FROM"`                // first character, from 0; negative counts from the end
	To   int    `kettle:"cut_to,vars" inject:"CUT_TO"`                    // the character after the last
}

func init() { trans.Register[StringCut]("StringCut", "Strings cut") }

// Plan implements [trans.Step].
func (s *StringCut) Plan(p *trans.Planner) (engine.Operator, error) {
	e := p.Edit()
	for _, c := range s.Fields {
		in := p.Input().Column(c.In)
		text := stringOf(p, in)
		kernel := func(b row.Batch, bad *row.Faults) *row.Vector { return row.CutText(text(b, bad), c.bounds) }
		if c.Out == "" {
			e.Replace(in, in.Field, kernel)
			continue
		}
		out := row.NewTextField(c.Out, 100)
		e.Add(out, kernel)
	}
	return e.Operator(), nil
}

// bounds gives the part to keep, or -1 for a null. A pair that Kettle has no meaning for keeps everything.
func (c cut) bounds(s string) (start, end int) {
	forwards, backwards := c.From >= 0 && c.To >= 0, c.From <= 0 && c.To < 0
	counted := s
	if forwards { // what lies past the start cannot matter
		counted = s[:row.Offset(s, c.From)]
	}
	switch length := row.Length(counted); {
	case s == "":
		return 0, 0
	case forwards && c.From > min(length, c.To), backwards && c.From < max(-length, c.To):
		return -1, -1
	case forwards && c.To > 0:
		return row.Offset(s, c.From), row.Offset(s, c.To)
	case backwards:
		return row.Offset(s, length+c.To), row.Offset(s, length+c.From)
	default:
		return 0, len(s)
	}
}
