package javascript

import (
	"fmt"
	"maps"
	"math"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/gooseneck/gooseneck/internal/arith"
	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/internal/javascript/builtin"
	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/internal/textfn"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// fieldMethod is a method of a field in compatibility mode. One that changes the field gives nil, which stands for it.
type fieldMethod func(f *fieldValue, call goja.FunctionCall) goja.Value

var fieldMethodTable struct {
	once    sync.Once
	methods map[string]fieldMethod
}

func fieldMethods() map[string]fieldMethod {
	fieldMethodTable.once.Do(func() {
		all := readingMethods()
		for _, family := range []map[string]fieldMethod{settingMethods(), textMethods(), numberMethods(), dateMethods()} {
			maps.Copy(all, family)
		}
		fieldMethodTable.methods = all
	})
	return fieldMethodTable.methods
}

func reading[T any](read func(f *fieldValue, call goja.FunctionCall) T) fieldMethod {
	return func(f *fieldValue, call goja.FunctionCall) goja.Value { return f.m.ToValue(read(f, call)) }
}

func readingMethods() map[string]fieldMethod {
	type call = goja.FunctionCall
	methods := map[string]fieldMethod{
		"Clone": func(f *fieldValue, _ call) goja.Value {
			clone := *f
			return f.m.fieldObject(&clone)
		},
		"getName":         func(f *fieldValue, _ call) goja.Value { return f.m.JavaString(f.name) },
		"getTypeDesc":     func(f *fieldValue, _ call) goja.Value { return f.m.JavaString(f.kind.String()) },
		"toString":        func(f *fieldValue, _ call) goja.Value { return f.m.JavaString(f.text()) },
		"getType":         reading(func(f *fieldValue, _ call) int { return int(f.kind) }),
		"getLength":       reading(func(f *fieldValue, _ call) int { return f.length }),
		"getPrecision":    reading(func(f *fieldValue, _ call) int { return f.precision }),
		"getStringLength": reading(func(f *fieldValue, _ call) int { return row.Length(f.get(row.String).Text) }),
		"isNull":          reading(func(f *fieldValue, _ call) bool { return !f.value.Valid }),
		"isEmpty":         reading(func(f *fieldValue, _ call) bool { return f.kind == row.None }),
		"isNumeric":       reading(func(f *fieldValue, _ call) bool { return f.kind.IsNumeric() }),
		"compare":         reading(func(f *fieldValue, c call) int { return f.compare(f.operand(c, 0)) }),
		"equals":          reading(func(f *fieldValue, c call) bool { return f.compare(f.operand(c, 0)) == 0 }),
	}
	methods["clone"], methods["isEqualTo"] = methods["Clone"], methods["equals"]
	for _, t := range []row.Type{row.String, row.Integer, row.Number, row.Boolean, row.Date, row.BigNumber, row.Binary} {
		getter := strings.Replace("get"+t.String(), "Binary", "Bytes", 1)
		methods[getter] = func(f *fieldValue, _ call) goja.Value { return f.m.FromJavaField(t, f.get(t)) }
		methods["is"+t.String()] = reading(func(f *fieldValue, _ call) bool { return f.kind == t })
	}
	return methods
}

func changing(change func(f *fieldValue, call goja.FunctionCall)) fieldMethod {
	return func(f *fieldValue, call goja.FunctionCall) goja.Value {
		change(f, call)
		return nil
	}
}

// unlessNull declares a change that leaves a null as it is.
func unlessNull(change func(f *fieldValue, call goja.FunctionCall)) fieldMethod {
	return changing(func(f *fieldValue, call goja.FunctionCall) {
		if f.value.Valid {
			change(f, call)
		}
	})
}

func settingMethods() map[string]fieldMethod {
	type call = goja.FunctionCall
	return map[string]fieldMethod{
		"setValue":     changing(func(f *fieldValue, c call) { f.assign(c.Argument(0)) }),
		"setName":      changing(func(f *fieldValue, c call) { f.name = c.Argument(0).String() }),
		"setLength":    changing(func(f *fieldValue, c call) { f.length = f.intArgument(c, 0) }),
		"setPrecision": changing(func(f *fieldValue, c call) { f.precision = f.intArgument(c, 0) }),
		"setNull": changing(func(f *fieldValue, c call) {
			if len(c.Arguments) == 0 || c.Argument(0).ToBoolean() {
				f.value = row.Value{}
			}
		}),
		"nvl": changing(func(f *fieldValue, c call) {
			if !f.value.Valid {
				f.assign(c.Argument(0))
			}
		}),
	}
}

func retexting(image func(s string, f *fieldValue, call goja.FunctionCall) string) fieldMethod {
	return unlessNull(func(f *fieldValue, call goja.FunctionCall) {
		f.set(row.String, row.Text(image(f.get(row.String).Text, f, call)))
	})
}

// byFunction declares the method that does what one of Kettle's functions does to a text.
func byFunction(name string) fieldMethod {
	return retexting(func(s string, f *fieldValue, _ goja.FunctionCall) string { return f.call(name, builtin.Text(s)).Text })
}

func (f *fieldValue) call(function string, args ...builtin.Value) builtin.Value {
	result, err := builtin.Functions()[function].Call(f.m.kettle, args)
	if err != nil {
		f.m.throw(fmt.Errorf("field %q: %w", f.name, err))
	}
	return result
}

func rightmost(s string, length int) string { return s[row.Offset(s, row.Length(s)-length):] }
func leftmost(s string, length int) string  { return s[:row.Offset(s, length)] }

// padding pads to a length, and cuts to it.
func padding(function string, cut func(string, int) string) fieldMethod {
	return retexting(func(s string, f *fieldValue, call goja.FunctionCall) string {
		if f.length = f.intArgument(call, 0); f.length <= 0 {
			return s
		}
		filler := builtin.Text(f.textArgument(call, 1, " "))
		return cut(f.call(function, builtin.Text(s), filler, builtin.Int(f.length)).Text, f.length)
	})
}

func textMethods() map[string]fieldMethod {
	type call = goja.FunctionCall
	return map[string]fieldMethod{
		"upper": byFunction("upper"), "lower": byFunction("lower"), "initcap": byFunction("initCap"),
		"trim": byFunction("trim"), "ltrim": byFunction("ltrim"), "rtrim": byFunction("rtrim"),
		"lpad": padding("lpad", rightmost), "rpad": padding("rpad", leftmost),
		"leftstr":  retexting(func(s string, f *fieldValue, c call) string { return leftmost(s, f.intArgument(c, 0)) }),
		"rightstr": retexting(func(s string, f *fieldValue, c call) string { return rightmost(s, f.intArgument(c, 0)) }),
		"substr": retexting(func(s string, f *fieldValue, c call) string {
			from, to := f.intArgument(c, 0), row.Length(s)
			if len(c.Arguments) > 1 && f.intArgument(c, 1) >= 0 {
				to = f.intArgument(c, 1)
			}
			if from < 0 {
				return s
			} else if from > to || to > row.Length(s) {
				f.m.throw(fmt.Errorf("field %q: %s has no part from %d to %d", f.name, row.Quote(s), from, to))
			}
			return s[row.Offset(s, from):row.Offset(s, to)]
		}),
		"replace": retexting(func(s string, f *fieldValue, c call) string {
			if old := f.textArgument(c, 0, ""); old != "" {
				return string(textfn.Replace(nil, s, old, f.textArgument(c, 1, "")))
			}
			return s
		}),
		"length": changing(func(f *fieldValue, _ call) { f.set(row.Number, row.Float(float64(row.Length(f.get(row.String).Text)))) }),
		"startsWith": changing(func(f *fieldValue, c call) {
			f.set(row.Boolean, row.Bool(f.value.Valid && strings.HasPrefix(f.get(row.String).Text, f.textArgument(c, 0, ""))))
		}),
	}
}

// numberMask compiles the arguments that give a mask and its decimal, grouping and currency symbols.
func (f *fieldValue) numberMask(c goja.FunctionCall) *mask.Number {
	symbols := mask.Symbols{Decimal: f.textArgument(c, 1, ""), Grouping: f.textArgument(c, 2, ""), Currency: f.textArgument(c, 3, "")}
	layout, err := f.m.kettle.NumberMask(f.textArgument(c, 0, ""), symbols)
	f.m.throw(err)
	return layout
}

// compute applies one of the kernels that Calculator uses to a single value.
func (f *fieldValue) compute(as row.Type, kernel func(a *row.Vector, bad *row.Faults) *row.Vector) {
	var bad row.Faults
	result := kernel(row.Repeat(as, f.get(as), 1), &bad)
	if len(bad) > 0 {
		f.m.throw(fmt.Errorf("field %q: %w", f.name, bad[0].Err))
	}
	f.set(as, result.Value(0))
}

func (f *fieldValue) numericType() row.Type {
	if f.kind.IsNumeric() {
		return f.kind
	}
	return row.Number
}

func arithmetic(kernel arith.Binary) fieldMethod {
	return unlessNull(func(f *fieldValue, call goja.FunctionCall) {
		as, other := f.numericType(), f.operand(call, 0)
		if x := other.get(row.Number).Float; as == row.Integer && x != math.Trunc(x) {
			as = row.Number
		}
		f.compute(as, func(a *row.Vector, bad *row.Faults) *row.Vector {
			return kernel(a, row.Repeat(as, other.get(as), 1), bad)
		})
	})
}

func numberMethods() map[string]fieldMethod {
	type call = goja.FunctionCall
	add := arithmetic(arith.Add)
	methods := map[string]fieldMethod{
		"plus": func(f *fieldValue, c call) goja.Value {
			if f.kind != row.String {
				return add(f, c)
			}
			f.value = row.Text(f.value.Text + f.textArgument(c, 0, ""))
			return nil
		},
		"minus": arithmetic(arith.Subtract), "multiply": arithmetic(arith.Multiply),
		"divide": arithmetic(arith.Division{}.Divide), "mod": arithmetic(arith.Remainder),
		"abs": unlessNull(func(f *fieldValue, _ call) { f.compute(f.numericType(), arith.Abs) }),
		"round": unlessNull(func(f *fieldValue, c call) {
			places, way := row.Int(int64(f.intArgument(c, 0))), row.Int(int64(arith.HalfCeiling))
			if len(c.Arguments) > 0 {
				way = row.Int(int64(arith.HalfEven))
			}
			f.compute(f.numericType(), func(a *row.Vector, bad *row.Faults) *row.Vector {
				return arith.Round(a, row.Repeat(row.Integer, places, 1), row.Repeat(row.Integer, way, 1), bad)
			})
		}),
		"power": unlessNull(func(f *fieldValue, c call) {
			f.set(row.Number, row.Float(math.Pow(f.get(row.Number).Float, f.operand(c, 0).get(row.Number).Float)))
		}),
		"num2str": unlessNull(func(f *fieldValue, c call) {
			f.set(row.String, row.Text(string(f.numberMask(c).AppendFloat(nil, f.get(row.Number).Float))))
		}),
		"str2num": unlessNull(func(f *fieldValue, c call) {
			s := f.get(row.String).Text
			x, err := f.numberMask(c).ParseFloat(s)
			if err != nil {
				f.m.throw(fmt.Errorf("field %q: %s is not a number: %w", f.name, row.Quote(s), err))
			}
			f.set(row.Number, row.Float(x))
		}),
	}
	for name, image := range map[string]func(float64) float64{
		"ceil": math.Ceil, "floor": math.Floor, "sqrt": math.Sqrt, "exp": math.Exp, "log": math.Log, "sin": math.Sin,
		"cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
	} {
		methods[name] = unlessNull(func(f *fieldValue, _ call) { f.set(row.Number, row.Float(image(f.get(row.Number).Float))) })
	}
	return methods
}

func (f *fieldValue) setDate(date builtin.Value) { f.set(row.Date, row.Int(int64(date.Num))) }

func (f *fieldValue) dateMask(call goja.FunctionCall) builtin.Value {
	return builtin.Text(f.textArgument(call, 0, javalib.DefaultDateMask))
}

func adding(unit string) fieldMethod {
	return unlessNull(func(f *fieldValue, call goja.FunctionCall) {
		f.setDate(f.call("dateAdd", f.simple(), builtin.Text(unit), builtin.Int(f.intArgument(call, 0))))
	})
}

func movingTo(day func(year, month int) int) fieldMethod {
	return unlessNull(func(f *fieldValue, _ goja.FunctionCall) {
		t := f.m.kettle.Calendar.Split(f.get(row.Date).Int)
		t.Day = day(t.Year, t.Month)
		f.set(row.Date, row.Int(f.m.kettle.Calendar.Join(t)))
	})
}

func dateMethods() map[string]fieldMethod {
	type call = goja.FunctionCall
	return map[string]fieldMethod{
		"add_months": adding("m"), "add_days": adding("d"),
		"last_day": movingTo(calendar.LastDay), "first_day": movingTo(func(int, int) int { return 1 }),
		"dat2str": unlessNull(func(f *fieldValue, c call) {
			f.set(row.String, row.Text(f.call("date2str", f.simple(), f.dateMask(c)).Text))
		}),
		"str2dat": unlessNull(func(f *fieldValue, c call) {
			f.setDate(f.call("str2date", builtin.Text(f.get(row.String).Text), f.dateMask(c)))
		}),
		"dat2num": unlessNull(func(f *fieldValue, _ call) { f.set(row.Integer, f.get(row.Integer)) }),
		"num2dat": unlessNull(func(f *fieldValue, _ call) { f.set(row.Date, f.get(row.Date)) }),
		"trunc": unlessNull(func(f *fieldValue, c call) {
			if level := f.intArgument(c, 0); f.kind.IsTime() {
				if len(c.Arguments) == 0 {
					level = 3
				}
				f.setDate(f.call("truncDate", f.simple(), builtin.Int(level)))
			} else if scale := math.Pow10(level); f.kind != row.Integer {
				f.set(row.Number, row.Float(math.Floor(f.get(row.Number).Float*scale)/scale))
			}
		}),
	}
}
