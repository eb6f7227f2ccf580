package javalib

import (
	"errors"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/arith"
	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/pkg/row"
)

const roundingModes = "UP DOWN CEILING FLOOR HALF_UP HALF_DOWN HALF_EVEN UNNECESSARY"

type mathContext struct {
	digits int // 0 is unlimited
	mode   arith.Rounding
}

func (*mathContext) JavaClass() string { return "MathContext" }

func mathContextMembers() []Member {
	context := func(digits int) func(Args) Value { return Constant(Ref(&mathContext{digits, arith.HalfEven})) }
	return []Member{
		{"new(int, RoundingMode?)", func(a Args) Value {
			return Ref(&mathContext{checkDigits(max(a.Int(0), 0)), a.rounding(1, arith.HalfUp)})
		}},
		{"static This DECIMAL32", context(7)}, {"static This DECIMAL64", context(16)},
		{"static This DECIMAL128", context(34)}, {"static This UNLIMITED", context(0)},
	}
}

// rounding reads an optional RoundingMode, or its number.
func (a Args) rounding(n int, otherwise arith.Rounding) arith.Rounding {
	switch {
	case !a.Has(n):
		return otherwise
	case a.Values[n].Kind() == KindInt:
		checkRange("IllegalArgumentException", 0, a.Int(n), int(arith.Unnecessary))
		return arith.Rounding(a.Int(n))
	}
	return arith.Rounding(Ordinal(a.Values[n]))
}

// rounded gives d, rounded by the MathContext that may be argument n.
func (a Args) rounded(d *apd.Decimal, n int) Value {
	if a.Has(n) {
		d = To[*mathContext](a.Values[n]).round(d)
	}
	checkDigits(int(d.Exponent))
	if !d.Coeff.IsUint64() {
		checkDigits(d.Coeff.BitLen() / 8)
	}
	d.Negative = d.Negative && !d.IsZero()
	return Ref(d)
}

func (c *mathContext) round(d *apd.Decimal) *apd.Decimal {
	for c.digits > 0 && int(d.NumDigits()) > c.digits {
		d = setScale(d, int(-d.Exponent)-int(d.NumDigits())+c.digits, c.mode)
	}
	return d
}

func checkDigits(n int) int {
	if max(n, -n) > 4*mask.MaxDecimalDigits {
		Throw("ArithmeticException", "a number has too many digits")
	}
	return n
}

func unscaled(d *apd.Decimal) *big.Int {
	n := d.Coeff.MathBigInt()
	if d.Negative {
		return new(big.Int).Neg(n)
	}
	return n
}

func scaled(n *big.Int, scale int) *apd.Decimal {
	return apd.NewWithBigInt(new(apd.BigInt).SetMathBigInt(n), int32(-checkDigits(scale)))
}

func powerOfTen(n int) *big.Int {
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(checkDigits(n))), nil)
}

func wholePart(d *apd.Decimal) *big.Int { return unscaled(setScale(d, 0, arith.Down)) }

func setScale(d *apd.Decimal, scale int, mode arith.Rounding) *apd.Decimal {
	return rescale(new(apd.Decimal).Set(d), scale, mode)
}

// rescale is setScale in place.
func rescale(result *apd.Decimal, scale int, mode arith.Rounding) *apd.Decimal {
	if !arith.Rescale(result, int32(-checkDigits(scale)), mode) && mode == arith.Unnecessary {
		Throw("ArithmeticException", "Rounding necessary")
	}
	result.Negative = result.Negative && !result.IsZero()
	return result
}

// quotient gives x / y cut after a scale, and then one more digit that is not zero if anything was cut. That rounds
// to any smaller scale as the true quotient does.
func quotient(x, y *apd.Decimal, scale int) (q *apd.Decimal, exact bool) {
	if y.IsZero() {
		Throw("ArithmeticException", "Division by zero")
	}
	dividend, divisor := unscaled(x), unscaled(y)
	if shift := scale + int(x.Exponent-y.Exponent); shift >= 0 {
		dividend = new(big.Int).Mul(dividend, powerOfTen(shift))
	} else {
		divisor = new(big.Int).Mul(divisor, powerOfTen(-shift))
	}
	whole, rest := new(big.Int).QuoRem(dividend, divisor, new(big.Int))
	whole.Mul(whole, big.NewInt(10)).Add(whole, big.NewInt(int64(rest.Sign()*y.Sign())))
	return scaled(whole, scale+1), rest.Sign() == 0
}

