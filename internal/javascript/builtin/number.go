package builtin

import (
	"fmt"
	"math"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/pkg/row"
)

func numberFunctions() map[string]Function {
	return map[string]Function{
		"abs": numeric(math.Abs).orNaN(1), "ceil": numeric(math.Ceil).orNaN(1), "floor": numeric(math.Floor).orNaN(1),
		"trunc": numeric(math.Floor).orNull(1), // Kettle's goes down, not towards zero
		"isNum": takes(1, 1, func(_ *Context, args []Value) (Value, error) {
			return Bool(args[0].Kind != Date && !math.IsNaN(args[0].Float())), nil
		}).orNull(1),
		"num2str": takes(1, 3, num2str).orNull(3),
		"str2num": takes(1, 3, str2num).orNaN(3),
	}
}

func numeric(image func(float64) float64) Function {
	return takes(1, 1, func(_ *Context, args []Value) (Value, error) { return Num(image(args[0].Float())), nil })
}

// numberMaskOf compiles the mask and the language that follow a function's first argument.
func (c *Context) numberMaskOf(args []Value) (*mask.Number, error) {
	return c.NumberMask(c.optional(args, 1, ""), c.compiled.Symbols(c.optional(args, 2, "")))
}

func num2str(c *Context, args []Value) (Value, error) {
	x := args[0].Float()
	if math.IsNaN(x) {
		return Value{}, fmt.Errorf("%s is not a number", row.Quote(c.String(args[0])))
	}
	layout, err := c.numberMaskOf(args)
	if err != nil {
		return Value{}, err
	}
	if args[0].Kind == Object { // perhaps a field with more digits than a Number holds
		if exact, _, err := apd.NewFromString(args[0].Text); err == nil && exact.Form == apd.Finite {
			return c.Keep(layout.AppendDecimal(c.Buffer(), exact)), nil
		}
	}
	return c.Keep(layout.AppendFloat(c.Buffer(), x)), nil
}

func str2num(c *Context, args []Value) (Value, error) {
	layout, err := c.numberMaskOf(args)
	if err != nil {
		return Value{}, err
	}
	s := c.String(args[0])
	if len(args) == 1 {
		s = row.TrimLeft.Apply(s)
	}
	x, err := layout.ParseFloat(s)
	if err != nil {
		return Value{}, fmt.Errorf("%s is not a number: %w", row.Quote(s), err)
	}
	return Num(x), nil
}
