package calc

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/internal/arith"
	"github.com/gooseneck/gooseneck/internal/mask"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// Arithmetic is done in the type of A, to which the other operands are converted first.
func numberFunctions() map[string]function {
	return map[string]function{
		"ADD":      {row.Number, func(c *Call) term { return c.sum(c.B) }},
		"ADD3":     {row.Number, func(c *Call) term { return c.sum(c.B, c.C) }},
		"SUBTRACT": {row.Number, compileDifference},
		"MULTIPLY": {row.Number, compileProduct},
		"DIVIDE":   {row.Number, ofTwo(func(c *Call, a, b term) term { return apply(c.divide(), a, b) })},
		"SQUARE":   {row.Number, func(c *Call) term { return square(c.number()) }},
		"ABS":      {row.Integer, func(c *Call) term { a := c.number(); return a.then(a.typ, arith.Abs) }},
		"PERCENT_1": {row.Number, ofTwo(func(c *Call, a, b term) term {
			return apply(c.divide(), apply(arith.Multiply, hundred(a.typ), a), b)
		})},
		"PERCENT_2": {row.Number, ofTwo(func(c *Call, a, b term) term { return apply(arith.Subtract, a, c.percent(a, b)) })},
		"PERCENT_3": {row.Number, ofTwo(func(c *Call, a, b term) term { return apply(arith.Add, a, c.percent(a, b)) })},
		"COMBINATION_1": {row.Number, ofTwo(func(c *Call, a, b term) term {
			return apply(arith.Add, a, apply(arith.Multiply, b, c.as(c.C, a.typ)))
		})},
		"COMBINATION_2": {row.Number, func(c *Call) term {
			return c.root(apply(arith.Add, square(c.as(c.A, row.Number)), square(c.as(c.B, row.Number))))
		}},
		"SQUARE_ROOT": {row.Number, func(c *Call) term { return c.root(c.as(c.A, row.Number)) }},
		"REMAINDER":   {row.Number, compileRemainder},

		"ROUND_1":     {row.Integer, toWhole(arith.HalfCeiling, func(x float64) float64 { return row.RoundHalfUp(x) + 0 })},
		"CEIL":        {row.Integer, toWhole(arith.Ceiling, math.Ceil)},
		"FLOOR":       {row.Integer, toWhole(arith.Floor, math.Floor)},
		"ROUND_STD_1": {row.Integer, func(c *Call) term { return round(c.number(), whole(0), whole(arith.HalfUp)) }},
		"ROUND_2": {row.Number, func(c *Call) term {
			way := arith.HalfCeiling
			if mode, _ := c.Planner.Vars.Get("ROUND_2_MODE"); strings.EqualFold(mode, "ROUND_HALF_EVEN") {
				way = arith.HalfEven
			}
			return round(c.number(), c.as(c.B, row.Integer), whole(way))
		}},
		"ROUND_STD_2":    {row.Number, func(c *Call) term { return round(c.number(), c.as(c.B, row.Integer), whole(arith.HalfUp)) }},
		"ROUND_CUSTOM_1": {row.Number, func(c *Call) term { return round(c.number(), whole(0), c.as(c.B, row.Integer)) }},
		"ROUND_CUSTOM_2": {row.Number, func(c *Call) term { return round(c.number(), c.as(c.B, row.Integer), c.as(c.C, row.Integer)) }},
	}
}

// number gives A, which has to be numeric.
func (c *Call) number() term {
	a := c.operand(c.A)
	if !a.Type.IsNumeric() {
		c.failf("%s works on numbers, and %q is of type %s", c.Function, a.Name, a.Type)
	}
	return valuesOf(a)
}

func ofTwo(compile func(c *Call, a, b term) term) func(*Call) term {
	return func(c *Call) term {
		a := c.number()
		return compile(c, a, c.as(c.B, a.typ))
	}
}

func apply(operate arith.Binary, a, b term) term { return combine(a.typ, a, b, operate) }

func square(a term) term {
	return a.then(a.typ, func(v *row.Vector, bad *row.Faults) *row.Vector { return arith.Multiply(v, v, bad) })
}

func whole[T ~int | ~int64](n T) term { return constant(row.Integer, row.Int(int64(n))) }

func hundred(t row.Type) term {
	return constant(t, row.Value{Int: 100, Float: 100, Decimal: apd.New(100, 0), Valid: true})
}

