package row

import (
	"cmp"
	"errors"
	"math"
	"net/netip"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/mask"
)

// Parser compiles the way in which a field's values are read from text: trimmed, with empty text as null.
func (r *Rules) Parser(f Field) (Converter, error) {
	if f.Mask == StandardMask {
		if parse, err := standardParser(f); parse != nil {
			return parse, err
		}
	}
	p := textParser{field: f.Name, typ: f.Type, trim: f.Trim, mask: f.Mask}
	switch f.Type {
	case Integer, Number, BigNumber:
		m, err := compileNumber(f.Mask, mask.NumberOptions{Symbols: f.symbols(), Lenient: f.LenientNumber || r.LenientNumbers})
		return p.numbers(m), err
	case Date:
		p.mask = r.Mask(f)
		m, err := f.dateMask(p.mask, Date)
		return p.dates(m), err
	case Timestamp:
		p.mask = r.Mask(f)
		m, err := f.dateMask(p.mask, Timestamp)
		if err != nil {
			return nil, err
		}
		sql, err := (&Format{}).dateMask("yyyy-MM-dd HH:mm:ss", Date)
		return p.timestamps(sql, m), err
	case Boolean:
		return p.booleans, nil
	case Inet:
		return p.addresses, nil
	default:
		return func(v *Vector, _ *Faults) *Vector {
			if p.trim != TrimNone {
				v = CutText(v, p.trim.Bounds)
			}
			texts := Texts(p.typ, v.text, v.spans, v.nulls)
			if p.mask == StandardMask { // a later step is likely to convert it
				texts.place = v.place
			}
			return texts
		}, nil
	}
}

// Decoder compiles the way in which the vectors of a lazy field get their values. They keep their text too.
func (r *Rules) Decoder(f Field) (Converter, error) {
	f.Format = *f.ReadAs
	parse, err := r.Parser(f)
	return func(v *Vector, bad *Faults) *Vector {
		if !v.encoded {
			return v
		}
		decoded := parse(v, bad)
		decoded.text, decoded.spans = v.text, v.spans
		return decoded
	}, err
}

// Parse reads one value, such as a constant in a step's settings.
func (r *Rules) Parse(f Field, text string) (Value, error) {
	parse, err := r.Parser(f)
	if err != nil {
		return Value{}, err
	}
	return parse.One(String, Text(text))
}

type textParser struct {
	field string
	typ   Type
	trim  Trim
	mask  string
}

// parseEach is the loop of every parser. It gives the values and their nulls.
func parseEach[T any](p *textParser, v *Vector, bad *Faults, parse func(s string) (T, error)) ([]T, []bool) {
	values := make([]T, v.len)
	nulls := NullsOf(v)
	for i, span := range v.spans {
		s := v.text[span.Start:span.End]
		if p.trim != TrimNone {
			s = p.trim.Apply(s)
		}
		if s == "" {
			if !nulls.Has(i) {
				nulls.Set(i)
			}
			continue
		}
		value, err := parse(s)
		if err != nil {
			nulls.Set(i)
			*bad = append(*bad, p.fault(v, i, s, err))
			continue
		}
		values[i] = value
	}
	return values, nulls.Marks()
}

func (p *textParser) fault(v *Vector, i int, s string, cause error) Fault {
	return Fault{Row: i, Field: p.field, Err: &parseError{p, strings.Clone(s), cause}, Place: v.Place(i)}
}

// parseError is worded only if someone reads it, which an error hop often does not.
type parseError struct {
	parser *textParser
	text   string
	cause  error
}

func (e *parseError) Error() string {
	under := ""
	if e.parser.mask != "" {
		under = " under mask " + e.parser.mask
	}
	return Quote(e.text) + " is not " + e.parser.typ.withArticle() + under + " (" + e.cause.Error() + ")"
}

func (e *parseError) Unwrap() error { return e.cause }

// Place gives where row i was read, or the zero Place when that is not known.
func (v *Vector) Place(i int) Place {
	if v.place == nil {
		return Place{}
	}
	return Place{File: v.place.File, Line: v.place.Line, After: v.text[:v.spans[i].Start]}
}

