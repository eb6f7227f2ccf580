package calc

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/gooseneck/gooseneck/internal/similarity"
	"github.com/gooseneck/gooseneck/internal/textfn"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// The limits on what one row may ask for.
const (
	mostRepeatedText = 1 << 16 // bytes
	mostComparedText = 1 << 14 // UTF-16 code units; the work grows with their square
)

func textFunctions() map[string]function {
	type workspace = *similarity.Workspace
	return map[string]function{
		"UPPER_CASE":      ofText(textfn.Upper),
		"LOWER_CASE":      ofText(textfn.Lower),
		"INIT_CAP":        ofText(textfn.InitCap),
		"MASK_XML":        ofText(textfn.EscapeXML),
		"UNESCAPE_XML":    ofText(textfn.UnescapeXML),
		"USE_CDATA":       ofText(textfn.CDATA),
		"ESCAPE_HTML":     ofText(textfn.EscapeHTML),
		"UNESCAPE_HTML":   ofText(textfn.UnescapeHTML),
		"ESCAPE_SQL":      ofText(textfn.EscapeSQL),
		"REMOVE_CR":       ofText(textfn.RemoveCR),
		"REMOVE_LF":       ofText(textfn.RemoveLF),
		"REMOVE_CRLF":     ofText(textfn.RemoveCRLF),
		"REMOVE_TAB":      ofText(textfn.RemoveTab),
		"GET_ONLY_DIGITS": ofText(textfn.DigitsOnly),
		"REMOVE_DIGITS":   ofText(textfn.RemoveDigits),
		"STRING_LEN":      {row.Integer, func(c *Call) term { return c.plain(c.A).then(row.Integer, lengths) }},
		"SUBSTITUTE_VARIABLE": {row.String, func(c *Call) term {
			return tryText(c.plain(c.A), func(dst []byte, s string) ([]byte, error) {
				expanded, err := c.Planner.Vars.Expand(s)
				return append(dst, expanded...), err
			})
		}},

		"BYTE_TO_HEX_ENCODE": hexCoding(hexWidth(2).encode),
		"HEX_TO_BYTE_DECODE": hexCoding(hexWidth(2).decode),
		"CHAR_TO_HEX_ENCODE": hexCoding(hexWidth(4).encode),
		"HEX_TO_CHAR_DECODE": hexCoding(hexWidth(4).decode),

		"METAPHONE":            ofText(similarity.Metaphone),
		"DOUBLE_METAPHONE":     ofText(similarity.DoubleMetaphone),
		"SOUNDEX":              {row.String, func(c *Call) term { return tryText(c.plain(c.A), similarity.Soundex) }},
		"REFINED_SOUNDEX":      {row.String, func(c *Call) term { return tryText(c.plain(c.A), similarity.RefinedSoundex) }},
		"LEVENSHTEIN_DISTANCE": likeness(row.Integer, workspace.Levenshtein),
		"DAMERAU_LEVENSHTEIN":  likeness(row.Integer, workspace.Damerau),
		"NEEDLEMAN_WUNSH":      likeness(row.Integer, workspace.NeedlemanWunsch),
		"JARO":                 likeness(row.Number, workspace.Jaro),
		"JARO_WINKLER":         likeness(row.Number, workspace.JaroWinkler),
	}
}

// plain reads an operand as text with no regard to its mask, as the functions on text do.
func (c *Call) plain(name string) term {
	values := valuesOf(c.operand(name))
	if values.typ == row.String {
		return values
	}
	return values.then(row.String, func(v *row.Vector, _ *row.Faults) *row.Vector { return row.Formatter(row.AppendPlain).Format(v) })
}

func ofText(image textfn.Func) function {
	return function{row.String, func(c *Call) term {
		return c.plain(c.A).then(row.String, func(v *row.Vector, _ *row.Faults) *row.Vector { return row.MapText(v, image) })
	}}
}

func tryText(x term, image func(dst []byte, s string) ([]byte, error)) term {
	return x.then(row.String, func(v *row.Vector, bad *row.Faults) *row.Vector { return row.TryMapText(v, "", bad, image) })
}

