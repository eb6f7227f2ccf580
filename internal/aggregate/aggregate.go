// Package aggregate computes Kettle's aggregates for many groups at once, a column at a time. Every group sees its
// values in the order of the rows, so no result depends on the number of cores or on the size of batches.
package aggregate

import (
	"fmt"

	"github.com/cockroachdb/apd/v3"

	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// Spec describes an aggregate.
type Spec struct {
	Kind    Kind
	Subject row.Field
	// Separator stands between concatenated values.
	Separator string
	// Fraction is that of a percentile, from 0 to 1.
	Fraction float64
	// AsNumber makes a sum or an average a Number, whatever its subject.
	AsNumber bool
	// NullForNone makes a concatenation or a distinct count of no values null, and not empty or 0.
	NullForNone bool
	// SkipsEmpty makes Last pass over an empty String too.
	SkipsEmpty bool
}

// Aggregate is a compiled [Spec]. It is safe for concurrent use.
type Aggregate struct {
	Spec
	// Type is that of the results.
	Type row.Type

	rules   *row.Rules
	convert row.Converter // nil when the values are used as they are
	order   *row.Keys     // set for an extreme of values that are held as text
	// nullIsLeast and nullIsZero are switches of kettle.properties.
	nullIsLeast, nullIsZero bool
}

// New compiles an aggregate, and notes any error in p.
func New(p *trans.Planner, spec Spec) *Aggregate {
	a := &Aggregate{
		Spec: spec, Type: row.Number, rules: p.Rules,
		nullIsLeast: spec.Kind == Min && p.Vars.Enabled("KETTLE_AGGREGATION_MIN_NULL_IS_VALUED"),
		nullIsZero:  p.Vars.Enabled("KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO"),
	}
	kind, subject := spec.Kind, spec.Subject
	switch {
	case kind == None:
		p.Failf("no type of aggregate is chosen for field %q", subject.Name)
	case kind.Counts():
		a.Type = row.Integer
	case kind.Picks():
		a.Type = subject.Type
		if (kind == Min || kind == Max) && !isWord(a.Type) && a.Type != row.BigNumber && a.Type != row.Timestamp {
			subject.Descending = false
			a.order = p.Rules.Keys(row.Fields{subject})
		}
	case kind.Concatenates():
		if a.Type = row.String; subject.Type != row.String || subject.Trim != row.TrimNone {
			format := p.Formatter(subject)
			a.convert = func(v *row.Vector, _ *row.Faults) *row.Vector { return format.Format(v) }
		}
	case kind.Adds() && subject.Type.IsNumeric() && !spec.AsNumber:
		if kind != CumulativeAverage || subject.Type != row.Integer {
			a.Type = subject.Type
		}
	default:
		a.convert = p.Converter(subject, row.Number)
	}
	return a
}

func isWord(t row.Type) bool {
	return t == row.Integer || t == row.Date || t == row.Boolean || t == row.Number
}

// Values are what one aggregate takes from one batch.
type Values struct {
	vector *row.Vector // nil for CountRows
	keys   *row.Vector // of the values, for an aggregate that has an order
	rows   []int32     // where in the batch the values stand, rising; nil when every row has one
}

// Prepare does the part of the work that needs no order. v has the subject of the listed rows of a batch, or of all
// its rows for a nil list. CountRows does not look at v.
func (a *Aggregate) Prepare(v *row.Vector, rows []int32, bad *row.Faults) Values {
	if a.Kind == CountRows {
		return Values{rows: rows}
	}
	if a.convert != nil {
		v = Convert(a.convert, v, rows, bad)
	}
	values := Values{vector: v, rows: rows}
	if a.order != nil {
		values.keys = a.order.Encode(row.Batch{Columns: []*row.Vector{v}, Len: v.Len()})
	}
	return values
}

// Convert converts the values of the listed rows of a batch, and notes each fault under its row of the batch.
func Convert(convert row.Converter, v *row.Vector, rows []int32, bad *row.Faults) *row.Vector {
	before := len(*bad)
	v = convert(v, bad)
	for n := before; n < len(*bad) && rows != nil; n++ {
		(*bad)[n].Row = int(rows[(*bad)[n].Row])
	}
	return v
}

// FirstFault gives the earliest fault of a batch as an error, or nil.
func FirstFault(b row.Batch, bad row.Faults) error {
	if len(bad) == 0 {
		return nil
	}
	return engine.RowError(b, bad.First())
}

// accumulator is the state of one aggregate for groups numbered from 0.
type accumulator interface {
	// grow makes room for that many groups.
	grow(groups int)
	// add adds each value to the group that stands at its place in groups.
	add(groups []int32, v Values) error
	// results gives those of the groups from start up to end. Calls cover the groups in order, after the last add.
	results(start, end int) (*row.Vector, error)
	// reset forgets all groups, and gives back what it took from the memory budget.
	reset()
	// size gives the bytes that it holds and has not accounted for itself.
	size() int
}

func (a *Aggregate) newAccumulator(t *engine.Task, r *records) accumulator {
	switch kind := a.Kind; {
	case kind == CountValues || kind == CountRows:
		return &counter{r.newField(), a.rules}
	case kind == CountDistinct:
		return newDistinctCounter(t, a)
	case kind.Cumulates():
		return &nothing{typ: a.Type}
	case kind.Adds() && a.Type != row.BigNumber:
		return newWordSum(a, r)
	case kind.Adds():
		return &decimalSum{average: kind == Average}
	case kind == Deviation || kind == SampleDeviation:
		return &deviation{sample: kind == SampleDeviation}
	case (kind == Min || kind == Max) && isWord(a.Type):
		return newWordExtreme(a, r)
	case kind.Picks() && isWord(a.Type):
		return newWordPicker(a, r)
	case kind.Picks() && a.Type == row.BigNumber:
		return newDecimalPicker(a)
	case kind.Picks() && a.Type == row.Timestamp:
		return newTimestampPicker(a)
	case kind.Picks():
		return &textPicker{Aggregate: a}
	case kind.Concatenates():
		return &concatenation{Aggregate: a, values: newCollection(t, a.rules)}
	default:
		return newPercentile(t, a)
	}
}

// zeroed puts zeros in place of nulls, in the types that have a zero.
func zeroed(v *row.Vector) *row.Vector {
	if v.Nulls() == nil || !v.Type().IsNumeric() && v.Type() != row.String {
		return v
	}
	zero := row.Value{Valid: true, Decimal: new(apd.Decimal)}
	out := row.NewBuilder(v.Type(), v.Len())
	for i := range v.Len() {
		if v.IsNull(i) {
			out.Append(zero)
		} else {
			out.Append(v.Value(i))
		}
	}
	return out.Vector()
}

// overflow is the place, among the values of one add, of the one that took a sum out of range.
type overflow int

func (overflow) Error() string {
	return fmt.Sprintf("the sum overflows an %s (make the field a %s first)", row.Integer, row.BigNumber)
}
