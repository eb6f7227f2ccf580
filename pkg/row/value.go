package row

import (
	"time"

	"github.com/cockroachdb/apd/v3"
)

// Value is one value, for work that goes a row at a time. Its field says which member counts. The zero Value is null.
type Value struct {
	Int     int64        // Integer; Boolean as 0 or 1; Date and Timestamp as milliseconds since 1970
	Float   float64      // Number
	Text    string       // String, Binary, Internet Address, Serializable
	Decimal *apd.Decimal // BigNumber; never to be changed
	Nanos   int32        // the part of a Timestamp below the millisecond
	Valid   bool         // false for null
}

// Int gives an Integer, or a Date from its milliseconds.
func Int(n int64) Value { return Value{Int: n, Valid: true} }

// Float gives a Number.
func Float(x float64) Value { return Value{Float: x, Valid: true} }

// Text gives a String or a Binary.
func Text(s string) Value { return Value{Text: s, Valid: true} }

// TextOrNull is [Text], but gives null for the empty text.
func TextOrNull(s string) Value { return Value{Text: s, Valid: s != ""} }

// Decimal gives a BigNumber.
func Decimal(d *apd.Decimal) Value { return Value{Decimal: d, Valid: true} }

// Bool gives a Boolean.
func Bool(b bool) Value { return Int(bit(b)) }

// Time gives a Date or a Timestamp.
func Time(t time.Time) Value {
	return Value{Int: t.UnixMilli(), Nanos: int32(t.Nanosecond() % 1e6), Valid: true}
}

// Bool reads a Boolean.
func (v Value) Bool() bool { return v.Int != 0 }

// Time reads a Date or a Timestamp.
func (v Value) Time() time.Time { return time.UnixMilli(v.Int).Add(time.Duration(v.Nanos)) }

func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// SetDecimal is [apd.Decimal.SetFinite] without its slow way of taking off the sign.
func SetDecimal(d *apd.Decimal, coefficient int64, exponent int32) {
	d.Form, d.Negative, d.Exponent = apd.Finite, coefficient < 0, exponent
	d.Coeff.SetUint64(uint64(max(coefficient, -coefficient)))
}

// Cell is a value, and the position of its column in a row.
type Cell struct {
	Column int
	Value  Value
}