func (p *textParser) numbers(m *mask.Number) Converter {
	switch p.typ {
	case Integer:
		return func(v *Vector, bad *Faults) *Vector {
			values, nulls := parseEach(p, v, bad, m.ParseInt)
			return Ints(Integer, values, nulls)
		}
	case Number:
		return func(v *Vector, bad *Faults) *Vector { return Floats(parseEach(p, v, bad, m.ParseFloat)) }
	default:
		return func(v *Vector, bad *Faults) *Vector {
			var d apd.Decimal // one for the batch, since it escapes
			return Decimals(parseEach(p, v, bad, func(s string) (apd.Decimal, error) {
				d = apd.Decimal{}
				err := m.ParseDecimal(s, &d)
				return d, err
			}))
		}
	}
}

func (p *textParser) dates(m *mask.Date) Converter {
	parse := func(s string) (int64, error) {
		millis, _, err := m.Parse(s)
		return millis, err
	}
	return func(v *Vector, bad *Faults) *Vector {
		values, nulls := parseEach(p, v, bad, parse)
		return Ints(Date, values, nulls)
	}
}

func (p *textParser) timestamps(sql, m *mask.Date) Converter {
	parse := func(s string) (at Instant, err error) {
		if at, ok := parseSQLTimestamp(sql, s); ok {
			return at, nil
		}
		at.Millis, at.Nanos, err = m.Parse(s)
		return at, err
	}
	return p.instants(parse)
}

func (p *textParser) instants(parse func(string) (Instant, error)) Converter {
	return func(v *Vector, bad *Faults) *Vector {
		return Instants(parseEach(p, v, bad, parse))
	}
}

// parseSQLTimestamp reads "2024-02-29 13:05:09.5", which Kettle takes as a Timestamp whatever the mask.
func parseSQLTimestamp(sql *mask.Date, s string) (Instant, bool) {
	if len(s) < len("yyyy-M-d H:m:s") || s[4] != '-' {
		return Instant{}, false
	}
	whole, fraction, _ := strings.Cut(s, ".")
	if len(fraction) > 9 || !sql.Fits(whole) && !isSQLTime(whole) {
		return Instant{}, false
	}
	nanos := 0
	for _, c := range []byte(fraction) {
		if c-'0' > 9 {
			return Instant{}, false
		}
		nanos = nanos*10 + int(c-'0')
	}
	nanos *= int(math.Pow10(9 - len(fraction)))
	millis, _, err := sql.Parse(whole)
	return Instant{millis + int64(nanos/1e6), int32(nanos % 1e6)}, err == nil
}

// isSQLTime reports whether s has two hyphens and two colons among digits and spaces.
func isSQLTime(s string) bool {
	hyphens, colons := 0, 0
	for _, c := range []byte(s) {
		switch {
		case c-'0' <= 9 || c == ' ':
		case c == '-':
			hyphens++
		case c == ':':
			colons++
		default:
			return false
		}
	}
	return hyphens == 2 && colons == 2 && len(s) >= len("yyyy-M-d H:m:s")
}

func (p *textParser) booleans(v *Vector, bad *Faults) *Vector {
	values, nulls := parseEach(p, v, bad, func(s string) (int64, error) { return bit(IsTrue(s)), nil })
	return Ints(Boolean, values, nulls)
}

func (p *textParser) addresses(v *Vector, bad *Faults) *Vector {
	addresses, _ := parseEach(p, v, bad, func(s string) (netip.Addr, error) {
		address, err := netip.ParseAddr(s)
		if err != nil {
			return address, errors.New("host names are not looked up")
		}
		return address, nil
	})
	out := NewBuilder(Inet, v.len)
	for _, address := range addresses {
		if address.IsValid() {
			out.AppendText(addressText(address))
		} else {
			out.AppendNull()
		}
	}
	return out.Vector()
}

// addressText spells an address as Java does, with no run of zeros left out.
func addressText(address netip.Addr) string {
	if address = address.Unmap(); address.Is4() {
		return address.String()
	}
	groups := strings.Split(address.StringExpanded(), ":")
	for i, group := range groups {
		groups[i] = cmp.Or(strings.TrimLeft(group, "0"), "0")
	}
	return strings.Join(groups, ":")
}
