package aggregate

import (
	"fmt"
	"math"

	"github.com/gooseneck/gooseneck/internal/prefetch"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/spill"
)

// concatenation adds up the length of each group's text, so that it can then put every value straight in its place.
type concatenation struct {
	cells[joined]
	*Aggregate
	values collection
	// text has that of the held values, from the next group whose result is due.
	text []byte
}

type joined struct {
	size     int64
	hasValue bool
}

// longestConcatenations bounds the texts of the groups of one batch.
const longestConcatenations = math.MaxInt32

func (c *concatenation) add(groups []int32, v Values) error {
	c.fetch(groups)
	b, size := pairs(groups, v.vector, (*row.Vector).IsNull), 0
	for i, g := range b.Columns[0].Ints() {
		group := &c.of[g]
		more := len(c.separatorAfter(group.size)) + len(b.Columns[1].Text(i))
		group.size, group.hasValue, size = group.size+int64(more), true, size+more
	}
	return c.values.add(b.Compact(), size)
}

// separatorAfter gives none until there is some text, as in Kettle.
func (c *concatenation) separatorAfter(size int64) string {
	if size == 0 {
		return ""
	}
	return c.Separator
}

func (c *concatenation) results(start, end int) (*row.Vector, error) {
	var size int64
	spans, nulls := column(start, end, func(g int) (row.Span, bool) {
		size += c.of[g].size
		return row.Span{Start: uint32(size - c.of[g].size), End: uint32(size)}, c.of[g].hasValue || !c.NullForNone
	})
	if size > longestConcatenations {
		return nil, fmt.Errorf("the concatenations of field %q are longer than the limit of 2 GiB", c.Subject.Name)
	}
	if c.values.held != nil {
		c.arrange()
	}
	var text []byte
	var err error
	if c.text != nil {
		text, c.text = c.text[:size], c.text[size:]
	} else {
		text = make([]byte, 0, size)
		err = c.values.spilled.visit(end, func(group int, v *row.Vector, i int) {
			text = append(append(text, c.separatorAfter(int64(len(text))-int64(spans[group-start].Start))...), v.Text(i)...)
		})
	}
	return row.Texts(row.String, row.Freeze(text), spans, nulls), err
}

func (c *concatenation) arrange() {
	type place struct{ start, end int64 }
	places := spill.Scattered[place](len(c.of))
	var total int64
	for g, group := range c.of {
		places[g], total = place{total, total}, total+group.size
	}
	c.text = spill.Scattered[byte](int(total))
	for _, b := range c.values.held {
		groups := b.Columns[0].Ints()
		for i, g := range groups {
			if i+2*prefetch.Ahead < len(groups) && total > cachedBytes {
				prefetch.At(&places[groups[i+2*prefetch.Ahead]])
				prefetch.At(&c.text[min(places[groups[i+prefetch.Ahead]].end, total-1)])
			}
			p := &places[g]
			p.end += int64(copy(c.text[p.end:], c.separatorAfter(p.end-p.start)))
			p.end += int64(copy(c.text[p.end:], b.Columns[1].Text(i)))
		}
	}
	c.values.held = nil
}

func (c *concatenation) reset() {
	c.cells.reset()
	c.values.reset()
	c.text = nil
}