func (c *Call) percent(a, b term) term {
	return apply(c.divide(), apply(arith.Multiply, a, b), hundred(a.typ))
}

// root gives the square root of a Number in the type of A.
func (c *Call) root(x term) term {
	t := c.number().typ
	convert := c.Planner.Converter(row.NewField(c.Result.Name, row.Number), t)
	return x.then(t, func(v *row.Vector, bad *row.Faults) *row.Vector { return convert(arith.MapFloats(v, math.Sqrt), bad) })
}

// sum adds numbers, joins texts, and is true where any of some Booleans is.
func (c *Call) sum(others ...string) term {
	a := c.operand(c.A)
	terms := []term{c.convert(a, a.Type)}
	for _, name := range others {
		terms = append(terms, c.as(name, a.Type))
	}
	add := arith.Add
	switch a.Type {
	case row.String:
		return joined(terms)
	case row.Boolean:
		add = eitherTrue
	default:
		c.number()
	}
	sum := terms[0]
	for _, next := range terms[1:] {
		sum = apply(add, sum, next)
	}
	return sum
}

func eitherTrue(a, b *row.Vector, _ *row.Faults) *row.Vector {
	truths, others := make([]int64, a.Len()), b.Ints()
	for i, truth := range a.Ints() {
		truths[i] = truth | others[i]
	}
	return arith.Ints(row.Boolean, truths, row.NullsOf(a, b))
}

// compileDifference takes what is not a number as an Integer, so that dates give milliseconds.
func compileDifference(c *Call) term {
	t := c.operand(c.A).Type
	if !t.IsNumeric() {
		t = row.Integer
	}
	return apply(arith.Subtract, c.as(c.A, t), c.as(c.B, t))
}

// compileProduct repeats a text that is multiplied by a number.
func compileProduct(c *Call) term {
	switch a, b := c.operand(c.A), c.operand(c.B); {
	case a.Type == row.String && b.Type.IsNumeric():
		return combine(row.String, c.convert(a, row.String), c.convert(b, row.Integer), repeat)
	case b.Type == row.String && a.Type.IsNumeric():
		return combine(row.String, c.convert(b, row.String), c.convert(a, row.Integer), repeat)
	default:
		return apply(arith.Multiply, c.number(), c.convert(b, a.Type))
	}
}

// compileRemainder is the one function that works in the type of its result.
func compileRemainder(c *Call) term {
	if !c.Result.Type.IsNumeric() {
		c.failf("%s gives a number, not a value of type %s", c.Function, c.Result.Type)
	}
	return apply(arith.Remainder, c.as(c.A, c.Result.Type), c.as(c.B, c.Result.Type))
}

func toWhole(way arith.Rounding, ofFloat func(float64) float64) func(*Call) term {
	return func(c *Call) term {
		a := c.number()
		if a.typ == row.Number {
			return a.then(a.typ, func(v *row.Vector, _ *row.Faults) *row.Vector { return arith.MapFloats(v, ofFloat) })
		}
		return round(a, whole(0), whole(way))
	}
}

func round(a, places, way term) term {
	return term{a.typ, func(b row.Batch, bad *row.Faults) *row.Vector {
		return arith.Round(a.kernel(b, bad), places.kernel(b, bad), way.kernel(b, bad), bad)
	}}
}

// divide gives division as kettle.properties sets it for BigNumbers.
func (c *Call) divide() arith.Binary {
	const precision, rounding = "KETTLE_BIGDECIMAL_DIVISION_PRECISION", "KETTLE_BIGDECIMAL_DIVISION_ROUNDING_MODE"
	var division arith.Division
	text, _ := c.Planner.Vars.Get(precision)
	digits, err := strconv.Atoi(strings.TrimSpace(text))
	if text != "" && err != nil || digits > mask.MaxDecimalDigits {
		c.Planner.Fail(fmt.Errorf("%s is %q, and has to be a whole number up to %d", precision, text, mask.MaxDecimalDigits))
	}
	if mode, _ := c.Planner.Vars.Get(rounding); digits > 0 {
		switch mode {
		case "UNNECESSARY":
			return division.Divide
		case "UP", "DOWN", "CEILING", "FLOOR", "HALF_UP", "HALF_DOWN":
			division.Rounding = apd.Rounder(strings.ToLower(mode))
		}
		division.Digits = uint32(digits)
	}
	return division.Divide
}