func divideToScale(result, x, y *apd.Decimal, scale int, mode arith.Rounding) *apd.Decimal {
	if arith.DivideShort(result, x, y, int32(-checkDigits(scale)), mode) {
		return result
	}
	q, _ := quotient(x, y, scale+1)
	return rescale(result.Set(q), scale, mode)
}

func divide(x, y *apd.Decimal, context *mathContext) *apd.Decimal {
	preferred := int(y.Exponent - x.Exponent)
	q, exact := quotient(x, y, preferred+4*int(y.NumDigits())+context.digits+1)
	if exact {
		q = stripZeros(q)
		q = setScale(q, max(int(-q.Exponent), preferred), arith.Down)
	} else if context.digits == 0 {
		Throw("ArithmeticException", "Non-terminating decimal expansion; no exact representable decimal result.")
	}
	return context.round(q)
}

func stripZeros(d *apd.Decimal) *apd.Decimal {
	reduced, _ := new(apd.Decimal).Reduce(d)
	return reduced
}

func plainText(d *apd.Decimal) string {
	if d.IsZero() {
		d = apd.New(0, min(d.Exponent, 0))
	}
	return d.Text('f')
}

func decimalText(d *apd.Decimal) string {
	if d.Exponent <= 0 && int64(d.Exponent)+d.NumDigits() > -6 {
		return plainText(d)
	}
	return d.Text('E')
}

func parseDecimal(s string) *apd.Decimal {
	d, _, err := apd.NewFromString(s)
	if err != nil || d.Form != apd.Finite {
		Throw("NumberFormatException", "%s is not a decimal number", row.Quote(s))
	}
	return d
}

// decimalOf converts any Number, and a double by its shortest text.
func decimalOf(v Value) *apd.Decimal {
	switch ref := v.ref.(type) {
	case *apd.Decimal:
		return ref
	case *big.Int:
		return scaled(ref, 0)
	}
	if v.Kind().IsIntegral() {
		return apd.New(v.bits, 0)
	}
	return parseDecimal(NotNull(v).String())
}

// newDecimal is decimalOf, and quick for the numbers of fields.
func (e *Env) newDecimal(v Value) *apd.Decimal {
	d := cut(e, &e.decimals)
	switch kind := v.Kind(); {
	case kind.IsIntegral():
		row.SetDecimal(d, v.bits, 0)
	case kind != KindDouble || row.SetFloat(d, v.Double()) != nil:
		return decimalOf(v)
	}
	return d
}

