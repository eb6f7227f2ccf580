package javascript

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dop251/goja"

	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/internal/textfn"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// fieldValue is a field in compatibility mode: an object that its methods change.
type fieldValue struct {
	closed
	m                 *Machine
	name              string
	kind              row.Type
	value             row.Value
	length, precision int
	changed           bool
}

func (m *Machine) fieldObject(f *fieldValue) goja.Value {
	if m.fieldType == nil {
		m.fieldType = m.NewObject()
		for name, method := range fieldMethods() {
			m.defineFunction(m.fieldType, name, func(call goja.FunctionCall) goja.Value {
				receiver, ok := hostOf[fieldValue](call.This)
				if !ok {
					panic(m.NewTypeError("%s is a method of fields", name))
				}
				if result := method(receiver, call); result != nil {
					return result
				}
				receiver.changed = true
				return call.This
			})
		}
		_ = m.fieldType.SetSymbol(goja.SymToPrimitive, func(call goja.FunctionCall) goja.Value {
			receiver, _ := hostOf[fieldValue](call.This)
			if call.Argument(0).String() == "number" && receiver.kind.IsNumeric() {
				return m.ToValue(receiver.get(row.Number).Float)
			}
			return m.ToValue(receiver.text())
		})
	}
	object := m.NewDynamicObject(f)
	_ = object.SetPrototype(m.fieldType)
	return object
}

func (f *fieldValue) get(as row.Type) row.Value {
	v, err := f.m.kettle.Get(f.kind, f.value, as)
	if err != nil {
		f.m.throw(fmt.Errorf("field %q: %w", f.name, err))
	}
	return v
}

func (f *fieldValue) simple() builtin.Value {
	if f.kind.IsTime() && f.value.Valid {
		return builtin.Millis(f.value.Int)
	}
	v, _ := builtin.FromField(f.kind, f.value)
	return v
}

func (f *fieldValue) set(kind row.Type, value row.Value) { f.kind, f.value = kind, value }

// assign takes the type and the value of an argument.
func (f *fieldValue) assign(v goja.Value) {
	if other, ok := hostOf[fieldValue](v); ok {
		f.set(other.kind, other.value)
	} else if kind, value := f.m.asField(v); kind != row.None && !goja.IsUndefined(v) {
		f.set(kind, value)
	} else {
		f.value = row.Value{}
	}
}

// result gives the field as that of a result, for which a null stays one.
func (f *fieldValue) result(as row.Type) (row.Value, error) {
	switch {
	case !f.value.Valid:
		return row.Value{}, nil
	case as == row.String:
		return row.Text(f.text()), nil
	default:
		return f.m.kettle.Get(f.kind, f.value, as)
	}
}

// text is what Kettle 2 showed: padded to the field's length, with a blank for the sign of a number.
func (f *fieldValue) text() string {
	const longest = 16384
	length := min(f.length, longest)
	switch {
	case !f.value.Valid || f.kind == row.String:
		return string(textfn.PadRight(nil, f.value.Text, " ", length))
	case f.kind == row.Boolean:
		return f.m.kettle.String(f.simple())
	case f.kind != row.Integer && f.kind != row.Number:
		return f.get(row.String).Text
	}
	x, pattern := f.get(row.Number).Float, strings.Repeat("0", max(length, 1))
	switch whole := length - f.precision; {
	case f.kind == row.Integer:
	case length < 1:
		pattern += ".0########"
	case f.precision < 0:
		pattern += ".00"
	case f.precision > 0 && whole > 0:
		pattern = pattern[:whole] + "." + pattern[whole:]
	}
	layout, err := f.m.kettle.NumberMask(" "+pattern+";-"+pattern, mask.Symbols{})
	if f.m.throw(err); f.kind == row.Integer {
		return string(layout.AppendInt(nil, f.value.Int))
	}
	return string(layout.AppendFloat(nil, x))
}

// operand gives an argument as a field.
func (f *fieldValue) operand(call goja.FunctionCall, n int) *fieldValue {
	other := &fieldValue{m: f.m, name: f.name, kind: row.String}
	other.assign(call.Argument(n))
	return other
}

func (f *fieldValue) textArgument(call goja.FunctionCall, n int, otherwise string) string {
	return cmp.Or(f.operand(call, n).get(row.String).Text, otherwise)
}

func (f *fieldValue) intArgument(call goja.FunctionCall, n int) int {
	return int(max(-1<<31, min(1<<31, f.operand(call, n).get(row.Number).Float)))
}

// compare orders two fields by the type of the first, with nulls lowest and text in any case.
func (f *fieldValue) compare(other *fieldValue) int {
	switch {
	case !f.value.Valid || !other.value.Valid:
		return cmp.Compare(row.Bool(f.value.Valid).Int, row.Bool(other.value.Valid).Int)
	case f.kind == row.String:
		fold := func(s string) string { return strings.ToLower(row.TrimRight.Apply(s)) }
		return row.CompareText(fold(f.value.Text), fold(other.get(row.String).Text))
	case f.kind.IsNumeric():
		return f.get(row.BigNumber).Decimal.Cmp(other.get(row.BigNumber).Decimal)
	default:
		return cmp.Compare(f.value.Int, other.get(f.kind).Int)
	}
}
