package document

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// TreeField is the settings of a field whose value is picked from a document.
type TreeField struct {
	Name string `kettle:"name,vars" inject:"FIELD_NAME"` // name of the field
	trans.ReadSpec
}

// typedTimeMask is the form in which a format hands over a value that it knows to be a time.
const typedTimeMask = "yyyy-MM-dd HH:mm:ss.SSS Z"

// treeColumn is the way from picked texts to the values of one field.
type treeColumn struct {
	field row.Field
	// parseTyped reads the values to which the document itself gives a type, and so a spelling that no mask changes.
	parse, parseTyped row.Converter
	repeater          row.Repeater
}

func (s *TreeField) column(p *trans.Planner) treeColumn {
	f := s.Field(s.Name)
	trimmed, typed := f, row.NewField(f.Name, f.Type)
	trimmed.Trim = s.Trim
	if f.Type.IsTime() {
		typed.Mask = typedTimeMask
	}
	return treeColumn{field: f, parse: p.Parser(trimmed), parseTyped: p.Parser(typed)}
}

func (s *TreeField) fault(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("field %q: %w", s.Name, err)
}

type cellKind uint8

const (
	nullCell cellKind = iota
	textCell
	typedCell
)

// treeCells is the texts of one column that wait to be converted.
type treeCells struct {
	// borrowed is the text of the documents for as long as every value has been a part of it, and so needs no copy.
	borrowed string
	text     []byte // the values otherwise
	spans    []row.Span
	kinds    []cellKind
	marks    []uint32 // where each value was read: see treeRows.place
	count    [3]int   // by kind
}

// buffer gives the text so far. Append one value to it, and pass the result to end.
func (c *treeCells) buffer() []byte {
	if c.borrowed != "" {
		c.text = slices.Grow(c.text, 32*cap(c.spans))
		for i, span := range c.spans {
			start := len(c.text)
			c.text = append(c.text, c.borrowed[span.Start:span.End]...)
			c.spans[i] = row.Span{Start: uint32(start), End: uint32(len(c.text))}
		}
		c.borrowed = ""
	}
	return c.text
}

func (c *treeCells) end(buffer []byte, kind cellKind, mark int) {
	span := row.Span{Start: uint32(len(c.text)), End: uint32(len(buffer))}
	c.text = buffer
	c.add(span, kind, mark)
}

// add adds a part of the borrowed text or, with no span, a null.
func (c *treeCells) add(span row.Span, kind cellKind, mark int) {
	c.spans = append(c.spans, span)
	c.kinds = append(c.kinds, kind)
	c.marks = append(c.marks, uint32(mark))
	c.count[kind]++
}

func (c *treeCells) all() string { return cmp.Or(c.borrowed, row.Freeze(c.text)) }

// only gives the texts of one kind, with nulls for the rest.
func (c *treeCells) only(kind cellKind) *row.Vector {
	if c.count[kind] == len(c.kinds) {
		return row.Texts(row.String, c.all(), c.spans, nil)
	}
	spans, nulls := make([]row.Span, len(c.kinds)), make([]bool, len(c.kinds))
	for i, k := range c.kinds {
		if nulls[i] = k != kind; !nulls[i] {
			spans[i] = c.spans[i]
		}
	}
	return row.Texts(row.String, c.all(), spans, nulls)
}

func (c *treeColumn) convert(cells *treeCells, bad *row.Faults) *row.Vector {
	if cells.count[typedCell] == 0 {
		return c.parse(cells.only(textCell), bad)
	}
	typed := c.parseTyped(cells.only(typedCell), bad)
	if cells.count[textCell] == 0 {
		return typed
	}
	picks := make([]int32, len(cells.kinds))
	for i, kind := range cells.kinds {
		if picks[i] = int32(i); kind != textCell {
			picks[i] = -1
		}
	}
	return typed.Overlay(c.parse(cells.only(textCell), bad), picks)
}
