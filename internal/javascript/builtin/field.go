package builtin

import (
	"fmt"
	"math"
	"strconv"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/arith"
	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// FromField gives a field's value as a script sees it. It reports false for one that a [Value] cannot hold whole.
func FromField(t row.Type, v row.Value) (Value, bool) {
	if !v.Valid {
		return null(), true
	}
	switch t {
	case row.String, row.Inet:
		return Text(v.Text), true
	case row.Number:
		return Num(v.Float), true
	case row.Integer:
		return FromInteger(v.Int)
	case row.Boolean:
		return Bool(v.Bool()), true
	case row.Date:
		return Millis(v.Int), true
	case row.BigNumber:
		return fromDecimal(v.Decimal)
	default:
		return Value{}, false
	}
}

// FromInteger is [FromField] for an Integer.
func FromInteger(n int64) (Value, bool) { return Int(n), -MaxExact < n && n < MaxExact }

func fromDecimal(d *apd.Decimal) (Value, bool) {
	if x, ok := arith.ShortFloat(d); ok {
		return Num(x), true
	}
	x, _ := d.Float64()
	back, err := row.FloatToDecimal(x)
	return Num(x), err == nil && back.Cmp(d) == 0
}

// ToField converts what a script left in a variable to a field's type. What stands for no value, such as undefined or
// NaN where that is no Number, is null.
func (c *Context) ToField(v Value, t row.Type) (row.Value, error) {
	if v.IsNullish() {
		return row.Value{}, nil
	}
	switch isText := v.IsText() || v.Kind == Object; {
	case t == row.String || t == row.Inet || t == row.Serializable || t == row.Binary && v.IsText():
		return row.Text(c.String(v)), nil
	case t == row.Boolean && isText:
		return row.Bool(row.IsTrue(v.Text)), nil
	case t == row.Boolean:
		return row.Bool(v.Truthy()), nil
	case isText:
		return c.parse(v.Text, t)
	case t == row.Number:
		return row.Float(v.Num), nil
	case math.IsNaN(v.Num):
		return row.Value{}, nil
	case t == row.Integer:
		n, err := row.FloatToInt(v.Num)
		return row.Int(n), err
	case t.IsTime() && v.Kind != Boolean:
		n, err := row.FloatToInt(row.RoundHalfUp(v.Num))
		return row.Int(n), err
	case t == row.BigNumber:
		d, err := row.FloatToDecimal(v.Num)
		return row.Decimal(d), err
	default:
		return row.Value{}, notA(c.String(v), t)
	}
}

func notA(s string, t row.Type) error {
	return fmt.Errorf("%s cannot be converted to the type %s", row.Quote(s), t)
}

// FieldDateMask is how Kettle writes a date that has no mask.
const FieldDateMask = "yyyy/MM/dd HH:mm:ss.SSS"

func (c *Context) parse(text string, t row.Type) (row.Value, error) {
	switch s := row.TrimBoth.Apply(text); {
	case s == "":
		return row.Value{}, nil
	case t == row.Integer:
		if n, err := strconv.ParseInt(s, 10, 64); err == nil {
			return row.Int(n), nil
		}
	case t == row.Number:
		if x, err := strconv.ParseFloat(s, 64); err == nil {
			return row.Float(x), nil
		}
	case t == row.BigNumber:
		d, _, err := apd.NewFromString(s)
		if err == nil && d.Form == apd.Finite && max(d.Exponent, -d.Exponent) <= mask.MaxDecimalDigits {
			return row.Decimal(d), nil
		}
	case t.IsTime():
		if n, err := strconv.ParseInt(s, 10, 64); err == nil {
			return row.Int(n), nil
		}
		if date, err := str2date(c, []Value{Text(s), Text(FieldDateMask)}); err == nil {
			return row.Int(int64(date.Num)), nil
		}
	}
	return row.Value{}, notA(text, t)
}

// Getter gives the type that a getter of compatibility mode, such as getString, reads a field as, or row.None.
func Getter(method string) row.Type {
	switch method {
	case "getString":
		return row.String
	case "getInteger":
		return row.Integer
	case "getNumber":
		return row.Number
	case "getBoolean":
		return row.Boolean
	case "getDate":
		return row.Date
	case "getBigNumber":
		return row.BigNumber
	case "getBytes":
		return row.Binary
	default:
		return row.None
	}
}

// Get reads a field as the getters of compatibility mode do: an Integer is rounded, and a null is 0 or false.
func (c *Context) Get(from row.Type, v row.Value, as row.Type) (row.Value, error) {
	switch {
	case !v.Valid:
		return row.Value{Valid: as == row.Integer || as == row.Number || as == row.Boolean}, nil
	case from == as, from.IsTime() && (as.IsTime() || as == row.Integer), from == row.Integer && as.IsTime():
		return v, nil
	case from == row.Integer && as == row.BigNumber:
		return row.Decimal(apd.New(v.Int, 0)), nil
	case as == row.String || as == row.Binary:
		return row.Text(c.javaText(from, v)), nil
	case from == row.String && as == row.Boolean:
		return row.Bool(row.IsTrue(v.Text) || v.Text == "1"), nil
	case from == row.String:
		if parsed, err := c.parse(v.Text, as); err != nil || parsed.Valid {
			return parsed, err
		}
		return c.Get(from, row.Value{}, as)
	case from == row.BigNumber && as == row.Integer:
		var whole apd.Decimal
		v.Decimal.Modf(&whole, nil)
		n, err := whole.Int64()
		return row.Int(n), err
	case from == row.Number && as == row.Integer:
		v.Float = row.RoundHalfUp(v.Float)
	case from == row.Timestamp:
		from = row.Date
	}
	value, _ := FromField(from, v)
	return c.ToField(value, as)
}

func (c *Context) javaText(t row.Type, v row.Value) string {
	switch t {
	case row.Integer:
		return c.Keep(strconv.AppendInt(c.Buffer(), v.Int, 10)).Text
	case row.Number:
		return c.Keep(mask.AppendJavaDouble(c.Buffer(), v.Float)).Text
	case row.BigNumber:
		return v.Decimal.String()
	case row.Boolean:
		return "NY"[v.Int : v.Int+1]
	case row.Date, row.Timestamp:
		text, _ := date2str(c, v.Int, []Value{{}, Text(FieldDateMask)})
		return text.Text
	default:
		return v.Text
	}
}
