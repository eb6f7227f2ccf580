package row

import (
	"fmt"
	"strconv"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/mask"
)

// Formatter appends row i of a vector, which must not be null, as text. It is safe for concurrent use.
type Formatter func(dst []byte, v *Vector, i int) []byte

// Formatter compiles the way in which a field's values are written. It neither pads nor cuts.
func (r *Rules) Formatter(f Field) (Formatter, error) {
	if f.Mask == StandardMask && f.Type != String {
		return standardFormatter(f)
	}
	switch f.Type {
	case Integer, Number, BigNumber:
		return r.numberFormatter(f)
	case Date, Timestamp:
		m, err := f.dateMask(r.Mask(f), f.Type)
		return func(dst []byte, v *Vector, i int) []byte { return m.Append(dst, v.Ints()[i], v.Nanos(i)) }, err
	case Boolean:
		words := [2]string{"N", "Y"}
		if f.Length >= 3 {
			words = [2]string{"false", "true"}
		}
		return func(dst []byte, v *Vector, i int) []byte { return append(dst, words[v.Ints()[i]]...) }, nil
	case String:
		trim := f.Trim
		return func(dst []byte, v *Vector, i int) []byte { return append(dst, trim.Apply(v.Text(i))...) }, nil
	default:
		return func(dst []byte, v *Vector, i int) []byte { return append(dst, v.Text(i)...) }, nil
	}
}

func (r *Rules) numberFormatter(f Field) (Formatter, error) {
	m, err := r.writingMask(f)
	switch f.Type {
	case Integer:
		return func(dst []byte, v *Vector, i int) []byte { return m.AppendInt(dst, v.Ints()[i]) }, err
	case Number:
		return func(dst []byte, v *Vector, i int) []byte { return m.AppendFloat(dst, v.Floats()[i]) }, err
	default:
		return func(dst []byte, v *Vector, i int) []byte { return m.AppendDecimal(dst, &v.Decimals()[i]) }, err
	}
}

func (r *Rules) writingMask(f Field) (*mask.Number, error) {
	options := mask.NumberOptions{Symbols: f.symbols()}
	// Kettle does not round a Number that was read from a file under another mask.
	if f.Type == Number && f.ReadAs != nil && f.Mask != "" && f.Mask != f.ReadAs.Mask {
		options.MaxFraction = 50
	}
	return compileNumber(r.Mask(f), options)
}

func (f *Format) symbols() mask.Symbols {
	return mask.Symbols{Decimal: f.Decimal, Grouping: f.Grouping, Currency: f.Currency}
}

func compileNumber(pattern string, options mask.NumberOptions) (*mask.Number, error) {
	m, err := mask.CompileNumber(pattern, options)
	if err != nil {
		return nil, fmt.Errorf("mask %s: %w", pattern, err)
	}
	return m, nil
}

func (f *Format) dateMask(pattern string, t Type) (*mask.Date, error) {
	zone, err := calendar.Zone(f.Zone)
	if err != nil {
		return nil, err
	}
	options := mask.DateOptions{Locale: f.Locale, Zone: zone, Lenient: f.LenientDate, Timestamp: t == Timestamp}
	m, err := mask.CompileDate(pattern, options)
	if err != nil {
		return nil, fmt.Errorf("mask %s: %w", pattern, err)
	}
	return m, nil
}

// AppendPlain is the [Formatter] that writes a value as Java does with no mask.
func AppendPlain(dst []byte, v *Vector, i int) []byte {
	switch v.typ {
	case Integer:
		return strconv.AppendInt(dst, v.Ints()[i], 10)
	case Number:
		return mask.AppendJavaDouble(dst, v.Floats()[i])
	case BigNumber:
		return v.Decimals()[i].Append(dst, 'G')
	case Boolean:
		return strconv.AppendBool(dst, v.Ints()[i] != 0)
	case Date:
		return mask.AppendJavaDate(dst, v.Ints()[i])
	case Timestamp:
		t := v.Value(i).Time()
		if dst = t.AppendFormat(dst, "2006-01-02 15:04:05.999999999"); t.Nanosecond() == 0 {
			dst = append(dst, ".0"...)
		}
		return dst
	default:
		return append(dst, v.Text(i)...)
	}
}

// Format makes a String vector of the texts of v. Nulls stay null.
func (format Formatter) Format(v *Vector) *Vector {
	const usualWidth = 12
	text := make([]byte, 0, usualWidth*v.len)
	spans := make([]Span, v.len)
	for i := range spans {
		if !v.IsNull(i) {
			start := len(text)
			text = format(text, v, i)
			spans[i] = newSpan(start, len(text))
		}
	}
	return Texts(String, Freeze(text), spans, v.nulls)
}
