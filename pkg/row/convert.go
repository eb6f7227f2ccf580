package row

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"net/netip"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/charset"
)

// Converter turns a vector into one of another type. A value that does not convert becomes null and is added to bad.
// It is safe for concurrent use.
type Converter func(v *Vector, bad *Faults) *Vector

// One converts a single value of type from.
func (convert Converter) One(from Type, value Value) (Value, error) {
	var bad Faults
	v := convert(Repeat(from, value, 1), &bad)
	if len(bad) > 0 {
		return Value{}, bad[0].Err
	}
	return v.Value(0), nil
}

// Converter compiles the conversion of a field's values to another type. As in Kettle, it is the format of the field
// converted from that counts, in both directions.
func (r *Rules) Converter(from Field, to Type) (Converter, error) {
	switch {
	case (from.Type == String && to == Binary || from.Type == Binary && to == String) && from.Mask != StandardMask:
		return recoder(from, to)
	case from.Type == String || from.Type == None:
		return r.Parser(from.As(to))
	case from.Type == to:
		return func(v *Vector, _ *Faults) *Vector { return v }, nil
	case to == String || to == None || to == Serializable:
		format, err := r.Formatter(from)
		return func(v *Vector, _ *Faults) *Vector {
			texts := format.Format(v)
			texts.typ = to
			return texts
		}, err
	case from.Type == Inet && to.IsNumeric():
		number, convert := eachValue(from.Name, BigNumber, addressNumber), numericConverter(from.Name, BigNumber, to)
		return func(v *Vector, bad *Faults) *Vector { return convert(number(v, bad), bad) }, nil
	case from.Type == Integer && to == Inet:
		return eachValue(from.Name, to, numberAddress), nil
	case from.Type.IsTime() && to == Boolean, from.Type == Boolean && to.IsTime(), from.Type.storage() == inText, to.storage() == inText:
		// A conversion that Kettle lacks fails only on a value, so that a column of nulls converts to anything.
		err := fmt.Errorf("%s cannot be converted to %s", from.Type.withArticle(), to.withArticle())
		return eachValue(from.Name, to, func(Value) (Value, error) { return Value{}, err }), nil
	default:
		return numericConverter(from.Name, from.Type, to), nil
	}
}

func eachValue(field string, to Type, convert func(Value) (Value, error)) Converter {
	return func(v *Vector, bad *Faults) *Vector {
		out := NewBuilder(to, v.len)
		for i := range v.len {
			value := v.Value(i)
			if value.Valid {
				var err error
				if value, err = convert(value); err != nil {
					bad.Add(i, field, err)
					value = Value{}
				}
			}
			out.Append(value)
		}
		return out.Vector()
	}
}

func recoder(from Field, to Type) (Converter, error) {
	set, err := charset.LookupOrDefault(from.Encoding)
	if err != nil {
		return nil, err
	}
	return eachValue(from.Name, to, func(v Value) (Value, error) {
		if to == Binary {
			data, err := set.Encode(v.Text)
			return Text(Freeze(data)), err
		}
		text, err := set.Decode([]byte(v.Text))
		return Text(text), err
	}), nil
}

func addressNumber(v Value) (Value, error) {
	address, err := netip.ParseAddr(v.Text)
	if err != nil {
		return Value{}, err
	}
	var d apd.Decimal
	d.Coeff.SetBytes(address.AsSlice())
	return Decimal(&d), nil
}

func numberAddress(v Value) (Value, error) {
	if v.Int < 0 || v.Int > math.MaxUint32 {
		return Value{}, errors.New("the Integer is outside the range of IPv4 addresses")
	}
	var address [4]byte
	binary.BigEndian.PutUint32(address[:], uint32(v.Int))
	return Text(netip.AddrFrom4(address).String()), nil
}
