package field

import (
	"slices"

	"github.com/gooseneck/gooseneck/internal/textfn"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// StringOperations trims a string, changes its case, pads it, gives it initial capitals, escapes it, filters its
// digits and removes special characters from it, in that order. The choices may be spelt as Kettle's editor shows them.
type StringOperations struct {
	Fields []operations `kettle:"fields>field"`
}

type operations struct {
	In      string `kettle:"in_stream_name" inject:"FIELD_IN_STREAM"`        // field to change
	Out     string `kettle:"out_stream_name,vars" inject:"FIELD_OUT_STREAM"` // new field; empty changes it in place
	Trim    choice `kettle:"trim_type" inject:"TRIM_TYPE"`                   // none, left, right or both
	Case    choice `kettle:"lower_upper" inject:"LOWER_UPPER"`               // none, lower or upper
	Pad     choice `kettle:"padding_type" inject:"PADDING_TYPE"`             // none, left or right
	Filler  string `kettle:"pad_char,vars" inject:"PADDING_CHAR"`            // text to pad with
	Length  int    `kettle:"pad_len,vars" inject:"PADDING_LENGTH"`           // length to pad to
	InitCap choice `kettle:"init_cap" inject:"INIT_CAP"`                     // no or yes
	// none, escapexml, cdata, unescapexml, escapesql, escapehtml or unescapehtml
	Escape choice `kettle:"mask_xml" inject:"ESCAPE"`
	Digits choice `kettle:"digits" inject:"DIGITS"` // none, digits_only or remove_digits
	// none, cr, lf, crlf, tab or espace
	Remove choice `kettle:"remove_special_characters" inject:"REMOVE_SPECIAL_CHARACTERS"`
}

func init() { trans.Register[StringOperations]("StringOperations", "String operations") }

// Plan implements [trans.Step].
func (s *StringOperations) Plan(p *trans.Planner) (engine.Operator, error) {
	p.ErrorCode("StringOperations001")
	e := p.Edit()
	for n := range s.Fields {
		o := &s.Fields[n]
		in := p.Input().Column(o.In)
		kernel := o.kernel(p, stringOf(p, in))
		if o.Out != "" {
			out := row.NewTextField(o.Out, 100)
			e.Add(out, kernel)
			continue
		}
		out := e.Find(o.In).Field
		if o.Pad.code() != "none" && o.Length > out.Length {
			out.Length, out.Cuts = o.Length, false
		}
		e.Replace(in, out, kernel)
	}
	return e.Operator(), nil
}

// stringOf gives the kernel of the text of a column that has to be a String.
func stringOf(p *trans.Planner, c trans.Column) trans.Kernel {
	if c.Type != row.String {
		p.Failf("field %q is not a String", c.Name)
	}
	return p.As(c, row.String)
}

func (o *operations) kernel(p *trans.Planner, text trans.Kernel) trans.Kernel {
	trim := choose(p, "trim_type", o.Trim, map[string]row.Trim{"left": row.TrimLeft, "right": row.TrimRight, "both": row.TrimBoth})
	changes := o.changes(p)
	return func(b row.Batch, bad *row.Faults) *row.Vector {
		v := text(b, bad)
		if trim != row.TrimNone {
			v = row.CutText(v, trim.Bounds)
		}
		for _, change := range changes {
			v = row.MapText(v, change)
		}
		return v
	}
}

func (o *operations) changes(p *trans.Planner) []textfn.Func {
	if o.Pad.code() != "none" && o.Length > textfn.MaxPad {
		p.Failf("field %q: padding to %d characters is past the limit of %d", o.In, o.Length, textfn.MaxPad)
	}
	type named = map[string]textfn.Func
	all := []textfn.Func{
		choose(p, "lower_upper", o.Case, named{"lower": textfn.Lower, "upper": textfn.Upper}),
		unlessEmpty(choose(p, "padding_type", o.Pad, named{
			"left":  func(dst []byte, s string) []byte { return textfn.PadLeft(dst, s, o.Filler, o.Length) },
			"right": func(dst []byte, s string) []byte { return textfn.PadRight(dst, s, o.Filler, o.Length) },
		})),
		choose(p, "init_cap", o.InitCap, named{"yes": textfn.InitCap}),
		choose(p, "mask_xml", o.Escape, named{
			"escapexml": textfn.EscapeXML, "unescapexml": textfn.UnescapeXML, "cdata": unlessEmpty(textfn.CDATA),
			"escapehtml": textfn.EscapeHTML, "unescapehtml": textfn.UnescapeHTML, "escapesql": textfn.EscapeSQL,
		}),
		choose(p, "digits", o.Digits, named{"digits_only": textfn.DigitsOnly, "remove_digits": textfn.RemoveDigits}),
		choose(p, "remove_special_characters", o.Remove, named{
			"cr": textfn.RemoveCR, "lf": textfn.RemoveLF, "crlf": textfn.RemoveCRLF, "tab": textfn.RemoveTab,
			"espace": textfn.RemoveSpace,
		}),
	}
	return slices.DeleteFunc(all, func(f textfn.Func) bool { return f == nil })
}

func unlessEmpty(f textfn.Func) textfn.Func {
	if f == nil {
		return nil
	}
	return func(dst []byte, s string) []byte {
		if s == "" {
			return dst
		}
		return f(dst, s)
	}
}
