package condition

import (
	"strings"

	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// plainDateMask is how conditions store and match dates, whatever the default mask is set to.
const plainDateMask = "yyyy/MM/dd HH:mm:ss.SSS"

// Constant is a typed value in a condition.
type Constant struct {
	_         string   `kettle:"name,inert"`
	Type      row.Type `kettle:"type"`                   // its type
	Text      string   `kettle:"text"`                   // the value; a date is yyyy/MM/dd HH:mm:ss.SSS
	Length    int      `kettle:"length" default:"-1"`    // length, for comparing it with a String
	Precision int      `kettle:"precision" default:"-1"` // decimals, for comparing it with a String
	IsNull    bool     `kettle:"isnull"`                 // the value is null
	Mask      string   `kettle:"mask"`                   // mask, for comparing it with another type
}

// operand is the right side of a comparison: a column, or else one value of the column's field.
type operand struct {
	trans.Column
	isConstant bool
	value      row.Value
}

func (c *Condition) rightSide(p *trans.Planner, find Finder) (right operand, ok bool) {
	if c.Value != nil {
		right = c.Value.operand(p)
	}
	if c.Right != "" && !right.value.Valid {
		return operand{Column: find(c.Right)}, true
	}
	return right, c.Value != nil
}

func (c *Constant) operand(p *trans.Planner) operand {
	stored := row.NewField("constant", c.Type)
	if c.Type == row.None {
		stored.Type = row.String
	}
	o := operand{Column: trans.Column{Field: stored}, isConstant: true}
	o.Length, o.Precision, o.Mask = c.Length, c.Precision, c.Mask
	switch {
	case c.IsNull || c.Text == "":
	case stored.Type == row.String:
		o.value = row.Text(c.Text)
	default:
		if c.Type == row.Date {
			stored.Mask = plainDateMask
		}
		o.value = p.Constant(stored, strings.TrimSpace(c.Text))
	}
	return o
}
