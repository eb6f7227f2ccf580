package javalib

import (
	"math"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/arith"
	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/pkg/run"
)

type numberKey struct {
	pattern string
	mask.Symbols
}

// numberFormat is a DecimalFormat.
type numberFormat struct {
	numberKey
	mode     arith.Rounding
	parseBig bool
}

func (*numberFormat) JavaClass() string { return "DecimalFormat" }

type symbols struct{ mask.Symbols }

func (*symbols) JavaClass() string { return "DecimalFormatSymbols" }

func (e *Env) numberMask(key numberKey) *mask.Number {
	m, err := e.compiled.Number(key.pattern, mask.NumberOptions{Symbols: key.Symbols, Lenient: true})
	throwAs("IllegalArgumentException", err)
	return m
}

func (e *Env) newNumberFormat(pattern string, s mask.Symbols) Value {
	f := &numberFormat{numberKey: numberKey{pattern, s}, mode: arith.HalfEven}
	e.numberMask(f.numberKey)
	return Ref(f)
}

// digits cuts the pattern into what comes before its digits, the whole ones, the fraction, and the rest.
func (f *numberFormat) digits() (prefix, whole, fraction, suffix string) {
	start := strings.IndexAny(f.pattern, "#0,.")
	if start < 0 || strings.ContainsAny(f.pattern, "'E") {
		Raise(run.Unsupportedf("changing the digits or the rounding of the DecimalFormat %q is not supported", f.pattern))
	}
	suffix = strings.TrimLeft(f.pattern[start:], "#0,.")
	whole, fraction, _ = strings.Cut(f.pattern[start:len(f.pattern)-len(suffix)], ".")
	return f.pattern[:start], whole, fraction, suffix
}

func (f *numberFormat) format(e *Env, v Value) Value {
	compiled := e.numberMask(f.numberKey)
	switch kind := v.Kind(); {
	case kind.IsIntegral():
		return e.Freeze(compiled.AppendInt(e.Buffer(), v.bits))
	case kind.IsNumeric() && (f.mode == arith.HalfEven || math.IsNaN(v.Double()) || math.IsInf(v.Double(), 0)):
		return e.Freeze(compiled.AppendFloat(e.Buffer(), v.Double()))
	case kind.IsNumeric() && (f.mode == arith.HalfUp || f.mode == arith.HalfDown):
		v = Ref(parseDecimal(strconv.FormatFloat(v.Double(), 'e', 60, 64))) // a tie is one of the binary value
	case kind == KindString || kind == KindNull:
		Throw("IllegalArgumentException", "Cannot format given Object as a Number")
	}
	d := decimalOf(v)
	if f.mode != arith.HalfEven {
		_, _, fraction, _ := f.digits()
		d = setScale(d, len(fraction)+2*min(strings.Count(f.pattern, "%"), 1), f.mode)
	}
	return e.Freeze(compiled.AppendDecimal(e.Buffer(), d))
}

func (f *numberFormat) parse(e *Env, s string) Value {
	d := new(apd.Decimal)
	if e.numberMask(f.numberKey).ParseDecimal(s, d) != nil {
		Throw("ParseException", "Unparseable number: \"%s\"", s)
	}
	if f.parseBig {
		return Ref(d)
	}
	if n, err := d.Int64(); err == nil {
		return Long(n)
	}
	return numberAs(Ref(d), KindDouble)
}

func numberFormatMembers() []Member {
	self := func(a Args) *numberFormat { return To[*numberFormat](a.Values[0]) }
	instance := func(pattern string) func(Args) Value {
		return func(a Args) Value { return a.newNumberFormat(pattern, a.compiled.Symbols(a.TextOr(0, ""))) }
	}
	// reshape changes the pattern. The fraction is given as its least and greatest number of digits.
	reshape := func(change func(n int, whole string, least, most int) (string, int, int)) func(Args) Value {
		return Void(func(a Args) {
			prefix, whole, fraction, suffix := self(a).digits()
			whole, least, most := change(min(max(a.Int(1), 0), 340), whole, strings.Count(fraction, "0"), len(fraction))
			fraction = strings.TrimSuffix("."+strings.Repeat("0", least)+strings.Repeat("#", most-least), ".")
			self(a).pattern = prefix + whole + fraction + suffix
		})
	}
	return []Member{
		{"static This getInstance/getNumberInstance(Locale?)", instance("#,##0.###")},
		{"static This getIntegerInstance(Locale?)", instance("#,##0")},
		{"String format(long|double|Object)", func(a Args) Value { return self(a).format(a.Env, a.Values[1]) }},
		{"Number parse(String)", func(a Args) Value { return self(a).parse(a.Env, a.Text(1)) }},
		{"void applyPattern(String)", Void(func(a Args) { self(a).pattern = a.Text(1) })},
		{"void setRoundingMode(RoundingMode)", Void(func(a Args) { self(a).mode = a.rounding(1, 0) })},
		{"void setParseBigDecimal(boolean)", Void(func(a Args) { self(a).parseBig = a.Bool(1) })},
		{"void setDecimalFormatSymbols(DecimalFormatSymbols)", Void(func(a Args) { self(a).Symbols = To[*symbols](a.Values[1]).Symbols })},
		{"DecimalFormatSymbols getDecimalFormatSymbols()", func(a Args) Value { return Ref(&symbols{self(a).Symbols}) }},
		{"void setMaximumFractionDigits(int)", reshape(func(n int, whole string, least, _ int) (string, int, int) { return whole, min(least, n), n })},
		{"void setMinimumFractionDigits(int)", reshape(func(n int, whole string, _, most int) (string, int, int) { return whole, n, max(most, n) })},
		{"void setGroupingUsed(boolean)", reshape(func(used int, whole string, least, most int) (string, int, int) {
			if whole = "###" + strings.ReplaceAll(whole, ",", ""); used != 0 {
				whole = "#" + whole[:len(whole)-3] + "," + whole[len(whole)-3:]
			}
			return whole, least, most
		})},
	}
}

func decimalFormatMembers() []Member {
	return []Member{
		{"new(String?)", func(a Args) Value { return a.newNumberFormat(a.TextOr(0, "#,##0.###"), a.compiled.Symbols("")) }},
		{"new(String, DecimalFormatSymbols)", func(a Args) Value { return a.newNumberFormat(a.Text(0), To[*symbols](a.Values[1]).Symbols) }},
	}
}

func symbolsMembers() []Member {
	self := func(a Args) *symbols { return To[*symbols](a.Values[0]) }
	construct := func(a Args) Value { return Ref(&symbols{a.compiled.Symbols(a.TextOr(0, ""))}) }
	return []Member{
		{"new(Locale?)", construct}, {"static This getInstance(Locale?)", construct},
		{"void setDecimalSeparator(char)", Void(func(a Args) { self(a).Decimal = a.Text(1) })},
		{"void setGroupingSeparator(char)", Void(func(a Args) { self(a).Grouping = a.Text(1) })},
		{"char getDecimalSeparator()", func(a Args) Value { return Char(a.charAt(self(a).Decimal, 0)) }},
		{"char getGroupingSeparator()", func(a Args) Value { return Char(a.charAt(self(a).Grouping, 0)) }},
	}
}
