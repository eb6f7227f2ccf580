package javalib

import (
	"fmt"
	"math"
	"math/big"
	"strconv"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/pkg/row"
)

// FieldClass gives the class in which Kettle holds the values of a type.
func (l *Library) FieldClass(t row.Type) *Class {
	return l.Must([...]string{
		row.None: "Object", row.Number: "Double", row.String: "String", row.Date: "Date", row.Boolean: "Boolean",
		row.Integer: "Long", row.BigNumber: "BigDecimal", row.Serializable: "Object", row.Binary: "byte[]",
		row.Timestamp: "Timestamp", row.Inet: "Object",
	}[t])
}

// FromField gives the value of a field as Kettle holds it.
func FromField(t row.Type, v row.Value) Value {
	if !v.Valid {
		return Value{}
	}
	switch t {
	case row.Integer:
		return Long(v.Int)
	case row.Number:
		return Double(v.Float)
	case row.Boolean:
		return Bool(v.Bool())
	case row.Date:
		return NewDate(v.Int)
	case row.Timestamp:
		return NewTimestamp(v.Int, v.Nanos)
	case row.BigNumber:
		return Ref(v.Decimal)
	case row.Binary:
		return Bytes([]byte(v.Text))
	default:
		return Text(v.Text)
	}
}

// FromVector is [FromField] for row i of a vector.
func FromVector(v *row.Vector, i int) Value {
	if v.IsNull(i) {
		return Value{}
	}
	switch v.Type() {
	case row.String:
		return Text(v.Text(i))
	case row.Integer:
		return Long(v.Ints()[i])
	case row.Number:
		return Double(v.Floats()[i])
	case row.BigNumber:
		return Ref(&v.Decimals()[i])
	default:
		return FromField(v.Type(), v.Value(i))
	}
}

// FromVector is the function of that name, with less allocation.
func (e *Env) FromVector(v *row.Vector, i int) Value {
	if v.Type() == row.Date && !v.IsNull(i) {
		return e.newDate(v.Ints()[i])
	}
	return FromVector(v, i)
}

// IsIn reports whether v is what [FromVector] gives for row i. It may say no where that is costly to tell.
func (v Value) IsIn(column *row.Vector, i int) bool {
	if column.IsNull(i) {
		return v.IsNull()
	}
	switch ref := v.ref.(type) {
	case textStart:
		return column.Type() == row.String && v.Text() == column.Text(i)
	case Kind:
		return ref == KindLong && column.Type() == row.Integer && v.bits == column.Ints()[i] ||
			ref == KindDouble && column.Type() == row.Number && uint64(v.bits) == math.Float64bits(column.Floats()[i])
	case *Date:
		return column.Type() == row.Date && ref.Millis == column.Ints()[i]
	default:
		return false
	}
}

// ToField is the inverse of [FromField]. It takes any whole number for an Integer, and else only the type's class.
func ToField(t row.Type, v Value) (row.Value, error) {
	switch kind := v.Kind(); {
	case kind == KindNull:
		return row.Value{}, nil
	case kind == KindString && (t == row.String || t == row.Inet || t == row.Serializable):
		return row.Text(v.Text()), nil
	case t == row.Integer && kind.IsIntegral() && kind != KindChar, t == row.Boolean && kind == KindBoolean:
		return row.Int(v.bits), nil
	case t == row.Number && kind == KindDouble:
		return row.Float(v.Double()), nil
	}
	switch ref := v.ref.(type) {
	case *Date:
		if t == row.Timestamp {
			return row.Value{Int: ref.Millis, Nanos: ref.Nanos, Valid: true}, nil
		}
		if t == row.Date {
			return row.Int(ref.Millis), nil
		}
	case *apd.Decimal, *big.Int:
		if t == row.BigNumber {
			return row.Decimal(decimalOf(v)), nil
		}
	case *Array:
		if t == row.Binary && ref.Class.Element.Kind == KindByte {
			return row.Text(string(ref.Bytes)), nil
		}
	}
	return row.Value{}, fmt.Errorf("the field is of type %s, and the value %s is a %s, not a %s",
		t, row.Quote(v.String()), v.className(), Standard().FieldClass(t))
}

// FromColumn gives a value of a query as JDBC's getObject does, where [FromField] gives it as Kettle holds it.
func FromColumn(f row.Field, v row.Value) Value {
	const mostExactDigits = 15
	switch {
	case !v.Valid:
	case f.Type == row.Date:
		return Ref(&Date{Millis: v.Int, class: sqlDate})
	case f.Type == row.Number && f.Precision > 0 && f.Length > f.Precision && f.Length <= mostExactDigits:
		// The column is a short decimal, whose scale shows in its text.
		if d, _, err := apd.NewFromString(strconv.FormatFloat(v.Float, 'f', f.Precision, 64)); err == nil {
			return Ref(d)
		}
	}
	return FromField(f.Type, v)
}
