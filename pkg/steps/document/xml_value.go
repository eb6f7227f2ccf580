package document

import (
	"cmp"
	"fmt"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/internal/xmldoc"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// xmlValue is a field that is written as an element or an attribute.
type xmlValue struct {
	name   string
	column trans.Column
	format row.Formatter
}

// newXMLValue writes a bound column in the format of as, under a name or else its own.
func newXMLValue(p *trans.Planner, c trans.Column, as row.Field, name string, set charset.Charset) xmlValue {
	v := xmlValue{name: cmp.Or(name, c.Name), column: c, format: p.Formatter(as)}
	checkXMLName(p, v.name, set)
	return v
}

func checkXMLName(p *trans.Planner, name string, set charset.Charset) {
	if !xmldoc.IsName(name) {
		p.Failf("%q cannot name an XML element or attribute: a name starts with a letter or _, "+
			"and goes on with letters, digits, -, _ and dots", name)
	} else if _, err := set.Encode(name); err != nil {
		p.Fail(fmt.Errorf("the name %q: %w", name, err))
	}
}

// texts gives the text of each value. One that XML cannot hold is a fault.
func (v *xmlValue) texts(b row.Batch, bad *row.Faults) *row.Vector {
	texts := v.format.Format(v.column.In(b))
	for i := range texts.Len() {
		if err := xmldoc.CheckText(texts.Text(i)); err != nil {
			bad.Add(i, v.column.Name, fmt.Errorf("%s: %w", row.Quote(texts.Text(i)), err))
		}
	}
	return texts
}

func xmlTexts(values []xmlValue, b row.Batch, bad *row.Faults) (texts []*row.Vector, size int) {
	texts = make([]*row.Vector, len(values))
	for n := range values {
		texts[n] = values[n].texts(b, bad)
		text, _ := texts[n].Spans()
		size += len(text) + b.Len*(2*len(values[n].name)+len(" <></>"))
	}
	return texts, size
}

func appendStartTag(dst []byte, name string) []byte { return append(append(dst, '<'), name...) }

func appendEndTag(dst []byte, name string) []byte {
	return append(append(append(dst, '<', '/'), name...), '>')
}

// xmlDeclaration gives the declaration that Add XML and XML join write.
func xmlDeclaration(encoding string, omit bool) string {
	if omit {
		return ""
	}
	return `<?xml version="1.0" encoding="` + cmp.Or(encoding, "UTF-8") + `"?>`
}
