package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/charset"
	"github.com/gooseneck/gooseneck/internal/xmldoc"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// AddXML adds a field that holds some values of the row as an XML element.
type AddXML struct {
	Field      string        `kettle:"valueName" inject:"VALUE_NAME"`                 // the new field
	Root       string        `kettle:"xml_repeat_element" inject:"ROOT_NODE"`         // name of the element
	Encoding   string        `kettle:"encoding" inject:"ENCODING"`                    // the declared character set; what it lacks becomes a reference
	OmitHeader bool          `kettle:"file>omitXMLheader" inject:"OMIT_XML_HEADER"`   // write no XML declaration
	OmitNulls  bool          `kettle:"file>omitNullValues" inject:"OMIT_NULL_VALUES"` // write nothing for a null
	Fields     []addXMLField `kettle:"fields>field"`
}

type addXMLField struct {
	Name      string `kettle:"name" inject:"OUTPUT_FIELD_NAME"`                           // field to write
	Element   string `kettle:"element" inject:"OUTPUT_ELEMENT_NAME"`                      // its name in the XML; the root's name makes it the root's text
	Attribute bool   `kettle:"attribute" inject:"OUTPUT_ATTRIBUTE"`                       // write it as an attribute
	Parent    string `kettle:"attributeParentName" inject:"OUTPUT_ATTRIBUTE_PARENT_NAME"` // an earlier element that gets the attribute, in place of the root
	Null      string `kettle:"nullif" inject:"OUTPUT_NULL_STRING"`                        // text for a null
	Mask      string `kettle:"format" inject:"OUTPUT_FORMAT"`                             // number or date mask
	Currency  string `kettle:"currency" inject:"OUTPUT_CURRENCY_SYMBOL"`                  // currency symbol
	Decimal   string `kettle:"decimal" inject:"OUTPUT_DECIMAL_SYMBOL"`                    // decimal symbol
	Grouping  string `kettle:"group" inject:"OUTPUT_GROUPING_SYMBOL"`                     // grouping symbol
	_         string `kettle:"type,inert" inject:"OUTPUT_TYPE"`                           // the field's own type counts, as in Kettle
	_         string `kettle:"length,inert" inject:"OUTPUT_LENGTH"`                       // only the mask counts, as in Kettle
	_         string `kettle:"precision,inert" inject:"OUTPUT_PRECISION"`                 // likewise
}

func init() { trans.Register[AddXML]("AddXML", "Add XML") }

type elementMaker struct {
	*AddXML
	rules      *row.Rules
	charset    charset.Charset
	header     string
	values     []xmlValue
	attributes []int   // the fields that are attributes, in the order of their names
	parents    [][]int // for each field, the earlier elements that have the name of its parent
	isParent   []bool
}

// Plan implements [trans.Step].
func (s *AddXML) Plan(p *trans.Planner) (engine.Operator, error) {
	set, err := charset.Lookup(s.Encoding)
	p.Fail(trans.StartError(err))
	checkXMLName(p, s.Root, set)
	m := &elementMaker{
		AddXML: s, rules: p.Rules, charset: set, header: xmlDeclaration(s.Encoding, s.OmitHeader),
		parents: make([][]int, len(s.Fields)), isParent: make([]bool, len(s.Fields)),
	}
	e := p.Edit()
	for n, f := range s.Fields {
		c := e.Column(f.Name)
		m.values = append(m.values, newXMLValue(p, c, f.formatOf(c.Field), f.Element, set))
		p.Fail(xmldoc.CheckText(f.Null))
		if !f.Attribute {
			continue
		}
		m.attributes = append(m.attributes, n)
		for earlier, v := range m.values[:n] {
			if v.name == f.Parent && v.name != s.Root && !s.Fields[earlier].Attribute {
				m.parents[n], m.isParent[earlier] = append(m.parents[n], earlier), true
			}
		}
	}
	slices.SortStableFunc(m.attributes, func(a, b int) int { return xmldoc.CompareAttributes(m.values[a].name, m.values[b].name) })
	e.Add(row.NewField(s.Field, row.String), m.elements)
	return e.Operator(), nil
}

func (f *addXMLField) formatOf(field row.Field) row.Field {
	if field.Type.IsNumeric() {
		field = row.NewField(field.Name, field.Type)
		field.Mask = cmp.Or(f.Mask, "0."+strings.Repeat("#", 30))
		field.Decimal, field.Grouping, field.Currency = f.Decimal, f.Grouping, f.Currency
	} else if field.Type.IsTime() && f.Mask != "" {
		field.Mask = f.Mask
	}
	return field
}

func (m *elementMaker) elements(b row.Batch, bad *row.Faults) *row.Vector {
	texts, size := xmlTexts(m.values, b, bad)
	out := row.NewBuilder(row.String, b.Len)
	out.GrowText(size + b.Len*(len(m.header)+2*len(m.Root)+len("<></>")))
	for i := range b.Len {
		dst := out.Buffer()
		start := len(dst)
		if dst = m.appendElement(append(dst, m.header...), texts, i); !m.charset.IsUTF8() {
			dst = append(dst[:start], xmldoc.TreeText.Within(m.charset, dst[start:])...)
		}
		out.EndText(dst)
	}
	return out.Vector()
}

const ofRoot = -1

func (m *elementMaker) appendElement(dst []byte, texts []*row.Vector, i int) []byte {
	dst = append(m.appendAttributes(appendStartTag(dst, m.Root), ofRoot, texts, i), '>')
	empty := true
	for n := range texts {
		text, written := m.text(n, texts, i)
		if !written || m.Fields[n].Attribute {
			continue
		}
		empty = false
		name := m.values[n].name
		if name == m.Root {
			dst = xmldoc.TreeText.Append(dst, text)
			continue
		}
		if dst = appendStartTag(dst, name); m.isParent[n] {
			dst = m.appendAttributes(dst, n, texts, i)
		}
		dst = appendEndTag(xmldoc.TreeText.Append(append(dst, '>'), text), name)
	}
	if empty {
		return append(dst[:len(dst)-1], "/>"...)
	}
	return appendEndTag(dst, m.Root)
}

// appendAttributes writes those of one element. Of two with one name, the later counts.
func (m *elementMaker) appendAttributes(dst []byte, element int, texts []*row.Vector, i int) []byte {
	lastName, lastStart := "", 0
	for _, n := range m.attributes {
		text, written := m.text(n, texts, i)
		if !written || m.owner(n, texts, i) != element {
			continue
		}
		if m.values[n].name == lastName {
			dst = dst[:lastStart]
		}
		lastName, lastStart = m.values[n].name, len(dst)
		dst = xmldoc.TreeAttribute.AppendAttribute(dst, lastName, text)
	}
	return dst
}

func (m *elementMaker) owner(attribute int, texts []*row.Vector, i int) int {
	for _, parent := range m.parents[attribute] {
		if _, written := m.text(parent, texts, i); written {
			return parent
		}
	}
	return ofRoot
}

func (m *elementMaker) text(n int, texts []*row.Vector, i int) (text string, written bool) {
	if m.rules.IsNull(texts[n], i) {
		return m.Fields[n].Null, !m.OmitNulls
	}
	return texts[n].Text(i), true
}
