package text

import (
	"slices"
	"strings"

	"github.com/gooseneck/gooseneck/internal/split"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// inputColumn turns the texts of one field of Text file input into values.
type inputColumn struct {
	row.Field
	*inputField
	parse row.Converter

	exactNull  bool // the very text for null gives a null String, where other spellings of it give an empty one
	noNulls    bool // a String that would be null is empty
	keepSpaces bool

	fallback    row.Value
	fallbackErr error
	repeater    row.Repeater
}

func newInputColumn(p *trans.Planner, settings *inputField, f row.Field, version inputVersion) *inputColumn {
	c := &inputColumn{
		Field: f, inputField: settings, parse: p.Parser(f), exactNull: version.exactNull,
		noNulls:    f.Type == row.String && p.Rules.EmptyIsValue && !p.Vars.Enabled("KETTLE_DO_NOT_NORMALIZE_NULL_STRING_TO_EMPTY"),
		keepSpaces: p.Vars.Enabled("KETTLE_DO_NOT_NORMALIZE_SPACES_ONLY_STRING_TO_EMPTY"),
		repeater:   row.Repeater{On: settings.Repeat},
	}
	if c.Default != "" && !p.Failed() {
		text := c.Default
		if c.isNullText(text) {
			text = ""
		}
		c.fallback, c.fallbackErr = c.parse.One(row.String, row.Text(text))
	}
	return c
}

// isNullText reports whether s is the text for null, in any case and with any spaces after it. Where there is no such
// text, white space counts as it.
func (c *inputColumn) isNullText(s string) bool {
	if c.NullIf == "" {
		return !c.keepSpaces && row.TrimLeft.Apply(s) == ""
	}
	n := len(c.NullIf)
	return len(s) >= n && (len(s) == n || s[n] == ' ') && strings.EqualFold(s[:n], c.NullIf) && strings.TrimLeft(s[n:], " ") == ""
}

// read gives the values of a column, which it changes.
func (c *inputColumn) read(chunk *split.Chunk, column split.Column, isUTF8 bool, bad *row.Faults) *row.Vector {
	text, anyText := chunk.Text(), c.NullIf != ""
	suspects := column.Spans
	if !anyText && !anyStartsBlank(text, suspects) {
		suspects = nil
	}
	for i, span := range suspects {
		if span.Start == span.End || !anyText && text[span.Start] > ' ' {
			continue
		}
		if s := text[span.Start:span.End]; c.isNullText(s) {
			if column.Spans[i].End = span.Start; c.exactNull && s == c.NullIf {
				if column.Nulls == nil {
					column.Nulls = make([]bool, len(column.Spans))
				}
				column.Nulls[i] = true
			}
		}
	}
	if c.noNulls {
		column.Nulls = nil
	}
	texts := textsOf(chunk, &c.Field, column, isUTF8, bad)
	values := c.parse(texts, bad)
	if c.Default == "" || !slices.ContainsFunc(column.Spans, func(s row.Span) bool { return s.Start == s.End }) {
		return values
	}
	picks := make([]int32, len(column.Spans))
	for i, span := range column.Spans {
		picks[i] = -int32(min(span.End-span.Start, 1))
		if c.fallbackErr != nil && picks[i] == 0 {
			*bad = append(*bad, row.Fault{Row: i, Field: c.Name, Place: texts.Place(i), Err: c.fallbackErr})
		}
	}
	return values.Overlay(row.Repeat(c.Type, c.fallback, 1), picks)
}

// anyStartsBlank has no branch on a value, since whether one is empty may be hard to predict.
func anyStartsBlank(text string, spans []row.Span) bool {
	if text == "" {
		return false
	}
	var found int
	for _, span := range spans {
		first := int(text[min(int(span.Start), len(text)-1)])
		found |= (first - (' ' + 1)) & (int(span.Start) - int(span.End))
	}
	return found < 0
}
