package condition

import (
	"fmt"
	"math"

	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// outcomes is the set of the ways in which the left side may stand to the right.
type outcomes uint8

const (
	less outcomes = 1 << iota
	equal
	greater
)

func orderOf(function string) (accepted outcomes, ok bool) {
	switch function {
	case "=":
		return equal, true
	case "<>":
		return less | greater, true
	case "<":
		return less, true
	case "<=":
		return less | equal, true
	case ">":
		return greater, true
	case ">=":
		return greater | equal, true
	}
	return 0, false
}

// has reports whether the set holds the outcome of a comparison, given as -1, 0 or 1.
func (o outcomes) has(order int) bool { return o>>(uint(order+1)&3)&1 != 0 }

// refusesNull reports whether the set is that of < or <=, which a null on the left never meets.
func (o outcomes) refusesNull() bool { return o&(less|greater) == less }

// compare converts the right side to the type of the left, but for an Integer against a Number.
func (k *compiler) compare(left trans.Column, accepted outcomes, right operand) partTest {
	common := left.Field
	common.Descending = false
	if left.Type == row.Integer && right.Type == row.Number {
		common.Type = row.Number
	}
	toLeft, toRight := converter(k.Planner, left.Field, common.Type), converter(k.Planner, right.Field, common.Type)
	inOrder := byComparer(k.Rules, common, accepted)
	if !right.isConstant {
		k.fallible = k.fallible || right.Type != common.Type && (right.Type != row.Integer || common.Type != row.Number)
		return func(b row.Batch, _ []bool, bad *row.Faults) []bool {
			x, y := toLeft(left.In(b), bad), toRight(right.In(b), bad)
			switch {
			case x.Nulls() != nil || y.Nulls() != nil:
			case common.Type == row.Integer || common.Type == row.Date:
				return pairwise(x.Ints(), accepted, y.Ints())
			case common.Type == row.Number:
				return pairwiseFloats(x.Floats(), accepted, y.Floats())
			}
			return inOrder(x, y, 1)
		}
	}
	value, err := toRight.One(right.Type, right.value)
	if err != nil {
		return k.failing(left, fmt.Errorf("the constant cannot be compared with the %s %q: %w", left.Type, left.Name, err))
	}
	test := byTypedLoop(common, accepted, value)
	if test == nil {
		constant := row.Repeat(common.Type, value, 1)
		test = func(v *row.Vector) []bool { return inOrder(v, constant, 0) }
	}
	return func(b row.Batch, _ []bool, bad *row.Faults) []bool { return test(toLeft(left.In(b), bad)) }
}

func converter(p *trans.Planner, from row.Field, to row.Type) row.Converter {
	if from.Type == to {
		return func(v *row.Vector, _ *row.Faults) *row.Vector { return v }
	}
	return p.Converter(from, to)
}

// byComparer compares row i of the left with row i*stride of the right.
func byComparer(rules *row.Rules, f row.Field, accepted outcomes) func(left, right *row.Vector, stride int) []bool {
	order := rules.Comparer(f)
	return func(left, right *row.Vector, stride int) []bool {
		marks := make([]bool, left.Len())
		for i := range marks {
			marks[i] = accepted.has(order(left, i, right, i*stride)) && (!accepted.refusesNull() || !rules.IsNull(left, i))
		}
		return marks
	}
}

// byTypedLoop gives the quick test of a column against a constant, or nil where there is none.
func byTypedLoop(f row.Field, accepted outcomes, constant row.Value) func(*row.Vector) []bool {
	ofNull := accepted == less|greater
	switch {
	case !constant.Valid:
		return nil
	case f.Type == row.Integer || f.Type == row.Date || f.Type == row.Boolean:
		return func(v *row.Vector) []bool { return withNulls(against(v.Ints(), accepted, constant.Int), v, ofNull) }
	case f.Type == row.Number && !math.IsNaN(constant.Float):
		return func(v *row.Vector) []bool {
			return withNulls(floatsAgainst(v.Floats(), accepted, constant.Float), v, ofNull)
		}
	case f.IsExactText() && constant.Text != "" && (accepted == equal || accepted == less|greater):
		return func(v *row.Vector) []bool {
			return withNulls(textsEqual(v, constant.Text, accepted == equal), v, ofNull)
		}
	}
	return nil
}

// against puts NaN above everything, as Java does.
func against[T int64 | float64](values []T, accepted outcomes, constant T) []bool {
	marks := make([]bool, len(values))
	for i, x := range values {
		marks[i] = accepted.has(1 - int(bit(x < constant)+bit(x <= constant)))
	}
	return marks
}

func pairwise(left []int64, accepted outcomes, right []int64) []bool {
	marks := make([]bool, len(left))
	for i, x := range left {
		marks[i] = accepted.has(1 - int(bit(x < right[i])+bit(x <= right[i])))
	}
	return marks
}

func pairwiseFloats(left []float64, accepted outcomes, right []float64) []bool {
	marks := make([]bool, len(left))
	for i := range left {
		x, y := row.FloatKey(left[i]), row.FloatKey(right[i])
		marks[i] = accepted.has(1 - int(bit(x < y)+bit(x <= y)))
	}
	return marks
}

// floatsAgainst puts minus zero below zero, as Java does.
func floatsAgainst(values []float64, accepted outcomes, constant float64) []bool {
	marks := against(values, accepted, constant)
	if constant == 0 {
		for i, x := range values {
			if x == 0 {
				marks[i] = accepted.has(int(bit(math.Signbit(constant))) - int(bit(math.Signbit(x))))
			}
		}
	}
	return marks
}

func textsEqual(v *row.Vector, constant string, want bool) []bool {
	text, spans := v.Spans()
	marks := make([]bool, len(spans))
	for i, span := range spans {
		marks[i] = (text[span.Start:span.End] == constant) == want
	}
	return marks
}

func withNulls(marks []bool, v *row.Vector, ofNull bool) []bool {
	for i, null := range v.Nulls() {
		marks[i] = bit(marks[i])&^bit(null)|bit(null)&bit(ofNull) != 0
	}
	return marks
}
