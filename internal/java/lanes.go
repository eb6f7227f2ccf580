package java

import (
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// lanes computes an expression for a whole batch, one operator at a time. It serves only the plain case, and leaves a
// row that has a null or would throw to be done again by itself. An expression has lanes only if all its parts have,
// so each function here gives nil for a nil operand.
type lanes func(p *pass) *row.Vector

type pass struct {
	row.Batch
	idle []bool      // the rows that do not take the branch at hand, and may get any value; nil for none
	redo row.NullSet // the rows to be done again
}

func (p *pass) isIdle(i int) bool { return p.idle != nil && p.idle[i] }

func (p *pass) giveUp(i int) {
	if !p.isIdle(i) {
		p.redo.Set(i)
	}
}

// where computes x for the rows in which a test has an outcome.
func (p *pass) where(tests []int64, outcome bool, x lanes) *row.Vector {
	outer := p.idle
	defer func() { p.idle = outer }()
	p.idle = make([]bool, len(tests))
	for i, holds := range tests {
		p.idle[i] = holds != 0 != outcome
	}
	for i, idle := range outer {
		p.idle[i] = p.idle[i] || idle
	}
	return x(p)
}

// laneType gives the type of the vectors that hold a kind, or None if none does.
func laneType(kind javalib.Kind) row.Type {
	return [javalib.KindObject + 1]row.Type{
		javalib.KindBoolean: row.Boolean, javalib.KindInt: row.Integer, javalib.KindLong: row.Integer,
		javalib.KindDouble: row.Number, javalib.KindString: row.String,
	}[kind]
}

func columnLanes(column int, t row.Type) lanes {
	if t != row.Boolean && t != row.Integer && t != row.Number && t != row.String {
		return nil
	}
	return func(p *pass) *row.Vector {
		for i, null := range p.Columns[column].Nulls() {
			if null {
				p.giveUp(i)
			}
		}
		return p.Columns[column]
	}
}

func repeated(v value) lanes {
	t := laneType(v.Kind())
	if t == row.None {
		return nil
	}
	constant, _ := javalib.ToField(t, v)
	var longest atomic.Pointer[row.Vector]
	return func(p *pass) *row.Vector {
		vector := longest.Load()
		if vector == nil || vector.Len() < p.Len {
			vector = row.Repeat(t, constant, p.Len)
			longest.Store(vector)
		}
		return vector.Slice(0, p.Len)
	}
}

func nullTestLanes(a, b operand, wantsNull bool) lanes {
	if a.class.Kind == javalib.KindNull {
		a, b = b, a
	}
	if a.column == nil || !b.constant || b.class.Kind != javalib.KindNull {
		return nil
	}
	return func(p *pass) *row.Vector {
		v, out := p.Columns[*a.column], make([]int64, p.Len)
		for i := range out {
			out[i] = oneIf(v.IsNull(i) == wantsNull)
		}
		return booleans(out)
	}
}

// shortCircuitLanes is && or ||.
func shortCircuitLanes(operator string, a, b lanes) lanes {
	if a == nil || b == nil {
		return nil
	}
	operate := wholeOperation(operator[:1], javalib.KindBoolean)
	return func(p *pass) *row.Vector {
		first := a(p).Ints()
		return booleans(computeAll(operator, operate, first, p.where(first, operator == "&&", b).Ints()))
	}
}

func each[In, Out any](in []In, image func(In) Out) []Out {
	out := make([]Out, len(in))
	for i, x := range in {
		out[i] = image(x)
	}
	return out
}

func integers(values []int64) *row.Vector { return row.Ints(row.Integer, values, nil) }

func booleans(values []int64) *row.Vector { return row.Ints(row.Boolean, values, nil) }

func castLanes(x lanes, from, to javalib.Kind) lanes {
	switch {
	case x == nil || laneType(to) == row.None:
		return nil
	case from == to || from == javalib.KindInt && to == javalib.KindLong:
		return x
	case to == javalib.KindDouble:
		return func(p *pass) *row.Vector {
			return row.Floats(each(x(p).Ints(), func(n int64) float64 { return float64(n) }), nil)
		}
	case from == javalib.KindLong:
		return func(p *pass) *row.Vector {
			return integers(each(x(p).Ints(), func(n int64) int64 { return int64(int32(n)) }))
		}
	case to == javalib.KindLong:
		return func(p *pass) *row.Vector { return integers(each(x(p).Floats(), javalib.Truncate)) }
	}
	return func(p *pass) *row.Vector {
		return integers(each(x(p).Floats(), func(x float64) int64 { return javalib.Double(x).As(to).Long() }))
	}
}

func oneIf(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// binaryLanes takes operands of one kind.
func binaryLanes(operator string, kind javalib.Kind, a, b lanes) lanes {
	compares := comparison[int64](operator) != nil
	switch {
	case a == nil || b == nil:
		return nil
	case compares && kind == javalib.KindDouble:
		return func(p *pass) *row.Vector { return compareAll(operator, a(p).Floats(), b(p).Floats()) }
	case compares:
		return func(p *pass) *row.Vector { return compareAll(operator, a(p).Ints(), b(p).Ints()) }
	case kind == javalib.KindDouble:
		operate := floatingOperation(operator)
		return func(p *pass) *row.Vector {
			return row.Floats(computeAll(operator, operate, a(p).Floats(), b(p).Floats()), nil)
		}
	}
	operate := wholeOperation(operator, kind)
	wide := lanes(func(p *pass) *row.Vector {
		x, y := a(p).Ints(), b(p).Ints()
		if (operator == "/" || operator == "%") && slices.Contains(y, 0) {
			y = slices.Clone(y)
			for i := range y {
				if y[i] == 0 {
					p.giveUp(i)
					y[i] = 1
				}
			}
		}
		return row.Ints(laneType(kind), computeAll(operator, operate, x, y), nil)
	})
	if kind == javalib.KindInt {
		return castLanes(wide, javalib.KindLong, kind)
	}
	return wide
}

// computeAll has a loop with no call in it for each of the commonest operators.
func computeAll[N int64 | float64](operator string, operate func(x, y N) N, x, y []N) []N {
	out, y := make([]N, len(x)), y[:len(x)]
	switch operator {
	case "+":
		for i := range out {
			out[i] = x[i] + y[i]
		}
	case "-":
		for i := range out {
			out[i] = x[i] - y[i]
		}
	case "*":
		for i := range out {
			out[i] = x[i] * y[i]
		}
	case "/":
		for i := range out {
			out[i] = x[i] / y[i]
		}
	default:
		for i := range out {
			out[i] = operate(x[i], y[i])
		}
	}
	return out
}

func compareAll[N int64 | float64](operator string, x, y []N) *row.Vector {
	out, holds := make([]int64, len(x)), comparison[N](operator)
	for i := range out {
		out[i] = oneIf(holds(x[i], y[i]))
	}
	return booleans(out)
}

func choose[N int64 | float64](tests []int64, then, otherwise []N) []N {
	out := make([]N, len(tests))
	for i, holds := range tests {
		out[i] = [2]N{otherwise[i], then[i]}[holds&1]
	}
	return out
}

func chooseLanes(kind javalib.Kind, test, then, otherwise lanes) lanes {
	t := laneType(kind)
	if test == nil || then == nil || otherwise == nil || t == row.None {
		return nil
	}
	return func(p *pass) *row.Vector {
		tests := test(p).Ints()
		a, b := p.where(tests, true, then), p.where(tests, false, otherwise)
		switch t {
		case row.Number:
			return row.Floats(choose(tests, a.Floats(), b.Floats()), nil)
		case row.String:
			return chooseTexts(tests, a, b)
		default:
			return row.Ints(t, choose(tests, a.Ints(), b.Ints()), nil)
		}
	}
}

// unlessLanes is a choice between x and a null, which is taken where the test has a given outcome.
func unlessLanes(test lanes, outcome bool, x lanes) lanes {
	if test == nil || x == nil {
		return nil
	}
	return func(p *pass) *row.Vector {
		tests := test(p).Ints()
		for i, holds := range tests {
			if holds != 0 == outcome {
				p.giveUp(i)
			}
		}
		return p.where(tests, !outcome, x)
	}
}

// methodLanes covers the methods that do a Calculator's work. args start with the receiver, if there is one.
func methodLanes(owner *class, method *javalib.Method, args []operand) lanes {
	if len(args) == 0 || args[0].lanes == nil {
		return nil
	}
	x, kind := args[0].lanes, args[0].class.Kind
	switch name := method.Name; {
	case owner.Kind == javalib.KindString && !method.Static:
		return textLanes(name, args[0].lanes, args[1:])
	case len(args) > 1:
		return nil
	case owner.Kind.IsNumeric() && kind.IsNumeric() && (name == "valueOf" || name == javalib.Constructor || strings.HasSuffix(name, "Value")):
		return castLanes(x, kind, method.Result.Kind)
	case owner.Name != "java.lang.Math" || kind != javalib.KindDouble:
		return nil
	}
	image := map[string]func(float64) float64{
		"abs": math.Abs, "floor": math.Floor, "ceil": math.Ceil, "sqrt": math.Sqrt, "round": row.RoundHalfUp,
	}[method.Name]
	if image == nil {
		return nil
	}
	return castLanes(func(p *pass) *row.Vector { return row.Floats(each(x(p).Floats(), image), nil) }, kind, method.Result.Kind)
}