func bigDecimalMembers() []Member {
	at := func(a Args, n int) *apd.Decimal { return To[*apd.Decimal](a.Values[n]) }
	exactly := func(operate arith.DecimalOperation) func(Args) Value {
		return func(a Args) Value {
			d := cut(a.Env, &a.decimals)
			throwAs("ArithmeticException", operate(d, at(a, 0), at(a, 1)))
			return a.rounded(d, 2)
		}
	}
	movePoint := func(direction int) func(Args) Value {
		return func(a Args) Value {
			d := scaled(unscaled(at(a, 0)), int(-at(a, 0).Exponent)+direction*a.Int(1))
			return Ref(setScale(d, max(int(-d.Exponent), 0), arith.Down))
		}
	}
	exactAs := func(kind Kind) func(Args) Value {
		return func(a Args) Value { return exact(unscaled(setScale(at(a, 0), 0, arith.Unnecessary)), kind) }
	}
	return slices.Concat(numbered(0, "ROUND_"+strings.ReplaceAll(roundingModes, " ", " ROUND_")), extremeMembers(), []Member{
		{"new(String|int|long|BigInteger, MathContext?)", func(a Args) Value { return a.rounded(a.newDecimal(a.Values[0]), 1) }},
		{"new(BigInteger, int)", func(a Args) Value { return Ref(scaled(To[*big.Int](a.Values[0]), a.Int(1))) }},
		{"new(double, MathContext?)", func(a Args) Value {
			d := stripZeros(parseDecimal(strconv.FormatFloat(a.Double(0), 'e', 767, 64)))
			return a.rounded(setScale(d, max(int(-d.Exponent), 0), arith.Down), 1)
		}},
		{"static This valueOf(long|double)", func(a Args) Value { return a.rounded(a.newDecimal(a.Values[0]), 1) }},
		{"static This valueOf(long, int)", func(a Args) Value { return Ref(scaled(big.NewInt(a.Long(0)), a.Int(1))) }},
		{"static This ZERO", Constant(Ref(apd.New(0, 0)))}, {"static This ONE", Constant(Ref(apd.New(1, 0)))},
		{"static This TEN", Constant(Ref(apd.New(10, 0)))},
		{"This add(This, MathContext?)", exactly(arith.AddDecimals)},
		{"This subtract(This, MathContext?)", exactly(arith.SubtractDecimals)},
		{"This multiply(This, MathContext?)", exactly(arith.MultiplyDecimals)},
		{"This divide(This)", func(a Args) Value { return Ref(divide(at(a, 0), at(a, 1), &mathContext{})) }},
		{"This divide(This, MathContext)", func(a Args) Value { return Ref(divide(at(a, 0), at(a, 1), To[*mathContext](a.Values[2]))) }},
		{"This divide(This, int|RoundingMode)", func(a Args) Value {
			return Ref(divideToScale(cut(a.Env, &a.decimals), at(a, 0), at(a, 1), int(-at(a, 0).Exponent), a.rounding(2, 0)))
		}},
		{"This divide(This, int, int|RoundingMode)", func(a Args) Value {
			return Ref(divideToScale(cut(a.Env, &a.decimals), at(a, 0), at(a, 1), a.Int(2), a.rounding(3, 0)))
		}},
		{"This remainder(This)", exactly(func(d, x, y *apd.Decimal) error {
			return errors.Join(arith.MultiplyDecimals(d, divideToScale(new(apd.Decimal), x, y, 0, arith.Down), y), arith.SubtractDecimals(d, x, d))
		})},
		{"This pow(int, MathContext?)", func(a Args) Value {
			return a.rounded(scaled(power(unscaled(at(a, 0)), a.Int(1)), int(-at(a, 0).Exponent)*a.Int(1)), 2)
		}},
		{"This negate()", func(a Args) Value { return Ref(new(apd.Decimal).Neg(at(a, 0))) }},
		{"This abs()", func(a Args) Value { return Ref(new(apd.Decimal).Abs(at(a, 0))) }},
		{"This round/plus(MathContext?)", func(a Args) Value { return a.rounded(new(apd.Decimal).Set(at(a, 0)), 1) }},
		{"This setScale(int, int|RoundingMode?)", func(a Args) Value {
			return Ref(rescale(cut(a.Env, &a.decimals).Set(at(a, 0)), a.Int(1), a.rounding(2, arith.Unnecessary)))
		}},
		{"This stripTrailingZeros()", func(a Args) Value { return Ref(stripZeros(at(a, 0))) }},
		{"This movePointLeft(int)", movePoint(1)}, {"This movePointRight(int)", movePoint(-1)},
		{"int signum()", func(a Args) Value { return Int(at(a, 0).Sign()) }},
		{"int scale()", func(a Args) Value { return Int(-at(a, 0).Exponent) }},
		{"int precision()", func(a Args) Value { return Int(at(a, 0).NumDigits()) }},
		{"BigInteger unscaledValue()", func(a Args) Value { return Ref(unscaled(at(a, 0))) }},
		{"BigInteger toBigInteger()", func(a Args) Value { return Ref(wholePart(at(a, 0))) }},
		{"String toPlainString()", func(a Args) Value { return Text(plainText(at(a, 0))) }},
		{"int intValueExact()", exactAs(KindInt)}, {"long longValueExact()", exactAs(KindLong)},
	})
}

func extremeMembers() []Member {
	pick := func(sign int) func(Args) Value {
		return func(a Args) Value { return a.Values[Bool(Compare(a.Values[0], a.Values[1])*sign < 0).bits] }
	}
	return []Member{{"This max(This)", pick(1)}, {"This min(This)", pick(-1)}}
}

func power(base *big.Int, exponent int) *big.Int {
	if exponent < 0 {
		Throw("ArithmeticException", "Negative exponent")
	}
	checkDigits((base.BitLen() - 1) * exponent / 8)
	return new(big.Int).Exp(base, big.NewInt(int64(exponent)), nil)
}
