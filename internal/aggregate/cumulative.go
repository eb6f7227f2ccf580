package aggregate

import (
	"github.com/gooseneck/gooseneck/pkg/row"
)

// Cumulative is the state of a cumulative sum or average over runs of rows.
type Cumulative struct {
	*Aggregate
	integer int64
	number  float64
	total
}

// Cumulative starts the aggregate, whose kind must be a cumulative one.
func (a *Aggregate) Cumulative() *Cumulative { return &Cumulative{Aggregate: a} }

// Next gives the result for each value so far. ranks has the number of each row within its run, from 1.
func (c *Cumulative) Next(values Values, ranks []int64, bad *row.Faults) *row.Vector {
	v := values.vector
	out, counts := row.NewBuilder(c.Type, v.Len()), make([]int64, v.Len())
	for i, rank := range ranks {
		if rank == 1 {
			c.integer, c.number, c.count = 0, 0, 0
		}
		result, err := c.advance(v, i)
		if err != nil {
			bad.Add(i, c.Subject.Name, err)
		}
		out.Append(result)
		counts[i] = c.count
	}
	if c.Type == row.BigNumber && c.Kind == CumulativeAverage {
		return decimalAverages(out.Vector(), counts, bad)
	}
	return out.Vector()
}

func (c *Cumulative) advance(v *row.Vector, i int) (row.Value, error) {
	switch {
	case v.IsNull(i):
	case v.Type() == row.BigNumber:
		if err := addDecimal(&c.total, &v.Decimals()[i]); err != nil {
			return row.Value{}, err
		}
	case v.Type() == row.Integer:
		sum, ok := addIntegers(c.integer, v.Ints()[i])
		if !ok {
			return row.Value{}, overflow(i)
		}
		c.integer, c.number, c.count = sum, float64(sum), c.count+1
	default:
		c.number, c.count = c.number+v.Floats()[i], c.count+1
	}
	switch {
	case c.count == 0:
		return row.Value{}, nil
	case c.Type == row.BigNumber:
		return row.Decimal(&c.sum), nil // an average is divided later, a column at a time
	case c.Type == row.Integer:
		return row.Int(c.integer), nil
	case c.Kind == CumulativeAverage:
		return row.Float(c.number / float64(c.count)), nil
	default:
		return row.Float(c.number), nil
	}
}
