package trans

import (
	"strings"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// Cell holds Kettle's rules for which texts of a field mean no value. They apply before the text is parsed.
type Cell struct {
	nullIf, ifNull string
	keepSpaces     bool
	missing        row.Value // what no text at all becomes
}

// Cell gives the rules for a field whose text nullIf, in any case, means no value, and whose default is ifNull.
func (p *Planner) Cell(t row.Type, nullIf, ifNull string) *Cell {
	keepNull := !p.Rules.EmptyIsValue || p.Vars.Enabled("KETTLE_DO_NOT_NORMALIZE_NULL_STRING_TO_EMPTY")
	return &Cell{
		nullIf: strings.TrimRight(nullIf, " "), ifNull: ifNull, missing: row.Value{Valid: t == row.String && !keepNull},
		keepSpaces: p.Vars.Enabled("KETTLE_DO_NOT_NORMALIZE_SPACES_ONLY_STRING_TO_EMPTY"),
	}
}

// Append adds to a String column the text that is to be parsed for s.
func (c *Cell) Append(column *row.Builder, s string) {
	if text, valid := c.Text(s); valid {
		column.AppendText(text)
	} else {
		column.AppendNull()
	}
}

// Text gives the text that is to be parsed for s, which is s itself, the default or empty; or false for a null.
func (c *Cell) Text(s string) (text string, valid bool) {
	bare := s
	for bare != "" && bare[len(bare)-1] == ' ' {
		bare = bare[:len(bare)-1]
	}
	marked := bare == c.nullIf || c.nullIf != "" && strings.EqualFold(bare, c.nullIf)
	switch {
	case s != "" && !marked:
		return s, true
	case c.ifNull != "":
		return c.ifNull, true
	case s == "":
		return "", c.missing.Valid
	case c.keepSpaces && c.nullIf == "":
		return s, true
	default:
		return "", true
	}
}
