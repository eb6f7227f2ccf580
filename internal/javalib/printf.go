package javalib

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/arith"
	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/internal/textfn"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
)

const badFormat = "IllegalFormatException"

// verb is one specifier of String.format.
type verb struct {
	index, width, precision int    // -1 when left out
	flags                   uint64 // a bit for each character
	conversion              string
	locale                  string
	symbols                 mask.Symbols // of the locale
}

const flagCharacters uint64 = 1<<'-' | 1<<'#' | 1<<'+' | 1<<' ' | 1<<'0' | 1<<',' | 1<<'(' | 1<<'<'

func (v *verb) has(flag byte) bool { return v.flags>>flag&1 != 0 }

func cutNumber(s string) (n int, rest string) {
	for rest = s; rest != "" && rest[0]-'0' <= 9; rest = rest[1:] {
		n = min(10*n+int(rest[0]-'0'), textfn.MaxPad)
	}
	if len(rest) == len(s) {
		return -1, s
	}
	return n, rest
}

// cutVerb reads the specifier that follows a percent sign.
func cutVerb(s string) (v verb, rest string) {
	v.index, v.precision = -1, -1
	if n, after := cutNumber(s); n > 0 && strings.HasPrefix(after, "$") {
		v.index, s = n-1, after[1:]
	}
	for rest = s; rest != "" && rest[0] < 64 && flagCharacters>>rest[0]&1 != 0; {
		v.flags, rest = v.flags|1<<rest[0], rest[1:]
	}
	if v.width, rest = cutNumber(rest); strings.HasPrefix(rest, ".") {
		v.precision, rest = cutNumber(rest[1:])
	}
	size := 1
	if strings.HasPrefix(rest, "t") || strings.HasPrefix(rest, "T") {
		size = 2
	}
	if len(rest) < size {
		Throw(badFormat, "a format ends within a specifier")
	}
	v.conversion = rest[:size]
	return v, rest[size:]
}

// format is String.format.
func (e *Env) format(locale, pattern string, array Value) Value {
	args := []Value{{}}
	if !array.IsNull() {
		args = To[*Array](array).Values
	}
	// The text of an argument may need the buffer of the Env, and even call this again.
	text := e.spare[:0]
	e.spare = nil
	for next, last := 0, -1; ; {
		plain, rest, found := strings.Cut(pattern, "%")
		if text = append(text, plain...); !found {
			e.spare = text
			return e.Freeze(append(e.Buffer(), text...))
		}
		var v verb
		v, pattern = cutVerb(rest)
		v.locale, v.symbols = locale, e.compiled.Symbols(locale)
		switch {
		case v.conversion == "n":
			text = append(text, '\n')
			continue
		case v.conversion == "%":
			text = append(text, '%')
			continue
		case v.index >= 0:
			last = v.index
		case !v.has('<'):
			last, next = next, next+1
		}
		if last < 0 || last >= len(args) {
			Throw(badFormat, "%%%s has no argument", v.conversion)
		}
		if longer, ok := v.appendUsual(text, args[last]); ok {
			text = longer
			continue
		}
		s := v.text(e, args[last])
		if v.conversion[0] <= 'Z' {
			s = strings.ToUpper(s)
		}
		if v.has('-') {
			text = textfn.PadRight(text, s, " ", v.width)
		} else {
			text = textfn.PadLeft(text, s, " ", v.width)
		}
	}
}

// appendUsual writes the likes of %s, %08d and %.2f with no text in between, and reports whether it could.
func (v *verb) appendUsual(dst []byte, arg Value) ([]byte, bool) {
	switch kind := arg.Kind(); {
	case v.conversion == "s" && v.flags == 0 && v.width < 0 && v.precision < 0:
		return arg.Append(dst), true
	case v.conversion == "d" && v.flags&^(1<<'0') == 0 && (kind == KindInt || kind == KindLong) && arg.bits >= 0:
		var room [20]byte
		digits, filler := strconv.AppendInt(room[:0], arg.bits, 10), byte(' ')
		if v.has('0') {
			filler = '0'
		}
		for range v.width - len(digits) {
			dst = append(dst, filler)
		}
		return append(dst, digits...), true
	case v.conversion == "f" && v.flags == 0 && v.width < 0 && v.precision >= 0 && v.precision <= 6 && v.symbols.Decimal == "." &&
		kind == KindDouble && arg.Double() > 0 && arg.Double() < 1e7:
		return strconv.AppendFloat(dst, arith.RoundFloat(arg.Double(), v.precision, arith.HalfUp), 'f', v.precision, 64), true
	}
	return dst, false
}

