package java

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/internal/textfn"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// textLanes covers the commonest methods of String.
func textLanes(name string, x lanes, args []operand) lanes {
	switch {
	case len(args) == 0:
		return plainTextLanes(name, x)
	case name == "replace":
		return replaceLanes(x, args[0], args[1])
	case args[0].lanes == nil || args[len(args)-1].lanes == nil:
		return nil
	case name == "substring":
		return substringLanes(x, args)
	case len(args) > 1:
		return nil
	}
	measure, result := searchOf(name)
	if measure == nil || args[0].class.Kind.IsNumeric() {
		return nil
	}
	return func(p *pass) *row.Vector {
		a, b, out := x(p), args[0].lanes(p), make([]int64, p.Len)
		for i := 0; i < p.Len && b.Type() == row.String; i++ { // nothing else equals a text
			out[i] = measure(a.Text(i), b.Text(i))
		}
		return row.Ints(result, out, nil)
	}
}

func searchOf(name string) (measure func(s, part string) int64, result row.Type) {
	switch name {
	case "equals":
		return func(s, other string) int64 { return oneIf(s == other) }, row.Boolean
	case "contains":
		return func(s, part string) int64 { return oneIf(strings.Contains(s, part)) }, row.Boolean
	case "startsWith":
		return func(s, part string) int64 { return oneIf(strings.HasPrefix(s, part)) }, row.Boolean
	case "endsWith":
		return func(s, part string) int64 { return oneIf(strings.HasSuffix(s, part)) }, row.Boolean
	case "equalsIgnoreCase":
		return func(s, other string) int64 { return oneIf(javalib.EqualsIgnoreCase(s, other)) }, row.Boolean
	case "indexOf":
		return func(s, part string) int64 { return int64(javalib.IndexOf(s, part, 0)) }, row.Integer
	case "lastIndexOf":
		return func(s, part string) int64 { return int64(javalib.LastIndexOf(s, part, javalib.MaxLength)) }, row.Integer
	default:
		return nil, row.None
	}
}

func plainTextLanes(name string, x lanes) lanes {
	switch name {
	case "toString":
		return x
	case "toUpperCase":
		return func(p *pass) *row.Vector { return row.MapText(x(p), textfn.Upper) }
	case "toLowerCase":
		return func(p *pass) *row.Vector { return row.MapText(x(p), textfn.Lower) }
	case "trim":
		return func(p *pass) *row.Vector { return row.CutText(x(p), javalib.TrimBounds) }
	case "isEmpty":
		return binaryLanes("==", javalib.KindInt, plainTextLanes("length", x), repeated(javalib.Int(0)))
	case "length":
		return func(p *pass) *row.Vector {
			a, out := x(p), make([]int64, p.Len)
			for i := range out {
				out[i] = int64(row.Length(a.Text(i)))
			}
			return integers(out)
		}
	}
	return nil
}

func substringLanes(x lanes, args []operand) lanes {
	return func(p *pass) *row.Vector {
		text, spans := x(p).Spans()
		starts, parts := args[0].lanes(p).Ints(), make([]row.Span, p.Len)
		var ends []int64
		if len(args) > 1 {
			ends = args[1].lanes(p).Ints()
		}
		for i, span := range spans {
			s := text[span.Start:span.End]
			length := row.Length(s)
			start, end := int(starts[i]), length
			if ends != nil {
				end = int(ends[i])
			}
			if start < 0 || start > end || end > length {
				p.giveUp(i)
				continue
			} else if length < len(s) {
				start, end = row.Offset(s, start), row.Offset(s, end)
			}
			parts[i] = row.Span{Start: span.Start + uint32(start), End: span.Start + uint32(end)}
		}
		return row.Texts(row.String, text, parts, nil)
	}
}

// replaceLanes takes constants, of which the replacement is short enough for no text to grow out of bounds.
func replaceLanes(x lanes, oldText, newText operand) lanes {
	const longest = 8
	if !oldText.constant || !newText.constant || oldText.eval(nil).IsNull() || newText.eval(nil).IsNull() {
		return nil
	}
	old, replacement := oldText.eval(nil).String(), newText.eval(nil).String()
	if old == "" || len(replacement) > max(len(old), longest) {
		return nil
	}
	return func(p *pass) *row.Vector {
		texts := x(p)
		return p.buildTexts(texts.TextSize(), func(dst []byte, i int) []byte { return textfn.Replace(dst, texts.Text(i), old, replacement) })
	}
}

func joinLanes(parts []operand) lanes {
	if slices.ContainsFunc(parts, func(x operand) bool { return x.lanes == nil || laneType(x.class.Kind) == row.None }) {
		return nil
	}
	return func(p *pass) *row.Vector {
		vectors, size := each(parts, func(x operand) *row.Vector { return x.lanes(p) }), 0
		for _, v := range vectors {
			if size += v.TextSize(); v.Type() != row.String {
				size += 8 * p.Len
			}
		}
		return p.buildTexts(size, func(dst []byte, i int) []byte {
			for _, v := range vectors {
				switch v.Type() {
				case row.String:
					dst = append(dst, v.Text(i)...)
				case row.Integer:
					dst = strconv.AppendInt(dst, v.Ints()[i], 10)
				default:
					dst = javalib.FromVector(v, i).Append(dst)
				}
			}
			return dst
		})
	}
}

func chooseTexts(tests []int64, then, otherwise *row.Vector) *row.Vector {
	out := row.NewBuilder(row.String, len(tests))
	out.GrowText(then.TextSize() + otherwise.TextSize())
	for i, holds := range tests {
		out.AppendText([2]*row.Vector{otherwise, then}[holds&1].Text(i))
	}
	return out.Vector()
}

// buildTexts makes a vector of about some bytes, by appending the text of each row that is not idle.
func (p *pass) buildTexts(size int, appendRow func(dst []byte, i int) []byte) *row.Vector {
	out := row.NewBuilder(row.String, p.Len)
	out.GrowText(size)
	for i := range p.Len {
		text := out.Buffer()
		if !p.isIdle(i) {
			text = appendRow(text, i)
		}
		out.EndText(text)
	}
	return out.Vector()
}
