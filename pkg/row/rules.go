package row

import (
	"cmp"
	"strings"
)

// Rules are the switches of kettle.properties that change how values convert and compare.
// The zero value is Kettle's default.
type Rules struct {
	EmptyIsValue   bool // an empty String is not null
	LenientNumbers bool // text may follow any number
	// The masks of fields that have none; empty means Kettle's own.
	IntegerMask, NumberMask, BigNumberMask, DateMask, TimestampMask string
	// SortOrder and HighPrecision come from the run's policy, not from variables.
	SortOrder     Collation
	HighPrecision bool
}

// RulesFrom reads the rules from Kettle's variables.
func RulesFrom(get func(name string) (string, bool)) Rules {
	value := func(name string) string { text, _ := get(name); return text }
	return Rules{
		EmptyIsValue:   IsTrue(value("KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL")),
		LenientNumbers: IsTrue(value("KETTLE_LENIENT_STRING_TO_NUMBER_CONVERSION")),
		IntegerMask:    value("KETTLE_DEFAULT_INTEGER_FORMAT"),
		NumberMask:     value("KETTLE_DEFAULT_NUMBER_FORMAT"),
		BigNumberMask:  value("KETTLE_DEFAULT_BIGNUMBER_FORMAT"),
		DateMask:       value("KETTLE_DEFAULT_DATE_FORMAT"),
		TimestampMask:  value("KETTLE_DEFAULT_TIMESTAMP_FORMAT"),
	}
}

// IsTrue reports whether Kettle reads s as true.
func IsTrue(s string) bool {
	switch len(s) {
	case 1:
		return s == "1" || s[0]|' ' == 'y'
	case len("yes"):
		return strings.EqualFold(s, "yes")
	default:
		return len(s) == len("true") && strings.EqualFold(s, "true")
	}
}

// IsNull reports whether row i is null to Kettle, as an empty String is by default.
func (r *Rules) IsNull(v *Vector, i int) bool {
	return v.IsNull(i) || v.typ == String && !r.EmptyIsValue && v.spans[i].Start == v.spans[i].End
}

// DefaultMask gives the mask of a field that has neither a mask nor a length.
func (r *Rules) DefaultMask(t Type) string {
	switch t {
	case Integer:
		return cmp.Or(r.IntegerMask, "####0;-####0")
	case Number:
		return cmp.Or(r.NumberMask, "####0.0#########;-####0.0#########")
	case BigNumber:
		return cmp.Or(r.BigNumberMask, "######0.0###################;-######0.0###################")
	case Date:
		return cmp.Or(r.DateMask, "yyyy/MM/dd HH:mm:ss.SSS")
	case Timestamp:
		return cmp.Or(r.TimestampMask, "yyyy/MM/dd HH:mm:ss.SSSSSSSSS")
	default:
		return ""
	}
}

// NewField gives a field as most of Kettle's steps make it: a numeric one carries the default mask, so that a
// length does not fill it with zeros.
func (r *Rules) NewField(name string, t Type) Field {
	f := NewField(name, t)
	if t.IsNumeric() {
		f.Mask = r.DefaultMask(t)
	}
	return f
}

// CountLength is the length that Kettle gives to counts and row numbers.
const CountLength = 10

// NewCountField gives an Integer field as Kettle makes one for a count or a row number.
func (r *Rules) NewCountField(name string) Field {
	f := r.NewField(name, Integer)
	f.Length, f.Precision = CountLength, 0
	return f
}

// Mask gives the mask with which a field is written.
func (r *Rules) Mask(f Field) string {
	switch {
	case f.Mask != "":
		return f.Mask
	case f.Type.IsNumeric() && f.Length > 0:
		digits := zeroFilled(f)
		return " " + digits + ";-" + digits
	default:
		return r.DefaultMask(f.Type)
	}
}

// widestMask bounds a mask made from a length; database fields carry lengths in the millions.
const widestMask = 1000

func zeroFilled(f Field) string {
	length := min(f.Length, widestMask)
	switch {
	case f.Type == Integer:
		return strings.Repeat("0", length)
	case f.Precision < 0:
		return strings.Repeat("0", length) + ".00"
	case f.Precision > length:
		return strings.Repeat("0", length+1)
	default:
		return strings.Repeat("0", length-f.Precision) + "." + strings.Repeat("0", f.Precision)
	}
}