func (v *verb) text(e *Env, arg Value) string {
	_, isDecimal := arg.ref.(*apd.Decimal)
	_, isBig := arg.ref.(*big.Int)
	switch kind, conversion := arg.Kind(), v.conversion[0]|0x20; {
	case conversion == 'b':
		return strconv.FormatBool(kind != KindNull && (kind != KindBoolean || arg.Bool()))
	case conversion == 's' || kind == KindNull:
		s := arg.String()
		if v.precision >= 0 {
			return s[:row.Offset(s, v.precision)]
		}
		return s
	case conversion == 'c' && kind.IsIntegral():
		return sought(arg)
	case conversion == 'd' && (kind.IsIntegral() && kind != KindChar || isBig):
		return v.signed(arg.String())
	case (conversion == 'x' || conversion == 'o') && (kind.IsIntegral() || isBig):
		radix := 16 - 8*int(Bool(conversion == 'o').bits)
		if isBig {
			return v.signed(To[*big.Int](arg).Text(radix))
		}
		size := [...]int{KindByte: 8, KindShort: 16, KindChar: 16, KindInt: 32, KindLong: 64}[kind]
		return v.signed(strconv.FormatUint(uint64(arg.bits)<<(64-size)>>(64-size), radix))
	case (conversion == 'f' || conversion == 'e') && (kind == KindFloat || kind == KindDouble || isDecimal):
		return v.decimal(arg, conversion == 'e')
	case conversion == 't':
		return v.time(e, arg)
	case conversion == 'g' || conversion == 'a' || conversion == 'h':
		Raise(run.Unsupportedf("%%%s is not supported in String.format", v.conversion))
	}
	Throw(badFormat, "%%%s cannot format a %s", v.conversion, arg.className())
	return ""
}

func (v *verb) decimal(arg Value, scientific bool) string {
	if v.precision < 0 {
		v.precision = 6
	}
	sign := ""
	if arg.Kind() != KindObject {
		if math.IsNaN(arg.Double()) || math.IsInf(arg.Double(), 0) {
			return arg.String()
		}
		arg = arg.As(KindDouble)
	}
	d := decimalOf(arg)
	if d.Negative {
		sign, d = "-", new(apd.Decimal).Abs(d)
	}
	if !scientific {
		return v.signed(sign + plainText(setScale(d, v.precision, arith.HalfUp)))
	}
	d = (&mathContext{v.precision + 1, arith.HalfUp}).round(stripZeros(d))
	exponent := int(d.Exponent) + int(d.NumDigits()) - 1
	mantissa := setScale(scaled(unscaled(d), int(d.NumDigits())-1), v.precision, arith.Down)
	return v.signed(fmt.Sprintf("%s%se%+03d", sign, plainText(mantissa), exponent))
}

// signed gives a plain number its symbols, sign and zeros.
func (v *verb) signed(plain string) string {
	digits, negative := strings.CutPrefix(plain, "-")
	whole, fraction, hasPoint := strings.Cut(digits, ".")
	if v.has(',') {
		for at := len(whole) - 3; at > 0; at -= 3 {
			whole = whole[:at] + v.symbols.Grouping + whole[at:]
		}
	}
	if hasPoint {
		whole += v.symbols.Decimal + fraction
	}
	sign := ""
	switch {
	case negative && v.has('('):
		sign, whole = "(", whole+")"
	case negative:
		sign = "-"
	case v.has('+'):
		sign = "+"
	case v.has(' '):
		sign = " "
	case v.has('#') && v.conversion[0]|0x20 == 'x':
		sign = "0x"
	case v.has('#') && v.conversion == "o":
		sign = "0"
	}
	if v.has('0') {
		return string(textfn.PadLeft([]byte(sign), whole, "0", v.width-len(sign)))
	}
	return sign + whole
}

func (v *verb) time(e *Env, arg Value) string {
	const masks = "|H=HH|I=hh|k=H|l=h|M=mm|S=ss|L=SSS|z=Z|Z=z|B=MMMM|b=MMM|h=MMM|A=EEEE|a=EEE|Y=yyyy|y=yy|j=DDD|m=MM|d=dd" +
		"|e=d|R=HH:mm|T=HH:mm:ss|r=hh:mm:ss a|D=MM/dd/yy|F=yyyy-MM-dd|c=EEE MMM dd HH:mm:ss z yyyy|"
	_, pattern, found := strings.Cut(masks, "|"+v.conversion[1:]+"=")
	if !found {
		Raise(run.Unsupportedf("%%%s is not supported in String.format", v.conversion))
	}
	key := dateKey{pattern[:strings.IndexByte(pattern, '|')], mask.DateOptions{Locale: v.locale}}
	millis := arg.bits
	if g, ok := arg.ref.(*gregorian); ok {
		millis, key.Zone = g.time(), g.zone.Location()
	} else if arg.Kind() != KindLong {
		millis = To[*Date](arg).Millis
	}
	return string(e.dateMask(key).Append(nil, millis, 0))
}