func joined(terms []term) term {
	return term{row.String, func(b row.Batch, bad *row.Faults) *row.Vector {
		parts, size := make([]*row.Vector, len(terms)), 0
		for n, t := range terms {
			parts[n] = t.kernel(b, bad)
			size += parts[n].TextSize()
		}
		texts, nulls := row.NewBuilder(row.String, b.Len), row.NullsOf(parts[0], parts[1:]...)
		texts.GrowText(size)
		for i := range b.Len {
			if nulls.Has(i) {
				texts.AppendNull()
				continue
			}
			buffer := texts.Buffer()
			for _, part := range parts {
				buffer = append(buffer, part.Text(i)...)
			}
			texts.EndText(buffer)
		}
		return texts.Vector()
	}}
}

// repeat gives a text once for a negative count, as Kettle does.
func repeat(texts, counts *row.Vector, bad *row.Faults) *row.Vector {
	repeated, nulls := row.NewBuilder(row.String, texts.Len()), row.NullsOf(texts, counts)
	for i, count := range counts.Ints() {
		switch text := texts.Text(i); {
		case nulls.Has(i):
			repeated.AppendNull()
		case count < 0 || count == 1 || text == "":
			repeated.AppendText(text)
		case count > mostRepeatedText/int64(len(text)):
			bad.Add(i, "", fmt.Errorf("%d times %s is more than %d bytes", count, row.Quote(text), mostRepeatedText))
			repeated.AppendNull()
		default:
			repeated.AppendText(strings.Repeat(text, int(count)))
		}
	}
	return repeated.Vector()
}

// lengths gives 0 for a null.
func lengths(v *row.Vector, _ *row.Faults) *row.Vector {
	counts := make([]int64, v.Len())
	for i := range counts {
		counts[i] = int64(row.Length(v.Text(i)))
	}
	return row.Ints(row.Integer, counts, nil)
}

func likeness[T int | float64](result row.Type, measure func(w *similarity.Workspace, a, b similarity.Text) T) function {
	return function{result, func(c *Call) term {
		return combine(result, c.plain(c.A), c.plain(c.B), func(a, b *row.Vector, bad *row.Faults) *row.Vector {
			var w similarity.Workspace
			var x, y similarity.Text
			measures := row.NewBuilder(result, a.Len())
			for i := range a.Len() {
				x, y = similarity.AppendText(x[:0], a.Text(i)), similarity.AppendText(y[:0], b.Text(i))
				switch {
				case a.IsNull(i) || b.IsNull(i):
					measures.AppendNull()
				case min(len(x), len(y)) > mostComparedText:
					bad.Add(i, "", fmt.Errorf("%s cannot compare two texts of more than %d characters", c.Function, mostComparedText))
					measures.AppendNull()
				default:
					m := measure(&w, x, y)
					measures.Append(row.Value{Int: int64(m), Float: float64(m), Valid: true})
				}
			}
			return measures.Vector()
		})
	}}
}

func hexCoding(code func(dst []byte, s string) ([]byte, error)) function {
	return function{row.String, func(c *Call) term { return tryText(c.as(c.A, row.String), code) }}
}

// hexWidth is the number of hexadecimal digits that stand for one UTF-16 code unit.
type hexWidth int

func (width hexWidth) encode(dst []byte, s string) ([]byte, error) {
	var units [2]uint16
	for _, r := range s {
		if width == 2 && r > 0xff {
			return nil, fmt.Errorf("%q does not fit a byte; use CHAR_TO_HEX_ENCODE", r)
		}
		for _, unit := range utf16.AppendRune(units[:0], r) {
			for shift := 4 * (width - 1); shift >= 0; shift -= 4 {
				dst = append(dst, "0123456789ABCDEF"[unit>>shift&15])
			}
		}
	}
	return dst, nil
}

// decode takes the first unit to be the short one, where the digits do not come out even.
func (width hexWidth) decode(dst []byte, s string) ([]byte, error) {
	units := make([]uint16, 0, 64)
	for rest := s; rest != ""; {
		digits := (len(rest)-1)%int(width) + 1
		unit, err := strconv.ParseUint(rest[:digits], 16, 16)
		if err != nil {
			return nil, fmt.Errorf("%s is not hexadecimal", row.Quote(s))
		}
		units, rest = append(units, uint16(unit)), rest[digits:]
	}
	return append(dst, string(utf16.Decode(units))...), nil
}
