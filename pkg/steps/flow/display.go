package flow

import (
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// display writes rows for the log. It decodes just the lazy values that it shows, and never fails on one.
type display []displayed

type displayed struct {
	name   string
	format row.Formatter
	decode row.Converter
}

func newDisplay(p *trans.Planner, fields row.Fields) display {
	d := make(display, len(fields))
	for n, f := range fields {
		d[n] = displayed{name: f.Name, format: p.Formatter(f)}
		if f.Lazy {
			var err error
			d[n].decode, err = p.Rules.Decoder(f)
			p.Fail(err)
		}
	}
	return d
}

func (d displayed) appendValue(dst []byte, v *row.Vector, i int) []byte {
	if d.decode != nil {
		var bad row.Faults
		decoded := d.decode(v.Slice(i, i+1), &bad)
		if len(bad) > 0 {
			return append(dst, v.Text(i)...)
		}
		v, i = decoded, 0
	}
	if v.IsNull(i) {
		return append(dst, "null"...)
	}
	return d.format(dst, v, i)
}

// row gives row i as [a], [b].
func (d display) row(b row.Batch, i int) []byte {
	var text []byte
	for n, field := range d {
		if n > 0 {
			text = append(text, ", "...)
		}
		text = append(field.appendValue(append(text, '['), b.Columns[n], i), ']')
	}
	return text
}
